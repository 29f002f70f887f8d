use tabia_board::Board;
use tabia_eval::Score;
use tabia_lab::tree::{Counts, Measure, TreeStatistics};
use tabia_search::policy::{MoveView, NodeView, Policy, Pruning, Skip};
use tabia_search::{Heuristics, Limits, Searcher};

const RULES: [(Measure, Heuristics); 9] = [
    (Measure::ReverseFutility, Heuristics::REVERSE_FUTILITY),
    (Measure::Razoring, Heuristics::RAZORING),
    (Measure::NullMove, Heuristics::NULL_MOVE),
    (Measure::ProbCut, Heuristics::PROBCUT),
    (Measure::MultiCut, Heuristics::SINGULAR_EXTENSION),
    (Measure::LateMovePruning, Heuristics::LATE_MOVE_PRUNING),
    (Measure::Futility, Heuristics::MARGIN_FUTILITY),
    (Measure::HistoryPruning, Heuristics::HISTORY_PRUNING),
    (Measure::SeePruning, Heuristics::SEE_PRUNING),
];

fn middlegame() -> Board {
    "r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/2NBPN2/PP3PPP/R1BQ1RK1 w - - 0 8".parse().unwrap()
}

/// An idea that prunes without looking, or with neither flag prunes nothing.
#[derive(Default)]
struct Reckless {
    ends_nodes: bool,
    skips_captures: bool,
}

impl Policy for Reckless {
    fn prune_node(node: &NodeView<'_>, search: &mut Pruning<'_, Self>) -> Option<Score> {
        let is_hopeless = node.static_score()? < node.alpha() - 300;
        (search.policy().ends_nodes && is_hopeless && !node.is_pv()).then_some(node.beta())
    }

    fn skip(&mut self, _: &NodeView<'_>, mv: &MoveView<'_>, stock: Skip) -> Skip {
        stock | Skip::MOVE.when(self.skips_captures && mv.see() > 200)
    }
}

fn measure(idea: Reckless, heuristics: Heuristics, nodes: u64) -> Counts {
    let mut searcher = Searcher::default().with_policy((idea, TreeStatistics::sampling(3)));
    searcher.set_heuristics(heuristics);
    searcher.search(middlegame(), &Limits::new().nodes(nodes));
    searcher.policy().1.counts().clone()
}

#[test]
fn each_stock_rule_is_counted_under_its_own_name_and_is_mostly_right() {
    let all = measure(Reckless::default(), Heuristics::all(), 400_000);
    for (rule, flag) in RULES {
        let count = all.total(rule);
        assert!(count.cases > 0 && count.percent() < 35.0 && count.nodes > 0, "{rule:?}: {count:?}");
        assert_eq!(
            measure(Reckless::default(), Heuristics::all() - flag, 40_000).total(rule).cases,
            0,
            "{rule:?}"
        );
    }
    assert_eq!(all.total(Measure::ResearchHolds).cases, all.total(Measure::Research).hits);
    assert!(all.total(Measure::Research).hits > 0);
    assert_eq!(all.to_string().matches("is wrong").count(), all.to_string().matches("nodes saved").count());
}

#[test]
fn a_bad_idea_shows_as_often_and_widely_wrong() {
    let ideas = [
        Reckless { ends_nodes: true, skips_captures: false },
        Reckless { ends_nodes: false, skips_captures: true },
    ];
    let no_ceilings = Heuristics::all() - Heuristics::FUTILITY - Heuristics::EXTENDED_FUTILITY;
    assert_eq!(measure(Reckless::default(), no_ceilings, 50_000).total(Measure::Other).cases, 0);
    for (idea, least_percent) in ideas.into_iter().zip([50.0, 10.0]) {
        let count = measure(idea, no_ceilings, 200_000).total(Measure::Other);
        assert!(count.percent() > least_percent && count.error > 20 * count.hits, "{count:?}");
    }
}

#[test]
fn with_no_sample_it_leaves_the_search_as_it_is() {
    let limits = Limits::new().depth(9);
    let mut watched = Searcher::default().with_policy(TreeStatistics::sampling(0));
    assert_eq!(
        watched.search(middlegame(), &limits).nodes,
        Searcher::default().search(middlegame(), &limits).nodes
    );
    assert!(watched.policy().counts().total(Measure::FirstMoveCutoff).percent() > 60.0);
    assert_eq!(watched.policy().counts().total(Measure::ReverseFutility).cases, 0);
}
