//! The weights as a list in the order of [`Rows`]: the first ones, and those of a file.

use fastrand::Rng;
use tabia_nnue::{HIDDEN_ONE, OUTPUT_ONE};

use super::example::FEATURES;
use super::optimiser::MAX_WEIGHT;
use super::rows::Rows;

/// Small weights, the same in every bucket, and biases that start most neurons where their activation has a slope.
pub(super) fn initial(rows: Rows, width: usize, random: &mut Rng) -> Vec<f32> {
    let mut small = |count: usize| Vec::from_iter((0..count).map(|_| 0.1 * (random.f32() - 0.5)));
    let (features, outputs) = (small(FEATURES * width), small(2 * width));
    let played = [
        features.repeat(rows.king_buckets),
        vec![0.25; width],
        outputs.repeat(rows.output_buckets),
        vec![0.0; rows.output_buckets],
    ];
    factorise(rows, width, played.concat())
}

/// The weights of a bare file.
pub(super) fn read(rows: Rows, width: usize, file: &[u8]) -> Vec<f32> {
    let numbers = file.as_chunks().0.iter().map(|&number| f32::from(i16::from_le_bytes(number)));
    factorise(rows, width, numbers.zip(ones(rows, width)).map(|(number, one)| number / one).collect())
}

/// The bare file of these weights, each rounded to what it can hold.
pub(super) fn write(rows: Rows, width: usize, mut weights: Vec<f32>) -> Vec<u8> {
    /// A bias and 32 weights of this size still fit 16 bits.
    const MAX_SUM: f32 = 1.95 * MAX_WEIGHT;
    let factor: Vec<f32> = weights.drain(rows.factor().start * width..rows.factor().end * width).collect();
    for (weight, shared) in weights[..rows.biases() * width].iter_mut().zip(factor.iter().cycle()) {
        *weight = (*weight + shared).clamp(-MAX_SUM, MAX_SUM);
    }
    let numbers = weights.iter().zip(ones(rows, width)).map(|(weight, one)| (weight * one).round() as i16);
    let mut file: Vec<u8> = numbers.flat_map(i16::to_le_bytes).collect();
    file.resize(file.len().next_multiple_of(64), 0);
    file
}

/// What stands for 1 in each number of a file.
fn ones(rows: Rows, width: usize) -> impl Iterator<Item = f32> {
    let (hidden, output) = (f32::from(HIDDEN_ONE), OUTPUT_ONE as f32);
    let runs = [
        (hidden, rows.outputs().start * width),
        (output, rows.outputs().len() * width),
        (hidden * output, rows.output_buckets),
    ];
    runs.into_iter().flat_map(|(one, count)| std::iter::repeat_n(one, count))
}

/// Takes the mean of the king buckets out of each, as their factor.
fn factorise(rows: Rows, width: usize, mut weights: Vec<f32>) -> Vec<f32> {
    let (buckets, mut factor) =
        (&mut weights[..rows.biases() * width], vec![0.0; rows.factor().len() * width]);
    for (index, shared) in factor.iter_mut().enumerate() {
        let sum: f32 = buckets[index..].iter().step_by(FEATURES * width).sum();
        *shared = (sum / rows.king_buckets as f32).clamp(-MAX_WEIGHT, MAX_WEIGHT);
    }
    buckets.iter_mut().zip(factor.iter().cycle()).for_each(|(weight, shared)| *weight -= shared);
    let place = rows.factor().start * width;
    weights.splice(place..place, factor);
    weights
}
