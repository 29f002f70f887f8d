//! Matches between two players: UCI engines in child processes, searchers in this one, or one of each.
//!
//! ```no_run
//! use tabia_lab::Monitor;
//! use tabia_lab::play::{Entrant, Match};
//! use tabia_lab::stats::Sprt;
//!
//! let entrants = [Entrant::uci("./new,Hash=8".parse()?), Entrant::uci("./old,Hash=8".parse()?)];
//! let standing = Match::new("1+0.01".parse()?)
//!     .sprt(Sprt::new(0.0, 5.0)?)
//!     .concurrency(2)
//!     .pgn("games.pgn")
//!     .run(entrants, &Monitor::new(), |standing| eprintln!("{standing}"))?;
//! println!("{:?}", standing.verdict());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adjudication;
mod book;
mod clocks;
mod contest;
mod engine_player;
mod entrant;
mod pace;
pub(crate) mod parameter;
mod player;
pub(crate) mod random_opening;
mod referee;
mod standing;
mod table;
mod uci;

pub use adjudication::Adjudication;
pub use book::Book;
pub use contest::Match;
use engine_player::EnginePlayer;
pub use entrant::Entrant;
pub(crate) use entrant::Seat;
pub use pace::{Pace, ParsePaceError};
pub use player::{Choice, GameSetup, Player, Turn};
pub use standing::{GameFault, Standing};
pub(crate) use table::{Finished, Plan, Table};
pub(crate) use uci::UciEngine;
pub use uci::{EngineCommand, ParseCommandError};

pub use crate::error::Fault;
