//! Extensions: moves that are searched more deeply than the rest.

use std::ops::ControlFlow::{Break, Continue};

use tabia_board::Board;
use tabia_eval::{Evaluator, Score};
use tabia_tt::Bound;

use super::Tree;
use super::moves::{Candidate, Progress};
use super::node::{Flow, Kind, Node, Scout, Window};
use crate::Heuristics;

const LIMITED_RAZORING_DEPTH: i32 = 3;

impl<E: Evaluator> Tree<'_, E> {
    /// The plies to add to a move's depth, which may be fewer than none.
    #[inline(always)]
    pub(super) fn extension<K: Kind>(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        child: &Board,
        progress: &Progress,
    ) -> Flow<i32> {
        if K::ROOT || !self.may_extend() {
            return Continue(0);
        }
        if let Some(score) = self.singular_candidate(node, candidate) {
            return self.singular_extension::<K>(node, score);
        }
        // A check that does not just give the piece away leaves few answers, so the ply is cheap. But a
        // queen can check for ever, so a line grows only a little beyond the iteration's depth.
        if child.in_check()
            && self.uses(Heuristics::CHECK_EXTENSION)
            && self.ply as i32 + node.depth < self.root_depth + self.tunables.check_extension_plies
            && node.board.see_at_least(candidate.mv, 0)
        {
            return Continue(1);
        }
        let threshold = progress.alpha - self.tunables.limited_razoring_margin;
        let is_razored = self.uses(Heuristics::LIMITED_RAZORING)
            && node.depth == LIMITED_RAZORING_DEPTH
            && !node.window.seeks_mate(self.ply)
            && self.ceiling_below(node, candidate, threshold).is_some();
        Continue(-i32::from(is_razored))
    }

    /// Without a limit, extensions could follow one another for ever.
    #[inline(always)]
    pub(super) fn may_extend(&self) -> bool {
        (self.ply as i32) < 2 * self.root_depth
    }

    /// The table's score for its move, if that is sure enough to test the other moves against.
    #[inline(always)]
    fn singular_candidate(&self, node: &Node<'_>, candidate: &Candidate) -> Option<Score> {
        let hit = node.hit?;
        let qualifies = self.uses(Heuristics::SINGULAR_EXTENSION)
            && node.depth >= self.tunables.singular_depth
            && Some(candidate.mv) == node.table_move
            && hit.depth >= node.depth - 3
            && hit.bound != Bound::Upper
            && !hit.score.is_decisive();
        qualifies.then_some(hit.score)
    }

    /// Searches the node without the table's move. If the rest fall well short, all hangs on that move.
    #[inline(always)]
    fn singular_extension<K: Kind>(&mut self, node: &Node<'_>, table_score: Score) -> Flow<i32> {
        let window = Window::below(table_score - node.depth * self.tunables.singular_margin / 16);
        let others = self.search_node::<Scout>(
            node.board,
            window,
            (node.depth - 1) / 2,
            node.expects_cutoff,
            node.table_move,
        );
        if self.unless_stopped(others)? < window.beta {
            Continue(
                1 + i32::from(!K::PRINCIPAL && window.beta - others > self.tunables.double_extension_margin),
            )
        } else if !K::PRINCIPAL && others >= node.window.beta && !others.is_decisive() {
            // Multi-cut: two moves beat beta, and one of them will surely hold.
            Break(others)
        } else if table_score >= node.window.beta || node.expects_cutoff {
            Continue(-2 + i32::from(K::PRINCIPAL))
        } else {
            Continue(0)
        }
    }
}
