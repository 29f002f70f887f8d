//! The commands that have been read and not yet run.
//!
//! The engine's thread runs commands strictly in order. The reading thread acts at once on the few that
//! concern a search under way: `stop`, `ponderhit`, `quit` and `isready`.

use std::collections::VecDeque;
use std::mem;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use tabia_engine::StopHandle;

use crate::command::{Command, Job};

#[derive(Default)]
pub(crate) struct Inbox {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Command>,
    /// Each `go` or job that is neither finished nor stopped, oldest first.
    live: VecDeque<Ticket>,
    /// The search under way.
    running: Option<StopHandle>,
    /// How many of the queued `isready` have had no answer. They are the last ones in the queue.
    unanswered: usize,
    /// How many of the queued `isready` were answered early, because a search was running ahead of them.
    answered: usize,
    closed: bool,
}

struct Ticket {
    handle: StopHandle,
    is_endless: bool,
    is_perft: bool,
}

/// What the reading thread must do next.
pub(crate) enum Next {
    Read,
    SayReady,
    End,
}

impl Inbox {
    pub(crate) fn post(&self, command: Command) -> Next {
        self.change(|state| {
            match command {
                _ if state.closed => return Next::End,
                Command::Quit => {
                    // Scripts pipe `go perft` and `quit` together, and want the count.
                    state.stop_those(|ticket| !ticket.is_perft);
                    return Next::End;
                }
                Command::Stop => state.stop_those(|_| true),
                Command::PonderHit => state.live.iter().for_each(|ticket| ticket.handle.ponder_hit()),
                Command::IsReady if state.is_searching() => return Next::SayReady,
                _ => state.enqueue(command),
            }
            Next::Read
        })
    }

    /// Marks the end of the input. Searches with a limit may finish, and the others are stopped, since no `stop` can
    /// arrive.
    pub(crate) fn close(&self) {
        self.change(|state| {
            state.closed = true;
            state.stop_those(|ticket| ticket.is_endless || ticket.handle.is_pondering());
        });
    }

    /// Drops the queued commands and stops every search, because the output has failed.
    pub(crate) fn abandon(&self) {
        self.change(|state| {
            state.closed = true;
            state.queue.clear();
            state.stop_those(|_| true);
        });
    }

    /// Waits for the next command to run.
    pub(crate) fn take(&self) -> Option<Command> {
        let mut state = self.wait_while(|state| state.queue.is_empty() && !state.closed);
        let command = state.queue.pop_front()?;
        match command {
            Command::IsReady if state.answered > 0 => {
                state.answered -= 1;
                return Some(Command::Nothing);
            }
            Command::IsReady => state.unanswered -= 1,
            _ => {}
        }
        Some(command)
    }

    /// Records that a search has begun. Returns how many `isready` are queued behind it, which must be answered now.
    pub(crate) fn begin(&self, handle: &StopHandle) -> usize {
        let mut state = self.lock();
        state.running = Some(handle.clone());
        let due = if state.is_searching() { mem::take(&mut state.unanswered) } else { 0 };
        state.answered += due;
        due
    }

    /// Waits until `must_wait` is false, and then records that the search has ended. `handle` is the one that the
    /// search was posted with.
    pub(crate) fn finish(&self, handle: Option<&StopHandle>, must_wait: impl Fn() -> bool) {
        let mut state = self.wait_while(|_| must_wait());
        state.running = None;
        if handle.is_some_and(|handle| !handle.is_stopped()) {
            state.live.pop_front();
        }
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_one();
        result
    }

    fn wait_while(&self, condition: impl FnMut(&mut State) -> bool) -> MutexGuard<'_, State> {
        self.changed.wait_while(self.lock(), condition).unwrap_or_else(PoisonError::into_inner)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn enqueue(&mut self, command: Command) {
        match &command {
            Command::IsReady => self.unanswered += 1,
            Command::Go(go) => self.live.push_back(Ticket {
                handle: go.handle.clone(),
                is_endless: go.is_endless(),
                is_perft: go.perft.is_some(),
            }),
            Command::Job(Job { handle: Some(handle), .. }) => {
                self.live.push_back(Ticket { handle: handle.clone(), is_endless: false, is_perft: false });
            }
            _ => {}
        }
        self.queue.push_back(command);
    }

    /// A stopped search does not count: it is about to end, and `isready` should wait for what follows it.
    fn is_searching(&self) -> bool {
        self.running.as_ref().is_some_and(|handle| !handle.is_stopped())
    }

    fn stop_those(&mut self, chosen: impl Fn(&Ticket) -> bool) {
        self.live.iter().filter(|ticket| chosen(ticket)).for_each(|ticket| ticket.handle.stop());
        self.live.retain(|ticket| !ticket.handle.is_stopped());
    }
}
