//! One game of a player against itself, and the data that it gives.

use std::time::Duration;

use tabia_board::{Game, Move};
use tabia_search::{Analyser, Limits};

use crate::Monitor;
use crate::data::sample::is_quiet;
use crate::data::{Record, Sample, viriformat};
use crate::play::{Adjudication, Choice, Fault, GameSetup, Pace, Player, Turn};

/// An iteration is cut off at this many times the node limit.
const OVERRUN: u64 = 8;

/// A player with the limit that it plays under.
pub(super) trait Mover: Send {
    fn new_game(&mut self, setup: &GameSetup) -> Result<(), Fault>;

    fn choose(&mut self, game: &Game, halt: &Monitor) -> Result<Choice, Fault>;

    /// The nodes of this game so far, if it counts them.
    fn nodes(&self) -> u64 {
        0
    }
}

/// A searcher that may finish its iteration, so that its score is that of a whole search.
pub(super) struct OwnSearcher<S> {
    searcher: S,
    limits: Limits,
    nodes: u64,
}

impl<S> OwnSearcher<S> {
    pub(super) fn new(searcher: S, nodes: u64, depth: Option<u32>) -> Self {
        let by_nodes = || Limits::new().soft_nodes(nodes).nodes(nodes.saturating_mul(OVERRUN));
        Self { searcher, limits: depth.map_or_else(by_nodes, |depth| Limits::new().depth(depth)), nodes: 0 }
    }
}

impl<S: Analyser + Send> Mover for OwnSearcher<S> {
    fn new_game(&mut self, _: &GameSetup) -> Result<(), Fault> {
        self.searcher.clear();
        self.nodes = 0;
        Ok(())
    }

    fn choose(&mut self, game: &Game, _: &Monitor) -> Result<Choice, Fault> {
        let report = self.searcher.analyse(game, &self.limits);
        self.nodes += report.nodes;
        Choice::of(&report)
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}

/// Any player of matches.
pub(super) struct Guest<'a> {
    pub(super) player: Box<dyn Player + 'a>,
    pub(super) pace: Pace,
    pub(super) patience: Duration,
}

impl Mover for Guest<'_> {
    fn new_game(&mut self, setup: &GameSetup) -> Result<(), Fault> {
        self.player.new_game(setup)
    }

    fn choose(&mut self, game: &Game, halt: &Monitor) -> Result<Choice, Fault> {
        self.player.choose(&Turn::new(game, self.pace, self.patience, halt))
    }
}

/// A game from the end of its opening on.
pub(super) struct Played {
    moves: viriformat::Game,
    pub(super) has_scores: bool,
}

impl Played {
    /// Plays on from `game` to the end, or until the monitor is stopped. `first_moves` are played in place of the mover's own.
    pub(super) fn out(
        mut game: Game,
        first_moves: &[Move],
        mover: &mut impl Mover,
        adjudication: &Adjudication,
        halt: &Monitor,
    ) -> Result<Self, Fault> {
        let (mut moves, mut scores) = (viriformat::Game::new(*game.board()), Vec::new());
        while !halt.is_stopped() {
            if let Some(outcome) = game.outcome().or_else(|| adjudication.judge(&scores)) {
                moves.set_winner(outcome.winner);
                break;
            }
            let Choice { mv: best, score, .. } = mover.choose(&game, halt)?;
            let mv = first_moves.get(scores.len()).copied().unwrap_or(best);
            scores.push(score.map(|score| Adjudication::for_white(game.board().side_to_move(), score)));
            // A reader tells a quiet position by the move that was played, so one that only looks quiet gets no score.
            let score = score.filter(|_| mv == best || is_quiet(game.board(), best));
            game.play(mv)
                .and_then(|_| moves.push(mv, score))
                .map_err(|_| Fault::IllegalMove(mv.to_string()))?;
        }
        Ok(Self { moves, has_scores: scores.is_empty() || scores.iter().any(Option::is_some) })
    }

    /// The whole game, and how many of its positions a trainer will take.
    pub(super) fn to_viriformat(&self) -> (Vec<u8>, u64) {
        let count = self.moves.samples().count() as u64;
        (if count == 0 { Vec::new() } else { self.moves.to_bytes() }, count)
    }

    /// The quiet positions, and their number. Those of a player that gives no scores have the result alone.
    pub(super) fn to_records(&self) -> (Vec<u8>, u64) {
        let samples: Vec<_> = if self.has_scores {
            self.moves.samples().collect()
        } else {
            let quiet = self.moves.moves().filter(|(sample, mv)| is_quiet(&sample.board, *mv));
            quiet.map(|(sample, _)| Sample { score: None, ..sample }).collect()
        };
        (samples.iter().flat_map(|sample| *Record::from(sample).as_bytes()).collect(), samples.len() as u64)
    }
}
