//! The part of the hidden layer that threats, or custom inputs, feed.

use std::sync::Arc;

use fearless_simd::Simd;
use tabia_board::Color;

use crate::inputs::{Changes, Inputs};
use crate::position::Position;
use crate::rows::{self, NarrowBlock};
use crate::simd::Block;

/// Inputs other than the piece-squares, with a row for each feature.
pub(crate) struct Other {
    inputs: Arc<dyn Inputs>,
    rows: Rows,
}

enum Rows {
    /// Used if every weight fits a byte. Twice as many rows then fit the processor's cache.
    Narrow(Box<[NarrowBlock]>),
    Wide(Box<[Block]>),
}

impl Other {
    pub(crate) fn new(inputs: Arc<dyn Inputs>, rows: Vec<Block>) -> Self {
        let narrow: Option<_> = rows.iter().map(NarrowBlock::of).collect();
        Self { inputs, rows: narrow.map_or_else(|| Rows::Wide(rows.into()), Rows::Narrow) }
    }

    /// Adds the rows of all the active features. `changes` is only a scratch buffer.
    #[inline(always)]
    pub(crate) fn add(
        &self,
        simd: impl Simd,
        (position, side): (&Position, Color),
        changes: &mut Changes,
        sums: &mut [Block],
    ) {
        changes.clear();
        self.inputs.active(position, side, &mut changes.added);
        self.apply(simd, changes, sums);
    }

    /// Fills `changes` with each side's feature changes between two positions, and returns for which sides the inputs
    /// could list them.
    #[inline(always)]
    pub(crate) fn changes(
        &self,
        before: &Position,
        after: &Position,
        changes: &mut [Changes; 2],
    ) -> [bool; 2] {
        changes.iter_mut().for_each(Changes::clear);
        self.inputs.changes_of_both(before, after, changes)
    }

    #[inline(always)]
    pub(crate) fn apply(&self, simd: impl Simd, changes: &Changes, sums: &mut [Block]) {
        match &self.rows {
            Rows::Narrow(rows) => rows::apply(simd, rows, changes, sums),
            Rows::Wide(rows) => rows::apply(simd, rows, changes, sums),
        }
    }
}
