//! The hash key by which a book looks up a position.

use tabia_board::{Bitboard, Board, Color, PieceKind, Square, Wing, attacks};

use super::random::RANDOM;

const CASTLING: usize = 768;
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;

/// The Polyglot key of a position.
///
/// Unlike the board's own key, it counts the en passant file whenever a pawn stands ready to capture,
/// pinned or not.
///
/// ```
/// use tabia_board::Board;
/// use tabia_formats::polyglot;
///
/// assert_eq!(polyglot::key(&Board::start()), 0x463b_9618_1691_fc9c);
/// ```
pub fn key(board: &Board) -> u64 {
    Position::from(board).key()
}

/// The parts of a position that the Polyglot key depends on, for an engine with its own board type. Squares and the
/// bits of a bitboard are numbered with a1 as 0, b1 as 1 and h8 as 63.
///
/// ```
/// use tabia_formats::polyglot::Position;
///
/// let start = Position {
///     sides: [0xffff, 0xffff << 48],
///     kinds: [0xff << 48 | 0xff00, 0x42 << 56 | 0x42, 0x24 << 56 | 0x24, 0x81 << 56 | 0x81, 8 << 56 | 8, 16 << 56 | 16],
///     white_to_move: true,
///     castling: [true; 4],
///     en_passant: None,
/// };
/// assert_eq!(start.key(), 0x463b_9618_1691_fc9c);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The bitboards of White's pieces and of Black's.
    pub sides: [u64; 2],
    /// Both sides' pawns, knights, bishops, rooks, queens and kings.
    pub kinds: [u64; 6],
    /// Whether it is White's move.
    pub white_to_move: bool,
    /// The castling rights, in a FEN's order: `K`, `Q`, `k` and `q`.
    pub castling: [bool; 4],
    /// The square that a pawn has just passed over, whether or not it can be taken.
    pub en_passant: Option<u8>,
}

impl Position {
    /// Its Polyglot [`key()`].
    pub fn key(&self) -> u64 {
        let pieces = self.kinds.iter().enumerate().flat_map(|(kind, squares)| {
            // The format has Black's piece of each kind first.
            let of_side = move |(index, side): (usize, &u64)| {
                Bitboard(squares & side)
                    .into_iter()
                    .map(move |square| 64 * (2 * kind + index) + square.index())
            };
            self.sides.iter().rev().enumerate().flat_map(of_side)
        });
        let castling =
            (CASTLING..).zip(self.castling).filter_map(|(index, is_allowed)| is_allowed.then_some(index));
        let en_passant = self.capturable_file().map(|file| EN_PASSANT + file);
        let turn = self.white_to_move.then_some(WHITE_TO_MOVE);
        pieces.chain(castling).chain(en_passant).chain(turn).fold(0, |key, index| key ^ RANDOM[index])
    }

    /// The en passant file, if a pawn stands ready to capture there.
    fn capturable_file(&self) -> Option<usize> {
        let mover = if self.white_to_move { Color::White } else { Color::Black };
        let passed = Square::from_index(self.en_passant?.into())?;
        let pawns = Bitboard(self.sides[mover.index()] & self.kinds[PieceKind::Pawn.index()]);
        (attacks::pawn(!mover, passed) & pawns).any().then_some(passed.file().index())
    }
}

impl From<&Board> for Position {
    fn from(board: &Board) -> Self {
        let may_castle = |side, wing| board.castling_rook(side, wing).is_some();
        let [white, black] =
            Color::ALL.map(|side| [may_castle(side, Wing::Kingside), may_castle(side, Wing::Queenside)]);
        Self {
            sides: Color::ALL.map(|side| board.by_side(side).0),
            kinds: PieceKind::ALL.map(|kind| board.by_kind(kind).0),
            white_to_move: board.side_to_move() == Color::White,
            castling: [white[0], white[1], black[0], black[1]],
            en_passant: board.pseudo_legal_en_passant().map(|square| square.index() as u8),
        }
    }
}
