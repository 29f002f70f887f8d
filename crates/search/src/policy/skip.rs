//! What a policy may leave out of a node.

bitflags::bitflags! {
    /// Which moves of a node to skip. `Skip::empty()` skips none.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Skip: u8 {
        /// This move.
        const MOVE = 1;
        /// The moves after this one, which then need not be generated. In quiescence that is all of them. In the main
        /// search it is the quiet moves, except checks on a king in danger. Add `MOVE` to skip this move as well.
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
