//! What a policy's hooks see of a node and its moves.

use std::fmt;

use tabia_board::{Bitboard, Board, Move};
use tabia_eval::Score;

use crate::frame::{Frame, LOOK_BACK, PlayedMove};
use crate::node::{BestSoFar, Node, TtEntry};
use crate::ordering::History;

/// The position being searched, and what is known of it so far.
#[derive(Clone, Copy)]
pub struct NodeView<'a> {
    pub(crate) node: &'a Node<'a>,
    pub(crate) alpha: Score,
    /// The frames of the nodes above, and last the node's own.
    pub(crate) frames: &'a [Frame; LOOK_BACK + 1],
    pub(crate) root_depth: i32,
    /// `None` in `prune_node`, where the policy can run searches that change the history.
    pub(crate) history: Option<&'a History>,
}

impl<'a> NodeView<'a> {
    /// How far back [`previous`](Self::previous) sees, in plies.
    pub const MAX_PREVIOUS: usize = LOOK_BACK;

    /// The position.
    #[inline]
    pub fn board(&self) -> &'a Board {
        self.node.board
    }

    /// The plies left to search. It is 0 at the first node of quiescence, and negative in the nodes below that.
    #[inline]
    pub fn depth(&self) -> i32 {
        self.node.depth
    }

    /// The distance from the root, in plies. The root's ply is 0.
    #[inline]
    pub fn ply(&self) -> usize {
        self.node.ply
    }

    /// The depth at which the root is being searched.
    #[inline]
    pub fn root_depth(&self) -> i32 {
        self.root_depth
    }

    /// Whether the mover here is the side that is to move at the root.
    #[inline]
    pub fn is_root_side(&self) -> bool {
        self.node.ply.is_multiple_of(2)
    }

    /// Whether alpha has risen since the node was entered: by a move, or in quiescence by standing pat.
    #[inline]
    pub fn has_raised_alpha(&self) -> bool {
        self.alpha > self.node.window.alpha
    }

    /// The score that a move must beat. It rises each time a move beats it.
    #[inline]
    pub fn alpha(&self) -> Score {
        self.alpha
    }

    /// The score that causes a cutoff.
    #[inline]
    pub fn beta(&self) -> Score {
        self.node.window.beta
    }

    /// Whether it is a PV node, with an open window.
    #[inline]
    pub fn is_pv(&self) -> bool {
        self.node.is_pv
    }

    /// Whether the position is, or has been, on the principal variation.
    #[doc(alias = "ttPv")]
    #[inline]
    pub fn was_pv(&self) -> bool {
        self.node.was_pv
    }

    /// Whether this is a cut node, where a cutoff is expected. A node that is neither a cut node nor a PV node is an
    /// all node, where every move is expected to fail low.
    #[inline]
    pub fn is_cut_node(&self) -> bool {
        self.node.is_cut_node
    }

    /// The evaluation after all corrections. There is none in check, or before the node is evaluated.
    #[doc(alias = "static_eval")]
    #[inline]
    pub fn static_score(&self) -> Option<Score> {
        Some(self.node.static_score).filter(|&score| score != -Score::INFINITY)
    }

    /// The best guess at the node's value: the transposition table's score if its bound shows the static score to be
    /// wrong, and otherwise the static score. The stock rules use it to prune a node.
    #[inline]
    pub fn estimate(&self) -> Option<Score> {
        self.static_score().map(|_| self.node.estimate)
    }

    /// The centipawns that corrections have added to the evaluator's score, or 0 if either is not known.
    #[inline]
    pub fn correction(&self) -> i32 {
        self.static_score().zip(self.node.raw_score).map_or(0, |(corrected, raw)| corrected - raw)
    }

    /// Whether the static score is higher than on the mover's last turn. While the node's moves are searched, it is
    /// also true if the static score is at least beta. It is false in quiescence.
    #[inline]
    pub fn is_improving(&self) -> bool {
        self.node.improving
    }

    /// What the transposition table knows of the position.
    #[inline]
    pub fn tt_entry(&self) -> Option<TtEntry> {
        self.node.tt_entry
    }

    /// The transposition table's move, which is legal and is searched first.
    #[doc(alias = "hash_move")]
    #[inline]
    pub fn tt_move(&self) -> Option<Move> {
        self.node.tt_move
    }

    /// The move that is left out, if this search tests whether that move is singular.
    #[inline]
    pub fn excluded_move(&self) -> Option<Move> {
        self.node.excluded
    }

    /// The squares that the opponent attacks. They are cached once the main search starts on the node's moves, and
    /// elsewhere are computed at each call.
    #[inline(always)]
    pub fn threats(&self) -> Bitboard {
        match self.node.context.threats {
            // A king always attacks something.
            Bitboard::EMPTY => self.board().attacked_by(!self.board().side_to_move()),
            threats => threats,
        }
    }

    /// The move that was made `plies` plies ago, in the search or in the game before it: 1 is the opponent's last move.
    /// Returns `None` for a null move, before the game's start, or beyond [`MAX_PREVIOUS`](Self::MAX_PREVIOUS).
    #[inline]
    pub fn previous(&self, plies: usize) -> Option<PlayedMove> {
        self.frame_above(plies)?.played.played_move()
    }

    /// The static score `plies` plies ago, for the side that was then to move. Returns `None` if that side was in
    /// check, if that is before the root, or if this node's depth is below 0.
    #[inline]
    pub fn previous_static_score(&self, plies: usize) -> Option<Score> {
        self.frame_above(plies)?.static_score.filter(|_| self.depth() >= 0)
    }

    /// The plies by which the move that led here is being reduced.
    #[doc(alias("prior_reduction", "hindsight"))]
    #[inline]
    pub fn previous_reduction(&self) -> i32 {
        self.frames[LOOK_BACK - 1].reduction
    }

    /// The killer move: the last quiet move that was best at this ply, usually by causing a cutoff. It may be illegal
    /// here.
    #[inline]
    pub fn killer(&self) -> Option<Move> {
        self.frames[LOOK_BACK].killer
    }

    /// A view of one of the node's legal moves, so that a hook that is given no [`MoveView`] can read the move's
    /// histories. The view's index and its count of searched moves are 0. Returns `None` until the node starts on its
    /// moves.
    #[inline]
    pub fn view_move(&self, mv: Move) -> Option<MoveView<'a>> {
        let history =
            self.history.filter(|_| self.node.context.threats.any() && self.board().is_legal(mv))?;
        Some(MoveView { node: self.node, history, mv, index: 0, searched: 0 })
    }

    #[inline]
    fn frame_above(&self, plies: usize) -> Option<&'a Frame> {
        self.frames[..LOOK_BACK].get(LOOK_BACK.checked_sub(plies)?)
    }
}

