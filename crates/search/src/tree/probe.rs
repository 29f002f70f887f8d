//! What is already known of a position: the transposition table and the tablebases.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use tabia_board::{Board, Move};
use tabia_eval::{Evaluator, Score};
use tabia_tt::{Bound, Packed, Record};

use super::Tree;
use super::draws::FIFTY_MOVES;
use super::moves::Progress;
use super::node::{Flow, Kind, Node, Window};
use crate::{Heuristics, Wdl, root};

const NO_STATIC_SCORE: i16 = i16::MIN;
/// A key says nothing of the clock, so this near the fifty-move draw a stored score is not trusted.
const TRUSTED_CLOCK: u16 = FIFTY_MOVES - 10;

/// The result of an earlier search of the same position. Quiescence has depth 0.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub(super) score: Score,
    pub(super) bound: Bound,
    pub(super) depth: i32,
}

impl Hit {
    #[inline(always)]
    fn new(entry: Packed, board: &Board, ply: usize) -> Option<Self> {
        // A mate that was in time on another path may come too late on this one.
        let plies_left = usize::from(FIFTY_MOVES.saturating_sub(board.halfmove_clock()));
        let too_late =
            Score::from_table(entry.score(), 0).mate_plies().is_some_and(|plies| plies > plies_left);
        let hit = Self {
            score: Score::from_table(entry.score(), ply),
            bound: entry.bound(),
            depth: entry.depth().into(),
        };
        (hit.bound != Bound::None && !too_late).then_some(hit)
    }

    /// Whether it shows that the true score is at least `score`.
    #[inline(always)]
    pub(super) fn is_at_least(self, score: Score) -> bool {
        self.bound != Bound::Upper && self.score >= score
    }

    /// Whether it shows that the true score is at most `score`.
    #[inline(always)]
    pub(super) fn is_at_most(self, score: Score) -> bool {
        self.bound != Bound::Lower && self.score <= score
    }

    #[inline(always)]
    fn is_outside(self, window: Window) -> bool {
        self.is_at_least(window.beta) || self.is_at_most(window.alpha)
    }
}

impl<E: Evaluator> Tree<'_, E> {
    /// Reads the node's entry, and settles the node if that is deep enough. Principal nodes are always
    /// searched, which keeps their lines whole.
    #[inline(always)]
    pub(super) fn probe_table<K: Kind>(&mut self, node: &mut Node<'_>) -> Flow {
        node.was_principal = K::PRINCIPAL;
        if let Some(entry) = self.table.probe(node.board.key() ^ self.salt) {
            // With a move left out this is another question, which the entry does not answer.
            if node.excluded.is_none() && self.uses(Heuristics::TABLE_CUTOFFS) {
                node.hit = Hit::new(entry, node.board, self.ply);
            }
            if let Some(hit) = node.hit
                && !K::PRINCIPAL
                && hit.depth >= node.depth
                && hit.is_outside(node.window)
                && node.board.halfmove_clock() < TRUSTED_CLOCK
            {
                return Break(hit.score);
            }
            node.was_principal |= entry.was_pv();
            node.raw_score =
                (entry.static_eval() != NO_STATIC_SCORE).then(|| Score::new(entry.static_eval().into()));
            node.table_move = Move::from_bits(entry.best_move()).filter(|&mv| node.board.is_legal(mv));
        }
        if K::ROOT && self.root_depth > 1 {
            node.table_move = self.root_moves.current().moves.first().copied();
        }
        Continue(())
    }

    /// Starts loading a child's entry, as soon as the child is sure to be searched. Any sooner, and the processor
    /// would wait to look up pages for moves that are skipped.
    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        self.table.prefetch(key ^ self.salt);
    }

    /// Settles a node that a tablebase knows. Its result holds only for a fresh fifty-move count.
    #[inline(always)]
    pub(super) fn probe_tablebase<K: Kind>(&mut self, node: &Node<'_>) -> Flow {
        if K::ROOT || node.board.halfmove_clock() > 0 || !root::covers(self.tablebase_pieces, node.board) {
            return Continue(());
        }
        let Some(result) = self.shared.root.tablebase.and_then(|tablebase| tablebase.probe(node.board))
        else {
            return Continue(());
        };
        self.shared.counters.tablebase_hits.fetch_add(1, Relaxed);
        let score = match result {
            Wdl::Win => Score::tablebase_win_in(self.ply),
            Wdl::Draw => Score::DRAW,
            Wdl::Loss if node.board.is_checkmate() => Score::mated_in(self.ply),
            Wdl::Loss => -Score::tablebase_win_in(self.ply),
        };
        // Deeper than it was asked, since a probe costs much more than a look in the table.
        self.save(node, Hit { score, bound: Bound::Exact, depth: node.depth + 6 }, None);
        Break(score)
    }

    /// Stores the result of searching a node's moves.
    #[inline(always)]
    pub(super) fn store<K: Kind>(&mut self, node: &Node<'_>, progress: &Progress) {
        let Progress { score, best_move, .. } = *progress;
        let is_partial = node.excluded.is_some() || (K::ROOT && !self.root_moves.is_whole(node.board));
        if !is_partial {
            self.save(node, Hit { score, bound: bound_of(score, node.window), depth: node.depth }, best_move);
        }
    }

    #[inline(always)]
    pub(super) fn save(&mut self, node: &Node<'_>, result: Hit, best_move: Option<Move>) {
        let record = Record {
            best_move: best_move.map_or(0, Move::bits),
            score: result.score.to_table(self.ply),
            static_eval: node.raw_score.map_or(NO_STATIC_SCORE, |score| score.to_table(0)),
            depth: result.depth.clamp(0, u8::MAX.into()) as u8,
            bound: result.bound,
            was_pv: node.was_principal,
        };
        self.table.store(node.board.key() ^ self.salt, record);
    }
}

#[inline(always)]
pub(super) fn bound_of(score: Score, window: Window) -> Bound {
    if score >= window.beta {
        Bound::Lower
    } else if score > window.alpha {
        Bound::Exact
    } else {
        Bound::Upper
    }
}
