//! Endings that are known, and need no plug-in.

use tabia_board::{Board, Color, MaterialKey};
use tabia_eval::Score;

use crate::Part;

/// Scores known endings, which it selects by their material, wherever in the tree they arise. When it returns a score,
/// that score is the whole evaluation.
///
/// It is written for one side, called the strong one, and is tried with each colour in that role.
pub trait Recognizer: Part {
    /// Whether the recogniser may have a score for positions with this material. The answer is cached, so that other
    /// positions cost nothing.
    fn covers(&self, strong: Color, material: MaterialKey) -> bool;

    /// The score for `strong` in a position whose material the recogniser covers. `None` leaves the position to the
    /// next recogniser, and then to the plug-ins.
    fn recognize(&self, strong: Color, board: &Board) -> Option<Score>;
}
