//! Forsyth-Edwards notation (FEN), with the X-FEN and Shredder forms of the castling field.

use core::fmt::{self, Write};
use core::str::FromStr;

use arrayvec::ArrayVec;

use super::{FenRepair, FenRepairs};
use crate::{
    Bitboard, Board, BoardBuilder, Color, File, Piece, PieceKind, PositionError, Rank, Square, Wing,
};

/// Why a text is not a FEN.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// The text ends before the field with this name.
    #[error("the FEN has no {0} field")]
    MissingField(&'static str),
    /// The placement field holds this character.
    #[error("the placement field holds {0:?}, which is neither a piece nor a number of squares")]
    Piece(char),
    /// This rank has too many squares, or too few.
    #[error("rank {0} of the placement field does not have eight squares")]
    RankLength(Rank),
    /// The placement field has this many ranks.
    #[error("the placement field has {0} ranks, and must have eight")]
    RankCount(usize),
    /// The side to move is neither `w` nor `b`.
    #[error("the side to move field must be w or b")]
    SideToMove,
    /// The castling field holds this character.
    #[error("the castling field holds {0:?}, and must be - or letters of KQkq or of files")]
    Castling(char),
    /// The castling right with this letter has no matching king and rook on the back rank.
    #[error("the castling field holds {0:?}, but the king and the rook for it are not on their back rank")]
    CastlingWithoutRook(char),
    /// The en passant field is neither `-` nor a square.
    #[error("the en passant field must be - or a square")]
    EnPassant,
    /// The halfmove clock is not a number in range.
    #[error("the halfmove clock field must be a number from 0 to 65535")]
    HalfmoveClock,
    /// The move number is not a number in range.
    #[error("the move number field must be a number from 0 to 4294967295")]
    MoveNumber,
    /// There are more than six fields.
    #[error("the FEN goes on after its six fields")]
    ExtraField,
    /// The text is well formed, but describes an invalid position.
    #[error(transparent)]
    Position(#[from] PositionError),
}

impl Board {
    /// Reads a FEN, X-FEN or Shredder FEN, as [`str::parse`] does. The two counters may be missing. An en
    /// passant square is dropped if no pawn can be captured there.
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// let board = Board::from_fen("4k3/8/8/8/8/8/8/4K2R w K -")?;
    /// assert_eq!(board.to_string(), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
    /// assert!(Board::from_fen("8/8/8/8/8/8/8/4K2R w K -").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a field is missing or malformed, or the position is invalid.
    pub fn from_fen(text: &str) -> Result<Self, FenError> {
        read(text, None)
    }

    /// Like [`from_fen`](Self::from_fen), but repairs the mistakes that other programs often make, and returns the
    /// repairs. It drops a castling right whose king or rook is missing, and an en passant square that no pawn has
    /// passed. Any fields after the placement may be missing.
    ///
    /// ```
    /// use tabia_board::{Board, FenRepair, Square};
    ///
    /// let (board, mut repairs) = Board::from_fen_with_repairs("4k3/8/8/3pP3/8/8/8/4K3 w - d5 0 2")?;
    /// assert_eq!(board.en_passant(), None);
    /// assert_eq!(repairs.next(), Some(FenRepair::EnPassant(Square::D5)));
    /// # Ok::<(), tabia_board::FenError>(())
    /// ```
    ///
    /// # Errors
    /// If a field is malformed, or the position is invalid.
    #[inline]
    pub fn from_fen_with_repairs(text: &str) -> Result<(Self, FenRepairs), FenError> {
        let mut repairs = FenRepairs::default();
        read(text, Some(&mut repairs)).map(|board| (board, repairs))
    }

    /// Like [`from_fen_with_repairs`](Self::from_fen_with_repairs), for a game that is known to be standard chess.
    /// It also drops a castling right whose king or rook has left its standard square.
    ///
    /// ```
    /// use tabia_board::{Board, FenRepair, Square};
    ///
    /// let (board, mut repairs) = Board::from_standard_fen("3k4/8/8/8/8/8/1r6/R4K2 w Q - 0 1")?;
    /// assert!(board.castling_rooks().is_empty());
    /// assert_eq!(repairs.next(), Some(FenRepair::Chess960Castling(Square::A1)));
    /// # Ok::<(), tabia_board::FenError>(())
    /// ```
    ///
    /// # Errors
    /// If a field is malformed, or the position is invalid.
    pub fn from_standard_fen(text: &str) -> Result<(Self, FenRepairs), FenError> {
        let (board, mut repairs) = Self::from_fen_with_repairs(text)?;
        let mut builder = BoardBuilder::from(&board);
        for rook in board.chess960_rooks() {
            repairs.note(FenRepair::Chess960Castling(rook));
            builder.forbid_castling(rook);
        }
        Ok((builder.build()?, repairs))
    }

    /// The Shredder FEN, which names each castling rook by its file. Printing the board itself gives
    /// X-FEN, which is plain FEN wherever that is unambiguous.
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// assert!(Board::start().shredder_fen().to_string().ends_with(" w HAha - 0 1"));
    /// ```
    pub fn shredder_fen(&self) -> impl fmt::Display + '_ {
        fmt::from_fn(|formatter| write(self, true, formatter))
    }
}

