//! The loop over a node's moves: skip, extend, reduce, search, record.

use std::ops::ControlFlow::{Break, Continue};

use tabia_board::{Board, Move};
use tabia_eval::{Evaluator, Score};

use super::Tree;
use super::pvs::{Flow, NodeType, NonPvNode, PvNode};
use crate::node::{BestSoFar, Node, Window};
use crate::ordering::{Picker, QuietSlot};
use crate::{Event, Policy};

/// A reduced move that beats the best score by less than this, plus a centipawn a ply, is searched again less deeply.
const SHALLOWER_MARGIN: i32 = 7;

/// A move about to be searched.
pub(super) struct Candidate {
    pub(super) mv: Move,
    /// How many moves came before it, searched or skipped.
    pub(super) index: i32,
    pub(super) is_quiet: bool,
    /// The move's history score. It is left at 0 for the first move, which is neither skipped nor reduced.
    pub(super) history: i32,
}

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    #[inline(always)]
    pub(super) fn search_moves<N: NodeType>(&mut self, node: &mut Node<'_>, best: &mut BestSoFar) -> Flow {
        let board = node.board;
        node.context = self.context_with_threats(board);
        let mut picker = Picker::new(&self.move_stack, node.tt_move, self.frame(0).killer);
        node.attacks_king = self.is_in_danger(board, !board.side_to_move());
        if node.attacks_king {
            picker.keep_checks();
        }
        let mut count = 0;
        while let Some(mv) = self.next_move(node, best.alpha, &mut picker) {
            if Some(mv) == node.excluded || (N::IS_ROOT && !self.root_moves.is_open(mv)) {
                continue;
            }
            let candidate = self.candidate(node, mv, count);
            count += 1;
            if N::IS_ROOT {
                self.announce(&candidate);
            } else if self.skips::<N>(node, &candidate, best, &mut picker) {
                continue;
            }
            let child = &board.play_unchecked(mv);
            let depth = node.depth - 1 + self.extension::<N>(node, &candidate, child, best)?;
            let score = self.search_child::<N>(node, &candidate, child, best, depth)?;
            let (policy, view, move_view) = self.at_move(node, &candidate, best);
            policy.after_move(&view, &move_view, score);
            if self.record::<N>(node, mv, score, best) {
                break;
            }
        }
        match (count, node.excluded) {
            (0, Some(_)) => Break(node.window.alpha),
            (0, None) if board.in_check() => Break(Score::mated_in(self.ply)),
            (0, None) => Break(self.draw_score(node)),
            _ => Continue(()),
        }
    }

    fn announce(&mut self, &Candidate { mv, index, .. }: &Candidate) {
        let number = (self.root_moves.pv_index + index as usize + 1) as u32;
        (self.listener)(Event::RootMove { depth: self.iteration, mv, number });
    }

    #[inline(always)]
    fn candidate(&self, node: &Node<'_>, mv: Move, index: i32) -> Candidate {
        let is_quiet = !node.board.is_noisy(mv);
        let history = if index == 0 { 0 } else { self.history.of(node.board, &node.context, mv) };
        Candidate { mv, index, is_quiet, history }
    }

    #[inline(always)]
    fn search_child<N: NodeType>(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        child: &Board,
        best: &BestSoFar,
        depth: i32,
    ) -> Flow<Score> {
        let window = Window { alpha: best.alpha, beta: node.window.beta };
        let reduction = self.reduction::<N>(node, candidate, child, best, depth);
        let nodes_before = self.nodes;
        self.frame_mut(0).move_index = candidate.index;
        self.frame_mut(0).quiet_slot =
            candidate.is_quiet.then(|| QuietSlot::of(node.board, &node.context, candidate.mv));
        let score = self.descend(
            node.board,
            Some(candidate.mv),
            child,
            #[inline(always)]
            |tree| {
                if candidate.index == 0 {
                    return -tree.search::<N::First>(child, -window, depth, !N::IS_PV && !node.is_cut_node);
                }
                // PVS: later moves are expected not to beat alpha, and a null window is the cheapest way to confirm
                // that. Only a move that does beat alpha is searched again with the full window.
                let (score, depth) = tree.zero_window_search(node, candidate, child, best, depth, reduction);
                if N::IS_PV && score > window.alpha {
                    return -tree.search::<PvNode>(child, -window, depth, false);
                }
                score
            },
        );
        if N::IS_ROOT {
            self.root_moves.count_nodes(candidate.mv, self.nodes - nodes_before);
        }
        self.unless_stopped(score)
    }

    /// Tests with a null window whether a move beats alpha: first at a reduced depth (LMR), and again without the
    /// reduction if it does. Returns the score, and the depth at which to do any further search of the move.
    #[inline(always)]
    fn zero_window_search(
        &mut self,
        node: &Node<'_>,
        candidate: &Candidate,
        child: &Board,
        best: &BestSoFar,
        depth: i32,
        reduction: i32,
    ) -> (Score, i32) {
        let window = -Window::above(best.alpha);
        let reduced = (depth - reduction).max(1 + i32::from(node.is_pv));
        if reduced >= depth {
            let depth = depth - reduction.min(0);
            return (-self.search::<NonPvNode>(child, window, depth, !node.is_cut_node), depth);
        }
        self.frame_mut(1).reduction = depth - reduced;
        let score = -self.search::<NonPvNode>(child, window, reduced, true);
        self.frame_mut(1).reduction = 0;
        if score <= best.alpha {
            return (score, depth);
        }
        // Search again a ply deeper if the move beat the best score by a lot, and a ply shallower if it only just did.
        let surplus = score - best.score;
        let deeper = surplus > self.tunables.deeper_margin + 2 * depth && self.may_extend();
        let stock =
            depth + i32::from(deeper) - i32::from(surplus < depth + SHALLOWER_MARGIN && !score.is_decisive());
        let depth = self.ask_research_depth(node, candidate, best, score, stock);
        if depth <= reduced {
            return (score, depth);
        }
        let score = -self.search::<NonPvNode>(child, window, depth, !node.is_cut_node);
        self.learn_from_research(node, candidate.mv, depth, score, best);
        (score, depth)
    }

    /// Updates the node's best score, best move and alpha with a move's score. Returns whether the move causes a
    /// cutoff.
    #[inline]
    pub(super) fn record<N: NodeType>(
        &mut self,
        node: &Node<'_>,
        mv: Move,
        score: Score,
        best: &mut BestSoFar,
    ) -> bool {
        best.searched += 1;
        best.score = best.score.max(score);
        if score <= best.alpha {
            // If the list is full, later moves just get no history penalty.
            let _ = best.failures.try_push(mv);
            return false;
        }
        best.alpha = score;
        best.best_move = Some(mv);
        let is_cutoff = score >= node.window.beta;
        if N::IS_PV {
            self.variations.extend(self.ply, mv);
        }
        if N::IS_ROOT {
            self.root_moves.improve(self.variations.at_root(), score, is_cutoff);
        }
        is_cutoff
    }
}
