//! What is counted in a tree.

use std::collections::BTreeMap;
use std::fmt;
use std::iter::Sum;

/// A yes-or-no question about the search. Each node or move that it is asked of is a *case*, and each yes is a *hit*.
///
/// For a pruning rule, a case is a node or a move that the rule would have pruned. A hit is a case where the rule was
/// wrong: the node ended on the other side of the window, or the move raised alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// At a node where a move caused a cutoff, was it the first move?
    FirstMoveCutoff,
    /// Did a reduced move beat alpha, so that it was searched again?
    Research,
    /// Did a reduced move that beat alpha still beat it after the re-search?
    ResearchHolds,
    /// Reverse futility pruning.
    ReverseFutility,
    /// Razoring.
    Razoring,
    /// Null move pruning.
    NullMove,
    /// ProbCut.
    ProbCut,
    /// Multi-cut: the cutoff in the search that tests whether a move is singular.
    MultiCut,
    /// Late move pruning.
    LateMovePruning,
    /// Futility pruning by a margin.
    Futility,
    /// History pruning.
    HistoryPruning,
    /// SEE pruning.
    SeePruning,
    /// Whatever else ends a node or skips a move: a policy's own rules, and the evaluator's ceilings.
    Other,
}

impl Measure {
    /// A heading that says what a hit means for this measure.
    pub const fn title(self) -> &'static str {
        match self {
            Self::FirstMoveCutoff => "The first move gives the cutoff",
            Self::Research => "A reduced move beats alpha",
            Self::ResearchHolds => "It still does in the end",
            Self::ReverseFutility => "Reverse futility is wrong",
            Self::Razoring => "Razoring is wrong",
            Self::NullMove => "The null move is wrong",
            Self::ProbCut => "ProbCut is wrong",
            Self::MultiCut => "Multi-cut is wrong",
            Self::LateMovePruning => "Late move pruning is wrong",
            Self::Futility => "Futility pruning is wrong",
            Self::HistoryPruning => "History pruning is wrong",
            Self::SeePruning => "SEE pruning is wrong",
            Self::Other => "Another rule is wrong",
        }
    }

    fn is_rule(self) -> bool {
        self >= Self::ReverseFutility
    }
}

/// What the search expects of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NodeKind {
    /// A PV node, whose score is expected inside an open window.
    Pv,
    /// A cut node, where a move is expected to fail high.
    Cut,
    /// An all node, where every move is expected to fail low.
    All,
}

/// The answers to one [`Measure`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The number of cases: how often the question was asked.
    pub cases: u64,
    /// How often the answer was yes.
    pub hits: u64,
    /// For a pruning rule, the centipawns by which it was wrong, summed over the hits. Each error, including a mate,
    /// counts as at most 1,000.
    pub error: u64,
    /// For a pruning rule, the nodes that it would have saved, summed over the cases.
    pub nodes: u64,
}

impl Count {
    /// The percentage of the cases that are hits.
    pub fn percent(self) -> f64 {
        100.0 * self.hits as f64 / self.cases.max(1) as f64
    }
}

impl Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |sum, count| Self {
            cases: sum.cases + count.cases,
            hits: sum.hits + count.hits,
            error: sum.error + count.error,
            nodes: sum.nodes + count.nodes,
        })
    }
}

/// A [`Count`] for each measure, kind of node and depth. It prints as a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts(BTreeMap<(Measure, NodeKind, i32), Count>);

impl Counts {
    /// Iterates over the counts that have at least one case, sorted by measure, kind of node and depth.
    pub fn iter(&self) -> impl Iterator<Item = (Measure, NodeKind, i32, Count)> {
        self.0.iter().map(|(&(measure, kind, depth), &count)| (measure, kind, depth, count))
    }

    /// The sum over all kinds of node and all depths.
    pub fn total(&self, measure: Measure) -> Count {
        self.iter().filter(|entry| entry.0 == measure).map(|entry| entry.3).sum()
    }

    pub(super) fn add(&mut self, place: (Measure, NodeKind, i32), case: Count) {
        let count = self.0.entry(place).or_default();
        *count = [*count, case].into_iter().sum();
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut last = None;
        for (measure, kind, depth, count) in self.iter() {
            if last.replace(measure) != Some(measure) {
                let more = if measure.is_rule() { "  cp if wrong  nodes saved" } else { "" };
                writeln!(formatter, "\n{}\nnode depth      cases      %{more}", measure.title())?;
            }
            write!(
                formatter,
                "{:<4} {depth:>5} {:>10} {:>6.2}",
                format!("{kind:?}"),
                count.cases,
                count.percent()
            )?;
            if measure.is_rule() {
                let saved = count.nodes as f64 / count.cases as f64;
                write!(formatter, " {:>12} {saved:>12.1}", count.error / count.hits.max(1))?;
            }
            writeln!(formatter)?;
        }
        Ok(())
    }
}
