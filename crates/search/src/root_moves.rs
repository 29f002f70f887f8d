//! The root's moves, with the line, score and node count that one thread has found for each.

use std::cmp::Reverse;

use tabia_board::{Board, Move};
use tabia_eval::Score;

use crate::root::RankedMove;
use crate::{Line, ScoreBound};

/// The root's moves, best first.
pub(crate) struct RootMoves {
    moves: Vec<RootMove>,
    /// The MultiPV line being searched. The moves before it already have their lines in this iteration.
    pub(crate) pv_index: usize,
    /// Whether the first line is known to be the shortest mate.
    is_proven: bool,
}

struct RootMove {
    ranked: RankedMove,
    line: Line,
    /// The score in the latest pass (one search of the root with one window), if the move raised alpha in it.
    pass_score: Option<Score>,
    nodes: u64,
}

impl RootMoves {
    pub(crate) fn new(moves: &[RankedMove], score: Score) -> Self {
        let unsearched = |&ranked: &RankedMove| RootMove {
            ranked,
            line: Line::new(score, vec![ranked.mv]),
            pass_score: None,
            nodes: 0,
        };
        Self { moves: moves.iter().map(unsearched).collect(), pv_index: 0, is_proven: false }
    }

    /// Makes all moves available to the next iteration, except a first move that is proven to be the shortest mate.
    pub(crate) fn reopen(&mut self) {
        self.pv_index = self.is_proven.into();
    }

    pub(crate) fn is_proven(&self) -> bool {
        self.is_proven
    }

    /// Puts a line that is proven to be the shortest mate first, where it stays for the rest of the search.
    pub(crate) fn prove(&mut self, line: Line) {
        if let Some(index) = line.moves.first().and_then(|&mv| self.position(mv)) {
            self.moves[..=index].rotate_right(1);
            (self.moves[0].line, self.is_proven) = (line, true);
        }
    }

    /// The best line among the open moves.
    pub(crate) fn current(&self) -> &Line {
        &self.moves[self.pv_index].line
    }

    /// Whether the open moves are all the legal moves of `board`.
    pub(crate) fn is_whole(&self, board: &Board) -> bool {
        self.open().count() == board.count_moves()
    }

    pub(crate) fn is_open(&self, mv: Move) -> bool {
        self.open().any(|open| open == mv)
    }

    /// The open moves, from which the current line is chosen: those of its tier that have no line yet in this
    /// iteration.
    fn open(&self) -> impl Iterator<Item = Move> {
        let rest = self.moves[self.pv_index..].iter().map(|candidate| candidate.ranked);
        rest.take_while(|ranked| ranked.tier == self.moves[self.pv_index].ranked.tier).map(|ranked| ranked.mv)
    }

    pub(crate) fn count_nodes(&mut self, mv: Move, nodes: u64) {
        if let Some(index) = self.position(mv) {
            self.moves[index].nodes += nodes;
        }
    }

    /// Records that the first move of `line` has raised alpha.
    pub(crate) fn improve(&mut self, line: &[Move], score: Score, is_cutoff: bool) {
        if let Some(index) = line.first().and_then(|&mv| self.position(mv)) {
            let candidate = &mut self.moves[index];
            candidate.pass_score = Some(score);
            candidate.line.score = score;
            candidate.line.bound = if is_cutoff { ScoreBound::Lower } else { ScoreBound::Exact };
            line.clone_into(&mut candidate.line.moves);
        }
    }

    /// Sorts the open moves after a pass. The sort is stable, so moves that did not raise alpha keep their order.
    pub(crate) fn finish_pass(&mut self) {
        let rest = &mut self.moves[self.pv_index..];
        rest.sort_by_key(|candidate| Reverse(candidate.pass_score));
        rest.iter_mut().for_each(|candidate| candidate.pass_score = None);
    }

    /// Makes the current MultiPV line final for this iteration, and sorts it in, since it may beat an earlier line.
    pub(crate) fn finish_line(&mut self) {
        self.pv_index += 1;
        self.moves[..self.pv_index]
            .sort_by_key(|candidate| (candidate.ranked.tier, Reverse(candidate.line.score)));
    }

    /// The lines, with scores adjusted to the tablebase's verdicts. No line scores more than a line of a better tier.
    pub(crate) fn lines(&self) -> impl Iterator<Item = Line> {
        self.moves.iter().scan(None, |ceiling: &mut Option<Score>, RootMove { ranked, line, .. }| {
            let mut line = line.clone();
            line.score = ranked.reported(line.score);
            if ranked.verdict.is_some() {
                line.score = *ceiling.insert(ceiling.map_or(line.score, |ceiling| line.score.min(ceiling)));
            }
            Some(line)
        })
    }

    /// Each move's line, and the nodes that have gone into it. The best is first.
    pub(crate) fn efforts(&self) -> impl Iterator<Item = (&Line, u64)> {
        self.moves.iter().map(|candidate| (&candidate.line, candidate.nodes))
    }

    /// The best move's share of the nodes, in thousandths.
    pub(crate) fn best_move_effort(&self) -> Option<u32> {
        let total: u64 = self.moves.iter().map(|candidate| candidate.nodes).sum();
        Some((self.moves.first()?.nodes * 1000).checked_div(total)? as u32)
    }

    fn position(&self, mv: Move) -> Option<usize> {
        self.moves.iter().position(|candidate| candidate.ranked.mv == mv)
    }
}
