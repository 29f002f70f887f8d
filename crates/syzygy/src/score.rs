//! The five results that a WDL table tells apart.

use std::ops::Neg;

use tabia_engine::Wdl;

/// The plies without a capture or a pawn move after which a draw can be claimed.
pub(crate) const FIFTY_MOVES: i32 = 100;

/// The result of best play for the side to move, from a fresh fifty-move count. As an integer it is -2 to 2.
///
/// ```
/// use tabia_engine::Wdl;
/// use tabia_syzygy::WdlScore;
///
/// assert_eq!(-WdlScore::CursedWin, WdlScore::BlessedLoss);
/// assert_eq!(WdlScore::CursedWin.with_fifty_move_rule(), Wdl::Draw);
/// assert_eq!(WdlScore::CursedWin.without_fifty_move_rule(), Wdl::Win);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(i8)]
pub enum WdlScore {
    /// The side to move loses.
    Loss = -2,
    /// The side to move would lose, but the fifty-move rule makes it a draw.
    BlessedLoss = -1,
    /// The position is drawn.
    Draw = 0,
    /// The side to move would win, but the fifty-move rule makes it a draw.
    CursedWin = 1,
    /// The side to move wins.
    Win = 2,
}

impl WdlScore {
    /// In the order in which a table numbers them.
    pub(crate) const ALL: [Self; 5] = [Self::Loss, Self::BlessedLoss, Self::Draw, Self::CursedWin, Self::Win];

    /// The result under the fifty-move rule, by which a cursed win and a blessed loss are draws.
    pub const fn with_fifty_move_rule(self) -> Wdl {
        match self {
            Self::Loss => Wdl::Loss,
            Self::BlessedLoss | Self::Draw | Self::CursedWin => Wdl::Draw,
            Self::Win => Wdl::Win,
        }
    }

    /// The result without the fifty-move rule, as in a study: a cursed win is a win, and a blessed loss is a loss.
    pub const fn without_fifty_move_rule(self) -> Wdl {
        match self {
            Self::Loss | Self::BlessedLoss => Wdl::Loss,
            Self::Draw => Wdl::Draw,
            Self::CursedWin | Self::Win => Wdl::Win,
        }
    }

    pub(crate) const fn signum(self) -> i32 {
        (self as i32).signum()
    }

    /// The DTZ of a position with this result, if its best move is a capture, a pawn move or mate.
    pub(crate) const fn least_dtz(self) -> i32 {
        let is_spoilt = matches!(self, Self::BlessedLoss | Self::CursedWin);
        self.signum() * if is_spoilt { FIFTY_MOVES + 1 } else { 1 }
    }
}

impl Neg for WdlScore {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::ALL[(Self::Win as i8 - self as i8) as usize]
    }
}
