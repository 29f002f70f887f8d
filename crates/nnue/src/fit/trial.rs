//! Scoring the known positions under several layouts of one file.

use fearless_simd::{Simd, dispatch};
use tabia_board::Color;

use super::known;
use crate::inputs::{Changes, Inputs};
use crate::layout::Layout;
use crate::position::Position;
use crate::simd::{self, Block};
use crate::weights::Weights;

/// How closely a layout's scores follow the known ones.
#[derive(Clone)]
pub(super) struct Fit {
    pub(super) layout: Layout,
    pub(super) correlation: f64,
    /// The size of the layout's scores relative to the known ones.
    pub(super) size: f64,
    /// The squared error in each position, after both sets of scores are standardised.
    errors: Vec<f64>,
}

impl Fit {
    fn new(layout: &Layout, scores: &[f64], known: &[f64]) -> Self {
        let size = mean_and_deviation(scores).1 / mean_and_deviation(known).1;
        let (scores, known) = (standardise(scores), standardise(known));
        let pairs = || scores.iter().zip(&known);
        Self {
            layout: layout.clone(),
            correlation: pairs().map(|(score, known)| score * known).sum::<f64>() / known.len() as f64,
            size,
            errors: pairs().map(|(score, known)| (score - known).powi(2)).collect(),
        }
    }

    /// Whether this fit's correlation is higher than `other`'s by `margin`, and by three standard errors.
    pub(super) fn beats(&self, other: &Self, margin: f64) -> bool {
        let gains = Vec::from_iter(other.errors.iter().zip(&self.errors).map(|(other, own)| other - own));
        let (mean, deviation) = mean_and_deviation(&gains);
        self.correlation - other.correlation >= margin && mean * (gains.len() as f64).sqrt() > 3.0 * deviation
    }
}

fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt())
}

/// Squashes the scores, and then scales them to mean 0 and standard deviation 1. Without the squashing, a few huge
/// scores would decide the result, in favour of any layout that damps them.
fn standardise(scores: &[f64]) -> Vec<f64> {
    let mut sizes = Vec::from_iter(scores.iter().map(|score| score.abs()));
    let reach = 3.0 * sizes.select_nth_unstable_by(scores.len() / 2, f64::total_cmp).1.max(1.0);
    let squashed = Vec::from_iter(scores.iter().map(|score| score / (score * score + reach * reach).sqrt()));
    let (mean, deviation) = mean_and_deviation(&squashed);
    squashed.iter().map(|value| (value - mean) / deviation.max(1e-9)).collect()
}

/// The fit, on the first `count` known positions, of each layout that can read the file, in order. Consecutive layouts
/// with the same piece-square inputs share the hidden layer's sums.
pub(super) fn trial(weights: &Weights, layouts: &[Layout], count: usize) -> Vec<Fit> {
    let (positions, known): (Vec<_>, Vec<_>) = known::positions().take(count).unzip();
    let (level, mut changes, mut fits) = (simd::best(), Changes::default(), Vec::new());
    let mut sums = [(); 2].map(|()| weights.transformer.biases.clone());
    for group in layouts.chunk_by(|one, next| one.squares == next.squares) {
        let heads =
            group.iter().filter_map(|layout| Some((layout, weights.head_as(layout).ok()?, Vec::new())));
        let mut heads = Vec::from_iter(heads);
        for position in &positions {
            for (side, sums) in Color::ALL.into_iter().zip(&mut sums) {
                dispatch!(level, simd => sum(simd, weights, &group[0], (position, side), &mut changes, sums));
            }
            for (_, head, scores) in &mut heads {
                scores.push(head.centipawns(level, [&sums[0], &sums[1]], position.occupied()).into());
            }
        }
        fits.extend(heads.iter().map(|(layout, _, scores)| Fit::new(layout, scores, &known)));
    }
    fits
}

/// A side's sums, with the king buckets and mirroring of this layout.
#[inline(always)]
fn sum(
    simd: impl Simd,
    Weights { transformer, .. }: &Weights,
    layout: &Layout,
    (position, side): (&Position, Color),
    changes: &mut Changes,
    sums: &mut [Block],
) {
    sums.copy_from_slice(&transformer.biases);
    if layout.has_piece_squares {
        changes.clear();
        layout.squares.active(position, side, &mut changes.added);
        transformer.apply(simd, changes, sums);
    }
    if let Some(other) = &transformer.other {
        other.add(simd, (position, side), changes, sums);
    }
}
