//! Machines whose scores are so close that a search can keep what it found with one when it is given another.

use std::ops::Sub;
use std::sync::Arc;

use tabia_board::{Piece, Square};
use tabia_eval::Stamp;

use crate::{EvalMachine, Part};

/// What an oracle said of a machine, and the machine as it then was.
pub(crate) struct Family {
    name: Stamp,
    machine: EvalMachine,
}

impl EvalMachine {
    /// Says that this machine's scores are close to those of every other that joins `family`. When one follows
    /// another, the search forgets only its static scores, and keeps its table and its corrections.
    ///
    /// That covers the machine as it is now. Whatever is changed afterwards, by an oracle that says nothing, has
    /// to be changed alike in both.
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

/// Each plug-in and recogniser in its place, or none for one that the machine had at first.
fn changed_parts<'a>(machine: &'a EvalMachine, first: &EvalMachine) -> Vec<Option<&'a dyn Part>> {
    let is_new = |part: &&dyn Part| !first.shared_parts().any(|old| std::ptr::addr_eq(old, *part));
    machine.shared_parts().map(|part| Some(part).filter(is_new)).collect()
}
