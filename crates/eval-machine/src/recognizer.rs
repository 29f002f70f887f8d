//! Endings that are known, and need no plug-in.

use tabia_board::{Board, Color, MaterialKey};
use tabia_eval::Score;

use crate::Part;

/// Knows the value of some endings by their material, wherever in the tree they arise. Where it answers, its
/// score is the whole evaluation.
///
/// It is written for one side, called the strong one, and is tried with each colour in that role.
pub trait Recognizer: Part {
    /// Whether positions with this material are worth asking about. The answer is cached, so that other
    /// positions cost nothing.
    fn covers(&self, strong: Color, material: MaterialKey) -> bool;

    /// The score for `strong` of a position whose material it covers; or none, to leave it to the next
    /// recogniser and then the plug-ins.
    fn recognize(&self, strong: Color, board: &Board) -> Option<Score>;
}
