//! What a policy's hooks see of the root.

use std::fmt;
use std::time::Duration;

use tabia_board::{Board, Game, Move};
use tabia_eval::Score;

use crate::root::Root;
use crate::root_moves::RootMoves;
use crate::{Limits, Line};

/// The search as a whole, and what this thread has found so far.
#[derive(Clone, Copy)]
pub struct RootView<'a> {
    pub(crate) root: &'a Root<'a>,
    pub(crate) moves: &'a RootMoves,
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
    pub(crate) elapsed: Option<Duration>,
}

impl<'a> RootView<'a> {
    /// The position that is searched.
    pub fn board(&self) -> &'a Board {
        self.root.game.board()
    }

    /// The game that led to it.
    pub fn game(&self) -> &'a Game {
        self.root.game
    }

    /// The limits of the search, including the clock.
    pub fn limits(&self) -> &'a Limits {
        self.root.limits
    }

    /// The depth of the present iteration, from 1. It is 0 as the search begins.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The nodes that this thread has searched.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The time since the search began. Only the first thread keeps the time, so this is `None` on the others.
    pub fn elapsed(&self) -> Option<Duration> {
        self.elapsed
    }

    /// The best move so far. There is none in mate or stalemate.
    pub fn best_move(&self) -> Option<Move> {
        self.lines().next()?.moves.first().copied()
    }

    /// The best move's latest score, which is the static score before the first iteration.
    pub fn score(&self) -> Score {
        self.lines().next().map_or(Score::DRAW, |line| line.score)
    }

    /// A line for each of the root's moves, the best first. Only the first line, or as many as MultiPV asks for, is
    /// sure to have a score from the latest iteration.
    pub fn lines(&self) -> impl Iterator<Item = &'a Line> + use<'a> {
        self.moves.efforts().map(|(line, _)| line)
    }

    /// The share of this thread's nodes, from 0 to 1, that has gone into one of the root's moves.
    #[doc(alias = "effort")]
    pub fn node_share(&self, mv: Move) -> f64 {
        let (mut own, mut total) = (0, 0);
        for (line, nodes) in self.moves.efforts() {
            own += nodes * u64::from(line.moves.first() == Some(&mv));
            total += nodes;
        }
        own as f64 / total.max(1) as f64
    }
}

impl fmt::Debug for RootView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("RootView");
        fields.field("board", self.board()).field("depth", &self.depth).finish_non_exhaustive()
    }
}

/// The aspiration window for one search of the root. To make another, change the fields of the stock one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Aspiration {
    /// The search fails low at this score or less. `-Score::INFINITY` leaves that side open.
    pub alpha: Score,
    /// The search fails high at this score or more. `Score::INFINITY` leaves that side open.
    pub beta: Score,
    /// The plies by which the root is searched less deeply than the iteration's depth.
    pub reduction: i32,
}

impl Aspiration {
    /// The window that holds every score, at the full depth.
    pub fn full() -> Self {
        Self { alpha: -Score::INFINITY, beta: Score::INFINITY, reduction: 0 }
    }
}

/// A search of the root whose score fell outside its window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FailedWindow {
    /// The window.
    pub window: Aspiration,
    /// The score. The search failed low if this is at most `window.alpha`, and otherwise failed high.
    pub score: Score,
    /// How many windows have failed in this iteration, this one included.
    pub failures: u32,
}

impl FailedWindow {
    /// After this many failures the search widens the window without asking the policy, so that the iteration ends.
    pub const MAX_FAILURES: u32 = 24;
}
