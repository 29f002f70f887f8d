//! A policy's own state for each ply.

use super::NodeView;
use crate::frame::{LOOK_BACK, PLIES};

/// A value for each ply of the line being searched, like the search stack of other engines. A node writes its own
/// value, and reads or resets those of nearby plies. A value stays until it is written again.
///
/// ```
/// use tabia_eval::Score;
/// use tabia_search::policy::{MoveView, NodeView, ONE_PLY, PerPly, Policy};
///
/// /// Where the replies keep cutting off, the next move is likely to be refuted too.
/// #[derive(Clone, Default)]
/// struct CutoffCount(PerPly<u32>);
///
/// impl Policy for CutoffCount {
///     fn enter(&mut self, node: &NodeView<'_>) {
///         *self.0.below(node, 1) = 0;
///     }
///
///     fn leave(&mut self, node: &NodeView<'_>, score: Option<Score>) {
///         *self.0.here(node) += u32::from(score >= Some(node.beta()));
///     }
///
///     fn reduce(&mut self, node: &NodeView<'_>, _: &MoveView<'_>, stock: i32) -> i32 {
///         if *self.0.below(node, 1) > 5 { stock + ONE_PLY } else { stock }
///     }
/// }
/// ```
#[doc(alias("stack", "search stack", "ss"))]
#[derive(Clone, Debug)]
pub struct PerPly<T>(Box<[T; SLOTS]>);

/// One slot for each ply, plus spare slots before the root and after the last ply.
const SLOTS: usize = LOOK_BACK + PLIES + LOOK_BACK;

impl<T> PerPly<T> {
    /// The value of the node's own ply.
    #[inline]
    pub fn here(&mut self, node: &NodeView<'_>) -> &mut T {
        self.below(node, 0)
    }

    /// The value that is `plies` nearer to the root: 1 is the parent's. Plies before the root have spare values.
    #[inline]
    pub fn above(&mut self, node: &NodeView<'_>, plies: usize) -> &mut T {
        &mut self.0[(LOOK_BACK + node.ply() % PLIES).saturating_sub(plies)]
    }

    /// The value that is `plies` further from the root: 1 is the children's.
    #[inline]
    pub fn below(&mut self, node: &NodeView<'_>, plies: usize) -> &mut T {
        &mut self.0[(LOOK_BACK + node.ply() % PLIES).saturating_add(plies).min(SLOTS - 1)]
    }
}

impl<T: Default> PerPly<T> {
    /// Sets every value to its default.
    pub fn clear(&mut self) {
        self.0.fill_with(T::default);
    }
}

impl<T: Default> Default for PerPly<T> {
    fn default() -> Self {
        Self(Box::new(std::array::from_fn(|_| T::default())))
    }
}
