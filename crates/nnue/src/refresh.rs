//! The refresh cache, also called a Finny table.
//!
//! A king that enters another bucket changes every row of its side's accumulator. The cache keeps the last
//! accumulator of each view, and the position then: few pieces differ between that and the new one.

use fearless_simd::prelude::*;
use tabia_board::{Bitboard, Board, Color, Piece, PieceKind};

use crate::feature::{Feature, View};
use crate::file::Weights;
use crate::simd::Block;
use crate::transformer::Transformer;

type Placement = [[Bitboard; PieceKind::COUNT]; 2];

/// An entry for each king bucket, side, and way round.
pub(crate) struct RefreshCache {
    placements: Vec<Placement>,
    accumulators: Vec<Block>,
}

impl RefreshCache {
    /// Every entry is of the empty board.
    pub(crate) fn new(weights: &Weights) -> Self {
        let entries = 4 * weights.layout.king_buckets();
        Self {
            placements: vec![Placement::default(); entries],
            accumulators: weights.transformer.biases.repeat(entries),
        }
    }

    /// A side's accumulator for `board`.
    #[inline(always)]
    pub(crate) fn refresh(
        &mut self,
        simd: impl Simd,
        transformer: &Transformer,
        (side, view): (Color, View),
        board: &Board,
    ) -> &[Block] {
        let entry = 4 * usize::from(view.bucket) + 2 * side.index() + usize::from(view.flip != 0);
        let sums = &mut self.accumulators[entry * transformer.len()..][..transformer.len()];
        for (owner, placement) in Color::ALL.into_iter().zip(&mut self.placements[entry]) {
            for (kind, then) in PieceKind::ALL.into_iter().zip(placement) {
                let now = board.by_side(owner) & board.by_kind(kind);
                let row =
                    |square| transformer.row(Feature::new((Piece::new(owner, kind), square)), side, view);
                for square in *then & !now {
                    for (sum, weights) in sums.iter_mut().zip(row(square)) {
                        sum.0 = (sum.load(simd) - weights.load(simd)).to_array();
                    }
                }
                for square in now & !*then {
                    for (sum, weights) in sums.iter_mut().zip(row(square)) {
                        sum.0 = (sum.load(simd) + weights.load(simd)).to_array();
                    }
                }
                *then = now;
            }
        }
        sums
    }
}
