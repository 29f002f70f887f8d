//! Inferring a network's mirroring and king buckets from the rows of weights that training never updated.
//!
//! No position has a pawn on the first rank. A side that is mirrored never sees its king on one half of the board. And
//! the row for a side's own king on a square is used only in the bucket of that square.

use tabia_board::Square;

use crate::inputs::{Mirror, PieceSquares};
use crate::weights::Weights;

/// The first feature of a side's own king.
const KING: usize = 320;
/// A row that was trained stands out from the others by at least this factor.
const CLEARLY: f64 = 1.5;

fn row(weights: &Weights, bucket: usize, feature: usize) -> impl Iterator<Item = f64> {
    let blocks = weights.transformer.row(bucket * PieceSquares::PER_BUCKET + feature);
    blocks.iter().flat_map(|block| block.0).map(f64::from)
}

fn buckets(weights: &Weights) -> std::ops::Range<usize> {
    0..weights.transformer.piece_squares.map_or(0, |inputs| inputs.buckets())
}

/// The Euclidean norm of some features' weights, over all buckets.
fn size(weights: &Weights, features: impl Iterator<Item = usize>) -> f64 {
    let rows =
        features.flat_map(|feature| buckets(weights).flat_map(move |bucket| row(weights, bucket, feature)));
    rows.map(|weight| weight * weight).sum::<f64>().sqrt()
}

/// Whether training went on so long that weight decay has removed the random initial weights.
pub(super) fn have_faded(weights: &Weights) -> bool {
    8.0 * size(weights, 0..8) < size(weights, 24..32)
}

/// The mirroring that the weights show. It is `Never` unless one half of the king's rows is clearly untrained.
pub(super) fn mirror(weights: &Weights) -> Mirror {
    let [queen_side, king_side] = [false, true]
        .map(|half| size(weights, (KING..KING + Square::COUNT).filter(|feature| (feature % 8 >= 4) == half)));
    // A baseline with as many rows as half the king's: both sides' pawns on the first and the last rank.
    let never_used = size(weights, [0, 56, 384, 440].into_iter().flat_map(|first| first..first + 8));
    let is_unused = |half: f64, other: f64| other > CLEARLY * half && half < 1.2 * never_used + 0.05 * other;
    if is_unused(king_side, queen_side) {
        Mirror::KingSide
    } else if is_unused(queen_side, king_side) {
        Mirror::QueenSide
    } else {
        Mirror::Never
    }
}

/// The mirroring and the map of king buckets that the weights show. Where the weights show nothing, the stated layout's
/// values are kept.
pub(super) fn piece_squares(weights: &Weights) -> PieceSquares {
    let stated = weights.layout.squares;
    let mirror = Some(mirror(weights)).filter(|&mirror| mirror != Mirror::Never).unwrap_or(stated.mirror);
    let king_map = Square::ALL.map(|king| {
        let seen = if mirror.flips(king) { king.flip_file() } else { king };
        trained_bucket(weights, seen).unwrap_or(stated.king_map[king.index()])
    });
    PieceSquares { king_map, mirror }
}

/// The bucket whose row for a side's own king on this square is unlike the others'.
fn trained_bucket(weights: &Weights, king: Square) -> Option<u8> {
    let buckets = Some(buckets(weights)).filter(|buckets| buckets.len() > 1)?;
    let rows =
        Vec::from_iter(buckets.map(|bucket| Vec::from_iter(row(weights, bucket, KING + king.index()))));
    // Subtracting the mean removes what the buckets share. With only two buckets, both rows are equally far from their
    // mean, so they are measured from zero.
    let share = if rows.len() > 2 { 1.0 / rows.len() as f64 } else { 0.0 };
    let mean =
        Vec::from_iter((0..rows[0].len()).map(|at| share * rows.iter().map(|row| row[at]).sum::<f64>()));
    let distance =
        |row: &Vec<f64>| row.iter().zip(&mean).map(|(own, mean)| (own - mean).powi(2)).sum::<f64>();
    let mut distances = Vec::from_iter(rows.iter().map(|row| distance(row).sqrt()).zip(0..));
    distances.sort_by(|one, other| other.0.total_cmp(&one.0));
    (distances[0].0 > CLEARLY * distances[1].0).then_some(distances[0].1)
}