impl FromStr for Board {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        Self::from_fen(text)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write(self, false, formatter)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Board({self})")
    }
}

/// Parses a FEN. If `repairs` is `None`, it is strict and repairs nothing.
fn read(text: &str, mut repairs: Option<&mut FenRepairs>) -> Result<Board, FenError> {
    let mut fields = text.trim_start_matches('\u{feff}').split_ascii_whitespace();
    let mut builder = BoardBuilder::new();
    read_placement(fields.next().ok_or(FenError::MissingField("placement"))?, &mut builder)?;
    let side = match (fields.next(), &mut repairs) {
        (Some("w" | "W"), _) => Color::White,
        (Some("b" | "B"), _) => Color::Black,
        (Some(_), _) => return Err(FenError::SideToMove),
        (None, None) => return Err(FenError::MissingField("side to move")),
        (None, Some(repairs)) => {
            repairs.note(FenRepair::NoSideToMove);
            Color::White
        }
    };
    builder.side_to_move(side);
    match (fields.next(), &mut repairs) {
        (Some(field), _) => read_castling(field, repairs.as_deref_mut(), &mut builder)?,
        (None, None) => return Err(FenError::MissingField("castling")),
        (None, Some(repairs)) if is_set_to_castle(&builder) => repairs.note(FenRepair::NoCastling),
        (None, Some(_)) => {}
    }
    match (fields.next(), repairs) {
        (None, None) => return Err(FenError::MissingField("en passant")),
        (None | Some("-"), _) => {}
        (Some(field), repairs) => match (field.parse().map_err(|_| FenError::EnPassant)?, repairs) {
            (square, Some(repairs)) if !builder.was_just_passed(square) => {
                repairs.note(FenRepair::EnPassant(square));
            }
            (square, _) => _ = builder.en_passant(Some(square)),
        },
    }
    if let Some(clock) = fields.next() {
        builder.halfmove_clock(clock.parse().map_err(|_| FenError::HalfmoveClock)?);
    }
    if let Some(number) = fields.next() {
        builder.move_number(number.parse().map_err(|_| FenError::MoveNumber)?);
    }
    match fields.next() {
        Some(_) => Err(FenError::ExtraField),
        None => Ok(builder.build()?),
    }
}

fn read_placement(field: &str, builder: &mut BoardBuilder) -> Result<(), FenError> {
    let wrong_count = || FenError::RankCount(field.split('/').count());
    let (mut rank, mut files) = (Rank::Eighth, 0);
    for character in field.chars() {
        if let Some(piece) = Piece::from_char(character) {
            builder.put(Square::new(File::from_index(files).ok_or(FenError::RankLength(rank))?, rank), piece);
            files += 1;
        } else if let Some(empty) = Rank::from_char(character) {
            files = files.saturating_add(empty.index() + 1);
        } else if character != '/' {
            return Err(FenError::Piece(character));
        } else if files == File::COUNT {
            (rank, files) = (Rank::from_index(rank.index().wrapping_sub(1)).ok_or_else(wrong_count)?, 0);
        } else {
            return Err(FenError::RankLength(rank));
        }
    }
    match (rank, files) {
        (Rank::First, File::COUNT) => Ok(()),
        (Rank::First, _) => Err(FenError::RankLength(rank)),
        _ => Err(wrong_count()),
    }
}

