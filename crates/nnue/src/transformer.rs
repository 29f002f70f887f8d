//! The feature transformer: the hidden layer, whose sums a move changes by a few rows of weights.

use fearless_simd::prelude::*;
use tabia_board::{Bitboard, Board, Color, Square};

use crate::error::LoadError;
use crate::inputs::{Changes, Feature, Inputs, PieceSquares, View};
use crate::layout::Layout;
use crate::other::Other;
use crate::position::Position;
use crate::rows;
use crate::simd::{Block, LANES};

pub(crate) struct Transformer {
    /// A row for each feature of each king bucket.
    rows: Box<[Block]>,
    pub(crate) biases: Box<[Block]>,
    /// A side's view for each square of its own king.
    views: [View; Square::COUNT],
    pub(crate) piece_squares: Option<PieceSquares>,
    pub(crate) other: Option<Other>,
}

/// The piece-square features that a move removes, and those that it adds.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    Null,
    Quiet([Feature; 1], [Feature; 1]),
    Capture([Feature; 2], [Feature; 1]),
    Castling([Feature; 2], [Feature; 2]),
}

impl Change {
    /// Returns `None` if the positions differ by more than one move could change.
    #[inline(always)]
    pub(crate) fn between(before: &Position, after: &Position) -> Option<Self> {
        #[inline(always)]
        fn features<const N: usize>(position: &Position, mut squares: Bitboard) -> [Feature; N] {
            let mut features = [Feature::on(position, Square::A1); N];
            for feature in &mut features {
                *feature = Feature::on(position, squares.pop_first().unwrap_or(Square::A1));
            }
            features
        }
        let changed = before.differences(after);
        let (off, on) = (changed & before.occupied(), changed & after.occupied());
        match (off.len(), on.len()) {
            (1, 1) => Some(Self::Quiet(features(before, off), features(after, on))),
            (2, 1) => Some(Self::Capture(features(before, off), features(after, on))),
            (2, 2) => Some(Self::Castling(features(before, off), features(after, on))),
            (0, 0) => Some(Self::Null),
            _ => None,
        }
    }
}

impl Transformer {
    /// The rows are those of the piece-squares and then those of any other inputs.
    pub(crate) fn new(layout: &Layout, mut rows: Vec<Block>, biases: Vec<Block>) -> Result<Self, LoadError> {
        let piece_squares = layout.piece_squares();
        let other_rows = rows.split_off(piece_squares.map_or(0, |inputs| inputs.count()) * biases.len());
        let transformer = Self {
            rows: rows.into(),
            biases: biases.into(),
            views: Square::ALL.map(|king| piece_squares.unwrap_or_default().view_from(king)),
            piece_squares,
            other: layout.other_inputs().map(|inputs| Other::new(inputs, other_rows)),
        };
        let part = layout.width.filter(|_| layout.is_pairwise).map_or(usize::MAX / 2, |width| width / 2);
        match transformer.overflow() {
            None => Ok(transformer),
            Some((lane, sum)) => {
                let padded = part.next_multiple_of(LANES);
                Err(LoadError::HiddenOverflow { neuron: lane / padded * part + lane % padded, sum })
            }
        }
    }

    /// The number of blocks in one side's sums.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.biases.len()
    }

    #[inline(always)]
    pub(crate) fn view(&self, position: &Position, side: Color) -> View {
        self.views[position.king(side).relative_to(side).index()]
    }

    /// A piece-square's weights.
    #[inline(always)]
    pub(crate) fn row(&self, feature: usize) -> &[Block] {
        &self.rows[feature * self.len()..][..self.len()]
    }

    /// The largest absolute value of any piece-square weight.
    pub(crate) fn largest_weight(&self) -> u16 {
        self.rows.iter().flat_map(|block| block.0).map(i16::unsigned_abs).max().unwrap_or(0)
    }

    /// Computes a side's sums from those before a move that leaves its view as it was.
    #[inline(always)]
    pub(crate) fn update(
        &self,
        simd: impl Simd,
        (side, view): (Color, View),
        change: Change,
        before: &[Block],
        after: &mut [Block],
    ) {
        let (before, after) = (&before[..self.len()], &mut after[..self.len()]);
        let row = |feature: Feature| self.row(feature.row(side, view));
        match change {
            Change::Null => after.copy_from_slice(before),
            Change::Quiet([a], [b]) => exchange(simd, [row(a)], [row(b)], before, after),
            Change::Capture([a, b], [c]) => exchange(simd, [row(a), row(b)], [row(c)], before, after),
            Change::Castling([a, b], [c, d]) => {
                exchange(simd, [row(a), row(b)], [row(c), row(d)], before, after);
            }
        }
    }

    /// Subtracts any number of piece-square rows from a side's sums, and adds others.
    #[inline(always)]
    pub(crate) fn apply(&self, simd: impl Simd, changes: &Changes, sums: &mut [Block]) {
        rows::apply(simd, &self.rows, changes, sums);
    }

    /// Finds a lane whose sum of piece-square weights might overflow 16 bits, and returns it with that sum. Only the
    /// sum for a whole position has to fit: intermediate sums may wrap, and the final result is still right.
    fn overflow(&self) -> Option<(usize, i32)> {
        for bucket in self.rows.chunks(PieceSquares::PER_BUCKET * self.len()) {
            for (index, biases) in self.biases.iter().enumerate() {
                // The least and the most that a piece can add on each square.
                let mut extremes = [[[0; LANES]; 2]; Square::COUNT];
                for (feature, row) in bucket.chunks(self.len()).enumerate() {
                    let [least, most] = &mut extremes[feature % Square::COUNT];
                    for (lane, &weight) in row[index].0.iter().enumerate() {
                        (least[lane], most[lane]) = (weight.min(least[lane]), weight.max(most[lane]));
                    }
                }
                for (lane, end) in (0..LANES).flat_map(|lane| [(lane, 1), (lane, 0)]) {
                    let mut squares = extremes.each_ref().map(|square| i32::from(square[end][lane]));
                    let worst =
                        squares.select_nth_unstable_by_key(2 * Board::MAX_PIECES_PER_SIDE, |sum| -sum.abs());
                    let sum = i32::from(biases.0[lane]) + worst.0.iter().sum::<i32>();
                    if i16::try_from(sum).is_err() {
                        return Some((index * LANES + lane, sum));
                    }
                }
            }
        }
        None
    }
}

/// All the rows go in one pass, so that each sum is loaded and stored once.
#[inline(always)]
fn exchange<const OFF: usize, const ON: usize>(
    simd: impl Simd,
    off: [&[Block]; OFF],
    on: [&[Block]; ON],
    before: &[Block],
    after: &mut [Block],
) {
    for block in 0..after.len() {
        let mut sum = before[block].load(simd);
        for row in off {
            sum -= row[block].load(simd);
        }
        for row in on {
            sum += row[block].load(simd);
        }
        after[block].0 = sum.to_array();
    }
}
