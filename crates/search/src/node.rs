//! What is known of a position while it is searched. The tree fills it in, and a policy reads it.

use std::ops::Neg;

use arrayvec::ArrayVec;
use tabia_board::{Board, Move, PieceKind};
use tabia_eval::Score;

use crate::ordering::Context;
use crate::{Heuristics, ScoreBound};

/// The scores that matter: those above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(crate) alpha: Score,
    pub(crate) beta: Score,
}

impl Window {
    /// The null window that asks whether a score is at least `beta`.
    #[inline]
    pub(crate) fn below(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// The null window that asks whether a score is above `alpha`.
    #[inline]
    pub(crate) fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// Whether the window only asks how soon a near mate comes. Pruning margins in centipawns say nothing about that,
    /// and such a tree is small enough to search in full.
    #[inline]
    pub(crate) fn seeks_mate(self, ply: usize) -> bool {
        const NEAR: usize = 9;
        self.alpha.max(-self.beta) >= Score::mate_in(ply + NEAR)
    }
}

/// The same window as the opponent sees it.
impl Neg for Window {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// A position being searched. The fields from `tt_entry` on are filled in as the search of the node proceeds.
pub(crate) struct Node<'b> {
    pub(crate) board: &'b Board,
    pub(crate) window: Window,
    pub(crate) depth: i32,
    pub(crate) ply: usize,
    pub(crate) is_pv: bool,
    /// Whether a cutoff is expected here.
    pub(crate) is_cut_node: bool,
    /// The move that a singular extension's test leaves out, to see how well the other moves do.
    pub(crate) excluded: Option<Move>,
    pub(crate) tt_entry: Option<TtEntry>,
    /// The TT move: a legal move to try first.
    pub(crate) tt_move: Option<Move>,
    /// Whether the position is, or has been, on the principal variation.
    pub(crate) was_pv: bool,
    /// The evaluator's exact score before any correction, which is what the TT stores.
    pub(crate) raw_score: Option<Score>,
    /// That score after corrections; minus infinity in check.
    pub(crate) static_score: Score,
    /// The best guess at the node's value: the TT score if its bound shows the static score to be wrong, and otherwise
    /// the static score.
    pub(crate) estimate: Score,
    /// Whether the static score is better than on the mover's last turn.
    pub(crate) improving: bool,
    /// Whether a mate is expected and the opponent's king is cornered.
    pub(crate) attacks_king: bool,
    pub(crate) context: Context,
    /// The absolute size of the correction, in centipawns. The larger it is, the less reliable the static score.
    pub(crate) doubt: i32,
    /// The built-in rules in use, except those that the policy has switched off at this node.
    pub(crate) rules: Heuristics,
}

impl<'b> Node<'b> {
    #[inline]
    pub(crate) fn new(
        board: &'b Board,
        window: Window,
        depth: i32,
        ply: usize,
        is_pv: bool,
        rules: Heuristics,
    ) -> Self {
        Self {
            board,
            window,
            depth,
            ply,
            is_pv,
            is_cut_node: false,
            excluded: None,
            tt_entry: None,
            tt_move: None,
            was_pv: false,
            raw_score: None,
            static_score: -Score::INFINITY,
            estimate: -Score::INFINITY,
            improving: false,
            attacks_king: false,
            context: Context::NONE,
            doubt: 0,
            rules,
        }
    }

    #[inline]
    pub(crate) fn uses(&self, rule: Heuristics) -> bool {
        self.rules.contains(rule)
    }
}

/// The result of an earlier search of the same position, from the transposition table (TT).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TtEntry {
    /// Its score, with any mate counted from this search's root.
    pub score: Score,
    /// Whether the score is exact, a lower bound or an upper bound.
    pub bound: ScoreBound,
    /// Its depth, which is 0 for quiescence.
    pub depth: i32,
}

impl TtEntry {
    /// Whether it shows that the true score is at least `score`.
    #[inline]
    pub fn is_at_least(self, score: Score) -> bool {
        self.bound != ScoreBound::Upper && self.score >= score
    }

    /// Whether it shows that the true score is at most `score`.
    #[inline]
    pub fn is_at_most(self, score: Score) -> bool {
        self.bound != ScoreBound::Lower && self.score <= score
    }
}

/// How the moves of a node have done so far.
pub(crate) struct BestSoFar {
    pub(crate) alpha: Score,
    /// The best score.
    pub(crate) score: Score,
    /// The last move that raised alpha.
    pub(crate) best_move: Option<Move>,
    /// The first 32 moves that were searched and did not raise alpha.
    pub(crate) failures: ArrayVec<Move, 32>,
    /// How many moves have been searched.
    pub(crate) searched: i32,
}

impl BestSoFar {
    #[inline]
    pub(crate) fn new(window: Window, score: Score) -> Self {
        Self {
            alpha: window.alpha.max(score),
            score,
            best_move: None,
            failures: ArrayVec::new(),
            searched: 0,
        }
    }
}

/// Whether the mover has anything but its king and pawns.
#[inline]
pub(crate) fn has_pieces(board: &Board) -> bool {
    (board.by_side(board.side_to_move()) & !board.by_kind(PieceKind::Pawn)).several()
}
