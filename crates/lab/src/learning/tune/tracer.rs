//! Turning the traces of an oracle's machines into shards.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use tabia_board::{Board, Color, PerSide};
use tabia_eval_machine::tape::{self, Origin, Source, Tape};
use tabia_eval_machine::{EvalMachine, Oracle, Phase, Tapered, Weight};

use super::TuneError;
use super::model::Curve;
use super::parameters::Pair;
use super::roots::Leaf;
use super::shard::{LINEAR, Position, Root, Shard, Slot, Sum, UNITS};
use super::tokens::{self, Term};

/// The difference of two constants has to fit a token's multiple.
const MAX_CONSTANT: i32 = 1 << 14;
/// The sums that every position has: one for each stage, in their order, and then each leader's draw scaling.
const LINEAR_SLOTS: [Slot; 5] =
    [Slot::Material, Slot::Structure, Slot::Position, Slot::Scale, Slot::BlackScale];

/// One thread's state for tracing positions.
pub(super) struct Tracer<'a> {
    oracle: &'a dyn Oracle,
    /// Each parameter before tuning.
    values: Vec<Tapered>,
    curves: &'a Mutex<Vec<Curve>>,
    known_curves: Vec<Curve>,
    shard: Shard,
    /// The index and the value of each long sum of the present root.
    long_sums: FxHashMap<tape::Sum, (u32, Tapered)>,
    /// The sums of this position and of the previous one, each with the number of drafts in use.
    drafts: [(Vec<Draft>, usize); 2],
    /// A multiple for each weight, all zero between uses.
    multiples: Vec<i32>,
    difference: Vec<Term>,
}

/// A sum that is not yet written.
#[derive(Clone)]
struct Draft {
    sum: Sum,
    terms: Vec<Term>,
    constant: Tapered,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(oracle: &'a dyn Oracle, parameters: &[Pair], curves: &'a Mutex<Vec<Curve>>) -> Self {
        Self {
            oracle,
            values: parameters.iter().map(|pair| Tapered::new(pair[0] as i32, pair[1] as i32)).collect(),
            curves,
            known_curves: Vec::new(),
            shard: Shard::default(),
            long_sums: FxHashMap::default(),
            drafts: Default::default(),
            multiples: Vec::new(),
            difference: Vec::new(),
        }
    }

    /// The shard of all that has been traced since the last one was taken.
    pub(super) fn take_shard(&mut self) -> Shard {
        std::mem::take(&mut self.shard)
    }

    pub(super) fn positions(&self) -> usize {
        self.shard.positions.len()
    }

    /// Traces a root and its leaves, except those that a recogniser decides.
    pub(super) fn trace(&mut self, run: &[Leaf]) -> Result<(), TuneError> {
        let (tape, first) = (Tape::start(), self.positions());
        let machine = self.oracle.program(&run[0].0);
        self.long_sums.clear();
        self.drafts[0].1 = 0;
        for (board, target) in run.iter().filter(|(board, _)| machine.recognize(board).is_none()) {
            self.drafts.swap(0, 1);
            self.draft(&machine, board, &tape)?;
            self.write(*target, Phase::of(board.material_key()))?;
        }
        let narrow = |bounds: PerSide<i32>| bounds.0.map(|bound| bound.clamp(0, i16::MAX.into()) as i16);
        let (bounds, positions) = (machine.bounds(), (self.positions() - first) as u16);
        let (max_eval, max_posn) = (narrow(bounds.max_eval_score), narrow(bounds.max_posn_score));
        self.shard.roots.push(Root { positions, max_eval, max_posn });
        Ok(())
    }

    fn draft(&mut self, machine: &EvalMachine, board: &Board, tape: &Tape) -> Result<(), TuneError> {
        let untraceable = |name: &str| TuneError::Untraceable(name.to_owned());
        self.drafts[0].1 = 0;
        let [.., white_scale, black_scale] = LINEAR_SLOTS.map(|slot| self.begin(slot, LINEAR));
        for term in machine.trace_for_tuning(board).terms() {
            let added = if let Some(curve) = &term.curve {
                let number = self.number(curve.function).ok_or(TuneError::TooManyCurves)?;
                let place = self.begin(Slot::of(term.stage, term.side == Color::White), number);
                curve.inputs.iter().try_for_each(|&input| self.add(place, input, 1, tape))
            } else {
                self.add(term.stage as usize, term.weight, term.side.sign(), tape)
            };
            added.ok_or_else(|| untraceable(&term.name))?;
        }
        for (place, leader) in [(white_scale, Color::White), (black_scale, Color::Black)] {
            let mut weights = machine.draw_scaling.weights(leader, board);
            weights
                .try_for_each(|weight| self.add(place, weight, 1, tape))
                .ok_or_else(|| untraceable("draw scaling"))?;
        }
        Ok(())
    }

