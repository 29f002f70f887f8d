//! Extensions: moves that are searched more deeply than the rest.

use std::ops::ControlFlow::Continue;

use tabia_board::Board;
use tabia_eval::{Evaluator, Score};

use super::Tree;
use super::moves::Candidate;
use super::pvs::{Flow, NodeType, NonPvNode};
use crate::node::{BestSoFar, Node, Window};
use crate::policy::Margin;
use crate::{Heuristics, Policy, ScoreBound};

const LIMITED_RAZORING_DEPTH: i32 = 3;
const MATING_CHECK_PLIES: i32 = 4;

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    /// The plies to add to a move's depth. A negative number reduces the move.
    #[inline(always)]
    pub(super) fn extension<N: NodeType>(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        child: &Board,
        best: &BestSoFar,
    ) -> Flow<i32> {
        let stock = self.stock_extension::<N>(node, candidate, child, best)?;
        Continue(self.ask_extend(node, candidate, best, stock))
    }

    /// The built-in extension, from the first rule that applies: singular extension, check extension, limited razoring.
    ///
    /// Limited razoring takes a ply off a move if the evaluator's upper bound on the score after it is far below alpha.
    /// The move is unlikely to make up that gap, but is still searched. The rule applies only at depth 3.
    #[inline(always)]
    fn stock_extension<N: NodeType>(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        child: &Board,
        best: &BestSoFar,
    ) -> Flow<i32> {
        if N::IS_ROOT || !self.may_extend() {
            return Continue(0);
        }
        if let Some(score) = self.singular_candidate(node, candidate) {
            return self.singular_extension::<N>(node, score);
        }
        if candidate.index == 0 && self.is_singular_untested(node) {
            return Continue(1);
        }
        if child.in_check() && self.extends_check(node, candidate, child) {
            return Continue(1);
        }
        let threshold = best.alpha - self.tunables.limited_razoring_margin;
        let is_razored = node.uses(Heuristics::LIMITED_RAZORING)
            && node.depth == LIMITED_RAZORING_DEPTH
            && !node.window.seeks_mate(self.ply)
            && self.ceiling_below(node, candidate, threshold).is_some();
        Continue(-i32::from(is_razored))
    }

    /// Check extension: searches a check a ply deeper if it loses no material. Checks often lead to tactics and have
    /// few replies, so the ply is cheap. A queen can check for ever, so a line may grow only a little beyond the
    /// iteration's depth. While a mate is expected it may grow more, and a check with only one reply is always
    /// extended.
    #[inline(always)]
    fn extends_check(&self, node: &Node<'_>, candidate: &Candidate, child: &Board) -> bool {
        let for_mate = MATING_CHECK_PLIES * i32::from(self.is_mate_expected);
        let has_room =
            self.ply as i32 + node.depth < self.root_depth + self.tunables.check_extension_plies + for_mate;
        node.uses(Heuristics::CHECK_EXTENSION)
            && ((self.is_mate_expected && child.count_moves() == 1)
                || (has_room && node.board.see_at_least(candidate.mv, 0)))
    }

    /// Extensions stop at twice the root's depth. Without a limit, they could follow one another for ever.
    #[inline]
    pub(super) fn may_extend(&self) -> bool {
        (self.ply as i32) < 2 * self.root_depth
    }

    /// The TT score, if this is the TT move and its entry is reliable enough for the singular test: nearly as deep as
    /// this node, and a lower bound or an exact score.
    #[inline]
    fn singular_candidate(&self, node: &Node<'_>, candidate: &Candidate) -> Option<Score> {
        let entry = node.tt_entry?;
        let qualifies = node.uses(Heuristics::SINGULAR_EXTENSION)
            && node.depth >= self.tunables.singular_depth
            && Some(candidate.mv) == node.tt_move
            && entry.depth >= node.depth - 3
            && entry.bound != ScoreBound::Upper
            && !entry.score.is_decisive();
        qualifies.then_some(entry.score)
    }

    /// Singular extension without the test, for a cut node that is too shallow for it. If the TT says that the node
    /// failed high although its static score is well below alpha, the first move probably has a tactic that the others
    /// lack, so it is extended.
    #[inline(always)]
    fn is_singular_untested(&self, node: &Node<'_>) -> bool {
        node.uses(Heuristics::SINGULAR_EXTENSION)
            && !self.is_mate_expected
            && node.is_cut_node
            && node.depth < self.tunables.singular_depth
            && !node.board.in_check()
            && node.static_score <= node.window.alpha - self.tunables.low_singular_margin
            && node.tt_entry.is_some_and(|entry| entry.bound == ScoreBound::Lower)
    }

    /// Singular extension: searches the node at half the depth without the TT move. If every other move falls well
    /// short of the TT score, the result depends on that one move, so it gets one to three more plies. The test is
    /// costly and has a minimum depth, so it matters mostly in long searches.
    ///
    /// If the TT move is not singular but a cutoff is expected, the move is reduced instead (a negative extension),
    /// since another move is likely to do as well.
    #[inline(always)]
    fn singular_extension<N: NodeType>(&mut self, node: &Node<'_>, tt_score: Score) -> Flow<i32> {
        let margin = self.margin(node, Margin::Singular, node.depth * self.tunables.singular_margin / 16);
        let window = Window::below((tt_score - margin).max(-Score::INFINITY + 1));
        let others = self.search_node::<NonPvNode>(
            node.board,
            window,
            (node.depth - 1) / 2,
            node.is_cut_node,
            node.tt_move,
        );
        if self.unless_stopped(others)? < window.beta {
            let (double, triple) =
                (self.tunables.double_extension_margin, self.tunables.triple_extension_margin);
            let mut exceeds =
                |margin, stock| !N::IS_PV && window.beta - others > self.margin(node, margin, stock);
            let is_quiet = node.tt_move.is_some_and(|mv| !node.board.is_noisy(mv));
            let second = exceeds(Margin::DoubleExtension, double);
            let third = is_quiet && exceeds(Margin::TripleExtension, triple);
            Continue(1 + i32::from(second) + i32::from(third))
        } else if !N::IS_PV && others >= node.window.beta && !others.is_decisive() {
            // Multi-cut: a move other than the TT move reaches beta even in the shallow search. At least one of the two
            // would very probably do so at full depth, so cut off now.
            self.cut_off(node, Heuristics::SINGULAR_EXTENSION, others).map_continue(|()| 0)
        } else if tt_score >= node.window.beta || node.is_cut_node {
            Continue(-2 + i32::from(N::IS_PV))
        } else {
            Continue(0)
        }
    }
}
