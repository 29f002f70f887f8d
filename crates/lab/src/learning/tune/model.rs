//! The machine's formula in floating point, with its gradient.

use tabia_board::tuned;
use tabia_eval_machine::tape::Source;
use tabia_eval_machine::{DrawScaling, Phase};

use super::parameters::Pair;
use super::shard::{Position, Root, Shard, Slot, Sum, UNITS};
use super::tokens;
use crate::learning::sigmoid;

pub(super) type Curve = fn(f32) -> f32;

/// One thread's copy of the weights, numbered as in a [`Shard`], and the gradient that it has gathered.
pub(super) struct Model<'a> {
    /// The lengths of `weights` and `gradient` are a power of two, so that a mask can replace a bounds check.
    weights: Vec<Pair>,
    gradient: Vec<Pair>,
    first_long_sum: usize,
    curves: &'a [Curve],
    scale: f32,
    shared_error: f32,
}

/// The error of one position's prediction, with the derivatives that the loss needs.
struct Verdict {
    error: f32,
    /// The derivative of the prediction with respect to the score.
    slope: f32,
    /// About how far the prediction would move if all scores under the root moved together. It is evaluated at the
    /// target, so it does not depend on the weights.
    sway: f32,
}

impl<'a> Model<'a> {
    pub(super) fn new(
        parameters: &[Pair],
        long_sums: usize,
        curves: &'a [Curve],
        scale: f32,
        shared_error: f32,
    ) -> Self {
        let first_long_sum = UNITS.len() + parameters.len();
        let gradient = vec![[0.0; 2]; (first_long_sum + long_sums).next_power_of_two()];
        let mut weights = Vec::with_capacity(gradient.len());
        weights.extend(UNITS.iter().chain(parameters));
        weights.resize(gradient.len(), [0.0; 2]);
        Self { weights, gradient, first_long_sum, curves, scale, shared_error }
    }

    /// The gradient of the loss with respect to each parameter, summed over all the shards that the model has learnt
    /// from.
    pub(super) fn gradient(&self) -> &[Pair] {
        &self.gradient[UNITS.len()..self.first_long_sum]
    }

    /// Returns the summed loss of a shard. If `learns` is set, it also adds to the gradient.
    pub(super) fn loss(&mut self, shard: &Shard, learns: bool) -> f64 {
        // This buffer first holds each sum's value, and later the derivative of the loss with respect to that sum.
        let mut sums = vec![[0.0; 2]; shard.sums.len()];
        self.add_up_long_sums(shard);
        add_up(&shard.tokens, &self.weights, &mut sums);
        let mut places = Vec::with_capacity(shard.positions.len());
        places.extend(shard.positions.iter().scan(0, |end, position| {
            let first = std::mem::replace(end, *end + usize::from(position.sums));
            Some((position, first..*end))
        }));
        let links = || places.iter().filter(|(position, _)| position.back > 0);
        for (position, own) in links() {
            own.clone().for_each(|sum| sums[sum] = plus(sums[sum], sums[sum - usize::from(position.back)]));
        }

        let (mut rest, mut verdicts, mut loss) = (&places[..], Vec::new(), 0.0);
        for root in &shard.roots {
            let leaves = rest.split_off(..usize::from(root.positions)).unwrap_or_default();
            verdicts.clear();
            for (position, own) in leaves {
                verdicts.push(self.judge(position, root, &shard.sums[own.clone()], &mut sums[own.clone()]));
            }
            let forgiven = self.forgiven(&verdicts);
            for (verdict, (_, own)) in verdicts.iter().zip(leaves) {
                let error = verdict.error - forgiven * verdict.sway;
                loss += f64::from(error * verdict.error);
                sums[own.clone()]
                    .iter_mut()
                    .for_each(|sum| *sum = product(sum, &[2.0 * error * verdict.slope; 2]));
            }
        }

        if learns {
            for (position, own) in links().rev() {
                let back = usize::from(position.back);
                own.clone().for_each(|sum| sums[sum - back] = plus(sums[sum - back], sums[sum]));
            }
            spread(&shard.tokens, &sums, &mut self.gradient);
            self.spread_long_sums(shard);
        }
        loss
    }

    /// Finds by least squares the common shift of all scores that best corrects these errors, and scales it by
    /// `shared_error`.
    fn forgiven(&self, verdicts: &[Verdict]) -> f32 {
        let along: f32 = verdicts.iter().map(|verdict| verdict.error * verdict.sway).sum();
        self.shared_error * along / verdicts.iter().map(|verdict| verdict.sway * verdict.sway).sum::<f32>()
    }

