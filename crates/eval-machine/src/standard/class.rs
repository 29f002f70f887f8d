//! The classes of root position that the standard oracle tells apart. They are coarse, so that most moves
//! of a game stay in the same one.

use tabia_board::{Bitboard, Board, Color, File, PieceKind};

use crate::Phase;

/// At this phase or below, the kings come out: it is a rook and two minor pieces a side.
const ENDING_PHASE: u8 = 8;
/// The c- to f-files.
const CENTRE_FILES: Bitboard = Bitboard(0x3c3c_3c3c_3c3c_3c3c);
/// The d- and e-files.
const MIDDLE_FILES: Bitboard = Bitboard(0x1818_1818_1818_1818);

/// A class of root, from one side's view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    ShortAgainstShort,
    ShortAgainstLong,
    LongAgainstShort,
    LongAgainstLong,
    ClosedCentre,
    Ending,
    PawnEnding,
}

impl Class {
    pub(super) const COUNT: usize = Self::PawnEnding as usize + 1;

    /// The classes of a root for one side: its stage or the kings' wings, and perhaps a closed centre.
    pub(super) fn of(root: &Board, side: Color) -> impl Iterator<Item = Self> {
        let phase = Phase::of(root.material_key());
        let is_long = |side| root.king(side).file() <= File::C;
        let main = match (is_long(side), is_long(!side)) {
            _ if phase == Phase::ENDGAME => Self::PawnEnding,
            _ if phase.get() <= ENDING_PHASE => Self::Ending,
            (false, false) => Self::ShortAgainstShort,
            (false, true) => Self::ShortAgainstLong,
            (true, false) => Self::LongAgainstShort,
            (true, true) => Self::LongAgainstLong,
        };
        [Some(main), (phase.get() > ENDING_PHASE && has_closed_centre(root)).then_some(Self::ClosedCentre)]
            .into_iter()
            .flatten()
    }

    /// Why White is in this class, and what follows.
    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::ShortAgainstShort => {
                "Neither king is on the queenside: weights for play with both kings short."
            }
            Self::ShortAgainstLong => "Only Black's king is on the queenside: weights for opposite wings.",
            Self::LongAgainstShort => "Only White's king is on the queenside: weights for opposite wings.",
            Self::LongAgainstLong => {
                "Both kings are on the queenside: weights for play with both kings long."
            }
            Self::ClosedCentre => "Pawns are locked in the centre: weights for a closed position are added.",
            Self::Ending => "Few pieces are left: weights for an ending.",
            Self::PawnEnding => {
                "Only kings and pawns are left: weights for a pawn ending, and wider bounds for its races."
            }
        }
    }
}

/// Two pairs of pawns are locked on the four centre files, one of them on the d- or e-file.
fn has_closed_centre(root: &Board) -> bool {
    let locked = root.pieces(Color::White, PieceKind::Pawn).forward(Color::White)
        & root.pieces(Color::Black, PieceKind::Pawn);
    (locked & CENTRE_FILES).several() && (locked & MIDDLE_FILES).any()
}
