//! What a policy's hooks see of the transposition table (TT) when a result is stored.

use tabia_board::Move;
use tabia_eval::Score;
use tabia_tt::{Bound, Record, Replacement};

use super::Policy;
use crate::ScoreBound;

/// A node's result, on its way into the table: see [`Policy::tt_store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TtResult {
    /// Its score, with any mate counted from the root.
    pub score: Score,
    /// Whether the score is exact, a lower bound or an upper bound.
    pub bound: ScoreBound,
    /// Its depth, which is stored as 0 to 255.
    pub depth: i32,
    /// The best move. If this is `None`, an existing entry for the same position keeps its move.
    pub best_move: Option<Move>,
    /// Whether the position is, or has been, on the principal variation.
    pub was_pv: bool,
}

/// An entry that competes for its place in the table: see [`Policy::tt_overwrite`] and [`Policy::tt_worth`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TtSlot {
    /// Its depth.
    pub depth: i32,
    /// Whether its score is exact or a bound, or `None` if the entry holds only a static score.
    pub bound: Option<ScoreBound>,
    /// Whether it has a best move.
    pub has_move: bool,
    /// Whether its position has been on the principal variation.
    pub was_pv: bool,
    /// The searches that have begun since it was stored, modulo 32.
    #[doc(alias("age", "generation"))]
    pub searches_ago: u32,
}

impl TtSlot {
    #[inline]
    fn of(record: Record, searches_ago: u8) -> Self {
        Self {
            depth: record.depth.into(),
            bound: score_bound(record.bound),
            has_move: record.best_move != 0,
            was_pv: record.was_pv,
            searches_ago: searches_ago.into(),
        }
    }
}

#[inline]
pub(crate) fn score_bound(bound: Bound) -> Option<ScoreBound> {
    match bound {
        Bound::None => None,
        Bound::Upper => Some(ScoreBound::Upper),
        Bound::Lower => Some(ScoreBound::Lower),
        Bound::Exact => Some(ScoreBound::Exact),
    }
}

/// Adapts a policy's replacement hooks to the table's `Replacement` trait.
pub(crate) struct ReplacementBy<'a, P>(pub(crate) &'a mut P);

impl<P: Policy> Replacement for ReplacementBy<'_, P> {
    #[inline]
    fn overwrites(&mut self, old: Record, searches_ago: u8, new: Record, stock: bool) -> bool {
        self.0.tt_overwrite(TtSlot::of(old, searches_ago), TtSlot::of(new, 0), stock)
    }

    #[inline]
    fn worth(&mut self, record: Record, searches_ago: u8, stock: i32) -> i32 {
        self.0.tt_worth(TtSlot::of(record, searches_ago), stock)
    }
}
