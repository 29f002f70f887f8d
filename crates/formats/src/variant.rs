//! Standard chess or Chess960, which decides what a FEN's castling field means.

use tabia_board::{Board, Color, FenError, FenRepairs, PieceKind, Rank};

/// A position is taken for Chess960 if at least this many queens, bishops and knights are on their first rank but not
/// on their standard squares.
const SHUFFLED_PIECES: u32 = 3;

/// The rules by which a FEN's castling rights are read.
///
/// `Q` with the king on f1 is a valid right in Chess960. In standard chess it is a mistake: the right should have been
/// removed when the king moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// A right that only Chess960 allows is dropped, as a repair.
    Standard,
    /// Every right that has a king and a rook is kept.
    Chess960,
    /// Standard chess, unless the FEN shows Chess960: it names a rook by its file, or its first ranks are shuffled.
    Unstated,
}

impl Variant {
    /// Reads a FEN from a user, as [`Board::from_fen_with_repairs`] does.
    ///
    /// ```
    /// use tabia_formats::Variant;
    ///
    /// let is_chess960 = |fen| Variant::Unstated.read_fen(fen).map(|(board, _)| board.needs_chess960());
    /// assert!(!is_chess960("3k4/8/8/8/8/8/1r6/R4K2 w Q - 0 1")?);
    /// assert!(is_chess960("3k4/8/8/8/8/8/1r6/R4K2 w A - 0 1")?);
    /// assert!(is_chess960("rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR w KQkq - 0 1")?);
    /// # Ok::<(), tabia_board::FenError>(())
    /// ```
    ///
    /// # Errors
    /// If a field is malformed, or the position is invalid.
    #[inline]
    pub fn read_fen(self, text: &str) -> Result<(Board, FenRepairs), FenError> {
        // Text from a web page can have no-break spaces between the fields.
        let text = if text.is_ascii() { text } else { &text.replace(char::is_whitespace, " ") };
        let (board, repairs) = Board::from_fen_with_repairs(text)?;
        if self == Self::Chess960
            || !board.needs_chess960()
            || (self == Self::Unstated && shows_chess960(text, &board))
        {
            return Ok((board, repairs));
        }
        Board::from_standard_fen(text)
    }
}

#[cold]
fn shows_chess960(fen: &str, board: &Board) -> bool {
    let castling = fen.split_ascii_whitespace().nth(2).unwrap_or_default();
    let names_file = castling.contains(|letter| matches!(letter, 'a'..='h' | 'A'..='H'));
    let first_rank = |side| Rank::First.relative_to(side).bitboard();
    let is_start =
        Color::ALL.into_iter().all(|side| (first_rank(side) & board.by_side(side)) == first_rank(side));
    let displaced = Color::ALL.into_iter().flat_map(|side| {
        [PieceKind::Knight, PieceKind::Bishop, PieceKind::Queen].map(|kind| {
            (board.pieces(side, kind) & first_rank(side) & !Board::start().pieces(side, kind)).len() as u32
        })
    });
    names_file || is_start || displaced.sum::<u32>() >= SHUFFLED_PIECES
}
