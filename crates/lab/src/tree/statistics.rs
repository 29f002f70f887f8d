//! The policy that watches the search.

use std::num::NonZeroU32;

use fastrand::Rng;
use tabia_eval::Score;
use tabia_search::Heuristics;
use tabia_search::policy::{MoveMargin, MoveView, NodeResult, NodeView, Policy, RootView, Skip};

use super::{Count, Counts, Measure, NodeKind};

/// The most centipawns that one error counts for.
const LARGEST_ERROR: i32 = 1000;

/// A policy that counts how often the search's move ordering, reductions and pruning are right, over all its searches.
/// Put it last in a tuple of policies.
///
/// At a random sample of the nodes it disables the pruning rules, and searches what they would have pruned. That
/// changes the search a little. Quiescence search is not measured, and each thread keeps its own counts.
#[derive(Clone, Debug)]
pub struct TreeStatistics {
    counts: Counts,
    one_in: Option<NonZeroU32>,
    random: Rng,
    /// The nodes that have been entered and not left.
    line: Vec<Visit>,
    nodes: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    /// The node's ply. It need not be above its parent's, since a position may be searched again at the same ply.
    ply: usize,
    /// Whether the search got here only because a pruning rule was disabled. Such a node is not counted.
    is_extra: bool,
    is_sampled: bool,
    /// The rule that would have ended the node, and the rule that would have skipped the current move.
    node_trial: Option<Trial>,
    move_trial: Option<Trial>,
    /// The rule whose margin the current move has missed.
    missed: Option<Measure>,
    /// The rule that would have skipped all the quiet moves that are left.
    rest: Option<Measure>,
    /// Whether the current move was reduced, and whether it then beat alpha.
    is_reduced: bool,
    is_researched: bool,
}

#[derive(Clone, Copy, Debug)]
struct Trial {
    rule: Measure,
    depth: i32,
    first_node: u64,
    /// Whether the rule predicted a fail high, as opposed to a fail low.
    fails_high: bool,
}

impl TreeStatistics {
    /// Creates a policy that disables the pruning rules at one node in `one_in`, or at none if that is 0. The default
    /// is 32.
    pub fn sampling(one_in: u32) -> Self {
        let one_in = NonZeroU32::new(one_in);
        Self { counts: Counts::default(), one_in, random: Rng::with_seed(0), line: Vec::new(), nodes: 0 }
    }

    /// What it has counted so far.
    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    /// The current node's state, or `None` if the search would not have searched its moves without this policy.
    fn visit(&mut self) -> Option<&mut Visit> {
        self.line.last_mut().filter(|visit| !visit.is_extra && visit.node_trial.is_none())
    }

    fn count(&mut self, measure: Measure, node: &NodeView<'_>, is_hit: bool) {
        let case = Count { cases: 1, hits: is_hit.into(), ..Count::default() };
        self.counts.add((measure, kind_of(node), node.depth()), case);
    }

    fn judge(
        &mut self,
        Trial { rule, depth, first_node, fails_high }: Trial,
        node: &NodeView<'_>,
        score: Score,
    ) {
        let error = if fails_high { node.beta() - score } else { score - node.alpha() };
        let (hits, error) = ((error > 0).into(), error.clamp(0, LARGEST_ERROR) as u64);
        self.counts.add(
            (rule, kind_of(node), depth),
            Count { cases: 1, hits, error, nodes: self.nodes - first_node },
        );
    }
}

impl Default for TreeStatistics {
    fn default() -> Self {
        Self::sampling(32)
    }
}

fn kind_of(node: &NodeView<'_>) -> NodeKind {
    match (node.is_pv(), node.is_cut_node()) {
        (true, _) => NodeKind::Pv,
        (false, true) => NodeKind::Cut,
        (false, false) => NodeKind::All,
    }
}

impl Policy for TreeStatistics {
    fn begin_search(&mut self, _: &RootView<'_>) {
        self.line.clear();
    }

