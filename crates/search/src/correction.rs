//! Correction history: records how far static scores have been from search results in positions that share a feature,
//! such as the pawn structure, and adds that error to later static scores.

use prefetch_index::prefetch_index;
use tabia_board::zobrist::NonPawnKeys;
use tabia_board::{Board, Color};
use tabia_eval::Stamp;

use crate::ordering::{HistoryScore, PieceTo, zeroed};

const INDEX_BITS: u32 = 14;
/// Each index has two adjacent slots, one for each side to move.
const SLOTS: usize = 2 << INDEX_BITS;
const FEATURES: usize = 4;

/// A running error for each side to move and each value of a few features.
pub(crate) struct Corrections {
    errors: Box<[[HistoryScore; SLOTS]; FEATURES]>,
    /// The stamp of the evaluation whose errors these are.
    stamp: Option<Stamp>,
}

/// The slots that hold one position's errors, one for each feature.
#[derive(Clone, Copy)]
pub(crate) struct Features([u16; FEATURES]);

impl Features {
    /// The four features are the pawns, White's other pieces, Black's other pieces, and the last two moves.
    #[inline(always)]
    pub(crate) fn of(board: &Board, pieces: NonPawnKeys, previous: [PieceTo; 2]) -> Self {
        let moves = (previous[0].index() * PieceTo::COUNT + previous[1].index()) as u64;
        let slot = |key: u64| {
            let index = (key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - INDEX_BITS);
            2 * index as u16 + board.side_to_move() as u16
        };
        Self([slot(board.pawn_key()), slot(pieces[Color::White]), slot(pieces[Color::Black]), slot(moves)])
    }
}

impl Corrections {
    pub(crate) fn new() -> Self {
        Self { errors: zeroed(), stamp: None }
    }

    pub(crate) fn clear(&mut self) {
        if self.stamp.take().is_some() {
            self.errors.as_flattened_mut().fill(HistoryScore::default());
        }
    }

    /// Switches to the evaluation with this stamp, and clears the errors if they came from another.
    pub(crate) fn adopt(&mut self, stamp: Stamp) {
        if self.stamp != Some(stamp) {
            self.clear();
        }
        self.stamp = Some(stamp);
    }

    /// Starts loading a position's errors, which are seldom in the processor's cache.
    #[inline]
    pub(crate) fn prefetch(&self, features: Features) {
        for (errors, slot) in self.errors.iter().zip(features.0) {
            prefetch_index(errors, slot.into());
        }
    }

    /// The centipawns to add to a static score. One feature adds at most half of `weight`.
    #[inline]
    pub(crate) fn get(&self, features: Features, weight: i32) -> i32 {
        let mut sum = 0;
        for (errors, slot) in self.errors.iter().zip(features.0) {
            sum += errors[usize::from(slot) % SLOTS].get();
        }
        sum * weight / (2 * HistoryScore::LIMIT)
    }

    /// The size of the update after a search to `depth` has scored `error` centipawns above the corrected static score.
    #[inline]
    pub(crate) fn bonus(error: i32, depth: i32, rate: i32) -> i32 {
        (rate * error * depth / 4).clamp(-HistoryScore::LIMIT / 4, HistoryScore::LIMIT / 4)
    }

    #[inline(always)]
    pub(crate) fn learn(&mut self, features: Features, bonus: i32) {
        for (errors, slot) in self.errors.iter_mut().zip(features.0) {
            errors[usize::from(slot) % SLOTS].update(bonus);
        }
    }
}
