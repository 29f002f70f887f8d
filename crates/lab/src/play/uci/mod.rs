//! The client's side of UCI.

mod command;
mod process;
mod reply;

use std::time::Duration;

use tabia_board::{Board, CastlingNotation, Color, Move};
use tabia_eval::Score;

pub use self::command::{EngineCommand, ParseCommandError};
use self::process::Process;
use self::reply::{Assessment, Reply};
use super::{Choice, Fault, GameSetup, Pace, Player, Turn};
use crate::Monitor;

/// How long an engine may take to start, or to get ready for a game.
const SETUP_PATIENCE: Duration = Duration::from_secs(30);

/// How long it may take to list its options a second time, which it need not do at all.
const LISTING_PATIENCE: Duration = Duration::from_secs(2);

/// What makes a match fair. Each is set if the engine has it, unless the user sets it.
const DEFAULTS: [(&str, &str); 4] =
    [("Threads", "1"), ("Hash", "16"), ("OwnBook", "false"), ("Ponder", "false")];

/// A UCI engine as a player.
pub(crate) struct UciEngine {
    command: EngineCommand,
    /// `None` after a fault: a process that has failed once is never heard again.
    process: Option<Process>,
    declared: Vec<String>,
    chess960: bool,
}

impl UciEngine {
    pub(crate) fn start(command: EngineCommand, monitor: &Monitor) -> Result<Self, Fault> {
        let mut engine = Self { command, process: None, declared: Vec::new(), chess960: false };
        engine.restart(monitor)?;
        Ok(engine)
    }

    fn restart(&mut self, monitor: &Monitor) -> Result<(), Fault> {
        self.greet(monitor).map_err(|fault| match fault {
            _ if monitor.is_stopped() => Fault::Start("the job was stopped before it answered".into()),
            Fault::Start(_) => fault,
            _ => Fault::Start(format!("it {fault}")),
        })
    }

    fn greet(&mut self, monitor: &Monitor) -> Result<(), Fault> {
        let mut process =
            Process::spawn(self.command.process()).map_err(|error| Fault::Start(error.to_string()))?;
        let options_in = |reply| if let Reply::Greeting(options) = reply { Some(options) } else { None };
        self.declared = process.ask("uci\n", SETUP_PATIENCE, monitor, options_in)?;
        // Engines built on Tabia list their tunables only when they are asked for all.
        if self.command.options.iter().any(|(name, value)| self.set_option(name, value).is_err())
            && let Ok(all) = process.ask("uci all\n", LISTING_PATIENCE, monitor, options_in)
        {
            self.declared = all;
        }
        let given = self.command.options.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let is_given = |name: &str| given.clone().any(|(other, _)| other.eq_ignore_ascii_case(name));
        let defaults = DEFAULTS.into_iter().filter(|(name, _)| !is_given(name));
        let defaults = defaults.filter_map(|(name, value)| self.set_option(name, value).ok()).map(Ok);
        let options = defaults.chain(given.clone().map(|(name, value)| self.set_option(name, value)));
        if let Some(complaint) = synchronise(&mut process, &options.collect::<Result<String, _>>()?, monitor)?
        {
            return Err(Fault::Start(format!("it refused an option: {complaint}")));
        }
        (self.process, self.chess960) = (Some(process), false);
        Ok(())
    }

    /// The line that sets an option, with its name spelt as the engine spells it.
    fn set_option(&self, name: &str, value: &str) -> Result<String, Fault> {
        let Some(name) = self.declared.iter().find(|declared| declared.eq_ignore_ascii_case(name)) else {
            return Err(Fault::Start(format!(
                "it has no option {name:?}, only [{}]",
                self.declared.join(", ")
            )));
        };
        Ok(format!("setoption name {name} value {}\n", value.replace(char::is_control, " ")))
    }

    /// Talks to the process, and drops it on a fault.
    fn converse<T>(&mut self, talk: impl FnOnce(&mut Process) -> Result<T, Fault>) -> Result<T, Fault> {
        let mut process = self.process.take().ok_or_else(|| Fault::Crash("earlier in the game".into()))?;
        let answer = talk(&mut process)?;
        self.process = Some(process);
        Ok(answer)
    }

