//! Weights whose term costs no time while they are all zero.

use crate::{Name, Part, Stamp, Weight};

/// The weights of a term that is not worth its time in most searches. The built-in ones are zero, and the term is then
/// neither computed nor tuned. A weights file switches it on by giving any of them another value.
#[derive(Clone, Debug, Default)]
pub(super) struct Optional<T> {
    weights: T,
    is_on: bool,
}

impl<T> Optional<T> {
    /// The weights, unless they are all zero.
    #[inline(always)]
    pub(super) fn get(&self) -> Option<&T> {
        #[cold]
        fn seldom() {}
        if !self.is_on {
            return None;
        }
        seldom();
        Some(&self.weights)
    }

    /// The weight that `term` finds among the weights, or zero if they are all zero.
    #[inline(always)]
    pub(super) fn or_zero(&self, term: impl FnOnce(&T) -> Weight) -> Weight {
        // The compiler does not inline `map_or` here, and the call costs more than the term.
        let Some(weights) = self.get() else { return Weight::default() };
        term(weights)
    }
}

impl<T: Part> Part for Optional<T> {
    fn stamp(&self) -> Option<Stamp> {
        self.weights.stamp()
    }

    fn visit(&self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &[Weight])) {
        self.weights.visit(name, visitor);
    }

    fn visit_mut(&mut self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &mut [Weight])) {
        self.is_on = false;
        self.weights.visit_mut(name, &mut |name, weights| {
            visitor(name, weights);
            self.is_on |= weights.iter().any(|&weight| weight != Weight::default());
        });
    }
}
