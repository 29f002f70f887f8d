//! What a policy may leave out of a node.

bitflags::bitflags! {
    /// What to leave out of a node's search. `Skip::empty()` is nothing.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Skip: u8 {
        /// This move.
        const MOVE = 1;
        /// The moves after this one, which are then not even generated: in quiescence all of them, and in the
        /// main search the quiet ones, but for checks to a king in danger. Add `MOVE` to leave this one out as well.
        const REST = 1 << 1;
    }
}

impl Skip {
    /// These flags if `condition` holds, and else none.
    ///
    /// ```
    /// use tabia_search::policy::Skip;
    ///
    /// let (stock, index) = (Skip::empty(), 2);
    /// assert_eq!(stock | Skip::REST.when(index >= 2), Skip::REST);
    /// ```
    #[inline]
    #[must_use]
    pub const fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }
}
