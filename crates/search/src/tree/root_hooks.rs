//! The calls to the policy's hooks for the root: between iterations, and around each aspiration window.

use tabia_eval::{Evaluator, Score};

use super::Tree;
use super::assess::as_static;
use super::pvs::RootNode;
use crate::node::Window;
use crate::policy::{Aspiration, FailedWindow, RootView};
use crate::{Policy, Report, TimeManager};

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    fn root_view(&mut self) -> (RootView<'_>, &mut P) {
        let view = RootView {
            root: self.shared.root,
            moves: &self.root_moves,
            depth: self.iteration,
            nodes: self.nodes,
            elapsed: self.time.as_ref().map(TimeManager::elapsed),
        };
        (view, self.policy)
    }

    pub(super) fn tell_search_begins(&mut self) {
        let (root, policy) = self.root_view();
        policy.begin_search(&root);
        self.salt_by_contempt();
    }

    /// Mixes the draw score into the TT keys. Stored scores depend on what a draw is worth to White, and with contempt
    /// that changes with the side to move at the root. So searches with different draw scores must not share entries.
    fn salt_by_contempt(&mut self) {
        let board = self.shared.root.game.board();
        let root = self.node::<RootNode>(board, Window { alpha: -Score::INFINITY, beta: Score::INFINITY }, 0);
        let for_white = self.draw_score(&root).centipawns() * board.side_to_move().sign();
        if for_white != 0 {
            self.keys.salt = self.shared.family.with_number(for_white as u64).bits();
        }
    }

    pub(super) fn tell_iteration_begins(&mut self) {
        let (root, policy) = self.root_view();
        policy.begin_iteration(&root);
    }

    pub(super) fn ask_aspiration_window(&mut self, stock: Aspiration) -> Aspiration {
        let (root, policy) = self.root_view();
        bounded(policy.aspiration_window(&root, stock), stock)
    }

    pub(super) fn ask_widen_window(&mut self, failed: FailedWindow, stock: Aspiration) -> Aspiration {
        if failed.failures > FailedWindow::MAX_FAILURES {
            return stock;
        }
        let (root, policy) = self.root_view();
        bounded(policy.widen_window(&root, &failed, stock), stock)
    }

    /// Whether the first thread should begin another iteration.
    pub(super) fn should_deepen(&mut self, report: &Report) -> bool {
        let Some(mut time) = self.time.take() else { return false };
        let (root, policy) = self.root_view();
        let root = RootView { elapsed: Some(time.elapsed()), ..root };
        let deepens = time.should_deepen_with(report, |stock| policy.time_to_spend(&root, stock));
        self.time = Some(time);
        deepens
    }
}

/// Makes a policy's aspiration window safe to use. An edge that the policy has moved must be infinite or a static
/// score, because an edge in the range of mate scores could be mistaken for a proven mate.
fn bounded(window: Aspiration, stock: Aspiration) -> Aspiration {
    let edge = |score: Score, stock| {
        if score == stock || score.abs() == Score::INFINITY { score } else { as_static(score) }
    };
    let (alpha, beta) = (edge(window.alpha, stock.alpha), edge(window.beta, stock.beta));
    let reduction = window.reduction.clamp(0, u8::MAX.into());
    if alpha < beta { Aspiration { alpha, beta, reduction } } else { stock }
}
