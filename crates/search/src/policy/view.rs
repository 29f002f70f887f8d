//! What a policy's hooks see.

use std::fmt;

use tabia_board::{Bitboard, Board, Move, Piece, PieceKind};
use tabia_eval::Score;

use crate::node::{BestSoFar, Node, TtEntry};
use crate::ordering::History;

/// The position being searched, and what is known of it so far.
#[derive(Clone, Copy)]
pub struct NodeView<'a> {
    pub(crate) node: &'a Node<'a>,
    pub(crate) ply: usize,
    pub(crate) is_pv: bool,
    pub(crate) alpha: Score,
    /// The latest last.
    pub(crate) previous: [Option<PlayedMove>; NodeView::MAX_PREVIOUS],
}

impl<'a> NodeView<'a> {
    /// How far back [`previous`](Self::previous) sees, in plies.
    pub const MAX_PREVIOUS: usize = 8;

    /// The position.
    #[inline(always)]
    pub fn board(&self) -> &'a Board {
        self.node.board
    }

    /// The plies left to search. In quiescence it is 0 at the horizon, and falls from there.
    #[inline(always)]
    pub fn depth(&self) -> i32 {
        self.node.depth
    }

    /// The plies from the root, which has 0.
    #[inline(always)]
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// The score that a move must beat. It rises as moves do.
    #[inline(always)]
    pub fn alpha(&self) -> Score {
        self.alpha
    }

    /// The score that causes a cutoff.
    #[inline(always)]
    pub fn beta(&self) -> Score {
        self.node.window.beta
    }

    /// Whether it is a PV node, with an open window.
    #[inline(always)]
    pub fn is_pv(&self) -> bool {
        self.is_pv
    }

    /// Whether the position is, or has been, on the principal variation.
    #[doc(alias = "ttPv")]
    #[inline(always)]
    pub fn was_pv(&self) -> bool {
        self.node.was_pv
    }

    /// Whether a cutoff is expected. A node that is neither this nor a PV node is an all node.
    #[inline(always)]
    pub fn is_cut_node(&self) -> bool {
        self.node.is_cut_node
    }

    /// The evaluation after all corrections. There is none in check, or before the node is evaluated.
    #[doc(alias = "static_eval")]
    #[inline(always)]
    pub fn static_score(&self) -> Option<Score> {
        Some(self.node.static_score).filter(|&score| score != -Score::INFINITY)
    }

    /// The centipawns that corrections have added to the evaluator's score, or 0 if either is not known.
    #[inline(always)]
    pub fn correction(&self) -> i32 {
        self.static_score().zip(self.node.raw_score).map_or(0, |(corrected, raw)| corrected - raw)
    }

    /// Whether the static score is better than on the mover's last turn. It is false in quiescence.
    #[inline(always)]
    pub fn is_improving(&self) -> bool {
        self.node.improving
    }

    /// What the transposition table knows of the position.
    #[inline(always)]
    pub fn tt_entry(&self) -> Option<TtEntry> {
        self.node.tt_entry
    }

    /// The transposition table's move, which is legal and is searched first.
    #[doc(alias = "hash_move")]
    #[inline(always)]
    pub fn tt_move(&self) -> Option<Move> {
        self.node.tt_move
    }

    /// The move that is left out, if this search tests whether that move is singular.
    #[inline(always)]
    pub fn excluded_move(&self) -> Option<Move> {
        self.node.excluded
    }

    /// The squares that the opponent attacks. They are at hand from the main search's first move on, and
    /// elsewhere are worked out at each call.
    #[inline(always)]
    pub fn threats(&self) -> Bitboard {
        match self.node.context.threats {
            // A king always attacks something.
            Bitboard::EMPTY => self.board().attacked_by(!self.board().side_to_move()),
            threats => threats,
        }
    }

    /// The move so many plies ago, in the search or in the game before it: 1 is the opponent's last. There is
    /// none for a null move, before the game's start, or beyond [`MAX_PREVIOUS`](Self::MAX_PREVIOUS).
    #[inline(always)]
    pub fn previous(&self, plies: usize) -> Option<PlayedMove> {
        *self.previous.get(Self::MAX_PREVIOUS.checked_sub(plies)?)?
    }
}

/// A move that led to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayedMove {
    /// The move.
    pub mv: Move,
    /// The piece that it moved.
    pub piece: Piece,
    /// What it captured.
    pub captured: Option<PieceKind>,
}

impl PlayedMove {
    #[inline(always)]
    pub(crate) fn new(board: &Board, mv: Move) -> Option<Self> {
        Some(Self { mv, piece: board.piece_on(mv.from())?, captured: board.captured(mv) })
    }
}

/// A move that is about to be searched.
#[derive(Clone, Copy)]
pub struct MoveView<'a> {
    pub(crate) node: &'a Node<'a>,
    pub(crate) history: &'a History,
    pub(crate) mv: Move,
    pub(crate) index: i32,
}

impl MoveView<'_> {
    /// The move.
    #[inline(always)]
    pub fn mv(&self) -> Move {
        self.mv
    }

    /// How many of the node's moves came before it, searched or skipped.
    #[doc(alias = "move_count")]
    #[inline(always)]
    pub fn index(&self) -> i32 {
        self.index
    }

    /// Whether it neither captures nor promotes.
    #[inline(always)]
    pub fn is_quiet(&self) -> bool {
        !self.node.board.is_noisy(self.mv)
    }

    /// Whether it gives check.
    #[inline(always)]
    pub fn gives_check(&self) -> bool {
        self.node.board.gives_check(self.mv)
    }

    /// Its stock history. For a quiet move that is the butterfly, continuation and pawn histories, within
    /// about ±70,000; for any other, the capture history, within ±16,384.
    #[inline(always)]
    pub fn history(&self) -> i32 {
        self.history.of(self.node.board, &self.node.context, self.mv)
    }

    /// Its static exchange evaluation, in centipawns.
    #[inline(always)]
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
    #[inline(always)]
    pub fn score(&self) -> Score {
        self.best.score
    }

    /// The last move that raised alpha. There is none if the node failed low.
    #[inline(always)]
    pub fn best_move(&self) -> Option<Move> {
        self.best.best_move
    }

    /// Whether the node failed high.
    #[inline(always)]
    pub fn is_cutoff(&self) -> bool {
        self.best.score >= self.beta
    }

    /// The moves that were searched and did not raise alpha: the first 32 of them.
    #[inline(always)]
    pub fn failed_moves(&self) -> &'a [Move] {
        &self.best.failures
    }
}

impl fmt::Debug for NodeView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("NodeView");
        fields.field("board", self.board()).field("depth", &self.depth()).field("ply", &self.ply);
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
