//! A record of every term in one evaluation: what explanations and tuners are made from.

use std::borrow::Cow;

use tabia_board::{Color, PerSide};

use crate::tally::Sealed;
use crate::{Phase, Tally, Tapered, Weight};

/// The terms of one evaluation, from [`EvalMachine::trace`](crate::EvalMachine::trace).
#[derive(Clone, Debug)]
pub struct Trace {
    terms: Vec<Term>,
    /// The stage and the side that the next terms are recorded under.
    pub(crate) stage: Stage,
    pub(crate) side: Color,
}

/// The three sums of an evaluation, which differ in the bounds that limit them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// Material and any network, which have no bound.
    Material,
    /// Piece squares, pawns, kings and races. `max_eval_score` bounds the sum of this stage and `Position`.
    Structure,
    /// The positional plug-ins, which `max_posn_score` bounds.
    Position,
}

/// One term of one side's score.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Term {
    /// The sum that the term is part of.
    pub stage: Stage,
    /// The side that the term counts for.
    pub side: Color,
    /// The name that the plug-in gave the term. The untraced remainder of a score has the plug-in's own name.
    pub name: Cow<'static, str>,
    /// What the term adds to the score. For a non-linear term, it holds only the value and records no parameters.
    pub weight: Weight,
    /// The function and the inputs of a non-linear term.
    pub curve: Option<Curve>,
}

/// A function of a sum of weights, applied in each phase.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Curve {
    /// The function.
    pub function: fn(f32) -> f32,
    /// The weights that are summed.
    pub inputs: Vec<Weight>,
}

impl Trace {
    pub(crate) fn new() -> Self {
        Self { terms: Vec::with_capacity(512), stage: Stage::Material, side: Color::White }
    }

    /// The terms, in the order in which they were tallied. One that adds nothing may be left out, if it has the name of
    /// the term before it.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// White's lead in each stage, before any bound.
    pub(crate) fn sums(&self, phase: Phase) -> [i32; 3] {
        let mut sums = [Tapered::ZERO; 3];
        self.terms
            .iter()
            .for_each(|term| sums[term.stage as usize] += term.weight.value() * term.side.sign());
        sums.map(|sum| sum.at(phase))
    }

    /// Records one part's terms for both sides. If they do not add up to `scores`, the remainder is recorded as one
    /// more term.
    pub(crate) fn record(
        &mut self,
        stage: Stage,
        name: &str,
        scores: PerSide<Tapered>,
        tally: &dyn Fn(Color, &mut Self),
    ) {
        for side in Color::ALL {
            let first = self.terms.len();
            (self.stage, self.side) = (stage, side);
            tally(side, self);
            let rest = scores[side] - self.terms[first..].iter().map(|term| term.weight.value()).sum();
            if rest != Tapered::ZERO {
                self.terms.push(Term {
                    stage,
                    side,
                    name: name.to_owned().into(),
                    weight: rest.into(),
                    curve: None,
                });
            }
        }
    }
}

impl Sealed for Trace {}

impl Tally for Trace {
    #[inline]
    fn term(&mut self, name: &'static str, weight: Weight) {
        // Half of all terms add nothing. Leaving them out speeds up a tuner, but an explanation needs each name once.
        let is_named = |last: &Term| last.side == self.side && std::ptr::eq(&*last.name, name);
        if weight == Weight::default() && !weight.is_being_tuned() && self.terms.last().is_some_and(is_named)
        {
            return;
        }
        self.terms.push(Term { stage: self.stage, side: self.side, name: name.into(), weight, curve: None });
    }

    fn curve(&mut self, name: &'static str, function: fn(f32) -> f32, inputs: &[Weight]) {
        let mut value = Tapered::ZERO;
        value.curve(name, function, inputs);
        let curve = Some(Curve { function, inputs: inputs.to_vec() });
        self.terms.push(Term {
            stage: self.stage,
            side: self.side,
            name: name.into(),
            weight: value.into(),
            curve,
        });
    }
}
