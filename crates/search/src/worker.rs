//! What the threads of a search share, and what each keeps for itself.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64};

use tabia_eval::{Evaluator, Stamp};
use tabia_tt::Table;

use crate::correction::Corrections;
use crate::ordering::History;
use crate::root::Root;
use crate::tunables::TreeTunables;
use crate::voting::Vote;
use crate::{Heuristics, Policy};

/// What all the threads of one search see.
pub(crate) struct Shared<'a> {
    pub(crate) table: &'a Table,
    /// Evaluations of one family share their entries in the table, and their corrections.
    pub(crate) family: Stamp,
    /// A bit for each age of entry whose static score is this very evaluation's. A stale one would be stored again
    /// and again, whereas a stale result gives way to a deeper search.
    pub(crate) static_ages: u32,
    pub(crate) root: &'a Root<'a>,
    pub(crate) heuristics: Heuristics,
    pub(crate) tunables: &'a TreeTunables,
    /// The least depth at which the tablebase's largest tables are probed.
    pub(crate) tablebase_depth: i32,
    pub(crate) counters: Counters,
    /// What the helpers have found, once they have stopped.
    pub(crate) votes: Mutex<Vec<Vote>>,
}

/// On cache lines of their own, so that counting does not slow the reading of the rest.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Counters {
    pub(crate) stop: AtomicBool,
    pub(crate) nodes: AtomicU64,
    pub(crate) tablebase_hits: AtomicU64,
}

/// What one thread keeps between searches.
#[repr(align(128))]
pub(crate) struct Worker<E, P> {
    pub(crate) evaluator: E,
    pub(crate) policy: P,
    pub(crate) history: History,
    pub(crate) corrections: Corrections,
}

impl<E: Evaluator, P: Policy> Worker<E, P> {
    pub(crate) fn new(evaluator: E, policy: P) -> Self {
        Self { evaluator, policy, history: History::new(), corrections: Corrections::new() }
    }

    pub(crate) fn forget(&mut self) {
        self.history.clear();
        self.corrections.clear();
        self.evaluator.new_game();
        self.policy.new_game();
    }
}
