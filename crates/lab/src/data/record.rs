//! A sample packed into `bulletformat`'s `ChessBoard`.

use bulletformat::ChessBoard;
use tabia_board::{Bitboard, BoardBuilder, Color, Piece, PieceKind};

use super::{RecordError, Sample, SideResult};

/// The format has no marker for a missing score, so we use the one `i16` that cannot be negated.
const NO_SCORE: i16 = i16::MIN;
/// The format has no marker for a missing result, so we store a draw with this value in the spare bytes.
const NO_RESULT: [u8; 3] = *b"n/a";

/// The bit of a piece's 4-bit code that marks it as the opponent's.
const THEIRS: u8 = 8;

/// A sample packed into 32 bytes, as it is stored in a file. The bytes are not validated until they are decoded.
///
/// A record stores no side to move, castling rights, en passant square or clocks. A position with Black to move is
/// decoded flipped, with White to move. Numbers are little-endian.
///
/// | Bytes | Field |
/// |---|---|
/// | 0-7 | The occupied squares, with a1 as bit 0 |
/// | 8-23 | Four bits for each piece, in the order of the squares, low bits first: pawn 0 to king 5, plus 8 if it is not the mover's |
/// | 24-25 | The score in centipawns, for the mover |
/// | 26 | The result for the mover: 0 a loss, 1 a draw, 2 a win |
/// | 27, 28 | The mover's king's square; the other king's, mirrored from top to bottom |
/// | 29-31 | The letters `n/a` if there is no result. Otherwise written as zero, and not read |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Record([u8; Record::SIZE]);

impl Record {
    /// The bytes in a record.
    pub const SIZE: usize = 32;

    /// The record with these bytes.
    pub const fn from_bytes(bytes: [u8; Self::SIZE]) -> Self {
        Self(bytes)
    }

    /// The bytes, as in a file.
    pub const fn as_bytes(&self) -> &[u8; Self::SIZE] {
        &self.0
    }

    /// Checks and unpacks the record.
    ///
    /// # Errors
    /// If it is damaged.
    pub fn decode(&self) -> Result<Sample, RecordError> {
        let fields = self.fields();
        let occupied = Bitboard(fields.occ);
        if occupied.len() > 32 {
            return Err(RecordError::PieceCount(occupied.len()));
        }
        let mut builder = BoardBuilder::new();
        for ((code, _), square) in fields.into_iter().zip(occupied) {
            let kind = PieceKind::from_index(usize::from(code & !THEIRS)).ok_or(RecordError::Piece(code))?;
            let color = if code & THEIRS == 0 { Color::White } else { Color::Black };
            builder.put(square, Piece::new(color, kind));
        }
        let board = builder.build()?;
        let kings = Color::ALL.map(|side| board.king(side).relative_to(side) as u8);
        if kings != [fields.ksq, fields.opp_ksq] {
            return Err(RecordError::KingSquares);
        }
        let result =
            *SideResult::ALL.get(usize::from(fields.result)).ok_or(RecordError::Result(fields.result))?;
        let (score, result) = (
            (fields.score != NO_SCORE).then_some(fields.score),
            (fields.extra != NO_RESULT).then_some(result),
        );
        Ok(Sample { board, score, result })
    }

    /// The bytes that hold the position.
    pub(super) fn position(&self) -> &[u8] {
        &self.0[..24]
    }

    fn fields(&self) -> ChessBoard {
        let [position @ .., low, high, result, ksq, opp_ksq, x, y, z] = self.0;
        let [a, b, c, d, e, f, g, h, pcs @ ..] = position;
        let (occ, score) = (u64::from_le_bytes([a, b, c, d, e, f, g, h]), i16::from_le_bytes([low, high]));
        ChessBoard { occ, pcs, score, result, ksq, opp_ksq, extra: [x, y, z] }
    }
}

impl From<&Sample> for Record {
    fn from(Sample { board, score, result }: &Sample) -> Self {
        let [white, black] = Color::ALL.map(|side| board.by_side(side).0);
        let [pawns, knights, bishops, rooks, queens, kings] =
            PieceKind::ALL.map(|kind| board.by_kind(kind).0);
        let sets = [white, black, pawns, knights, bishops, rooks, queens, kings];
        // `from_raw` wants White's view of the score and the result, so they are filled in below.
        let fields = ChessBoard::from_raw(sets, board.side_to_move().index(), 0, 0.0)
            .expect("every occupied square of a board has a piece");
        let mut bytes = [0; Self::SIZE];
        bytes[..8].copy_from_slice(&fields.occ.to_le_bytes());
        bytes[8..24].copy_from_slice(&fields.pcs);
        bytes[24..26].copy_from_slice(&score.unwrap_or(NO_SCORE).to_le_bytes());
        bytes[26..29].copy_from_slice(&[
            result.unwrap_or(SideResult::Draw) as u8,
            fields.ksq,
            fields.opp_ksq,
        ]);
        bytes[29..].copy_from_slice(&result.map_or(NO_RESULT, |_| [0; 3]));
        Self(bytes)
    }
}
