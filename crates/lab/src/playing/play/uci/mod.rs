//! The client's side of UCI.

mod command;
mod declared;
mod options;
mod process;
mod reply;
mod watchdog;

use std::collections::BTreeMap;
use std::mem;
use std::time::Duration;

use tabia_board::{Board, CastlingNotation, Color, Move};
use tabia_eval::Score;
use tabia_search::TunableValues;

pub use self::command::{EngineCommand, ParseCommandError};
use self::options::{Options, Setup, VALUES_KEY};
use self::process::Process;
use self::reply::{Assessment, MANY_NODES, Remarks, Reply};
use super::{Choice, Fault, GameSetup, Pace, Player, Turn};
use crate::Monitor;
use crate::play::parameter::Parameter;

/// The least time that an engine gets to start, or to get ready for a game.
const SETUP_PATIENCE: Duration = Duration::from_secs(30);

/// How long to wait for the reply to `uci all`, which an engine may never send.
const LISTING_PATIENCE: Duration = Duration::from_secs(2);

/// A UCI engine as a player.
pub(crate) struct UciEngine {
    command: EngineCommand,
    /// `None` after a fault, since a process that has failed is never used again.
    process: Option<Process>,
    setup_patience: Duration,
    options: Options,
    setup: Setup,
    /// The `setoption` lines to send before the next game, by parameter name.
    changes: BTreeMap<String, String>,
    chess960: bool,
}

impl UciEngine {
    /// Starts the engine. It gets `timeout`, but at least `SETUP_PATIENCE`, to get ready.
    pub(crate) fn start(command: EngineCommand, timeout: Duration, monitor: &Monitor) -> Result<Self, Fault> {
        let mut engine = Self {
            command,
            process: None,
            setup_patience: timeout.max(SETUP_PATIENCE),
            options: Options::default(),
            setup: Setup::default(),
            changes: BTreeMap::new(),
            chess960: false,
        };
        engine.restart(monitor)?;
        Ok(engine)
    }

    /// The limit that its command gives it, if any.
    pub(crate) fn own_pace(&self) -> Option<Pace> {
        self.setup.pace
    }