    fn enter(&mut self, node: &NodeView<'_>) {
        self.nodes += 1;
        let is_extra = self.line.last_mut().is_some_and(|parent| {
            parent.is_reduced |= node.ply() > parent.ply && node.previous_reduction() > 0;
            parent.is_extra || parent.node_trial.is_some() || parent.move_trial.is_some()
        });
        let is_sampled =
            node.depth() > 0 && self.one_in.is_some_and(|one_in| self.random.u32(..one_in.get()) == 0);
        self.line.push(Visit { ply: node.ply(), is_extra, is_sampled, ..Visit::default() });
    }

    fn leave(&mut self, node: &NodeView<'_>, score: Option<Score>) {
        if let (Some(Visit { node_trial: Some(trial), .. }), Some(score)) = (self.line.pop(), score) {
            self.judge(trial, node, score);
        }
    }

    fn node_cutoff(&mut self, node: &NodeView<'_>, rule: Heuristics, stock: Option<Score>) -> Option<Score> {
        let (score, first_node) = (stock?, self.nodes);
        let Some(visit) = self.line.last_mut().filter(|visit| visit.is_sampled && !visit.is_extra) else {
            return stock;
        };
        let rule = match rule {
            Heuristics::REVERSE_FUTILITY => Measure::ReverseFutility,
            Heuristics::RAZORING => Measure::Razoring,
            Heuristics::NULL_MOVE => Measure::NullMove,
            Heuristics::PROBCUT => Measure::ProbCut,
            Heuristics::SINGULAR_EXTENSION => Measure::MultiCut,
            _ => Measure::Other,
        };
        let fails_high = score >= node.beta();
        visit.node_trial.get_or_insert(Trial { rule, depth: node.depth(), first_node, fails_high });
        None
    }

    fn move_margin(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, margin: MoveMargin, stock: i32) -> i32 {
        if let Some(visit) = self.visit().filter(|visit| visit.is_sampled) {
            let is_futile = || {
                node.static_score().is_some_and(|score| node.alpha() - score >= stock) && !mv.gives_check()
            };
            visit.missed = match margin {
                MoveMargin::Futility | MoveMargin::CaptureFutility => {
                    is_futile().then_some(Measure::Futility)
                }
                MoveMargin::History => (mv.history() < -stock).then_some(Measure::HistoryPruning),
                _ => (mv.see() < -stock).then_some(Measure::SeePruning),
            };
        }
        stock
    }

    fn skip(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: Skip) -> Skip {
        let first_node = self.nodes;
        let Some(visit) = self.visit().filter(|visit| visit.is_sampled) else { return stock };
        let missed = visit.missed.take();
        let own = stock.contains(Skip::MOVE).then(|| missed.unwrap_or(Measure::Other));
        let rule = visit.rest.filter(|_| mv.is_quiet()).or(own);
        if stock.contains(Skip::REST) {
            let is_futile = mv.is_quiet() && own == Some(Measure::Futility);
            visit.rest.get_or_insert(if is_futile { Measure::Futility } else { Measure::LateMovePruning });
        }
        visit.move_trial =
            rule.map(|rule| Trial { rule, depth: node.depth(), first_node, fails_high: false });
        Skip::empty()
    }

    fn research_depth(&mut self, _: &NodeView<'_>, _: &MoveView<'_>, _: Score, _: Score, stock: i32) -> i32 {
        self.visit().into_iter().for_each(|visit| visit.is_researched = true);
        stock
    }

    fn after_move(&mut self, node: &NodeView<'_>, _: &MoveView<'_>, score: Score) {
        let Some(visit) = self.visit() else { return };
        let Visit { move_trial, is_reduced, is_researched, .. } = *visit;
        *visit = Visit { move_trial: None, is_reduced: false, is_researched: false, ..*visit };
        if let Some(trial) = move_trial {
            self.judge(trial, node, score);
        } else if is_reduced {
            self.count(Measure::Research, node, is_researched);
            if is_researched {
                self.count(Measure::ResearchHolds, node, score > node.alpha());
            }
        }
    }

    fn learn(&mut self, node: &NodeView<'_>, result: &NodeResult<'_>) {
        if result.is_cutoff() && node.excluded_move().is_none() && self.visit().is_some() {
            self.count(Measure::FirstMoveCutoff, node, result.failed_moves().is_empty());
        }
    }
}
