//! What the threads of a search share, and what each keeps for itself.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64};

use tabia_eval::{Evaluator, Stamp};
use tabia_tt::Table;

use crate::correction::Corrections;
use crate::ordering::History;
use crate::root::Root;
use crate::scale::Scale;
use crate::tunables::TreeTunables;
use crate::voting::Vote;
use crate::{Heuristics, Policy};

/// What all the threads of one search see.
pub(crate) struct Shared<'a> {
    pub(crate) table: &'a Table,
    /// The evaluation's family. Evaluations of one family score so nearly alike that they share TT entries and
    /// corrections.
    pub(crate) family: Stamp,
    /// A bit for each TT age whose entries hold static scores from exactly this evaluation, and not just from its
    /// family. An outdated static score would be read and stored again for ever, whereas a deeper search replaces an
    /// outdated search result.
    pub(crate) static_ages: u32,
    pub(crate) scale: Scale,
    pub(crate) root: &'a Root<'a>,
    pub(crate) heuristics: Heuristics,
    pub(crate) tunables: &'a TreeTunables,
    /// The least depth at which the tablebase's largest tables are probed.
    pub(crate) tablebase_depth: i32,
    pub(crate) counters: Counters,
    /// What the helpers have found, once they have stopped.
    pub(crate) votes: Mutex<Vec<Vote>>,
}

/// Aligned to their own cache lines, so that writing a counter does not slow other threads' reads of nearby fields.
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
