//! What a search tells its caller while it runs.

use tabia_board::Move;

use crate::Report;

/// News from a running search: see [`Searcher::search_with_events`](crate::Searcher::search_with_events).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// An iteration has ended, or the search has.
    Report(&'a Report),
    /// The first thread begins on a move of the root.
    #[non_exhaustive]
    RootMove {
        /// The iteration.
        depth: u32,
        /// The move.
        mv: Move,
        /// Its place among the root's moves, from 1.
        number: u32,
    },
    /// The system refused to start some threads.
    #[non_exhaustive]
    FewerThreads {
        /// How many the search runs on.
        threads: usize,
    },
}

pub(crate) type Listener<'a> = dyn FnMut(Event<'_>) + 'a;
