//! Move ordering. The sooner the best move is tried, the sooner alpha-beta cuts off, and the fewer nodes it searches.

mod history;
mod picker;
mod ranking;
mod threats;

pub(crate) use history::{Context, History, HistoryScore, PieceTo, QuietSlot, zeroed};
pub(crate) use picker::Picker;
pub(crate) use ranking::MoveStack;
pub(crate) use threats::has_threatened_piece;
