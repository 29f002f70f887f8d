//! What a search is asked for, and when it must end.

use std::borrow::Borrow;
use std::time::Duration;

use tabia_board::{Board, Move, MoveList};

use crate::StopHandle;

/// The deepest iteration. A higher depth limit counts as this one.
pub const MAX_DEPTH: u32 = 120;

/// The limits and options of one search. The search ends at whichever limit comes first; with no limit, it ends at
/// [`MAX_DEPTH`] or when it is stopped. Zero does not mean "unlimited", and a search with a limit of zero still returns
/// a move.
///
/// ```
/// use std::time::Duration;
///
/// let limits = tabia_engine::Limits::new().depth(20).time(Duration::from_secs(1)).multi_pv(3);
/// assert_eq!(limits.depth, Some(20));
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
// Reject unknown fields: if a misspelt limit were ignored, the search would never end.
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Limits {
    /// How many plies (moves of one side) deep to search.
    pub depth: Option<u32>,
    /// The most nodes, over all threads. A node is a move made.
    pub nodes: Option<u64>,
    /// No iteration is begun after this many nodes.
    pub soft_nodes: Option<u64>,
    /// The time to spend.
    pub time: Option<Duration>,
    /// The mover's clock, of which the search takes a share.
    pub clock: Option<Clock>,
    /// Ends the search when it finds a mate in at most this many moves. It gives up at a depth well beyond what such a
    /// mate needs. Tabia's search never misses a mate in up to three.
    pub mate: Option<u32>,
    /// How many lines to find. The default is one.
    pub multi_pv: Option<usize>,
    /// The only moves to consider. Illegal ones are ignored; if that leaves none, all are considered, as
    /// UCI clients expect. [`moves`](Self::moves) gives the result.
    pub root_moves: Vec<Move>,
    /// Searches as if there were no tablebase, as a weakened [`Skill`](crate::Skill) asks.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "std::ops::Not::not"))]
    pub ignores_tablebase: bool,
    /// Ends the search from another thread. It is not serialized.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub stop_handle: Option<StopHandle>,
}

macro_rules! setters {
    ($($field:ident: $type:ty),*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $field: $type) -> Self {
            self.$field = $field.into();
            self
        }
    )*};
}

impl Limits {
    /// No limit.
    pub fn new() -> Self {
        Self::default()
    }

    setters!(depth: u32, nodes: u64, soft_nodes: u64, time: Duration, clock: Clock, mate: u32);
    setters!(multi_pv: usize, ignores_tablebase: bool, stop_handle: StopHandle);

    /// Sets [`root_moves`](#structfield.root_moves).
    #[must_use]
    pub fn root_moves(self, moves: impl IntoIterator<Item: Borrow<Move>>) -> Self {
        Self { root_moves: moves.into_iter().map(|mv| *mv.borrow()).collect(), ..self }
    }

    /// The moves that a search of `board` chooses from. There are none only in mate or stalemate.
    pub fn moves(&self, board: &Board) -> MoveList {
        let mut moves = board.legal_moves();
        if moves.iter().any(|mv| self.root_moves.contains(mv)) {
            moves.retain(|mv| self.root_moves.contains(&mv));
        }
        moves
    }
}

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Clock {
    /// The time that is left.
    pub remaining: Duration,
    /// The time that is added after each move.
    #[cfg_attr(feature = "serde", serde(default))]
    pub increment: Duration,
    /// The moves until the clock is refilled, if it ever is.
    pub moves_to_go: Option<u32>,
    /// The time to allow on each move for delays outside the search.
    #[cfg_attr(feature = "serde", serde(default = "default_overhead"))]
    pub overhead: Duration,
}

#[cfg(feature = "serde")]
fn default_overhead() -> Duration {
    Clock::DEFAULT_OVERHEAD
}

impl Clock {
    /// The [`overhead`](#structfield.overhead) of a new clock.
    pub const DEFAULT_OVERHEAD: Duration = Duration::from_millis(10);

    /// A clock with this much time for the rest of the game.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tabia_engine::{Clock, Limits};
    ///
    /// let clock = Clock::new(Duration::from_secs(60)).increment(Duration::from_secs(1));
    /// assert_eq!(Limits::new().clock(clock).clock, Some(clock));
    /// ```
    pub const fn new(remaining: Duration) -> Self {
        Self { remaining, increment: Duration::ZERO, moves_to_go: None, overhead: Self::DEFAULT_OVERHEAD }
    }

    setters!(increment: Duration, moves_to_go: u32, overhead: Duration);
}
