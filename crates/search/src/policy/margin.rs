//! The names of the numbers that the stock rules compare with.

use std::ops::RangeInclusive;

/// A number by which a stock rule decides for a whole node: see [`Policy::margin`](super::Policy::margin).
///
/// The first five prune a node. They are asked off the principal variation, out of check, with no move excluded, and
/// unless the window asks about a mate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Margin {
    /// The centipawns by which the [estimate](super::NodeView::estimate) must be above beta for reverse futility
    /// pruning. A little less will do if no piece is threatened, but never less than 10. It is asked at shallow
    /// depths, in positions that have not been on the principal variation.
    ReverseFutility,
    /// The centipawns by which the estimate must be below alpha for razoring, up to depth 3.
    Razoring,
    /// The centipawns by which the static score must be above beta for a null move to be tried. It may be negative.
    /// It is asked from depth 3 at cut nodes whose estimate reaches beta, if the mover has a piece.
    NullMove,
    /// The plies that the search after a null move loses, which are at least one.
    NullMoveReduction,
    /// The centipawns by which a capture must beat beta for ProbCut, which are not negative. It is asked from depth 5.
    ProbCut,
    /// The centipawns by which the other moves must fall short of the TT move's score for it to be singular. They are
    /// not negative. It is asked at depth, if the table has a lower bound or a score from nearly as deep.
    Singular,
    /// The further centipawns by which they must fall short for a second ply of extension, off the principal variation.
    DoubleExtension,
    /// The same for a third ply, which only a quiet move gets.
    TripleExtension,
    /// The index of the move after which late move pruning leaves out the quiet ones.
    LateMoveCount,
    /// The centipawns that delta pruning, in quiescence, allows a capture to gain beyond its victim. It is not asked
    /// in check or for a promotion.
    #[doc(alias = "qsearch futility")]
    Delta,
}

/// A number by which a stock rule skips one move: see [`Policy::move_margin`](super::Policy::move_margin).
///
/// They are asked at any node below the root, PV nodes too, once a move has escaped mate and if the mover has a piece.
/// A rule is not asked about a move that an earlier one has skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveMargin {
    /// The centipawns by which the static score must be below alpha for futility pruning of a quiet move. It is asked
    /// out of check, if the move's depth after its likely reduction is shallow. A check is never skipped.
    Futility,
    /// The same for a capture that loses material, with its victim's value included.
    CaptureFutility,
    /// How far below zero a quiet move's [history](super::MoveView::history) must be for history pruning. It is asked if
    /// the move's depth after its likely reduction is 4 or less.
    History,
    /// The most centipawns that a quiet move may lose in the exchange and escape SEE pruning. It is asked only if the
    /// opponent attacks the square that the move goes to.
    QuietSee,
    /// The same for a capture or a promotion that the ordering has put last, as it loses material.
    CaptureSee,
}

/// Far beyond any score or history, and far from an overflow.
pub(crate) const WIDEST: i32 = 1 << 20;

impl Margin {
    /// The values for which its rule is still sound.
    #[inline]
    pub(crate) fn range(self) -> RangeInclusive<i32> {
        match self {
            Self::NullMoveReduction => 1..=WIDEST,
            Self::ProbCut | Self::Singular => 0..=WIDEST,
            _ => -WIDEST..=WIDEST,
        }
    }
}
