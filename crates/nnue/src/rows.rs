//! Adding a list of rows of weights to the hidden layer's sums, and subtracting another list.

use fearless_simd::i16x32;
use fearless_simd::prelude::*;

use crate::inputs::Changes;
use crate::simd::{Block, LANES};

/// The part of a row of weights that fills one SIMD vector.
pub(crate) trait RowPart {
    fn weights<S: Simd>(&self, simd: S) -> i16x32<S>;
}

impl RowPart for Block {
    #[inline(always)]
    fn weights<S: Simd>(&self, simd: S) -> i16x32<S> {
        self.load(simd)
    }
}

/// A block whose weights are bytes.
#[repr(C, align(32))]
pub(crate) struct NarrowBlock([i8; LANES]);

impl NarrowBlock {
    pub(crate) fn of(block: &Block) -> Option<Self> {
        let bytes = block.0.map(|weight| weight as i8);
        (bytes.map(i16::from) == block.0).then_some(Self(bytes))
    }
}

impl RowPart for NarrowBlock {
    #[inline(always)]
    fn weights<S: Simd>(&self, simd: S) -> i16x32<S> {
        let mut wide = [0; LANES];
        for (wide, &byte) in wide.iter_mut().zip(&self.0) {
            *wide = byte.into();
        }
        i16x32::load_array_ref(simd, &wide)
    }
}

/// Subtracts the removed features' rows from the sums, and adds the added features' rows. A run of the sums stays in
/// registers during each pass over the lists. The branch that ends each list is mispredicted, so the runs are as long
/// as the registers allow.
#[inline(always)]
pub(crate) fn apply<S: Simd>(simd: S, rows: &[impl RowPart], changes: &Changes, sums: &mut [Block]) {
    let mut done = 0;
    if S::i16s::LEN >= LANES {
        done = apply_to_runs::<S, 12>(simd, rows, changes, sums, done);
    }
    done = apply_to_runs::<S, 6>(simd, rows, changes, sums, done);
    done = apply_to_runs::<S, 4>(simd, rows, changes, sums, done);
    apply_to_runs::<S, 1>(simd, rows, changes, sums, done);
}

/// Updates as many whole runs of `N` blocks as remain after the first `done` blocks, and returns the new number of
/// blocks done.
#[inline(always)]
fn apply_to_runs<S: Simd, const N: usize>(
    simd: S,
    rows: &[impl RowPart],
    changes: &Changes,
    sums: &mut [Block],
    mut done: usize,
) -> usize {
    let length = sums.len();
    for run in sums[done..].as_chunks_mut::<N>().0 {
        let mut totals = [run[0].load(simd); N];
        for block in 1..N {
            totals[block] = run[block].load(simd);
        }
        for feature in &changes.removed {
            for (total, part) in totals.iter_mut().zip(&rows[feature * length + done..][..N]) {
                *total -= part.weights(simd);
            }
        }
        for feature in &changes.added {
            for (total, part) in totals.iter_mut().zip(&rows[feature * length + done..][..N]) {
                *total += part.weights(simd);
            }
        }
        for (block, total) in run.iter_mut().zip(totals) {
            block.0 = total.to_array();
        }
        done += N;
    }
    done
}
