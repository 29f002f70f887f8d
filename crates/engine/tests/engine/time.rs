//! The time manager, as a search of someone else's drives it.

use tabia_engine::{Limits, Line, Report, Score, StopReason, TimeManager};

#[test]
fn a_soft_node_limit_holds_whichever_call_gives_the_count() {
    let limits = Limits::new().soft_nodes(1000);
    for (polled, reported, goes_on) in [(999, 0, true), (1000, 0, false), (0, 1000, false), (999, 999, true)]
    {
        let mut time = TimeManager::start(&limits);
        let mut report = Report::new(1, vec![Line::new(Score::DRAW, Vec::new())]);
        report.nodes = reported;
        assert!(!time.must_stop(polled));
        assert_eq!(time.should_deepen(&report), goes_on);
        assert_eq!(time.stop_reason(), (!goes_on).then_some(StopReason::Nodes));
    }
}
