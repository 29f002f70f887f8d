//! The machine's formula in floating point, with its gradient.

use tabia_board::tuned;
use tabia_eval_machine::{DrawScaling, Phase};

use super::shard::{Bounds, Shard, Slot, Sum};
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

/// A sum of the position in hand, kept for the way back.
struct Evaluated<'a> {
    bytes: &'a [u8],
    slot: Slot,
    /// How much its slot moves with its middlegame and its endgame value.
    slope: Pair,
}

impl Model<'_> {
    /// The summed loss of a shard. Its gradient by each weight is added to `gradient`, if there is one.
    pub(super) fn loss(&self, shard: &Shard, mut gradient: Option<&mut [Pair]>) -> f64 {
        tuned(
            #[inline(always)]
            || {
                let (mut sums, mut bytes) = (shard.sums.iter(), &shard.bytes[..]);
                let (mut evaluated, mut loss) = (Vec::new(), 0.0);
                for position in &shard.positions {
                    let mut slots = [0.0; Slot::COUNT];
                    evaluated.clear();
                    for sum in sums.by_ref().take(position.sums.into()) {
                        let (own, rest) = bytes.split_at(sum.bytes.into());
                        let (value, slope) = self.evaluate(sum, own, position.phase);
                        slots[sum.slot as usize] += value;
                        evaluated.push(Evaluated { bytes: own, slot: sum.slot, slope });
                        bytes = rest;
                    }
                    let (score, slopes) = score(&shard.bounds[usize::from(position.bounds)], slots);
                    let predicted = sigmoid(score / self.scale);
                    let error = predicted - position.target;
                    loss += f64::from(error * error);
                    if let Some(gradient) = &mut gradient {
                        spread(
                            &evaluated,
                            &slopes,
                            2.0 * error * predicted * (1.0 - predicted) / self.scale,
                            gradient,
                        );
                    }
                }
                loss
            },
        )
    }

    /// The tapered value of a sum, and its slope.
    #[inline(always)]
    fn evaluate(&self, sum: &Sum, bytes: &[u8], phase: Phase) -> (f32, Pair) {
        let mut total = add_up(bytes, self.weights);
        let middlegame = f32::from(phase.get()) * (1.0 / f32::from(Phase::MIDDLEGAME.get()));
        let (shares, mut slope) = ([middlegame, 1.0 - middlegame], [1.0; 2]);
        if let Some(curve) = self.curves.get(usize::from(sum.curve)) {
            // A curve is a black box, but over one centipawn any sensible one is all but straight.
            let below = [curve(total[0] - 0.5), curve(total[1] - 0.5)];
            slope = [curve(total[0] + 0.5) - below[0], curve(total[1] + 0.5) - below[1]];
            total = [below[0] + 0.5 * slope[0], below[1] + 0.5 * slope[1]];
        }
        (shares[0] * total[0] + shares[1] * total[1], [shares[0] * slope[0], shares[1] * slope[1]])
    }
}

/// Not inlined: among the calls to curves, the running sums would be kept in memory.
#[inline(never)]
fn add_up(bytes: &[u8], weights: &[Pair]) -> Pair {
    // Several sums in turn, so that an addition need not wait for the one before.
    let (mut sums, mask) = ([[0.0; 2]; tokens::GROUP], weights.len() - 1);
    let weights = &weights[..=mask];
    tokens::read(bytes, |place, index, multiple| {
        add_product(&mut sums[place], multiple, &weights[index & mask])
    });
    [0, 1].map(|phase| (sums[0][phase] + sums[1][phase]) + (sums[2][phase] + sums[3][phase]))
}

#[inline(always)]
fn add_product(sum: &mut Pair, one: &Pair, other: &Pair) {
    *sum = [sum[0] + one[0] * other[0], sum[1] + one[1] * other[1]];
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

/// Carries the slope of the loss back from the score to each weight.
#[inline(always)]
fn spread(sums: &[Evaluated<'_>], slopes: &[f32; Slot::COUNT], by_score: f32, gradient: &mut [Pair]) {
    let mask = gradient.len() - 1;
    let gradient = &mut gradient[..=mask];
    for sum in sums {
        let by_slot = by_score * slopes[sum.slot as usize];
        let slope = [by_slot * sum.slope[0], by_slot * sum.slope[1]];
        tokens::read(sum.bytes, |_, index, multiple| {
            add_product(&mut gradient[index & mask], multiple, &slope)
        });
    }
}
