//! How much a player may think.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// How much a player may think.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pace {
    /// A clock for the whole game.
    #[non_exhaustive]
    Clock {
        /// The time at the start.
        base: Duration,
        /// The time added after each move.
        increment: Duration,
    },
    /// So many nodes a move.
    Nodes(u64),
    /// So many plies a move.
    Depth(u32),
}

impl Pace {
    /// A clock that starts at `base`, and gains `increment` after each move.
    pub const fn clock(base: Duration, increment: Duration) -> Self {
        Self::Clock { base, increment }
    }
}

/// Why a text is not a time control.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a time control is seconds above zero, then an optional increment, such as 10+0.1")]
#[non_exhaustive]
pub struct ParsePaceError;

/// Reads a clock in seconds: `60` or `10+0.1`.
impl FromStr for Pace {
    type Err = ParsePaceError;

    fn from_str(text: &str) -> Result<Self, ParsePaceError> {
        let seconds = |text: &str| Duration::try_from_secs_f64(text.trim().parse().ok()?).ok();
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        let base = seconds(base).filter(|base| !base.is_zero()).ok_or(ParsePaceError)?;
        Ok(Self::Clock { base, increment: seconds(increment).ok_or(ParsePaceError)? })
    }
}

impl fmt::Display for Pace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clock { base, increment } => {
                write!(formatter, "{}+{}", base.as_secs_f64(), increment.as_secs_f64())
            }
            Self::Nodes(nodes) => write!(formatter, "{nodes} nodes"),
            Self::Depth(depth) => write!(formatter, "depth {depth}"),
        }
    }
}
