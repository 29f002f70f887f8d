//! Standard algebraic notation (SAN): `Nf3`, `exd8=Q+`, `O-O`.

use super::move_text::Fault;
use crate::ParseMoveError;
use crate::{Bitboard, Board, File, Move, MoveKind, MoveText, Piece, PieceKind, Rank, Square, Wing, attacks};

impl Board {
    /// Writes a legal move in SAN. An illegal move has no SAN, so it is written in UCI notation instead.
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// let board: Board = "4k3/8/8/8/8/8/4K3/R6R w - - 0 1".parse()?;
    /// assert_eq!(board.san(board.parse_uci("a1d1")?), "Rad1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn san(&self, mv: Move) -> MoveText {
        let (Some(piece), true) = (self.piece_on(mv.from()), self.is_legal(mv)) else {
            return mv.uci(Default::default());
        };
        let mut text = MoveText::new();
        match mv.castling_wing() {
            Some(Wing::Kingside) => "O-O".chars().for_each(|character| text.push(character)),
            Some(Wing::Queenside) => "O-O-O".chars().for_each(|character| text.push(character)),
            None => self.write_plain_move(piece, mv, &mut text),
        }
        if self.gives_check(mv) {
            text.push(if self.play_unchecked(mv).is_checkmate() { '#' } else { '+' });
        }
        text
    }

    fn write_plain_move(&self, piece: Piece, mv: Move, text: &mut MoveText) {
        let (from, captures) = (mv.from(), self.captured(mv).is_some());
        if piece.kind() != PieceKind::Pawn {
            text.push(piece.kind().to_char());
            let others = self.origins(piece.kind(), mv.to()) ^ from.bitboard();
            let is_rival = |&other: &Square| self.is_legal(Move::new(other, mv.to(), MoveKind::Normal));
            let rivals: Bitboard = others.into_iter().filter(is_rival).collect();
            let shares_file = (rivals & from.file().bitboard()).any();
            if rivals.any() && (!shares_file || (rivals & from.rank().bitboard()).any()) {
                text.push(from.file().to_char());
            }
            if shares_file {
                text.push(from.rank().to_char());
            }
        } else if captures {
            text.push(from.file().to_char());
        }
        if captures {
            text.push('x');
        }
        text.push_square(mv.to());
        if let Some(kind) = mv.promotion() {
            text.push('=');
            text.push(kind.to_char());
        }
    }

    /// Reads a legal move in SAN, as people and programs really write it: with more of the origin than is
    /// needed (`Ng1-f3`, `g1f3`), with or without `x`, `=`, `+`, `#`, `!`, `?` and `e.p.`, and with
    /// castling in zeros. Letters may have either case, except that `B` is a bishop and `b` is a file.
    ///
    /// ```
    /// use tabia_board::{Board, ParseMoveErrorKind};
    ///
    /// let board = Board::start();
    /// assert_eq!(board.parse_san("Nf3")?, board.parse_san("Ng1-f3")?);
    /// assert_eq!(board.parse_san("Nf4").unwrap_err().kind(), ParseMoveErrorKind::Illegal);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the text is not a move, matches no legal move, or matches several.
    #[inline]
    pub fn parse_san(&self, text: impl AsRef<[u8]>) -> Result<Move, ParseMoveError> {
        let text = text.as_ref();
        self.read_san(text).map_err(|fault| ParseMoveError::new(fault, text))
    }

    fn read_san(&self, text: &[u8]) -> Result<Move, Fault> {
        let text = strip_remarks(text);
        if let [b'O' | b'o' | b'0', ..] = text {
            let wing = castling_wing(text).ok_or(Fault::NotSan)?;
            let rook = self.castling_rook(self.side_to_move(), wing);
            let mv = rook.map(|rook| Move::new(self.king(self.side_to_move()), rook, MoveKind::Castling));
            return mv.filter(|&mv| self.is_legal(mv)).ok_or(Fault::Illegal);
        }
        let description = Description::read(text).ok_or(Fault::NotSan)?;
        self.resolve(&description).map_err(|fault| self.refine(fault, description))
    }

    /// Says so if all that the move lacks is the piece to promote to.
    #[cold]
    fn refine(&self, fault: Fault, description: Description) -> Fault {
        let queening = Description { promotion: Some(PieceKind::Queen), ..description };
        if description.promotion.is_none() && self.resolve(&queening).is_ok() {
            Fault::NoPromotionPiece
        } else {
            fault
        }
    }

    #[inline]
    fn resolve(&self, description: &Description) -> Result<Move, Fault> {
        let &Description { piece, file, rank, to, promotion } = description;
        if let (Some(file), Some(rank)) = (file, rank) {
            let from = Square::new(file, rank);
            let fits = piece.is_none_or(|kind| self.by_kind(kind).contains(from));
            return self.find_move(from, to, promotion).filter(|_| fits).ok_or(Fault::Illegal);
        }
        let piece = piece.unwrap_or(PieceKind::Pawn);
        let mut origins = self.origins(piece, to) & rank.map_or(Bitboard::FULL, Rank::bitboard);
        let mut kind = promotion.map_or(MoveKind::Normal, MoveKind::Promotion);
        if piece == PieceKind::Pawn {
            origins &= file.unwrap_or(to.file()).bitboard();
            if self.en_passant() == Some(to) && promotion.is_none() {
                kind = MoveKind::EnPassant;
            }
        } else if let Some(file) = file {
            origins &= file.bitboard();
        }
        let mut moves =
            origins.into_iter().map(|from| Move::new(from, to, kind)).filter(|&mv| self.is_legal(mv));
        match (moves.next(), moves.next()) {
            (Some(mv), None) => Ok(mv),
            (Some(_), Some(_)) => Err(Fault::Ambiguous),
            (None, _) => Err(Fault::Illegal),
        }
    }

    /// The mover's pieces of one kind that could reach `to`, whether or not the move would be legal.
    #[inline]
    fn origins(&self, kind: PieceKind, to: Square) -> Bitboard {
        let us = self.side_to_move();
        let mut origins = attacks::of(Piece::new(!us, kind), to, self.occupied());
        if kind == PieceKind::Pawn {
            let behind = to.bitboard().forward(!us);
            origins |= behind | (behind & !self.occupied()).forward(!us);
        }
        origins & self.pieces(us, kind)
    }
}

