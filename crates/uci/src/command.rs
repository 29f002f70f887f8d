//! Reading a line of input as a command.

use tabia_engine::StopHandle;

use crate::go::Go;
use crate::text::{Words, quoted, split_at_word, tidy};

pub(crate) const HELP: &str = "\
This is a UCI chess engine. Give it commands on standard input, or one in each argument. Beyond the standard's:
  go perft N                         counts the leaves below each move
  bench [DEPTH]                      searches fixed positions
  genfens N seed S book None|FILE    makes random openings
  uci all                            lists the hidden options too, such as the tunables
  spsa                               lists the tunables with their defaults, as OpenBench takes them
  tunables                           lists the tunables with their ranges, and says what each means
  eval                               gives the static score of the position
  d                                  shows the position";

#[derive(Debug)]
pub(crate) enum Command {
    Uci {
        all_options: bool,
    },
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// What follows the keyword, unless the line was too long to read.
    Position(Option<String>),
    Go(Box<Go>),
    Stop,
    PonderHit,
    Quit,
    Job(Job),
    Spsa {
        ends_line: bool,
    },
    Tunables,
    Evaluate,
    Show,
    Help,
    /// A blank line, or a command that asks nothing of us.
    Nothing,
    /// Input that cannot be used, and why.
    Fault(String),
}

/// A command that runs many searches.
#[derive(Debug)]
pub(crate) struct Job {
    pub(crate) kind: JobKind,
    pub(crate) arguments: String,
    /// `None` if the job cannot be stopped.
    pub(crate) handle: Option<StopHandle>,
}

#[derive(Debug)]
pub(crate) enum JobKind {
    Bench,
    GenFens,
}

impl Command {
    /// As the protocol asks, words before the first known one are ignored.
    pub(crate) fn parse(line: &str) -> Self {
        let line = line.trim_start_matches('\u{feff}').trim();
        let mut words = Words(line);
        while let Some(word) = words.next() {
            if let Some(command) = Self::named(word, words.0.trim()) {
                return command;
            }
        }
        match line.to_ascii_lowercase().as_str() {
            "" => Self::Nothing,
            // Help is matched only as a whole line, so that `--help` after some other word is not taken as a request
            // for the server's help.
            "help" | "--help" | "-h" => Self::Help,
            _ => Self::Fault(format!("unknown command {}", quoted(line))),
        }
    }

    /// Whether the text's first word is a command.
    pub(crate) fn begins(text: &str) -> bool {
        Words(text).next().is_some_and(|word| Self::named(word, "").is_some())
    }

    fn named(word: &str, rest: &str) -> Option<Self> {
        Some(match word.to_ascii_lowercase().as_str() {
            "uci" => Self::Uci { all_options: rest.eq_ignore_ascii_case("all") },
            "isready" => Self::IsReady,
            "setoption" => Self::set_option(rest),
            "ucinewgame" => Self::NewGame,
            "position" => Self::Position(Some(rest.to_owned())),
            "go" => Self::Go(Box::new(Go::parse(rest))),
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            "bench" => Self::job(JobKind::Bench, rest),
            "genfens" => Self::job(JobKind::GenFens, rest),
            "spsa" => Self::Spsa { ends_line: true },
            "tunables" => Self::Tunables,
            "eval" => Self::Evaluate,
            "d" => Self::Show,
            "debug" | "register" => Self::Nothing,
            _ => return None,
        })
    }

    fn job(kind: JobKind, arguments: &str) -> Self {
        Self::Job(Job { kind, arguments: arguments.to_owned(), handle: Some(StopHandle::new()) })
    }

    fn set_option(text: &str) -> Self {
        match split_at_word(text, "name") {
            ("", rest) if !rest.is_empty() => {
                let (name, value) = split_at_word(rest, "value");
                Self::SetOption { name: tidy(name), value: value.to_owned() }
            }
            _ => Self::Fault("expected setoption name NAME [value VALUE]".to_owned()),
        }
    }
}
