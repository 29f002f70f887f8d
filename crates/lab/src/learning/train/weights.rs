//! The weights as a flat list in the order of a [`Shape`]: initialising them, and converting them to and from a network
//! file.

use fastrand::Rng;
use tabia_nnue::{LoadError, NetworkFile};

use super::optimiser::MAX_WEIGHT;
use super::shape::{FEATURES, Shape};

/// The limit on a piece-square weight with its factor added. A bias and 32 weights of this size still fit 16 bits at
/// the usual scale.
const MAX_SUM: f32 = 1.95 * MAX_WEIGHT;
/// An initial bias that puts most neurons where their activation has a non-zero gradient.
const BIAS: f32 = 0.25;

/// Small weights, the same in every bucket.
pub(super) fn initial(shape: &Shape, random: &mut Rng) -> Vec<f32> {
    let mut spread =
        |count: usize, range: f32| Vec::from_iter((0..count).map(|_| range * (random.f32() - 0.5)));
    let (width, buckets) = (shape.width, shape.layout.output_buckets());
    let mut weights = spread(FEATURES * width, 0.1).repeat(shape.king_buckets);
    // If there are piece-squares, the other features start at zero, so that a rare feature adds no noise.
    weights.extend(spread(shape.others().len() * width, if shape.king_buckets > 0 { 0.0 } else { 0.1 }));
    weights.extend(vec![BIAS; width]);
    let mut inputs = shape.rows_of_neuron() * width;
    for (layer, &neurons) in shape.layers.iter().enumerate() {
        // Through several layers, smaller weights than these would let little signal pass.
        let range = if shape.layers.len() == 1 { 0.1 } else { 2.0 / (inputs as f32).sqrt() };
        weights.extend(spread(neurons * inputs, range).repeat(buckets));
        weights
            .extend(vec![if layer + 1 < shape.layers.len() { 2.0 * BIAS } else { 0.0 }; neurons * buckets]);
        inputs = neurons;
    }
    factorise(shape, weights)
}

pub(super) fn read(shape: &Shape, file: &NetworkFile) -> Vec<f32> {
    factorise(shape, file.weights())
}

/// Adds the factor into each king bucket, and quantises the weights into a network file.
pub(super) fn write(shape: &Shape, mut weights: Vec<f32>) -> Result<NetworkFile, LoadError> {
    let factor =
        Vec::from_iter(weights.drain(shape.factor().start * shape.width..shape.factor().end * shape.width));
    for (weight, shared) in
        weights[..shape.others().start * shape.width].iter_mut().zip(factor.iter().cycle())
    {
        *weight = (*weight + shared).clamp(-MAX_SUM, MAX_SUM);
    }
    NetworkFile::quantise(&shape.layout, &weights)
}

/// Finds out at the start whether the layout's types and scales could hold the largest weights that training allows.
pub(super) fn check_room(shape: &Shape) -> Result<(), LoadError> {
    write(shape, vec![MAX_WEIGHT; shape.len()]).map(drop)
}

/// Makes the mean of the king buckets their factor, and subtracts it from each bucket.
fn factorise(shape: &Shape, mut weights: Vec<f32>) -> Vec<f32> {
    let width = shape.width;
    let (buckets, mut factor) =
        (&mut weights[..shape.others().start * width], vec![0.0; shape.factor().len() * width]);
    for (index, shared) in factor.iter_mut().enumerate() {
        let sum: f32 = buckets[index..].iter().step_by(FEATURES * width).sum();
        *shared = (sum / shape.king_buckets as f32).clamp(-MAX_WEIGHT, MAX_WEIGHT);
    }
    buckets.iter_mut().zip(factor.iter().cycle()).for_each(|(weight, shared)| *weight -= shared);
    let place = shape.factor().start * width;
    weights.splice(place..place, factor);
    weights
}
