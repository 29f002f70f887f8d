//! Families: groups of machines whose scores are so close that a search can keep its results when one replaces another.

use std::ops::Sub;
use std::sync::Arc;

use tabia_board::{Piece, Square};
use tabia_eval::Stamp;

use crate::{EvalMachine, Part};

/// The family that a machine joined, and a copy of the machine at the time that it joined.
pub(crate) struct Family {
    name: Stamp,
    machine: EvalMachine,
}

impl EvalMachine {
    /// Declares that this machine's scores are close to those of every other machine that joins `family`. When one
    /// machine of a family replaces another, the search discards only its stored static scores, and keeps the rest of
    /// its transposition table and its correction histories.
    ///
    /// The declaration covers the machine as it is now. If another oracle changes the machine afterwards and does not
    /// call this again, two machines count as one family only if both were changed in the same way.
    pub fn join_family(&mut self, family: Stamp) {
        self.family = None;
        self.family = Some(Arc::new(Family { name: family, machine: self.clone() }));
    }

    pub(crate) fn is_close_to(&self, last: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (&self.family, &last.family) else { return false };
        let machines = [self, &ours.machine, last, &theirs.machine];
        let [scaling, our_first, last_scaling, their_first] = machines.map(|machine| &machine.draw_scaling);
        let bounds = machines.map(|machine| Vec::from_iter(machine.stated_bounds().values().map(i64::from)));
        let mut places = Piece::ALL.into_iter().flat_map(|piece| Square::ALL.map(|square| (piece, square)));
        ours.name == theirs.name
            && have_changed_parts_alike(machines)
            && (scaling == last_scaling || (scaling == our_first && last_scaling == their_first))
            && (0..4).all(|index| is_changed_alike(bounds.each_ref().map(|bounds| bounds[index])))
            && places
                .all(|at| is_changed_alike(machines.map(|machine| machine.piece_on_square_table[at].value())))
    }
}

/// Whether two values were set to the same, or had the same added to them.
fn is_changed_alike<T: Copy + PartialEq + Sub<Output = T>>(
    [ours, our_first, theirs, their_first]: [T; 4],
) -> bool {
    ours == theirs || ours - our_first == theirs - their_first
}

fn have_changed_parts_alike([ours, our_first, theirs, their_first]: [&EvalMachine; 4]) -> bool {
    let (ours, theirs) = (changed_parts(ours, our_first), changed_parts(theirs, their_first));
    ours.len() == theirs.len()
        && ours.into_iter().zip(theirs).all(|pair| match pair {
            (Some(one), Some(other)) => {
                std::ptr::addr_eq(one, other) || one.stamp().is_some_and(|stamp| other.stamp() == Some(stamp))
            }
            (one, other) => one.is_none() && other.is_none(),
        })
}

/// The plug-ins, recognisers and network of `machine` in order, with `None` for each that `first` already had.
fn changed_parts<'a>(machine: &'a EvalMachine, first: &EvalMachine) -> Vec<Option<&'a dyn Part>> {
    let is_new = |part: &&dyn Part| !first.shared_parts().any(|old| std::ptr::addr_eq(old, *part));
    machine.shared_parts().map(|part| Some(part).filter(is_new)).collect()
}
