//! The trait for a network's inputs.

use std::panic::RefUnwindSafe;

use tabia_board::Color;

use crate::position::Position;

pub(crate) const MAX_FEATURES: usize = 1 << 20;

/// A set of features, each of which a position has or lacks as one side sees it.
///
/// Each feature has a row of weights, and a side's accumulator is the sum of the rows of its active features. Both
/// sides use the same rows, so tell "own" from "other" and not White from Black, and orient squares with
/// [`Square::relative_to`](tabia_board::Square::relative_to). The sums have 16 bits, so they must stay within 128 times
/// the range of the activation.
///
/// [`Layout::with_inputs`](crate::Layout::with_inputs) gives the shape to train,
/// [`Network::load_with`](crate::Network::load_with) reads the result, and [`check_inputs`](crate::check_inputs) tests
/// an implementation.
///
/// ```
/// use tabia_nnue::{Color, Inputs, PieceKind, Position};
///
/// /// Where each side's pawns stand.
/// struct Pawns;
///
/// impl Inputs for Pawns {
///     fn name(&self) -> &str {
///         "pawns"
///     }
///
///     fn count(&self) -> usize {
///         128
///     }
///
///     fn active(&self, position: &Position, side: Color, features: &mut Vec<usize>) {
///         for (first, owner) in [(0, side), (64, !side)] {
///             let pawns = position.pieces(owner, PieceKind::Pawn).relative_to(side);
///             features.extend(pawns.into_iter().map(|square| first + square.index()));
///         }
///     }
/// }
///
/// tabia_nnue::check_inputs(&Pawns)?;
/// # Ok::<(), tabia_nnue::InputsError>(())
/// ```
pub trait Inputs: RefUnwindSafe + Send + Sync + 'static {
    /// The name in a network's header, in lower-case letters, digits and hyphens. Change it whenever a feature's
    /// meaning changes, so that older networks are refused.
    fn name(&self) -> &str;

    /// How many features there are, from 1 to 1,048,576.
    fn count(&self) -> usize;

    /// Appends the features that are active for `side`. A feature that is listed twice counts twice. Each must be below
    /// [`count`](Self::count), or the evaluation panics.
    fn active(&self, position: &Position, side: Color, features: &mut Vec<usize>);

    /// Appends the features that are removed and added for `side` between two positions, and returns true. The
    /// positions are nearly always one move apart, but may be any two: [`Position::differences`] gives the squares that
    /// differ.
    ///
    /// Return false to have the accumulator recomputed from [`active`](Self::active), which is always correct but
    /// slower.
    fn changes(&self, before: &Position, after: &Position, side: Color, changes: &mut Changes) -> bool {
        let _ = (before, after, side, changes);
        false
    }

    /// The [`changes`](Self::changes) for White and for Black, which is what an accumulator calls. Override it only to
    /// share work between the two.
    fn changes_of_both(&self, before: &Position, after: &Position, changes: &mut [Changes; 2]) -> [bool; 2] {
        Color::ALL.map(|side| self.changes(before, after, side, &mut changes[side.index()]))
    }
}

/// The features by which one position differs from another.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// The features that stop being active.
    pub removed: Vec<usize>,
    /// The features that become active.
    pub added: Vec<usize>,
}

impl Changes {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.removed.clear();
        self.added.clear();
    }
}
