//! The result of a game, from one side.

use tabia_board::Color;

/// How a game ended for one of its players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SideResult {
    /// No point.
    Loss,
    /// Half a point.
    Draw,
    /// A whole point.
    Win,
}

impl SideResult {
    /// All results, in the order of their codes in a record.
    pub(crate) const ALL: [Self; 3] = [Self::Loss, Self::Draw, Self::Win];

    /// The result for `side` of a game that `winner` won. A `winner` of `None` is a draw.
    pub fn of(side: Color, winner: Option<Color>) -> Self {
        match winner {
            None => Self::Draw,
            Some(winner) if winner == side => Self::Win,
            Some(_) => Self::Loss,
        }
    }

    /// The points that the result is worth: 0, 0.5 or 1.
    pub fn points(self) -> f32 {
        f32::from(self as u8) / 2.0
    }
}
