//! The classes of root position that the standard oracle tells apart.

use tabia_board::{Bitboard, Board, Color, File, PieceKind};

use crate::Phase;
use crate::scaling::has_bishops_on_both_colours;

/// A root at this phase or below is an ending, in which the kings become active. It equals a rook and two minor pieces
/// a side.
const ENDING_PHASE: u8 = 8;
/// The c- to f-files.
const CENTRE_FILES: Bitboard = Bitboard(0x3c3c_3c3c_3c3c_3c3c);
/// The d- and e-files.
const MIDDLE_FILES: Bitboard = Bitboard(0x1818_1818_1818_1818);

/// A class of root, from one side's view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Class {
    ShortAgainstShort,
    ShortAgainstLong,
    LongAgainstShort,
    LongAgainstLong,
    ClosedCentre,
    Ending,
    PawnEnding,
    Queenless,
    RookEnding,
    MinorEnding,
    QueenEnding,
    OppositeBishops,
}

impl Class {
    /// The classes of a root for one side. The first is the kind of ending or, in a middlegame, the kings' wings. A
    /// class for a closed centre and a class for the material follow where they apply.
    pub(super) fn of(root: &Board, side: Color) -> Vec<Self> {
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
        let centre = (phase.get() > ENDING_PHASE && has_closed_centre(root)).then_some(Self::ClosedCentre);
        let material = match main {
            Self::PawnEnding => None,
            Self::Ending => Self::of_ending(root),
            _ => root.by_kind(PieceKind::Queen).is_empty().then_some(Self::Queenless),
        };
        [Some(main), centre, material].into_iter().flatten().collect()
    }

    fn of_ending(root: &Board) -> Option<Self> {
        let [knights, bishops, rooks, queens] =
            [PieceKind::Knight, PieceKind::Bishop, PieceKind::Rook, PieceKind::Queen]
                .map(|kind| root.by_kind(kind));
        let pieces = knights | bishops | rooks | queens;
        let has_one_bishop = |side| root.pieces(side, PieceKind::Bishop).len() == 1;
        if Color::ALL.into_iter().all(has_one_bishop) && has_bishops_on_both_colours(root) {
            return Some(Self::OppositeBishops);
        }
        let kinds =
            [(rooks, Self::RookEnding), (knights | bishops, Self::MinorEnding), (queens, Self::QueenEnding)];
        kinds.into_iter().find_map(|(kind, class)| (kind == pieces).then_some(class))
    }

    /// A sentence for explanations: why White is in this class, and what the oracle does about it.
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
                "Only kings and pawns are left: a specialist for a pawn ending, and wider bounds for its races."
            }
            Self::Queenless => "The queens are off: weights for a middlegame without them are added.",
            Self::RookEnding => "The only pieces are rooks: a specialist for a rook ending.",
            Self::MinorEnding => "The only pieces are minor ones: weights for such an ending are added.",
            Self::QueenEnding => "The only pieces are queens: weights for a queen ending are added.",
            Self::OppositeBishops => "The bishops are on opposite colours: a specialist for such an ending.",
        }
    }
}

/// Whether at least two pairs of pawns are locked on the four centre files, with one pair on the d- or e-file.
fn has_closed_centre(root: &Board) -> bool {
    let locked = root.pieces(Color::White, PieceKind::Pawn).forward(Color::White)
        & root.pieces(Color::Black, PieceKind::Pawn);
    (locked & CENTRE_FILES).several() && (locked & MIDDLE_FILES).any()
}
