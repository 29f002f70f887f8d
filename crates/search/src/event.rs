//! What a search tells its caller while it runs.

use tabia_board::Move;

use crate::Report;

/// An event in a running search: see [`Searcher::search_with_events`](crate::Searcher::search_with_events).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// An iteration, or the whole search, has ended.
    Report(&'a Report),
    /// The first thread is starting to search one of the root's moves.
    #[non_exhaustive]
    RootMove {
        /// The iteration's depth.
        depth: u32,
        /// The move.
        mv: Move,
        /// Its place among the root's moves, from 1.
        number: u32,
    },
    /// The system refused to start some threads.
    #[non_exhaustive]
    FewerThreads {
        /// How many threads the search is running on.
        threads: usize,
    },
}

pub(crate) type Listener<'a> = dyn FnMut(Event<'_>) + 'a;
