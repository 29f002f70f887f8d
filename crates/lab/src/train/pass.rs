//! The network in floating point: forward to the loss, and back to the gradient.
//!
//! The hidden layer is worked on in tiles of neurons that fit the vector registers, so that a tile stays in
//! them while every piece's row goes by.

use tabia_board::tuned;

use super::examples::{Example, Features};
use super::parameters::{BIAS_ROW, CENTIPAWNS, Parameters};
use crate::learn::sigmoid;

/// An example, and whether to exchange its left and right.
pub(super) type Lesson = (Example, bool);

/// The summed loss of the lessons. Its gradient is added to `gradient`, if there is one.
pub(super) fn loss(
    weights: &Parameters,
    scale: f32,
    lessons: &[Lesson],
    gradient: Option<&mut Parameters>,
) -> f64 {
    let gain = CENTIPAWNS / scale;
    tuned(
        #[inline(always)]
        || match weights.width() % 64 {
            0 => tiled_loss::<64>(weights, gain, lessons, gradient),
            32 => tiled_loss::<32>(weights, gain, lessons, gradient),
            _ => tiled_loss::<16>(weights, gain, lessons, gradient),
        },
    )
}

#[inline(always)]
fn tiled_loss<const TILE: usize>(
    weights: &Parameters,
    gain: f32,
    lessons: &[Lesson],
    mut gradient: Option<&mut Parameters>,
) -> f64 {
    let (mut hidden, mut loss) = (vec![[0.0; TILE]; 2 * weights.width() / TILE], 0.0);
    let mut features = Features::default();
    for (example, mirrored) in lessons {
        let views = example.features(*mirrored, &mut features);
        let predicted = sigmoid(gain * forward(weights, views, &mut hidden));
        let error = predicted - example.points;
        loss += f64::from(error * error);
        if let Some(gradient) = &mut gradient {
            backward(weights, views, &hidden, 2.0 * error * predicted * (1.0 - predicted) * gain, gradient);
        }
    }
    loss
}

/// The network's output. It leaves the hidden layer's sums in `hidden`, the mover's first.
#[inline(always)]
fn forward<const TILE: usize>(weights: &Parameters, views: [&[u16]; 2], hidden: &mut [[f32; TILE]]) -> f32 {
    let ((rows, output_weights, bias), tiles) = (weights.layers(), weights.width() / TILE);
    let rows = rows.as_chunks::<TILE>().0;
    for (features, hidden) in views.into_iter().zip(hidden.chunks_exact_mut(tiles)) {
        for (tile, hidden) in hidden.iter_mut().enumerate() {
            let mut sums = rows[usize::from(BIAS_ROW) * tiles + tile];
            for &feature in features {
                add(&mut sums, &rows[usize::from(feature) * tiles + tile]);
            }
            *hidden = sums;
        }
    }
    // One total for each lane, as the compiler may not reorder a sum of floats.
    let mut totals = [0.0; 16];
    for (sums, weights) in
        hidden.as_flattened().as_chunks::<16>().0.iter().zip(output_weights.as_chunks::<16>().0)
    {
        for lane in 0..16 {
            let clipped = sums[lane].clamp(0.0, 1.0);
            totals[lane] += clipped * clipped * weights[lane];
        }
    }
    bias + totals.iter().sum::<f32>()
}

/// Carries `slope`, that of the loss by the output, back to each weight.
#[inline(always)]
fn backward<const TILE: usize>(
    weights: &Parameters,
    views: [&[u16]; 2],
    hidden: &[[f32; TILE]],
    slope: f32,
    gradient: &mut Parameters,
) {
    let (output_weights, tiles) = (weights.layers().1.as_chunks::<TILE>().0, weights.width() / TILE);
    let (by_row, by_output, by_bias) = gradient.layers_mut();
    let (by_row, by_output) = (by_row.as_chunks_mut::<TILE>().0, by_output.as_chunks_mut::<TILE>().0);
    *by_bias += slope;
    for (view, features) in views.into_iter().enumerate() {
        for tile in 0..tiles {
            let index = view * tiles + tile;
            let (sums, weights, by_output) = (&hidden[index], &output_weights[index], &mut by_output[index]);
            let mut by_sum = [0.0; TILE];
            for lane in 0..TILE {
                let clipped = sums[lane].clamp(0.0, 1.0);
                by_output[lane] += slope * clipped * clipped;
                by_sum[lane] = 2.0 * slope * weights[lane] * if clipped < 1.0 { clipped } else { 0.0 };
            }
            add(&mut by_row[usize::from(BIAS_ROW) * tiles + tile], &by_sum);
            for &feature in features {
                add(&mut by_row[usize::from(feature) * tiles + tile], &by_sum);
            }
        }
    }
}

#[inline(always)]
fn add<const TILE: usize>(sums: &mut [f32; TILE], terms: &[f32; TILE]) {
    for lane in 0..TILE {
        sums[lane] += terms[lane];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lesson(fen: &str, mirrored: bool) -> [Lesson; 1] {
        [(Example::new(&format!("{fen} | 0 | 1.0").parse().unwrap(), 0.9), mirrored)]
    }

    fn weights(width: usize) -> Parameters {
        let mut weights = Parameters::initial(width, &mut fastrand::Rng::with_seed(1));
        // Large enough for some sums to be clipped at either end.
        weights.iter_mut().for_each(|weight| *weight *= 3.0);
        weights.layers_mut().0.iter_mut().step_by(3).for_each(|weight| *weight *= -1.0);
        weights
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss_at_every_tile_size() {
        const NUDGE: f32 = 1e-3;
        let lessons = lesson("4k3/2q5/8/8/8/8/1P6/R3K3 w - - 0 1", false);
        for width in [48, 96, 128] {
            let (mut weights, mut gradient) = (weights(width), Parameters::zeroed(width));
            loss(&weights, 400.0, &lessons, Some(&mut gradient));
            assert!(gradient.iter().filter(|slope| slope.abs() > 2e-3).count() > width);
            for index in (0..weights.len()).rev().step_by(5) {
                let weight = weights[index];
                let [above, below, _] = [NUDGE, -NUDGE, 0.0].map(|nudge| {
                    weights[index] = weight + nudge;
                    loss(&weights, 400.0, &lessons, None) as f32
                });
                let slope = (above - below) / (2.0 * NUDGE);
                assert!((slope - gradient[index]).abs() < 5e-4, "{index}: {slope}, {}", gradient[index]);
            }
        }
    }

    #[test]
    fn a_mirrored_lesson_is_the_position_with_left_and_right_exchanged() {
        let loss_of = |fen, mirrored| loss(&weights(16), 400.0, &lesson(fen, mirrored), None);
        let [left, right] = ["4k3/8/8/8/8/8/1P6/R3K3 w - - 0 1", "3k4/8/8/8/8/8/6P1/3K3R w - - 0 1"];
        assert!((loss_of(left, true) - loss_of(right, false)).abs() < 1e-6);
        assert!((loss_of(left, false) - loss_of(right, false)).abs() > 1e-4);
    }
}