/// A move that is about to be searched.
#[derive(Clone, Copy)]
pub struct MoveView<'a> {
    pub(crate) node: &'a Node<'a>,
    pub(crate) history: &'a History,
    pub(crate) mv: Move,
    pub(crate) index: i32,
    pub(crate) searched: i32,
}

impl MoveView<'_> {
    /// The move.
    #[inline]
    pub fn mv(&self) -> Move {
        self.mv
    }

    /// How many of the node's moves came before it, searched or skipped.
    #[doc(alias = "move_count")]
    #[inline]
    pub fn index(&self) -> i32 {
        self.index
    }

    /// How many of the node's earlier moves were searched, and not skipped.
    #[inline]
    pub fn searched_before(&self) -> i32 {
        self.searched
    }

    /// Whether it neither captures nor promotes.
    #[inline]
    pub fn is_quiet(&self) -> bool {
        !self.node.board.is_noisy(self.mv)
    }

    /// Whether it gives check.
    #[inline]
    pub fn gives_check(&self) -> bool {
        self.node.board.gives_check(self.mv)
    }

    /// The move's stock history score. For a quiet move it is a weighted sum of the butterfly, continuation and pawn
    /// histories, within about ±70,000. For any other move it is the capture history, within ±16,384.
    #[inline]
    pub fn history(&self) -> i32 {
        self.history.of(self.node.board, &self.node.context, self.mv)
    }

    /// The part of a quiet move's [history](Self::history) that is indexed by its two squares, within ±16,384.
    #[doc(alias = "main_history")]
    #[inline]
    pub fn butterfly_history(&self) -> i32 {
        self.history.butterfly(self.node.board, &self.node.context, self.mv)
    }

    /// The parts of a quiet move's history that are indexed by the moves one, two and four plies ago, each within
    /// ±16,384.
    #[inline]
    pub fn continuation_history(&self) -> [i32; 3] {
        self.history.continuations(self.node.board, &self.node.context, self.mv)
    }

    /// The part of a quiet move's history that is indexed by the pawn structure, within ±16,384.
    #[inline]
    pub fn pawn_history(&self) -> i32 {
        self.history.pawn(self.node.board, self.mv)
    }

    /// Its static exchange evaluation, in centipawns.
    #[inline]
    pub fn see(&self) -> i32 {
        self.node.board.see(self.mv)
    }
}

/// How the search of a node's moves has ended.
#[derive(Clone, Copy)]
pub struct NodeResult<'a> {
    pub(crate) best: &'a BestSoFar,
    pub(crate) beta: Score,
}

impl<'a> NodeResult<'a> {
    /// The best score: a lower bound after a cutoff, and an upper bound if there is no best move.
    #[inline]
    pub fn score(&self) -> Score {
        self.best.score
    }

    /// The last move that raised alpha. There is none if the node failed low.
    #[inline]
    pub fn best_move(&self) -> Option<Move> {
        self.best.best_move
    }

    /// Whether the node failed high.
    #[inline]
    pub fn is_cutoff(&self) -> bool {
        self.best.score >= self.beta
    }

    /// The moves that were searched and did not raise alpha: the first 32 of them.
    #[inline]
    pub fn failed_moves(&self) -> &'a [Move] {
        &self.best.failures
    }
}

impl fmt::Debug for NodeView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("NodeView");
        fields.field("board", self.board()).field("depth", &self.depth()).field("ply", &self.ply());
        fields.field("window", &(self.alpha, self.beta())).finish_non_exhaustive()
    }
}

impl fmt::Debug for MoveView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("MoveView")
            .field("mv", &self.mv)
            .field("index", &self.index)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for NodeResult<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("NodeResult");
        fields.field("score", &self.score()).field("best_move", &self.best_move()).finish_non_exhaustive()
    }
}
