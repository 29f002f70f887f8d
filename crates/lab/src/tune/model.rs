//! The machine's formula in floating point, with its gradient.

use tabia_board::tuned;
use tabia_eval_machine::{DrawScaling, Phase};

use super::shard::{Bounds, Position, Shard, Slot, Sum};
use super::tokens;
use crate::learn::sigmoid;

/// A middlegame and an endgame value.
pub(super) type Pair = [f32; 2];
pub(super) type Curve = fn(f32) -> f32;

pub(super) struct Model<'a> {
    /// Their number is a power of two, so that a mask can stand in for a bounds check.
    pub(super) weights: &'a [Pair],
    pub(super) curves: &'a [Curve],
    pub(super) scale: f32,
}

impl Model<'_> {
    /// The summed loss of a shard. Its gradient by each weight is added to `gradient`, if there is one.
    pub(super) fn loss(&self, shard: &Shard, gradient: Option<&mut [Pair]>) -> f64 {
        // For each sum: first its value, and then the slope of the loss by it.
        let mut sums = vec![[0.0; 2]; shard.sums.len()];
        add_up(&shard.bytes, self.weights, &mut sums);
        let (mut first, mut loss) = (0, 0.0);
        for position in &shard.positions {
            let own = first..first + usize::from(position.sums);
            first = own.end;
            let bounds = &shard.bounds[usize::from(position.bounds)];
            loss += f64::from(self.judge(position, bounds, &shard.sums[own.clone()], &mut sums[own]));
        }
        if let Some(gradient) = gradient {
            spread(&shard.bytes, &sums, gradient);
        }
        loss
    }

    /// The loss of one position. It replaces the value of each sum by the slope of that loss.
    #[inline(always)]
    fn judge(&self, position: &Position, bounds: &Bounds, sums: &[Sum], values: &mut [Pair]) -> f32 {
        let middlegame = f32::from(position.phase.get()) / f32::from(Phase::MIDDLEGAME.get());
        let (shares, mut slots) = ([middlegame, 1.0 - middlegame], [0.0; Slot::COUNT]);
        for (sum, value) in sums.iter().zip(&mut *values) {
            let (total, slope) = match self.curves.get(usize::from(sum.curve)) {
                Some(&curve) => bend(curve, *value),
                None => (*value, [1.0; 2]),
            };
            slots[sum.slot as usize] += shares[0] * total[0] + shares[1] * total[1];
            *value = product(&shares, &slope);
        }
        let (score, slopes) = score(bounds, slots);
        let predicted = sigmoid(score / self.scale);
        let error = predicted - position.target;
        let by_score = 2.0 * error * predicted * (1.0 - predicted) / self.scale;
        for (sum, value) in sums.iter().zip(values) {
            *value = product(value, &[by_score * slopes[sum.slot as usize]; 2]);
        }
        error * error
    }
}

/// A curve's values and slopes. It is a black box, but over one centipawn any sensible one is all but straight.
#[inline(always)]
fn bend(curve: Curve, input: Pair) -> (Pair, Pair) {
    let (below, above) = (input.map(|input| curve(input - 0.5)), input.map(|input| curve(input + 0.5)));
    (product(&plus(below, above), &[0.5; 2]), [above[0] - below[0], above[1] - below[1]])
}

/// Finds the value of every sum.
fn add_up(bytes: &[u8], weights: &[Pair], sums: &mut [Pair]) {
    tuned(
        #[inline(always)]
        move || {
            let (mask, mut total) = (weights.len() - 1, [0.0; 2]);
            let weights = &weights[..=mask];
            tokens::read(
                bytes,
                #[inline(always)]
                |group| {
                    let term =
                        |place: usize| product(group.terms[place].1, &weights[group.terms[place].0 & mask]);
                    total = plus(total, plus(plus(term(0), term(1)), plus(term(2), term(3))));
                    sums[group.sum] = total;
                    total = product(&total, &[[1.0; 2], [0.0; 2]][usize::from(group.is_last)]);
                },
            );
        },
    );
}

/// Carries the slope of the loss back from every sum to its weights.
fn spread(bytes: &[u8], slopes: &[Pair], gradient: &mut [Pair]) {
    tuned(
        #[inline(always)]
        move || {
            let mask = gradient.len() - 1;
            let gradient = &mut gradient[..=mask];
            tokens::read(
                bytes,
                #[inline(always)]
                |group| {
                    let slope = slopes[group.sum];
                    for (index, multiple) in group.terms {
                        gradient[index & mask] = plus(gradient[index & mask], product(multiple, &slope));
                    }
                },
            );
        },
    );
}

#[inline(always)]
fn plus(one: Pair, other: Pair) -> Pair {
    [one[0] + other[0], one[1] + other[1]]
}

#[inline(always)]
fn product(one: &Pair, other: &Pair) -> Pair {
    [one[0] * other[0], one[1] * other[1]]
}

/// The score, and its slope by each slot. A sum that is held at its bound has none.
#[inline(always)]
fn score(bounds: &Bounds, slots: [f32; Slot::COUNT]) -> (f32, [f32; Slot::COUNT]) {
    const NEUTRAL: f32 = DrawScaling::NEUTRAL as f32;
    let net = |ours: Slot, theirs: Slot| slots[ours as usize] - slots[theirs as usize];
    let within = |value: f32, most: f32, least: f32| {
        (value.min(most).max(-least), f32::from(u8::from((-least..=most).contains(&value))))
    };
    let bounded = |value, [most, least]: [i16; 2]| within(value, most.into(), least.into());

    let (posn, posn_is_free) = bounded(net(Slot::Position, Slot::TheirPosition), bounds.max_posn);
    let (rest, rest_is_free) = bounded(net(Slot::Structure, Slot::TheirStructure) + posn, bounds.max_eval);
    let sum = net(Slot::Material, Slot::TheirMaterial) + rest;
    let leader = if sum > 0.0 { Slot::Scale } else { Slot::TheirScale } as usize;
    let (change, scale_is_free) = within(slots[leader], NEUTRAL, NEUTRAL);
    let factor = 1.0 + change / NEUTRAL;

    let stages = [factor, factor * rest_is_free, factor * rest_is_free * posn_is_free];
    let mut slopes = [stages[0], stages[1], stages[2], -stages[0], -stages[1], -stages[2], 0.0, 0.0];
    slopes[leader] = scale_is_free * sum / NEUTRAL;
    (sum * factor, slopes)
}
