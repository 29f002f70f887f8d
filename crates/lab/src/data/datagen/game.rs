//! One game of a player against itself, and the data that it gives.

use std::time::Duration;

use tabia_board::{Game, Move};
use tabia_search::{Analyser, Limits};

use crate::Monitor;
use crate::data::sample::is_quiet;
use crate::data::{Record, Sample, viriformat};
use crate::play::{Adjudication, Choice, Fault, GameSetup, Pace, Player, Turn};

/// The hard node limit, as a multiple of the soft limit.
const OVERRUN: u64 = 8;

/// A player with the limit that it plays under.
pub(super) trait Mover: Send {
    fn new_game(&mut self, setup: &GameSetup) -> Result<(), Fault>;

    fn choose(&mut self, game: &Game, halt: &Monitor) -> Result<Choice, Fault>;

    /// The nodes searched so far in this game, or 0 if the player does not count them.
    fn nodes(&self) -> u64 {
        0
    }
}

/// A searcher with a soft node limit, so that its score normally comes from a completed iteration.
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

/// Adapts a match player, such as a UCI engine, to self-play.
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
    /// Plays on from `game` to the end, or until the monitor is stopped. The game begins with `first_moves`, whatever
    /// the mover would have chosen.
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
            // Readers decide whether a position is quiet from the move that was played. If that move was imposed and
            // the best move is not quiet, store no score, so that readers skip the position.
            let score = score.filter(|_| mv == best || is_quiet(game.board(), best));
            game.play(mv)
                .and_then(|_| moves.push(mv, score))
                .map_err(|_| Fault::IllegalMove(mv.to_string()))?;
        }
        Ok(Self { moves, has_scores: scores.is_empty() || scores.iter().any(Option::is_some) })
    }

    /// Encodes the whole game, and counts the positions in it that a trainer will use.
    pub(super) fn to_viriformat(&self) -> (Vec<u8>, u64) {
        let count = self.moves.samples().count() as u64;
        (if count == 0 { Vec::new() } else { self.moves.to_bytes() }, count)
    }

    /// Encodes the quiet positions as records, and counts them. If the player gives no scores, the records hold only
    /// the result.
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