    /// Evaluates one position. It replaces each sum's value by the derivative of the score with respect to that sum.
    #[inline(always)]
    fn judge(&self, position: &Position, root: &Root, sums: &[Sum], values: &mut [Pair]) -> Verdict {
        /// Keeps `sway` above zero when the target is a bare result of 0 or 1.
        const LEAST_SWAY: f32 = 0.01;
        let middlegame = f32::from(position.phase) / f32::from(Phase::MIDDLEGAME.get());
        let (shares, mut slots) = ([middlegame, 1.0 - middlegame], [0.0; Slot::COUNT]);
        for (sum, value) in sums.iter().zip(&mut *values) {
            let (total, slope) = match self.curves.get(usize::from(sum.curve)) {
                Some(&curve) => bend(curve, *value),
                None => (*value, [1.0; 2]),
            };
            slots[usize::from(sum.slot) % Slot::COUNT] += shares[0] * total[0] + shares[1] * total[1];
            *value = product(&shares, &slope);
        }
        let (score, slopes) = score(root, slots);
        for (sum, value) in sums.iter().zip(values) {
            *value = product(value, &[slopes[usize::from(sum.slot) % Slot::COUNT]; 2]);
        }
        let (predicted, target) = (sigmoid(score / self.scale), position.target);
        Verdict {
            error: predicted - target,
            slope: predicted * (1.0 - predicted) / self.scale,
            sway: target * (1.0 - target) + LEAST_SWAY,
        }
    }

    fn add_up_long_sums(&mut self, shard: &Shard) {
        for (index, sources) in (self.first_long_sum..).zip(long_sums(shard)) {
            let terms = sources.map(|(index, factor)| product(&self.weights[index], &factor));
            self.weights[index] = terms.fold([0.0; 2], plus);
        }
    }

    fn spread_long_sums(&mut self, shard: &Shard) {
        for (index, sources) in (self.first_long_sum..).zip(long_sums(shard)) {
            let slope = std::mem::take(&mut self.gradient[index]);
            sources.for_each(|(index, factor)| {
                self.gradient[index] = plus(self.gradient[index], product(&slope, &factor))
            });
        }
    }
}

/// For each long sum, the index and the factor of each weight in it.
#[inline(always)]
fn long_sums(shard: &Shard) -> impl Iterator<Item = impl Iterator<Item = (usize, Pair)>> {
    shard.long_sums.iter().scan(0, |start, &end| {
        let sources =
            shard.sources[std::mem::replace(start, end as usize)..end as usize].iter().copied().map(Source);
        Some(sources.map(|source| (UNITS.len() + source.parameter() as usize, [source.factor() as f32; 2])))
    })
}

/// A curve's values and derivatives. The curve is a black box, so this takes a central difference over one centipawn,
/// where any sensible curve is nearly straight.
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

/// Backpropagates the gradient of the loss from every sum to its weights.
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

/// The score, and its derivative with respect to each slot. The derivative is zero for a sum that is clamped at its
/// bound.
#[inline(always)]
fn score(root: &Root, slots: [f32; Slot::COUNT]) -> (f32, [f32; Slot::COUNT]) {
    const NEUTRAL: f32 = DrawScaling::NEUTRAL as f32;
    let net = |ours: Slot, theirs: Slot| slots[ours as usize] - slots[theirs as usize];
    let within = |value: f32, most: f32, least: f32| {
        (value.min(most).max(-least), f32::from(u8::from((-least..=most).contains(&value))))
    };
    let bounded = |value, [most, least]: [i16; 2]| within(value, most.into(), least.into());

    let (posn, posn_is_free) = bounded(net(Slot::Position, Slot::BlackPosition), root.max_posn);
    let (rest, rest_is_free) = bounded(net(Slot::Structure, Slot::BlackStructure) + posn, root.max_eval);
    let sum = net(Slot::Material, Slot::BlackMaterial) + rest;
    let leader = if sum > 0.0 { Slot::Scale } else { Slot::BlackScale } as usize;
    let (change, scale_is_free) = within(slots[leader], NEUTRAL, NEUTRAL);
    let factor = 1.0 + change / NEUTRAL;

    let stages = [factor, factor * rest_is_free, factor * rest_is_free * posn_is_free];
    let mut slopes = [stages[0], stages[1], stages[2], -stages[0], -stages[1], -stages[2], 0.0, 0.0];
    slopes[leader] = scale_is_free * sum / NEUTRAL;
    (sum * factor, slopes)
}
