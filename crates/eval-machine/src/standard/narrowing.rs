//! Fitting the bounds to the standard terms, and to the root.

use tabia_board::{Board, Color, PerSide};

use crate::{Bounds, EvalMachine, Phase, Weight, part};

part! {
    /// The centipawns that are taken off each bound, tapered by the root's phase. At zero it stays as it is stated.
    /// What a side already has at the root is added back, so the bound is on what it can gain in one search.
    #[derive(Clone, Debug, Default)]
    pub(super) struct Narrowing {
        eval: Weight,
        posn: Weight,
    }
}

impl Narrowing {
    pub(super) fn fitted(&self, machine: &EvalMachine, root: &Board) -> Bounds {
        let phase = Phase::of(root.material_key());
        let [_, structure, position] = machine.trace(root).sums(phase);
        Bounds {
            max_eval_score: narrowed(
                machine.max_eval_score,
                self.eval.value().at(phase),
                structure + position,
            ),
            max_posn_score: narrowed(machine.max_posn_score, self.posn.value().at(phase), position),
        }
    }
}

fn narrowed(stated: PerSide<i32>, by: i32, whites_lead: i32) -> PerSide<i32> {
    // Being behind narrows nothing further: a lead is often lost at once, by an exchange.
    PerSide::from_fn(|side: Color| {
        (stated[side] - by).saturating_add((whites_lead * side.sign()).max(0)).clamp(0, stated[side])
    })
}