    /// Begins another sum, and returns its index.
    fn begin(&mut self, slot: Slot, curve: u8) -> usize {
        let ((drafts, count), sum) = (&mut self.drafts[0], Sum { slot: slot as u8, curve });
        if *count == drafts.len() {
            drafts.push(Draft { sum, terms: Vec::new(), constant: Tapered::ZERO });
        }
        drafts[*count].terms.clear();
        (drafts[*count].sum, drafts[*count].constant) = (sum, Tapered::ZERO);
        *count += 1;
        *count - 1
    }

    /// Adds a weight to a sum, as a constant plus multiples of the parameters that the weight was computed from.
    #[inline(always)]
    fn add(&mut self, place: usize, weight: Weight, sign: i32, tape: &Tape) -> Option<()> {
        let mut constant = weight.value();
        match weight.origin() {
            Origin::Few(sources) => {
                for source in sources.into_iter().take_while(|source| source.factor() != 0) {
                    constant -= *self.values.get(source.parameter() as usize)? * source.factor();
                    let index = UNITS.len() as u32 + source.parameter();
                    self.drafts[0].0[place].terms.push((index, sign * source.factor()));
                }
            }
            Origin::Many(sum, factor) => {
                let (index, value) = self.long_sum(sum, tape)?;
                constant -= value * factor;
                self.drafts[0].0[place].terms.push((index, sign * factor));
            }
            Origin::Lost => return None,
        }
        self.drafts[0].0[place].constant += constant * sign;
        Some(())
    }

    fn long_sum(&mut self, sum: tape::Sum, tape: &Tape) -> Option<(u32, Tapered)> {
        if let Some(&known) = self.long_sums.get(&sum) {
            return Some(known);
        }
        let (shard, values) = (&mut self.shard, &self.values);
        let value = tape.read(sum, |sources: &[Source]| {
            shard.sources.extend(sources.iter().map(|source| source.0));
            sources
                .iter()
                .map(|source| Some(*values.get(source.parameter() as usize)? * source.factor()))
                .sum::<Option<_>>()
        })??;
        let index = (UNITS.len() + values.len() + shard.long_sums.len()) as u32;
        shard.long_sums.push(shard.sources.len() as u32);
        self.long_sums.insert(sum, (index, value));
        Some((index, value))
    }

    /// The number of a curve, unless there are too many.
    fn number(&mut self, curve: Curve) -> Option<u8> {
        // One function may have two addresses, which only costs a second number.
        let find = |curves: &[Curve]| curves.iter().position(|&known| std::ptr::fn_addr_eq(known, curve));
        if find(&self.known_curves).is_none() {
            let mut curves = self.curves.lock().unwrap_or_else(PoisonError::into_inner);
            let new = find(&curves).is_none().then_some(curve);
            curves.extend(new);
            self.known_curves.clone_from(&curves);
        }
        find(&self.known_curves)
            .and_then(|number| u8::try_from(number).ok())
            .filter(|&number| number != LINEAR)
    }

    /// Writes the drafted position. If the previous position has the same number of sums, only the difference is
    /// written.
    fn write(&mut self, target: f32, phase: Phase) -> Result<(), TuneError> {
        let [(drafts, count), (last, last_count)] = &mut self.drafts;
        let sums = u8::try_from(*count).map_err(|_| TuneError::TooManyCurves)?;
        let back = if count == last_count { sums.into() } else { 0 };
        self.shard.positions.push(Position { target, sums, phase: phase.get(), back });
        let weights = UNITS.len() + self.values.len() + self.shard.long_sums.len();
        self.multiples.resize(weights.max(self.multiples.len()), 0);

        for (place, draft) in drafts[..*count].iter_mut().enumerate() {
            let constant = [draft.constant.middlegame(), draft.constant.endgame()];
            draft.terms.extend((0..).zip(constant.map(|value| value.clamp(-MAX_CONSTANT, MAX_CONSTANT))));
            let earlier = if back > 0 { &last[place].terms[..] } else { &[] };
            draft.terms.iter().for_each(|&(index, multiple)| self.multiples[index as usize] += multiple);
            earlier.iter().for_each(|&(index, multiple)| self.multiples[index as usize] -= multiple);
            self.difference.clear();
            for terms in [&draft.terms[..], earlier] {
                let net = terms
                    .iter()
                    .map(|&(index, _)| (index, std::mem::take(&mut self.multiples[index as usize])));
                self.difference.extend(net.filter(|&(_, multiple)| multiple != 0));
            }
            tokens::write(&mut self.difference, &mut self.shard.tokens);
            self.shard.sums.push(draft.sum);
        }
        Ok(())
    }
}
