//! Fitting the bounds to the standard terms, and to the root.

use tabia_board::{Board, Color, PerSide};

use crate::{Bounds, EvalMachine, Phase, Weight, part};

part! {
    /// The centipawns to subtract from each bound, tapered by the root's phase. Zero leaves the stated bound unchanged.
    /// A side's lead at the root is added back, so the bound limits what that side can gain in one search.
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
    // A side that is behind gets no narrower bound, because one exchange often ends the opponent's lead.
    PerSide::from_fn(|side: Color| {
        (stated[side] - by).saturating_add((whites_lead * side.sign()).max(0)).clamp(0, stated[side])
    })
}
