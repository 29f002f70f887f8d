//! What a search has found.

use std::time::Duration;

use tabia_board::{Board, Move};
use tabia_eval::Score;

/// What a search has found so far, or in the end.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Report {
    /// The lines, best first, all from one depth. There is always at least one in a searcher's report; in
    /// mate or stalemate it has a score and no moves.
    pub lines: Vec<Line>,
    /// The depth of the iteration that produced the lines, or 0 if not even the first iteration produced any.
    pub depth: u32,
    /// The most plies from the root that were reached.
    pub selective_depth: u32,
    /// The moves made by all threads.
    pub nodes: u64,
    /// The time since the search began.
    pub time: Duration,
    /// How much of the transposition table this search has filled, in thousandths.
    pub hashfull: u32,
    /// The positions found in a tablebase.
    pub tablebase_hits: u64,
    /// The share of the nodes that was spent on the best move, in thousandths, if that is known.
    pub best_move_effort: Option<u32>,
    /// Why the search ended; none while it goes on.
    pub stop_reason: Option<StopReason>,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum StopReason {
    /// It reached the limit on depth, or the deepest iteration that there is.
    Depth,
    /// It reached a limit on nodes.
    Nodes,
    /// It used its time.
    Time,
    /// It found the mate that was asked for, or is sure of one while a clock runs.
    Mate,
    /// It gave up on the mate that was asked for.
    NoMate,
    /// Its [`StopHandle`](crate::StopHandle) was stopped.
    Stopped,
    /// There is no legal move.
    GameOver,
}

impl Report {
    /// A report of these lines, best first, at this depth. The counts start at zero.
    pub fn new(depth: u32, lines: Vec<Line>) -> Self {
        Self { lines, depth, ..Self::default() }
    }

    /// The report for a position with no legal move, which needs no search. `None` for any other.
    pub fn game_over(board: &Board) -> Option<Self> {
        let score = if board.in_check() { Score::mated_in(0) } else { Score::DRAW };
        (board.count_moves() == 0).then(|| Self {
            stop_reason: Some(StopReason::GameOver),
            ..Self::new(0, vec![Line::new(score, Vec::new())])
        })
    }

    /// The move to play; none in mate or stalemate.
    pub fn best_move(&self) -> Option<Move> {
        self.principal_variation().first().copied()
    }

    /// The best line's score, for the side to move.
    pub fn score(&self) -> Score {
        self.lines.first().map_or(Score::DRAW, |line| line.score)
    }

    /// The best line's moves.
    #[doc(alias("PV", "pv"))]
    pub fn principal_variation(&self) -> &[Move] {
        self.lines.first().map_or(&[], |line| &line.moves)
    }

    /// The speed of the search, in nodes per second.
    pub fn nodes_per_second(&self) -> u64 {
        (u128::from(self.nodes) * 1_000_000 / self.time.as_micros().max(1)).try_into().unwrap_or(u64::MAX)
    }
}

/// A line of play from the root, with its score.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Line {
    /// Its value for the side to move at the root.
    pub score: Score,
    /// Its moves, all legal in turn.
    pub moves: Vec<Move>,
    /// Whether the score is exact.
    pub bound: ScoreBound,
}

/// How a line's score relates to its true value. A search that ends early may know only a bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum ScoreBound {
    /// The score is the true value.
    #[default]
    Exact,
    /// The value is at least the score.
    Lower,
    /// The value is at most the score.
    Upper,
}

impl Line {
    /// A line with an exact score.
    pub const fn new(score: Score, moves: Vec<Move>) -> Self {
        Self { score, moves, bound: ScoreBound::Exact }
    }
}
