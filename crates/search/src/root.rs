//! The root of a search: which moves it chooses from, and what a tablebase says of them.

use tabia_board::{Board, Game, Move};
use tabia_eval::Score;

use crate::{Limits, Tablebase, Wdl};

/// The position, moves and limits that all threads search.
pub(crate) struct Root<'a> {
    pub(crate) game: &'a Game,
    pub(crate) limits: &'a Limits,
    /// The moves to choose from, with the best tier first.
    pub(crate) moves: Vec<RankedMove>,
    pub(crate) multi_pv: usize,
    pub(crate) node_limit: u64,
    /// The length of the mate that was asked for, or 0.
    pub(crate) mate_moves: usize,
    /// The tablebase to probe in the tree.
    pub(crate) tablebase: Option<&'a dyn Tablebase>,
}

/// A root move with the tablebase's verdict on it. Moves that the tablebase ranks equally form a tier. With no
/// tablebase, all moves are in one tier.
#[derive(Clone, Copy)]
pub(crate) struct RankedMove {
    pub(crate) mv: Move,
    /// The search compares only moves of the same tier. The best tier is 0.
    pub(crate) tier: usize,
    pub(crate) verdict: Option<Wdl>,
}

impl<'a> Root<'a> {
    pub(crate) fn new(game: &'a Game, limits: &'a Limits, tablebase: Option<&'a dyn Tablebase>) -> Self {
        let tablebase = tablebase.filter(|_| !limits.ignores_tablebase);
        let legal = limits.moves(game.board());
        let multi_pv = limits.multi_pv.unwrap_or(1).min(legal.len()).max(1);
        let covering = tablebase.filter(|tablebase| covers(tablebase.max_pieces(), game.board()));
        let by_distance =
            covering.and_then(|tables| rank(&legal, multi_pv, |moves| tables.filter_root(game, moves)));
        Self {
            game,
            limits,
            multi_pv,
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            mate_moves: limits.mate.unwrap_or(0) as usize,
            // If the root moves were ranked by distance, all that remain make progress. Probing in the tree would then
            // give them all the same score and hide the way to mate.
            tablebase: tablebase.filter(|_| by_distance.is_none()),
            moves: by_distance
                .or_else(|| rank(&legal, multi_pv, |moves| covering?.filter_root_by_result(game, moves)))
                .unwrap_or_else(|| {
                    legal.iter().map(|&mv| RankedMove { mv, tier: 0, verdict: None }).collect()
                }),
        }
    }

    /// The moves that the first line is chosen from.
    pub(crate) fn best_tier(&self) -> impl Iterator<Item = Move> {
        self.moves.iter().take_while(|ranked| ranked.tier == 0).map(|ranked| ranked.mv)
    }
}

/// Sorts moves into tiers by applying `keep_best` to those that remain, until there are enough for the MultiPV lines.
fn rank(
    moves: &[Move],
    lines: usize,
    keep_best: impl Fn(&mut Vec<Move>) -> Option<Wdl>,
) -> Option<Vec<RankedMove>> {
    let (mut ranked, mut left) = (Vec::new(), moves.to_vec());
    while ranked.len() < lines {
        let (mut kept, tier) = (left.clone(), ranked.len());
        let verdict = (!left.is_empty()).then(|| keep_best(&mut kept))?;
        ranked.extend(left.extract_if(.., |mv| kept.contains(mv)).map(|mv| RankedMove { mv, tier, verdict }));
        if ranked.len() == tier || (tier == 0 && verdict.is_none()) {
            return None;
        }
    }
    Some(ranked)
}

impl RankedMove {
    /// The score to report. The tablebase's verdict replaces the search's score, unless that is already the same win or
    /// loss.
    pub(crate) fn reported(self, score: Score) -> Score {
        match self.verdict {
            Some(Wdl::Win) if !score.is_win() => Score::tablebase_win_in(0),
            Some(Wdl::Loss) if !score.is_loss() => -Score::tablebase_win_in(0),
            Some(Wdl::Draw) => Score::DRAW,
            _ => score,
        }
    }
}

/// Whether tablebases of up to `max_pieces` pieces can contain the position. They have no positions with castling
/// rights.
#[inline]
pub(crate) fn covers(max_pieces: usize, board: &Board) -> bool {
    board.occupied().len() <= max_pieces && board.castling_rooks().is_empty()
}