fn read_castling(
    field: &str,
    mut repairs: Option<&mut FenRepairs>,
    builder: &mut BoardBuilder,
) -> Result<(), FenError> {
    for letter in field.chars().filter(|&letter| letter != '-') {
        let side = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        let home = Rank::First.relative_to(side).bitboard();
        let rooks = builder.pieces(side, PieceKind::Rook) & home;
        let on = |wing| {
            let king = (builder.pieces(side, PieceKind::King) & home).first()?;
            outermost(rooks, wing).filter(|&rook| Wing::of(king, rook) == wing)
        };
        let rook = match letter.to_ascii_lowercase() {
            'k' => on(Wing::Kingside),
            'q' => on(Wing::Queenside),
            _ => (rooks & File::from_char(letter).ok_or(FenError::Castling(letter))?.bitboard()).first(),
        };
        match (rook, &mut repairs) {
            (Some(rook), _) => _ = builder.allow_castling(rook),
            (None, Some(repairs)) => repairs.note(FenRepair::Castling(letter)),
            (None, None) => return Err(FenError::CastlingWithoutRook(letter)),
        }
    }
    if let Some(repairs) = repairs.filter(|_| field != "-") {
        for rook in builder.unfounded_castling() {
            let file = rook.file().to_char();
            let letter = if rook.rank() == Rank::First { file.to_ascii_uppercase() } else { file };
            repairs.note(FenRepair::Castling(letter));
            builder.forbid_castling(rook);
        }
    }
    Ok(())
}

/// Whether a king and one of its rooks stand where they start in standard chess.
fn is_set_to_castle(builder: &BoardBuilder) -> bool {
    Color::ALL.into_iter().any(|side| {
        let stands = |kind, square: Square| builder.pieces(side, kind).contains(square.relative_to(side));
        stands(PieceKind::King, Square::E1)
            && (stands(PieceKind::Rook, Square::A1) || stands(PieceKind::Rook, Square::H1))
    })
}

/// The rook that X-FEN means by `K` or `Q`.
fn outermost(rooks: Bitboard, wing: Wing) -> Option<Square> {
    match wing {
        Wing::Kingside => rooks.last(),
        Wing::Queenside => rooks.first(),
    }
}

/// A buffer for the four fields before the counters. Writing them in one call is much faster than writing each
/// character.
type Fields = ArrayVec<u8, 84>;

fn write(board: &Board, shredder: bool, output: &mut impl Write) -> fmt::Result {
    let mut text = Fields::new();
    write_placement(board, &mut text);
    text.extend([b"wb"[board.side_to_move().index()], b' ']);
    write_castling(board, shredder, &mut text);
    match board.en_passant() {
        Some(square) => text.extend([b' ', square.file().to_char() as u8, square.rank().to_char() as u8]),
        None => text.extend(*b" -"),
    }
    output.write_str(str::from_utf8(&text).map_err(|_| fmt::Error)?)?;
    write!(output, " {} {}", board.halfmove_clock(), board.move_number())
}

fn write_placement(board: &Board, text: &mut Fields) {
    for rank in Rank::ALL.into_iter().rev() {
        let mut next_file = 0;
        for square in board.occupied() & rank.bitboard() {
            let file = square.file() as u8;
            if file > next_file {
                text.push(b'0' + file - next_file);
            }
            text.push(board.piece_on(square).map_or(b'1', |piece| piece.to_char() as u8));
            next_file = file + 1;
        }
        if next_file < 8 {
            text.push(b'8' - next_file);
        }
        text.push(if rank == Rank::First { b' ' } else { b'/' });
    }
}

fn write_castling(board: &Board, shredder: bool, text: &mut Fields) {
    if board.castling_rooks().is_empty() {
        return text.push(b'-');
    }
    for side in Color::ALL {
        let rooks = board.pieces(side, PieceKind::Rook) & Rank::First.relative_to(side).bitboard();
        for wing in Wing::ALL {
            let Some(rook) = board.castling_rook(side, wing) else { continue };
            let by_file = shredder || outermost(rooks, wing) != Some(rook);
            let letter = if by_file { rook.file().to_char() as u8 } else { b"kq"[wing.index()] };
            text.push(if side == Color::White { letter.to_ascii_uppercase() } else { letter });
        }
    }
}
