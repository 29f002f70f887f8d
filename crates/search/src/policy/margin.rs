//! The margins of the stock rules that a policy can change.

use std::ops::RangeInclusive;

/// A threshold or an amount that a stock rule uses at a node: see [`Policy::margin`](super::Policy::margin).
///
/// The first five belong to rules that prune a whole node. The policy is asked for them only at non-PV nodes that are
/// not in check, have no excluded move, and whose window is not about a mate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Margin {
    /// The centipawns by which the [estimate](super::NodeView::estimate) must be above beta for reverse futility
    /// pruning. The search lowers it a little if none of the mover's pieces is threatened, but never below 10
    /// centipawns. Used at shallow depths, in positions that have not been on the principal variation.
    ReverseFutility,
    /// The centipawns by which the estimate must be below alpha for razoring, up to depth 3.
    Razoring,
    /// The centipawns by which the static score must be above beta for a null move to be tried. It may be negative.
    /// Used from depth 3 where the estimate reaches beta, if the mover has more than king and pawns.
    NullMove,
    /// The plies by which the search after a null move is reduced: at least 1.
    NullMoveReduction,
    /// The centipawns by which a capture must beat beta for ProbCut: at least 0. Used from depth 5.
    ProbCut,
    /// The centipawns by which the other moves must fall short of the TT move's score for that move to be singular: at
    /// least 0. Used from the depth that the tunable `singular_depth` sets, if the TT has a lower bound or an exact
    /// score from a search nearly as deep.
    Singular,
    /// The further centipawns by which the other moves must fall short for a singular move to get a second ply of
    /// extension. Used only at non-PV nodes.
    DoubleExtension,
    /// Like `DoubleExtension`, for a third ply, which only a quiet move can get.
    TripleExtension,
    /// The index of the move after which late move pruning skips the remaining quiet moves.
    LateMoveCount,
    /// The centipawns that delta pruning, in quiescence, allows a capture to gain beyond the captured piece. Not used
    /// at a PV node, in check or for a promotion.
    #[doc(alias = "qsearch futility")]
    Delta,
}

/// A threshold that a stock rule uses to skip one move: see [`Policy::move_margin`](super::Policy::move_margin).
///
/// The policy is asked for these at any node below the root, including PV nodes, once some move is known to avoid being
/// mated and if the mover has more than king and pawns. Once a rule has skipped a move, later rules are not tried on
/// it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveMargin {
    /// The centipawns by which the static score must be below alpha for futility pruning of a quiet move. Used when not
    /// in check, if the move's depth after its likely reduction is shallow. A check does not trigger the rule, but once
    /// another move has, the remaining quiet moves are skipped, checks included, unless the opponent's king is in
    /// danger.
    Futility,
    /// Like `Futility`, for a capture that loses material. It includes the value of the captured piece.
    CaptureFutility,
    /// How far below zero a quiet move's [history](super::MoveView::history) must be for history pruning. Used if the
    /// move's depth after its likely reduction is 4 or less.
    History,
    /// The most centipawns that a quiet move may lose in the exchange before SEE pruning skips it. Used only if the
    /// opponent attacks the move's destination.
    QuietSee,
    /// Like `QuietSee`, for a capture or a promotion that the ordering has put last because it loses material.
    CaptureSee,
}

/// The limit on a policy's margins: far larger than any score or history, but too small to cause an overflow.
pub(crate) const WIDEST: i32 = 1 << 20;

impl Margin {
    /// The values of this margin for which its rule is still sound.
    #[inline]
    pub(crate) fn range(self) -> RangeInclusive<i32> {
        match self {
            Self::NullMoveReduction => 1..=WIDEST,
            Self::ProbCut | Self::Singular => 0..=WIDEST,
            _ => -WIDEST..=WIDEST,
        }
    }
}
