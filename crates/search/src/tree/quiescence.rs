//! Quiescence search (qsearch): once the depth has run out (the horizon), only captures and promotions are searched. A
//! static score in the middle of an exchange would be misleading, so the exchange is played out first.

use std::ops::ControlFlow::{Break, Continue};

use tabia_board::{Bitboard, Board, Move, PieceKind};
use tabia_eval::{Evaluator, Score};

use super::Tree;
use super::king_danger::mate_in_one;
use super::prune_node::average_with_beta;
use super::pvs::{Flow, NodeType, run_node};
use crate::node::{BestSoFar, Node, Window};
use crate::ordering::Picker;
use crate::policy::{Margin, Skip};
use crate::{Heuristics, Policy};

/// The most moves that a node usually tries. If the best two captures do not help, a third seldom does.
const MOST_MOVES: i32 = 2;
/// For this many plies past the horizon, a capture that the evaluator calls critical is tried however late it comes.
const CRITICAL_PLIES: i32 = 2;

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    /// Searches a position in quiescence. `depth` is 0 at the horizon, and one less for each ply beyond it.
    #[inline(never)]
    pub(super) fn quiesce<N: NodeType>(&mut self, board: &Board, window: Window, depth: i32) -> Score {
        run_node(
            #[inline(always)]
            move || {
                self.announced(
                    self.node::<N>(board, window, depth),
                    #[inline(always)]
                    |tree, node| tree.visit_leaf::<N>(node),
                )
            },
        )
    }

    #[inline(always)]
    fn visit_leaf<N: NodeType>(&mut self, node: &mut Node<'_>) -> Flow<Score> {
        self.enter::<N>(node)?;
        self.probe_tt::<N>(node)?;
        // Unless in check, the mover may stand pat: decline every capture and take the static score. This assumes that
        // some quiet move would keep that score.
        if !node.board.in_check() {
            self.assess_lazily(node);
        }
        let mut best = BestSoFar::new(node.window, node.estimate);
        let stands_pat = best.score >= node.window.beta;
        if !stands_pat {
            self.find_mate_in_one::<N>(node)?;
            self.search_captures::<N>(node, &mut best)?;
        }
        let (score, beta) = (best.score, node.window.beta);
        if score >= beta && !score.is_decisive() && !beta.is_decisive() {
            let stock = if self.uses(Heuristics::QUIESCENCE_PRUNING) {
                average_with_beta(score, beta)
            } else {
                score
            };
            best.score = self.ask_fail_high_score(node, score, stock);
        }
        if !(stands_pat && node.tt_entry.is_some()) {
            self.store::<N>(node, &best);
        }
        Continue(best.score)
    }

    /// Looks for a mate in one if the opponent's king is in danger. The mating move is often quiet, so quiescence would
    /// otherwise miss it.
    #[inline(always)]
    fn find_mate_in_one<N: NodeType>(&mut self, node: &Node<'_>) -> Flow {
        let board = node.board;
        let is_likely = !board.in_check() && self.is_in_danger(board, !board.side_to_move());
        let Some(mv) = is_likely.then(|| mate_in_one(board)).flatten() else { return Continue(()) };
        if N::IS_PV {
            self.variations.clear(self.ply + 1);
            self.variations.extend(self.ply, mv);
        }
        Break(Score::mate_in(self.ply + 1))
    }

    /// Searches the captures and promotions, or in check the evasions. Quiescence pruning skips captures that lose
    /// material, all but the first two moves, and those that delta pruning rejects. They seldom change the score, and
    /// if the line matters, a later iteration searches it in full.
    #[inline(always)]
    fn search_captures<N: NodeType>(&mut self, node: &mut Node<'_>, best: &mut BestSoFar) -> Flow {
        let (board, prunes) = (node.board, self.uses(Heuristics::QUIESCENCE_PRUNING));
        node.context = self.context_with_threats(board);
        let mut picker = Picker::new(&self.move_stack, node.tt_move, None);
        if !board.in_check() {
            picker.skip_quiet();
        }
        // Far past the horizon only one move is tried, which keeps the tree small even with many queens on the board.
        let mut moves_left = (self.tunables.quiescence_moves + node.depth).clamp(1, MOST_MOVES);
        let critical = if prunes { self.evaluator.critical_captures(board) } else { Bitboard::EMPTY };
        let seeks_critical = critical.any() && node.depth > -CRITICAL_PLIES;
        for index in 0.. {
            // In check, no move may be skipped until one is known to avoid being mated.
            let may_skip = !best.score.is_loss();
            if prunes && may_skip {
                picker.skip_quiet();
                if !board.in_check() && !seeks_critical {
                    picker.skip_bad();
                }
            }
            let Some(mv) = self.next_move(node, best.alpha, &mut picker) else { break };
            let is_late = may_skip && moves_left <= 0;
            let stock = match prunes {
                false => Skip::empty(),
                _ if is_late && !seeks_critical => Skip::MOVE | Skip::REST,
                _ if critical.contains(mv.to()) => Skip::empty(),
                _ if is_late || (picker.gave_bad_noisy() && !board.in_check()) => Skip::MOVE,
                _ => Skip::MOVE.when(!N::IS_PV && self.delta_pruning(node, mv, best)),
            };
            let skip = if may_skip { self.ask_skip(node, (mv, index), best, stock) } else { stock };
            if !skip.contains(Skip::MOVE) {
                moves_left -= 1;
                if self.search_capture::<N>(node, mv, best)? {
                    break;
                }
            }
            if skip.contains(Skip::REST) {
                break;
            }
        }
        if best.score == -Score::INFINITY { Break(Score::mated_in(self.ply)) } else { Continue(()) }
    }

    /// Searches one move, and returns whether it causes a cutoff.
    #[inline(always)]
    fn search_capture<N: NodeType>(&mut self, node: &Node<'_>, mv: Move, best: &mut BestSoFar) -> Flow<bool> {
        let board = node.board;
        let child = board.play_unchecked(mv);
        let window = Window { alpha: best.alpha, beta: node.window.beta };
        let score = self.descend(board, Some(mv), &child, |tree| {
            -tree.quiesce::<N::First>(&child, -window, node.depth - 1)
        });
        Continue(self.record::<N>(node, mv, self.unless_stopped(score)?, best))
    }

    /// Delta pruning: skips a capture if the static score, plus the captured piece, plus a margin, does not beat alpha.
    /// The opponent can stand pat after it, so the capture would fall short even if it won the piece for nothing. A
    /// capture that wins no material in the exchange is judged without the piece. Checks and promotions are spared,
    /// and so are PV nodes.
    #[inline(always)]
    fn delta_pruning(&mut self, node: &Node<'_>, mv: Move, best: &mut BestSoFar) -> bool {
        let board = node.board;
        if board.in_check() || mv.promotion().is_some() {
            return false;
        }
        let hope = node.static_score + self.margin(node, Margin::Delta, self.tunables.quiescence_margin);
        // Pieces are worth rather more to most evaluations than they are in an exchange.
        let best_case = hope + board.captured(mv).map_or(0, PieceKind::exchange_value) * 3 / 2;
        let is_even_trade = || hope <= best.alpha && !board.see_at_least(mv, 1);
        if !(best_case <= best.alpha || is_even_trade()) || board.gives_check(mv) {
            return false;
        }
        best.score = best.score.max(best_case.min(best.alpha).min(Score::MAX_STATIC));
        true
    }
}
