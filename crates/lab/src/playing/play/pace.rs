//! How much a player may think.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

/// How much a player may think.
///
/// A time control that fastchess accepts has the same meaning here. The hourglass is an addition that fastchess lacks.
///
/// | Text | Meaning |
/// |---|---|
/// | `60`, `10+0.1`, `1:30+1`, `10s+0.1s` | Seconds, or minutes and seconds, for the game, and an increment |
/// | `40/10`, `40/1:30+1` | So many moves in that time, again and again |
/// | `hg10` | An hourglass |
/// | `st=0.1`, `0.1/move` | Seconds for each move |
/// | `nodes=4000`, `depth=8`, `plies=8` | A limit for each move |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pace {
    /// A clock.
    #[non_exhaustive]
    Clock {
        /// The time for the game, or for each period. The clock starts at this and one increment.
        base: Duration,
        /// The time added after each move.
        increment: Duration,
        /// The moves after which `base` is added again, if it ever is.
        moves: Option<NonZeroU32>,
    },
    /// A fixed number of nodes for each move.
    Nodes(u64),
    /// A fixed depth in plies for each move.
    Depth(u32),
    /// A fixed time for each move.
    MoveTime(Duration),
    /// A clock that starts at this time, and gains what the opponent's hourglass loses.
    Hourglass(Duration),
}

impl Pace {
    /// A clock with `base` for the game, which gains `increment` for each move.
    pub const fn clock(base: Duration, increment: Duration) -> Self {
        Self::Clock { base, increment, moves: None }
    }

    /// Whether a player can lose on time.
    pub(super) fn is_timed(self) -> bool {
        !matches!(self, Self::Nodes(_) | Self::Depth(_))
    }

    /// The words that may stand before `=`.
    pub(super) const KEYS: [&str; 5] = ["tc", "st", "nodes", "depth", "plies"];

    /// Whether `text` is `inf` or `infinite`, which means no clock and is used together with a limit on nodes or depth.
    pub fn is_infinite(text: &str) -> bool {
        ["inf", "infinite"].iter().any(|word| word.eq_ignore_ascii_case(text.trim()))
    }
}

/// Why a text is not a time control.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a time control is [MOVES/][MINUTES:]SECONDS[+INCREMENT] with some time in it, such as 10+0.1 or 40/1:30; \
     or hg10, st=0.1, nodes=4000 or depth=8"
)]
#[non_exhaustive]
pub struct ParsePaceError;

impl FromStr for Pace {
    type Err = ParsePaceError;

    fn from_str(text: &str) -> Result<Self, ParsePaceError> {
        let text = text.to_ascii_lowercase();
        let (key, value) = text.split_once('=').unwrap_or(("tc", &text));
        let pace = match (key.trim(), value.trim()) {
            ("tc", value) => time_control(value),
            ("st", value) => some_time(value).map(Self::MoveTime),
            ("nodes", value) => value.parse().ok().map(Self::Nodes),
            ("depth" | "plies", value) => value.parse().ok().map(Self::Depth),
            _ => None,
        };
        pace.ok_or(ParsePaceError)
    }
}

fn time_control(text: &str) -> Option<Pace> {
    if let Some(time) = text.strip_prefix("hg").or(text.strip_prefix('*')) {
        return some_time(time).map(Pace::Hourglass);
    }
    let (moves, time) = match text.split_once('/') {
        Some((time, "move")) => return some_time(time).map(Pace::MoveTime),
        Some((moves, time)) if Pace::is_infinite(moves) => (None, time),
        Some((moves, time)) => (NonZeroU32::new(moves.trim().parse().ok()?), time),
        None => (None, text),
    };
    let (base, increment) = time.split_once('+').unwrap_or((time, "0"));
    let (base, increment) = (duration(base)?, duration(increment)?);
    (!base.is_zero() || !increment.is_zero()).then_some(Pace::Clock { base, increment, moves })
}

fn some_time(text: &str) -> Option<Duration> {
    duration(text).filter(|time| !time.is_zero())
}

/// `[MINUTES:]SECONDS[s]`.
fn duration(text: &str) -> Option<Duration> {
    let number = |text: &str| Duration::try_from_secs_f64(text.trim().parse().ok()?).ok();
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let seconds = seconds.trim_end().strip_suffix('s').unwrap_or(seconds);
    number(minutes)?.checked_mul(60)?.checked_add(number(seconds)?)
}

/// Clocks are written as in PGN's `TimeControl` tag. Resume files hold this text, so it must not change.
impl fmt::Display for Pace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clock { base, increment, moves: None } => {
                write!(formatter, "{}+{}", base.as_secs_f64(), increment.as_secs_f64())
            }
            Self::Clock { base, increment: Duration::ZERO, moves: Some(moves) } => {
                write!(formatter, "{moves}/{}", base.as_secs_f64())
            }
            Self::Clock { base, increment, moves: Some(moves) } => {
                write!(formatter, "{moves}/{}", Self::clock(*base, *increment))
            }
            Self::Nodes(nodes) => write!(formatter, "{nodes} nodes"),
            Self::Depth(depth) => write!(formatter, "depth {depth}"),
            Self::MoveTime(time) => write!(formatter, "{}/move", time.as_secs_f64()),
            Self::Hourglass(time) => write!(formatter, "*{}", time.as_secs_f64()),
        }
    }
}
