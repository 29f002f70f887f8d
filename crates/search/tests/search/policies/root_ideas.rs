//! Ideas about the search as a whole, each as an author would write it.

use std::time::Duration;

use tabia_board::{Piece, Square};
use tabia_search::policy::{Aspiration, FailedWindow, HistoryTable, NodeResult, NodeView, Policy, RootView};

/// A history that is halved before each search, and a list of the search's iterations that begins anew.
#[derive(Clone, Default)]
pub(super) struct AgeingHistory {
    pub(super) table: HistoryTable<(Piece, Square)>,
    pub(super) iterations: Vec<u32>,
}

impl Policy for AgeingHistory {
    fn begin_search(&mut self, _: &RootView<'_>) {
        self.table.fade(50);
        self.iterations.clear();
    }

    fn begin_iteration(&mut self, root: &RootView<'_>) {
        self.iterations.push(root.depth());
    }

    fn learn(&mut self, node: &NodeView<'_>, result: &NodeResult<'_>) {
        if let Some(mv) = result.best_move() {
            self.table.update((node.board().moved_piece(mv), mv.to()), 100 * node.depth());
        }
    }
}

/// Opens with a window of two centipawns, and opens a side wholly once the score has passed it.
#[derive(Clone, Default)]
pub(super) struct NarrowThenOpen {
    pub(super) most_failures: u32,
}

impl Policy for NarrowThenOpen {
    fn aspiration_window(&mut self, root: &RootView<'_>, mut window: Aspiration) -> Aspiration {
        (window.alpha, window.beta) = (root.score() - 1, root.score() + 1);
        window
    }

    fn widen_window(&mut self, _: &RootView<'_>, failed: &FailedWindow, _: Aspiration) -> Aspiration {
        self.most_failures = self.most_failures.max(failed.failures);
        let mut window = failed.window;
        if failed.score <= window.alpha {
            window.alpha = Aspiration::full().alpha;
        } else {
            window.beta = Aspiration::full().beta;
        }
        window
    }
}

/// Moves at once when the best move has taken most of the nodes, as the others were then easy to refute.
#[derive(Clone)]
pub(super) struct EasyMove;

impl Policy for EasyMove {
    fn time_to_spend(&mut self, root: &RootView<'_>, stock: Duration) -> Duration {
        let is_easy = root.depth() >= 6 && root.best_move().is_some_and(|mv| root.node_share(mv) > 0.5);
        if is_easy { Duration::ZERO } else { stock }
    }
}
