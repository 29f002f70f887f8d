//! The bytes of a game's header and of its moves.

use tabia_board::{Bitboard, Board, BoardBuilder, Color, Move, MoveKind, Piece, PieceKind, Square};

use super::GameError;
use crate::data::{RecordError, SideResult};

pub(super) const HEADER_SIZE: usize = 32;
pub(crate) const MOVE_SIZE: usize = 4;
/// What follows a game's last move.
pub(super) const END: [u8; MOVE_SIZE] = [0; MOVE_SIZE];

/// The code of a rook that may castle, which follows those of the kinds of piece.
const UNMOVED_ROOK: u8 = 6;
const BLACK_PIECE: u8 = 8;
const NO_SQUARE: u8 = 64;
const BLACK_TO_MOVE: u8 = 128;
/// The `viriformat` crate rejects a higher halfmove clock, and the fifty-move rule does not need one.
const MAX_CLOCK: u16 = 100;

/// The top two bits of a move.
const EN_PASSANT: u16 = 1;
const CASTLING: u16 = 2;
const PROMOTION: u16 = 3;
const PROMOTIONS: [PieceKind; 4] = [PieceKind::Knight, PieceKind::Bishop, PieceKind::Rook, PieceKind::Queen];

pub(super) fn pack_header(board: &Board, winner: Option<Color>) -> [u8; HEADER_SIZE] {
    let mut pieces = 0;
    for (piece, square) in board.placement() {
        let kind = if board.castling_rooks().contains(square) { UNMOVED_ROOK } else { piece.kind() as u8 };
        let code = kind | if piece.color() == Color::White { 0 } else { BLACK_PIECE };
        let earlier_pieces = (board.occupied().0 & (square.bitboard().0 - 1)).count_ones();
        pieces |= u128::from(code) << (4 * earlier_pieces);
    }
    let turn = if board.side_to_move() == Color::White { 0 } else { BLACK_TO_MOVE };
    let mut bytes = [0; HEADER_SIZE];
    bytes[..8].copy_from_slice(&board.occupied().0.to_le_bytes());
    bytes[8..24].copy_from_slice(&pieces.to_le_bytes());
    bytes[24] = turn | board.en_passant().map_or(NO_SQUARE, |square| square as u8);
    bytes[25] = board.halfmove_clock().min(MAX_CLOCK) as u8;
    bytes[26..28].copy_from_slice(&board.move_number().try_into().unwrap_or(u16::MAX).to_le_bytes());
    bytes[30] = SideResult::of(Color::White, winner) as u8;
    bytes
}

/// Decodes the start position and the winner.
pub(super) fn unpack_header(bytes: [u8; HEADER_SIZE]) -> Result<(Board, Option<Color>), GameError> {
    let [position @ .., turn, clock, number_low, number_high, _, _, result, _] = bytes;
    let [a, b, c, d, e, f, g, h, pieces @ ..] = position;
    let winner = match result {
        0 => Some(Color::Black),
        1 => None,
        2 => Some(Color::White),
        _ => return Err(RecordError::Result(result).into()),
    };
    let en_passant = match turn & !BLACK_TO_MOVE {
        NO_SQUARE => None,
        code => Some(Square::from_index(code.into()).ok_or(GameError::EnPassant(code))?),
    };
    let board = unpack_pieces(Bitboard(u64::from_le_bytes([a, b, c, d, e, f, g, h])), pieces)?
        .side_to_move(if turn & BLACK_TO_MOVE == 0 { Color::White } else { Color::Black })
        .en_passant(en_passant)
        .halfmove_clock(clock.into())
        .move_number(u16::from_le_bytes([number_low, number_high]).into())
        .build();
    Ok((board.map_err(RecordError::from)?, winner))
}

fn unpack_pieces(occupied: Bitboard, pieces: [u8; 16]) -> Result<BoardBuilder, RecordError> {
    if occupied.len() > 2 * pieces.len() {
        return Err(RecordError::PieceCount(occupied.len()));
    }
    let mut builder = BoardBuilder::new();
    for (square, code) in occupied.into_iter().zip(pieces.into_iter().flat_map(|two| [two & 15, two >> 4])) {
        let kind = match code & !BLACK_PIECE {
            UNMOVED_ROOK => {
                builder.allow_castling(square);
                PieceKind::Rook
            }
            kind => PieceKind::from_index(kind.into()).ok_or(RecordError::Piece(code))?,
        };
        let color = if code & BLACK_PIECE == 0 { Color::White } else { Color::Black };
        builder.put(square, Piece::new(color, kind));
    }
    Ok(builder)
}

pub(super) fn pack_move(mv: Move, score: i16) -> [u8; MOVE_SIZE] {
    let (kind, promotion) = match mv.kind() {
        MoveKind::Normal => (0, 0),
        MoveKind::EnPassant => (EN_PASSANT, 0),
        MoveKind::Castling => (CASTLING, 0),
        MoveKind::Promotion(kind) => (PROMOTION, kind as u16 - PieceKind::Knight as u16),
    };
    let bits = kind << 14 | promotion << 12 | (mv.to() as u16) << 6 | mv.from() as u16;
    let ([a, b], [c, d]) = (bits.to_le_bytes(), score.to_le_bytes());
    [a, b, c, d]
}

/// A move, which may be illegal, and White's score.
#[inline]
pub(super) fn unpack_move([a, b, c, d]: [u8; MOVE_SIZE]) -> (Move, i16) {
    let bits = u16::from_le_bytes([a, b]);
    let kind = match bits >> 14 {
        EN_PASSANT => MoveKind::EnPassant,
        CASTLING => MoveKind::Castling,
        PROMOTION => MoveKind::Promotion(PROMOTIONS[usize::from(bits >> 12 & 3)]),
        _ => MoveKind::Normal,
    };
    let [from, to] = [bits, bits >> 6].map(|bits| Square::ALL[usize::from(bits & 63)]);
    (Move::new(from, to, kind), i16::from_le_bytes([c, d]))
}
