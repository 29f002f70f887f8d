//! Correction history: how far static scores have been from search results, in positions that share a feature.

use tabia_board::{Board, Color, PieceKind};
use tabia_eval::Stamp;

use crate::ordering::{Placement, Statistic, zeroed};

const INDEX_BITS: u32 = 14;
const FEATURES: usize = 4;

/// A running error for each side to move and each value of a few features.
pub(crate) struct Corrections {
    errors: Box<[[[Statistic; 2]; 1 << INDEX_BITS]; FEATURES]>,
    /// The evaluation that made those errors.
    stamp: Option<Stamp>,
}

/// Where one position's errors are kept.
#[derive(Clone, Copy)]
pub(crate) struct Features {
    side: Color,
    indices: [usize; FEATURES],
}

impl Features {
    /// The pawns, each side's other pieces, and the last two moves.
    #[inline(always)]
    pub(crate) fn of(board: &Board, previous: [Placement; 2]) -> Self {
        let pieces = |side| (board.by_side(side) & !board.by_kind(PieceKind::Pawn)).0;
        let moves = (previous[0].index() * Placement::COUNT + previous[1].index()) as u64;
        let index =
            |key: u64| ((key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - INDEX_BITS)) as usize;
        Self {
            side: board.side_to_move(),
            indices: [
                index(board.pawn_key()),
                index(pieces(Color::White)),
                index(pieces(Color::Black)),
                index(moves),
            ],
        }
    }
}

impl Corrections {
    pub(crate) fn new() -> Self {
        Self { errors: zeroed(), stamp: None }
    }

    pub(crate) fn clear(&mut self) {
        if self.stamp.take().is_some() {
            self.errors.as_flattened_mut().as_flattened_mut().fill(Statistic::default());
        }
    }

    /// Forgets the errors of any evaluation but this one.
    pub(crate) fn adopt(&mut self, stamp: Stamp) {
        if self.stamp != Some(stamp) {
            self.clear();
        }
        self.stamp = Some(stamp);
    }

    /// The centipawns to add to a static score. `weight` is what one saturated feature gives, twice over.
    #[inline(always)]
    pub(crate) fn get(&self, features: Features, weight: i32) -> i32 {
        let mut sum = 0;
        for (errors, index) in self.errors.iter().zip(features.indices) {
            sum += errors[index][features.side.index()].get();
        }
        sum * weight / (2 * Statistic::LIMIT)
    }

    /// A search to `depth` came out `error` centipawns above the corrected static score.
    #[inline(always)]
    pub(crate) fn learn(&mut self, features: Features, error: i32, depth: i32) {
        let bonus = (3 * error * depth).clamp(-Statistic::LIMIT / 4, Statistic::LIMIT / 4);
        for (errors, index) in self.errors.iter_mut().zip(features.indices) {
            errors[index][features.side.index()].update(bonus);
        }
    }
}