/// What a text says about a move other than castling.
struct Description {
    piece: Option<PieceKind>,
    file: Option<File>,
    rank: Option<Rank>,
    to: Square,
    promotion: Option<PieceKind>,
}

impl Description {
    /// Parses from the end, because the optional parts (the piece letter and the origin) come first.
    #[inline]
    fn read(mut text: &[u8]) -> Option<Self> {
        let promotion = take_last(&mut text, PieceKind::from_char);
        if promotion.is_some() {
            take_last(&mut text, |sign| (sign == '=').then_some(()));
        }
        let to_rank = take_last(&mut text, Rank::from_char)?;
        let to = Square::new(take_last(&mut text, File::from_char)?, to_rank);
        take_last(&mut text, |sign| matches!(sign, 'x' | 'X' | '-' | ':').then_some(()));
        let rank = take_last(&mut text, Rank::from_char);
        // Only case tells the bishop from the b-file.
        let file = take_last(&mut text, |letter| File::from_char(letter).filter(|_| letter != 'B'));
        let piece = take_last(&mut text, PieceKind::from_char);
        text.is_empty().then_some(Self { piece, file, rank, to, promotion })
    }
}

/// Removes the last character if `read` accepts it, and returns what `read` gave.
#[inline(always)]
fn take_last<T>(text: &mut &[u8], read: impl FnOnce(char) -> Option<T>) -> Option<T> {
    let (&last, rest) = text.split_last()?;
    read(last.into()).inspect(|_| *text = rest)
}

#[inline]
fn strip_remarks(text: &[u8]) -> &[u8] {
    let mut text = text.trim_ascii_start();
    loop {
        text = match text {
            [.., b'1'..=b'8'] => return text,
            [rest @ .., b'+' | b'#' | b'!' | b'?' | b' ' | b'\t' | b'\r' | b'\n'] => rest,
            [rest @ .., b'e', b'.', b'p', b'.'] | [rest @ .., b'e', b'p'] => rest,
            _ => return text,
        }
    }
}

fn castling_wing(text: &[u8]) -> Option<Wing> {
    let mut signs = text.iter().filter(|&&sign| sign != b'-');
    match signs.try_fold(0_usize, |count, sign| matches!(sign, b'O' | b'o' | b'0').then_some(count + 1))? {
        2 => Some(Wing::Kingside),
        3 => Some(Wing::Queenside),
        _ => None,
    }
}
