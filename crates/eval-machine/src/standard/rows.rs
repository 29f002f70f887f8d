//! Tables that are too large for an array, which would be built on the stack and has no `Default` beyond 32 elements.

use std::ops::Deref;

use tabia_eval::Stamp;

use crate::part::combined_stamp;
use crate::{Name, Part, Weight};

/// `COUNT` tables on the heap, each named by its index.
#[derive(Clone, Debug)]
pub(super) struct Rows<T, const COUNT: usize>(Box<[T]>);

impl<T: Part, const COUNT: usize> Part for Rows<T, COUNT> {
    fn stamp(&self) -> Option<Stamp> {
        combined_stamp(self.0.iter().map(Part::stamp))
    }

    fn visit(&self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &[Weight])) {
        self.0.iter().enumerate().for_each(|(index, row)| row.visit(&name.index(index), visitor));
    }

    fn visit_mut(&mut self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &mut [Weight])) {
        self.0.iter_mut().enumerate().for_each(|(index, row)| row.visit_mut(&name.index(index), visitor));
    }
}

impl<const LENGTH: usize, const COUNT: usize> Default for Rows<[Weight; LENGTH], COUNT> {
    fn default() -> Self {
        Self(vec![[Weight::default(); LENGTH]; COUNT].into())
    }
}

impl<T, const INNER: usize, const COUNT: usize> Default for Rows<Rows<T, INNER>, COUNT>
where
    Rows<T, INNER>: Default,
{
    fn default() -> Self {
        Self((0..COUNT).map(|_| Rows::<T, INNER>::default()).collect())
    }
}

impl<T, const COUNT: usize> Deref for Rows<T, COUNT> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}
