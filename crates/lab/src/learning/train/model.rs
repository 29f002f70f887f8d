//! The network that is being trained, with the optimiser's state.

mod exact;

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use tabia_nnue::Layout;

use super::batch::Batch;
use super::optimiser::{STATES, Step};
use super::rows::Rows;
use super::tile::{Lines, NEURONS, Scratch, Tile};
use crate::learning::{ThreadPool, sigmoid};

/// Its numbers come and go in the order of [`Rows`].
pub(super) struct Model {
    layout: Layout,
    width: usize,
    /// Turns the output into the logarithm of the odds.
    gain: f32,
    /// The last may have neurons to spare, which stay dead at zero.
    tiles: Vec<Tile>,
    output_biases: [Lines<f32, 16, 2>; STATES],
    /// One for each thread.
    scratches: Vec<Scratch>,
    pub(super) level: Level,
}

impl Model {
    /// A model of zeros, whose score of `scale` centipawns multiplies the odds by e.
    pub(super) fn new(layout: &Layout, width: usize, scale: f32, threads: usize) -> Self {
        let rows = Rows::of(layout);
        Self {
            layout: layout.clone(),
            width,
            gain: tabia_nnue::CENTIPAWNS as f32 / scale,
            tiles: (0..width.div_ceil(NEURONS)).map(|_| Tile::new(rows)).collect(),
            output_biases: Default::default(),
            scratches: (0..threads).map(|_| Scratch::new(rows)).collect(),
            level: Level::new(),
        }
    }

    /// The summed loss of the examples. With a step, it also learns from them.
    pub(super) fn loss(&mut self, batch: &mut Batch, step: Option<Step>, pool: &ThreadPool) -> f64 {
        let level = self.level;
        pool.share(&mut self.tiles, |tiles| {
            tiles.iter_mut().for_each(|tile| dispatch!(level, simd => tile.forward(simd, batch)));
        });
        let mut shares = vec![0.0; batch.perspectives().len()];
        for tile in &self.tiles {
            shares.iter_mut().zip(&tile.shares).for_each(|(sum, share)| *sum += share);
        }
        let (loss, mut slopes, by_biases) = self.errors(batch, shares);
        let Some(step) = step else { return loss };

        let [weights, means, variances] = &mut self.output_biases;
        for (line, sums) in by_biases.0.into_iter().enumerate() {
            let states = [&mut weights.0[line], &mut means.0[line], &mut variances.0[line]];
            dispatch!(level, simd => step.take(simd, states, f32x16::load_array(simd, sums)));
        }
        thin(&mut slopes);
        pool.each(batch.segments_mut(), |segment| segment.index(&slopes));
        let each = self.tiles.len().div_ceil(self.scratches.len());
        pool.each(
            &mut Vec::from_iter(self.tiles.chunks_mut(each).zip(&mut self.scratches)),
            |(tiles, scratch)| {
                for tile in tiles.iter_mut() {
                    dispatch!(level, simd => tile.learn(simd, batch, &slopes, step, scratch));
                }
            },
        );
        loss
    }

    /// From each perspective's share of the output: the summed loss, and its slopes by each output and output bias.
    fn errors(&self, batch: &Batch, shares: Vec<f32>) -> (f64, Vec<f32>, Lines<f32, 16, 2>) {
        let mut outputs = vec![0.0; batch.examples.len()];
        for (perspective, share) in batch.perspectives().iter().zip(shares) {
            outputs[perspective.example as usize] += share;
        }
        let buckets: [usize; 33] = array::from_fn(|men| self.layout.output_bucket(men));
        let (mut loss, mut by_biases, biases) =
            (0.0, Lines::default(), self.output_biases[0].0.as_flattened());
        for (output, example) in outputs.iter_mut().zip(&batch.examples) {
            let bucket = buckets[usize::from(example.men)];
            let predicted = sigmoid(self.gain * (*output + biases[bucket]));
            let error = predicted - example.points;
            loss += f64::from(error * error);
            *output = 2.0 * error * predicted * (1.0 - predicted) * self.gain;
            by_biases.0.as_flattened_mut()[bucket] += *output;
        }
        (loss, outputs, by_biases)
    }

    /// How many weights it has.
    pub(super) fn len(&self) -> usize {
        Rows::of(&self.layout).count() * self.width + self.layout.output_buckets()
    }

    /// One of the [`STATES`] of every weight, of which the first is the weight itself.
    pub(super) fn numbers(&self, state: usize) -> Vec<f32> {
        let row =
            |row: usize| self.tiles.iter().flat_map(move |tile| tile.states[row][state].0.as_flattened());
        let rows = (0..Rows::of(&self.layout).count()).flat_map(|index| row(index).take(self.width));
        rows.chain(self.output_biases[state].0.as_flattened()).take(self.len()).copied().collect()
    }

    pub(super) fn set_numbers(&mut self, state: usize, numbers: &[f32]) {
        let (rows, biases) = numbers.split_at(numbers.len() - self.layout.output_buckets());
        for (index, row) in rows.chunks(self.width).enumerate() {
            for (tile, numbers) in self.tiles.iter_mut().zip(row.chunks(NEURONS)) {
                tile.states[index][state].0.as_flattened_mut()[..numbers.len()].copy_from_slice(numbers);
            }
        }
        self.output_biases[state].0.as_flattened_mut()[..biases.len()].copy_from_slice(biases);
        self.tiles.iter_mut().for_each(|tile| dispatch!(self.level, simd => tile.round(simd)));
    }
}

/// Russian roulette. Most examples are already predicted well, so of those whose slopes are below the mean size, few
/// are carried back, each with the mean size. On average the gradient is the same, for half the work.
fn thin(slopes: &mut [f32]) {
    /// A smaller batch is of data so little that the time does not matter.
    const MIN_BATCH: usize = 4096;
    let mean = slopes.iter().map(|slope| slope.abs()).sum::<f32>() / slopes.len() as f32;
    if slopes.len() < MIN_BATCH {
        return;
    }
    // The batch is in random order, so this needs no random numbers.
    let mut credit = 0.5 * mean;
    for slope in slopes {
        credit += slope.abs().min(mean);
        let paid = if credit >= mean { mean } else { 0.0 };
        credit -= paid;
        *slope = if slope.abs() < mean { paid.copysign(*slope) } else { *slope };
    }
}

#[cfg(test)]
mod tests;