    /// The position at the end of each variation that the engine gives, with the score for the mover there.
    pub(crate) fn variation_ends(&mut self, turn: &Turn<'_>) -> Result<Vec<(Board, Score)>, Fault> {
        let (root, (_, variations)) = (*turn.game.board(), self.think(turn)?);
        let ends = variations.iter().filter_map(|variation| {
            let mut moves = variation.moves.split_ascii_whitespace();
            moves.try_fold((root, variation.score?), |(board, score), text| {
                Some((board.play_unchecked(parse_move(&board, text)?), -score))
            })
        });
        Some(Vec::from_iter(ends)).filter(|ends| !ends.is_empty()).ok_or(Fault::NoScore)
    }

    fn think(&mut self, turn: &Turn<'_>) -> Result<(Move, Vec<Assessment>), Fault> {
        let request = self.request(turn);
        self.converse(|process| {
            let (text, variations) =
                process.ask(&request, turn.patience, turn.monitor, |reply| match reply {
                    Reply::BestMove(text, variations) => Some((text, variations)),
                    _ => None,
                })?;
            Ok((parse_move(turn.game.board(), &text).ok_or(Fault::IllegalMove(text))?, variations))
        })
    }

    fn request(&self, turn: &Turn<'_>) -> String {
        let start = turn.game.start();
        let (mut text, notation) = match self.chess960 {
            true => (format!("position fen {}", start.shredder_fen()), CastlingNotation::Chess960),
            false if *start == Board::start() => ("position startpos".into(), CastlingNotation::Standard),
            false => (format!("position fen {start}"), CastlingNotation::Standard),
        };
        for (ply, mv) in turn.game.moves().iter().enumerate() {
            text.push_str(if ply == 0 { " moves " } else { " " });
            text.push_str(&mv.uci(notation));
        }
        text + &match turn.pace {
            Pace::Clock { increment, .. } => {
                // Some engines take a clock of zero for no clock.
                let [white, black] = Color::ALL.map(|side| turn.clocks[side].as_millis().max(1));
                format!("\ngo wtime {white} btime {black} winc {0} binc {0}\n", increment.as_millis())
            }
            Pace::Nodes(nodes) => format!("\ngo nodes {}\n", nodes.max(1)),
            Pace::Depth(depth) => format!("\ngo depth {}\n", depth.max(1)),
        }
    }
}

impl Player for UciEngine {
    fn new_game(&mut self, &GameSetup { chess960 }: &GameSetup) -> Result<(), Fault> {
        if self.process.is_none() {
            // Not the job's monitor: a stop in the middle of a match must not look like a fault.
            self.restart(&Monitor::new())?;
        }
        let mut lines = String::new();
        if chess960 != self.chess960 {
            lines = self.set_option("UCI_Chess960", &chess960.to_string())?;
            self.chess960 = chess960;
        }
        self.converse(|process| synchronise(process, &(lines + "ucinewgame\n"), &Monitor::new()).map(drop))
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Choice, Fault> {
        let (mv, variations) = self.think(turn)?;
        let Assessment { score, depth, .. } = variations.into_iter().next().unwrap_or_default();
        Ok(Choice { mv, score, depth })
    }
}

impl Drop for UciEngine {
    fn drop(&mut self) {
        if let Some(process) = self.process.take() {
            process.quit();
        }
    }
}

/// Waits until the engine has dealt with `lines`, and returns its complaint if it has one.
fn synchronise(process: &mut Process, lines: &str, monitor: &Monitor) -> Result<Option<String>, Fault> {
    let when_ready = |reply| if let Reply::Ready(complaint) = reply { Some(complaint) } else { None };
    process.ask(&format!("{lines}isready\n"), SETUP_PATIENCE, monitor, when_ready)
}

/// Old engines write Chess960 castling as in SAN.
fn parse_move(board: &Board, text: &str) -> Option<Move> {
    if text.starts_with("O-O") { board.parse_san(text) } else { board.parse_uci(text) }.ok()
}