    pub(super) fn spin_options(&self) -> Vec<Parameter> {
        self.options.spins().map(|parameter| self.setup.as_set(parameter)).collect()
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
        self.options = process.ask("uci\n", self.setup_patience, monitor, options_in)?;
        if self
            .command
            .options
            .iter()
            .any(|(name, _)| !self.options.has(name) || name.eq_ignore_ascii_case(VALUES_KEY))
        {
            self.options.learn_hidden(&mut process, monitor);
        }
        self.setup = self.options.setup(&self.command)?;
        synchronise(&mut process, &self.setup.lines, self.setup_patience, monitor)?.check()?;
        (self.process, self.chess960) = (Some(process), false);
        Ok(())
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
        let (request, limit) = (self.request(turn), turn.limits().nodes);
        // Old engines ignore `go nodes`. Their games would be won by thinking longer, or lost on time.
        let overrun = |nodes| {
            let limit = limit.filter(|limit| nodes > limit.saturating_mul(4).saturating_add(MANY_NODES))?;
            Some(Fault::Start(format!(
                "it searched {nodes} nodes under a limit of {limit}, so give it a clock or a depth"
            )))
        };
        self.converse(|process| {
            let (text, variations) =
                process.ask(&request, turn.patience, turn.monitor, |reply| match reply {
                    Reply::BestMove(text, variations) => Some(Ok((text, variations))),
                    Reply::Nodes(nodes) => overrun(nodes).map(Err),
                    _ => None,
                })??;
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
        format!("{text}\ngo {}\n", limits(turn))
    }
}

/// The words after `go`.
fn limits(turn: &Turn<'_>) -> String {
    // Some engines take a limit of zero for no limit.
    let millis = |time: Duration| time.as_millis().max(1);
    let limits = turn.limits();
    match (limits.clock, limits.time, limits.nodes) {
        (Some(own), ..) => {
            // Not every engine copes with one clock, so an opponent that has none is given the mover's.
            let [white, black] = Color::ALL.map(|side| turn.clocks.clock(side).unwrap_or(own));
            let [wtime, btime] = [white, black].map(|clock| millis(clock.remaining));
            let [winc, binc] = [white, black].map(|clock| clock.increment.as_millis());
            let period = own.moves_to_go.map_or_else(String::new, |moves| format!(" movestogo {moves}"));
            format!("wtime {wtime} btime {btime} winc {winc} binc {binc}{period}")
        }
        (_, Some(time), _) => format!("movetime {}", millis(time)),
        (_, _, Some(nodes)) => format!("nodes {}", nodes.max(1)),
        _ => format!("depth {}", limits.depth.unwrap_or(1).max(1)),
    }
}

impl Player for UciEngine {
    fn new_game(&mut self, &GameSetup { chess960 }: &GameSetup) -> Result<(), Fault> {
        // Use a fresh monitor and not the job's, so that a stop in the middle of a match does not look like a fault.
        let (monitor, patience) = (Monitor::new(), self.setup_patience);
        if self.process.is_none() {
            self.restart(&monitor)?;
        }
        let mut lines: String = mem::take(&mut self.changes).into_values().collect();
        let sets_parameters = !lines.is_empty();
        if chess960 != self.chess960 {
            lines += &self.options.set("UCI_Chess960", &chess960.to_string())?;
            self.chess960 = chess960;
        }
        let remarks =
            self.converse(|process| synchronise(process, &(lines + "ucinewgame\n"), patience, &monitor))?;
        if sets_parameters { remarks.check() } else { Ok(()) }
    }

    fn parameters(&mut self) -> Vec<Parameter> {
        // An engine that does not know `spsa` may exit on it. It then has no parameters, and is restarted when next
        // needed.
        let patience = self.setup_patience;
        let remarks = self.converse(|process| synchronise(process, "spsa\n", patience, &Monitor::new()));
        remarks.unwrap_or_default().parameters.into_iter().map(|listed| self.setup.as_set(listed)).collect()
    }

    fn preset(&mut self) -> TunableValues {
        // An engine with its own `TunablesFile` option rejects a file that names anything but its tunables, so keep
        // only those.
        let tunables = self.options.has(VALUES_KEY).then(|| self.parameters());
        self.setup.preset(tunables.as_deref())
    }

    fn set_parameter(&mut self, name: &str, value: f64) -> Result<(), Fault> {
        let monitor = Monitor::new();
        if self.process.is_none() {
            self.restart(&monitor)?;
        }
        if let Some(process) = self.process.as_mut().filter(|_| !self.options.has(name)) {
            self.options.learn_hidden(process, &monitor);
        }
        let line = self.options.set(name, &value.to_string()).map_err(|fault| match fault {
            Fault::Start(cause) => Fault::Parameter(cause),
            other => other,
        })?;
        self.changes.insert(name.to_owned(), line);
        Ok(())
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

fn options_in(reply: Reply) -> Option<Options> {
    if let Reply::Greeting(declared) = reply { Some(Options(declared)) } else { None }
}

impl Options {
    /// Engines built on Tabia list their tunables only when they are asked for all.
    fn learn_hidden(&mut self, process: &mut Process, monitor: &Monitor) {
        if let Ok(all) = process.ask("uci all\n", LISTING_PATIENCE, monitor, options_in) {
            *self = all;
        }
    }
}

impl Remarks {
    fn check(self) -> Result<(), Fault> {
        self.complaint
            .map_or(Ok(()), |complaint| Err(Fault::Start(format!("it refused an option: {complaint}"))))
    }
}

/// Waits until the engine has dealt with `lines`.
fn synchronise(
    process: &mut Process,
    lines: &str,
    patience: Duration,
    monitor: &Monitor,
) -> Result<Remarks, Fault> {
    let when_ready = |reply| if let Reply::Ready(remarks) = reply { Some(remarks) } else { None };
    process.ask(&format!("{lines}isready\n"), patience, monitor, when_ready)
}

/// Old engines write Chess960 castling as in SAN.
fn parse_move(board: &Board, text: &str) -> Option<Move> {
    if text.starts_with("O-O") { board.parse_san(text) } else { board.parse_uci(text) }.ok()
}
