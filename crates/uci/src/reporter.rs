//! How a search sends its progress to the client.

use std::fmt;

use tabia_board::Move;
use tabia_engine::Report;

pub(crate) trait Audience {
    fn report(&mut self, report: &Report);
    fn current_move(&mut self, depth: u32, mv: Move, number: u32);
    fn remark(&mut self, text: &dyn fmt::Display);
}

/// Sends an [`Engine`](crate::Engine)'s progress to the client during a search. The default reporter discards
/// everything.
#[derive(Default)]
pub struct Reporter<'a>(pub(crate) Option<&'a mut dyn Audience>);

impl<F: FnMut(&Report)> Audience for F {
    fn report(&mut self, report: &Report) {
        self(report);
    }

    fn current_move(&mut self, _: u32, _: Move, _: u32) {}

    fn remark(&mut self, _: &dyn fmt::Display) {}
}

impl<'a> Reporter<'a> {
    /// Creates a reporter that passes each report to `listener`, for a program that calls an engine itself.
    pub fn new(listener: &'a mut impl FnMut(&Report)) -> Self {
        Self(Some(listener))
    }

    /// Sends `info` lines, unless the report has no legal move. The server adds the time and the speed, and
    /// cuts each line short at an illegal move.
    pub fn report(&mut self, report: &Report) {
        if let Some(audience) = &mut self.0 {
            audience.report(report);
        }
    }

    /// Reports which of the root's moves is being searched, counted from 1. It is sent as `currmove` once the search
    /// has run for a second.
    #[doc(alias = "currmove")]
    pub fn current_move(&mut self, depth: u32, mv: Move, number: u32) {
        if let Some(audience) = &mut self.0 {
            audience.current_move(depth, mv, number);
        }
    }

    /// Sends one line of text, as an `info string`.
    pub fn remark(&mut self, text: impl fmt::Display) {
        if let Some(audience) = &mut self.0 {
            audience.remark(&text);
        }
    }
}

impl fmt::Debug for Reporter<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Reporter").finish_non_exhaustive()
    }
}

/// Passes on a search's remarks, and nothing else.
pub(crate) struct Remarks<'a, 'b>(pub(crate) &'a mut Reporter<'b>);

impl Audience for Remarks<'_, '_> {
    fn report(&mut self, _: &Report) {}

    fn current_move(&mut self, _: u32, _: Move, _: u32) {}

    fn remark(&mut self, text: &dyn fmt::Display) {
        self.0.remark(text);
    }
}
