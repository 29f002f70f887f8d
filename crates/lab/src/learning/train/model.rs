//! The network that is being trained, with the optimiser's state.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::batch::Batch;
use super::head::Head;
use super::optimiser::Step;
use super::shape::{Hidden, Shape};
use super::tile::{NEURONS, Scratch, Tile};
use crate::learning::ThreadPool;

/// The weights and their optimiser state. `numbers` and `set_numbers` list them in the order of the [`Shape`].
pub(super) struct Model {
    shape: Shape,
    /// The last tile may have unused neurons, whose weights stay at zero.
    tiles: Vec<Tile>,
    head: Head,
    /// One for each thread.
    scratches: Vec<Scratch>,
    pub(super) level: Level,
}

impl Model {
    /// A model with all weights zero. A score of `scale` centipawns multiplies the odds by e.
    pub(super) fn new(shape: &Shape, scale: f32, threads: usize) -> Self {
        Self {
            shape: shape.clone(),
            tiles: (0..shape.width.div_ceil(NEURONS)).map(|_| Tile::new(shape)).collect(),
            head: Head::new(shape, shape.layout.scale() as f32 / scale),
            scratches: (0..threads).map(|_| Scratch::new(shape)).collect(),
            level: Level::new(),
        }
    }

    /// Returns the summed loss of the batch. Given a `step`, it also updates the weights.
    pub(super) fn loss(&mut self, batch: &mut Batch, step: Option<Step>, pool: &ThreadPool) -> f64 {
        let (level, neurons) = (self.level, self.shape.next_neurons());
        pool.share(&mut self.tiles, |tiles| {
            tiles.iter_mut().for_each(|tile| dispatch!(level, simd => tile.forward(simd, batch)));
        });
        let mut sums = self.sums(batch);
        let mut errors = self.head.errors(&batch.examples, &mut sums, pool);
        let Some(step) = step else { return errors.loss };

        self.head.learn(level, step, &errors);
        thin(&mut errors.slopes);
        if neurons == 1 {
            sums.iter_mut().zip(&errors.slopes).for_each(|(by_sum, slope)| *by_sum *= slope);
        } else {
            for (sums, slope) in sums.chunks_mut(neurons).zip(&errors.slopes) {
                sums.iter_mut().for_each(|by_sum| *by_sum *= slope);
            }
        }
        pool.each(batch.segments_mut(), |segment| segment.index(&errors.slopes));
        let each = self.tiles.len().div_ceil(self.scratches.len());
        pool.each(
            &mut Vec::from_iter(self.tiles.chunks_mut(each).zip(&mut self.scratches)),
            |(tiles, scratch)| {
                for tile in tiles.iter_mut() {
                    dispatch!(level, simd => tile.learn(simd, batch, &sums, step, scratch));
                }
            },
        );
        errors.loss
    }

    /// What all the tiles add to each example's neurons in the next layer.
    fn sums(&self, batch: &Batch) -> Vec<f32> {
        let (neurons, mut shares) = (self.shape.next_neurons(), self.tiles[0].shares.clone());
        for tile in &self.tiles[1..] {
            shares.iter_mut().zip(&tile.shares).for_each(|(sum, share)| *sum += share);
        }
        let mut sums = vec![0.0; batch.examples.len() * neurons];
        for (perspective, shares) in batch.perspectives().iter().zip(shares.chunks_exact(neurons)) {
            match (&mut sums[perspective.example as usize * neurons..], shares) {
                ([sum, ..], [share]) => *sum += share,
                (sums, shares) => sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share),
            }
        }
        sums
    }

    /// The number of weights.
    pub(super) fn len(&self) -> usize {
        self.shape.len()
    }

    /// The hidden neurons in each half of each tile. A tile of a pairwise layer has both factors of its products.
    fn halves(&self) -> Vec<Range<usize>> {
        let (width, half) = (self.shape.width, NEURONS / 2);
        let neurons = |index: usize| match self.shape.hidden {
            Hidden::Pairwise => (index % 2 * width / 2 + index / 2 * half, (index % 2 + 1) * width / 2),
            _ => (index * half, width),
        };
        (0..2 * self.tiles.len())
            .map(neurons)
            .map(|(start, end)| start.min(end)..end.min(start + half))
            .collect()
    }

    /// One of the [`STATES`](super::optimiser::STATES) of every weight, of which the first is the weight itself.
    pub(super) fn numbers(&self, state: usize) -> Vec<f32> {
        let (mut numbers, halves) = (vec![0.0; self.len()], self.halves());
        let (rows, rest) = numbers.split_at_mut(self.shape.rows() * self.shape.width);
        for (index, row) in rows.chunks_mut(self.shape.width).enumerate() {
            for (half, neurons) in halves.iter().enumerate() {
                let own = self.tiles[half / 2].states[index][state].0[2 * (half % 2)..].as_flattened();
                row[neurons.clone()].copy_from_slice(&own[..neurons.len()]);
            }
        }
        rest.copy_from_slice(&self.head.states[state][..rest.len()]);
        numbers
    }

    pub(super) fn set_numbers(&mut self, state: usize, numbers: &[f32]) {
        let ((rows, rest), halves) = (numbers.split_at(self.shape.rows() * self.shape.width), self.halves());
        for (index, row) in rows.chunks(self.shape.width).enumerate() {
            for (half, neurons) in halves.iter().enumerate() {
                let own = self.tiles[half / 2].states[index][state].0[2 * (half % 2)..].as_flattened_mut();
                own[..neurons.len()].copy_from_slice(&row[neurons.clone()]);
            }
        }
        self.head.states[state][..rest.len()].copy_from_slice(rest);
        for tile in &mut self.tiles {
            dispatch!(self.level, simd => tile.round(simd, 0..self.shape.biases() + 1));
        }
    }
}

/// Skips most of the small gradients by Russian roulette. Most examples are already predicted well, so only a few of
/// those with a gradient below the mean magnitude are backpropagated, each scaled up to that mean. The expected
/// gradient is the same, for half the work.
fn thin(slopes: &mut [f32]) {
    /// Smaller batches occur only with so little data that the time does not matter.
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
