//! The names of the numbers that the stock rules compare with.

use std::ops::RangeInclusive;

/// A number by which a stock rule decides for a whole node: see [`Policy::margin`](super::Policy::margin).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Margin {
    /// The centipawns by which the [estimate](super::NodeView::estimate) must be above beta for reverse futility
    /// pruning. A little less will do if no piece is threatened, but never less than 10.
    ReverseFutility,
    /// The centipawns by which the estimate must be below alpha for razoring.
    Razoring,
    /// The centipawns by which the static score must be above beta for a null move to be tried. It may be negative.
    NullMove,
    /// The plies that the search after a null move loses, which are at least one.
    NullMoveReduction,
    /// The centipawns by which a capture must beat beta for ProbCut, which are not negative.
    ProbCut,
    /// The centipawns by which the other moves must fall short of the TT move's score for it to be singular.
    Singular,
    /// The further centipawns by which they must fall short for a second ply of extension.
    DoubleExtension,
    /// The same for a third ply, which only a quiet move gets.
    TripleExtension,
    /// The index of the move after which late move pruning leaves out the quiet ones.
    LateMoveCount,
    /// The centipawns that delta pruning, in quiescence, allows a capture to gain beyond its victim.
    #[doc(alias = "qsearch futility")]
    Delta,
}

/// A number by which a stock rule skips one move: see [`Policy::move_margin`](super::Policy::move_margin).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveMargin {
    /// The centipawns by which the static score must be below alpha for futility pruning of a quiet move.
    Futility,
    /// The same for a capture that loses material, with its victim's value included.
    CaptureFutility,
    /// How far below zero a quiet move's [history](super::MoveView::history) must be for history pruning.
    History,
    /// The most centipawns that a quiet move may lose in the exchange and escape SEE pruning.
    QuietSee,
    /// The same for a capture or a promotion.
    CaptureSee,
}

/// Far beyond any score or history, and far from an overflow.
pub(crate) const WIDEST: i32 = 1 << 20;

impl Margin {
    /// The values for which its rule is still sound.
    #[inline(always)]
    pub(crate) fn range(self) -> RangeInclusive<i32> {
        match self {
            Self::NullMoveReduction => 1..=WIDEST,
            Self::ProbCut | Self::Singular => 0..=WIDEST,
            _ => -WIDEST..=WIDEST,
        }
    }
}
