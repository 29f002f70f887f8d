//! Move ordering: alpha-beta is only as fast as its first guess is good.

mod history;
mod picker;
mod ranking;
mod threats;

pub(crate) use history::{Context, History, HistoryScore, PieceTo, QuietSlot, zeroed};
pub(crate) use picker::Picker;
pub(crate) use ranking::MoveStack;
pub(crate) use threats::has_threatened_piece;
