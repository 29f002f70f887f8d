//! What is already known of a position: the transposition table (TT) and the tablebases.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use tabia_board::{Board, Move};
use tabia_eval::{Evaluator, Score};
use tabia_tt::{Bound, Packed, Record};

use super::Tree;
use super::draws::FIFTY_MOVES;
use super::pvs::{Flow, NodeType};
use crate::node::{BestSoFar, Node, TtEntry, Window};
use crate::policy::{ReplacementBy, TtResult, score_bound};
use crate::{Heuristics, Policy, ScoreBound, Wdl, root};

const NO_STATIC_SCORE: i16 = i16::MIN;
/// From this halfmove clock on there are no TT cutoffs. The TT key includes the clock only roughly, which is not enough
/// so near the fifty-move draw.
const TRUSTED_CLOCK: u16 = FIFTY_MOVES - 10;

/// A TT record's result, with mates counted from the root. `None` if the record has only a static score, or a mate that
/// the fifty-move rule could prevent.
#[inline]
fn unpack(record: Packed, board: &Board, ply: usize) -> Option<TtEntry> {
    // The mate may have been found with a lower halfmove clock, and now come after the fifty-move draw.
    let plies_left = usize::from(FIFTY_MOVES.saturating_sub(board.halfmove_clock()));
    let too_late = Score::from_table(record.score(), 0).mate_plies().is_some_and(|plies| plies > plies_left);
    let bound = score_bound(record.bound())?;
    (!too_late).then(|| TtEntry {
        score: Score::from_table(record.score(), ply),
        bound,
        depth: record.depth().into(),
    })
}

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    /// Reads the node's TT entry. If the entry is deep enough and its bound is outside the window, returns the stored
    /// score without a search (a TT cutoff). PV nodes are always searched, so that the principal variation is complete.
    #[inline(always)]
    pub(super) fn probe_tt<N: NodeType>(&mut self, node: &mut Node<'_>) -> Flow {
        node.was_pv = N::IS_PV;
        if let Some(record) = self.keys.table.probe(self.keys.of(node.board)) {
            node.was_pv |= record.was_pv();
            // The stored score is for all the moves, so it does not apply to a search that excludes one.
            if node.excluded.is_none() && self.uses(Heuristics::TABLE_CUTOFFS) {
                node.tt_entry = unpack(record, node.board, self.ply);
            }
            if let Some(entry) = node.tt_entry
                && !N::IS_PV
                && (entry.is_at_least(node.window.beta) || entry.is_at_most(node.window.alpha))
            {
                let stock = entry.depth >= node.depth && node.board.halfmove_clock() < TRUSTED_CLOCK;
                let (policy, view) = self.at(node);
                if policy.tt_cutoff(&view, entry, stock) {
                    if node.depth > 0 && entry.score >= node.window.beta {
                        self.learn_from_tt_cutoff(node, Move::from_bits(record.best_move()));
                    }
                    return Break(entry.score);
                }
            }
            let is_fresh = self.shared.static_ages >> record.age() & 1 == 1;
            node.raw_score = (is_fresh & (record.static_eval() != NO_STATIC_SCORE))
                .then(|| Score::new(record.static_eval().into()));
            node.tt_move = Move::from_bits(record.best_move()).filter(|&mv| node.board.is_legal(mv));
        }
        if N::IS_ROOT && self.root_depth > 1 {
            node.tt_move = self.root_moves.current().moves.first().copied();
        }
        Continue(())
    }

    /// Ends the node with the tablebase's result, if there is one. That result assumes a halfmove clock of 0, so the
    /// tablebase is probed only straight after a capture or a pawn move.
    #[inline(always)]
    pub(super) fn probe_tablebase<N: NodeType>(&mut self, node: &Node<'_>) -> Flow {
        let pieces = self.tablebase_pieces.saturating_sub((node.depth < self.shared.tablebase_depth).into());
        if N::IS_ROOT || node.board.halfmove_clock() > 0 || !root::covers(pieces, node.board) {
            return Continue(());
        }
        let Some(result) = self.shared.root.tablebase.and_then(|tablebase| tablebase.probe(node.board))
        else {
            return Continue(());
        };
        self.shared.counters.tablebase_hits.fetch_add(1, Relaxed);
        let score = match result {
            Wdl::Win => Score::tablebase_win_in(self.ply),
            Wdl::Draw => self.draw_score(node),
            Wdl::Loss if node.board.is_checkmate() => Score::mated_in(self.ply),
            Wdl::Loss => -Score::tablebase_win_in(self.ply),
        };
        // Stored with extra depth, so that later iterations use the TT entry and not a much slower tablebase probe.
        self.save(node, score, ScoreBound::Exact, node.depth + 6, None);
        Break(score)
    }

    /// Stores the result of searching a node's moves.
    #[inline(always)]
    pub(super) fn store<N: NodeType>(&mut self, node: &Node<'_>, best: &BestSoFar) {
        let BestSoFar { score, best_move, .. } = *best;
        let is_partial = node.excluded.is_some() || (N::IS_ROOT && !self.root_moves.is_whole(node.board));
        if !is_partial {
            self.save(node, score, bound_of(score, node.window), node.depth, best_move);
        }
    }

    #[inline(always)]
    pub(super) fn save(
        &mut self,
        node: &Node<'_>,
        score: Score,
        bound: ScoreBound,
        depth: i32,
        best_move: Option<Move>,
    ) {
        let stock = TtResult { score, bound, depth, best_move, was_pv: node.was_pv };
        let Some(result) = self.ask_tt_store(node, stock) else { return };
        let record = Record {
            best_move: result.best_move.map_or(0, Move::bits),
            score: result.score.to_table(self.ply),
            depth: result.depth.clamp(0, u8::MAX.into()) as u8,
            bound: match result.bound {
                ScoreBound::Upper => Bound::Upper,
                ScoreBound::Lower => Bound::Lower,
                ScoreBound::Exact => Bound::Exact,
            },
            was_pv: result.was_pv,
            ..Record::default()
        };
        self.write(node, record);
    }

    /// Stores the evaluator's score alone.
    #[inline]
    pub(super) fn save_static_score(&mut self, node: &Node<'_>) {
        self.write(node, Record { was_pv: node.was_pv, ..Record::default() });
    }

    #[inline(always)]
    fn write(&mut self, node: &Node<'_>, record: Record) {
        let static_eval = node.raw_score.map_or(NO_STATIC_SCORE, |score| score.to_table(0));
        let key = self.keys.of(node.board);
        self.keys.table.store_with(key, Record { static_eval, ..record }, ReplacementBy(self.policy));
    }
}

#[inline]
fn bound_of(score: Score, window: Window) -> ScoreBound {
    if score >= window.beta {
        ScoreBound::Lower
    } else if score > window.alpha {
        ScoreBound::Exact
    } else {
        ScoreBound::Upper
    }
}
