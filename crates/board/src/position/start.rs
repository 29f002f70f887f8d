//! Start positions: the standard one, Chess960 and double Fischer random.

use crate::{Board, BoardBuilder, Color, File, Piece, PieceKind, PositionError, Rank, Square};

const STANDARD: u16 = 518;

impl Board {
    /// The start position of standard chess.
    pub fn start() -> Self {
        Self::chess960(STANDARD).expect("the standard number is below 960")
    }

    /// The Chess960 start position with this Scharnagl number. The standard position is 518.
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// assert_eq!(Board::chess960(518)?, Board::start());
    /// assert!(Board::chess960(0)?.to_string().starts_with("bbqnnrkr/"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the number is above 959.
    pub fn chess960(number: u16) -> Result<Self, PositionError> {
        Self::double_chess960(number, number)
    }

    /// The double Fischer random start position in which each side has its own Scharnagl number.
    ///
    /// # Errors
    /// If a number is above 959.
    pub fn double_chess960(white: u16, black: u16) -> Result<Self, PositionError> {
        let mut builder = BoardBuilder::new();
        for (side, number) in [(Color::White, white), (Color::Black, black)] {
            for (file, kind) in File::ALL.into_iter().zip(back_rank(number)?) {
                let home = Square::new(file, Rank::First).relative_to(side);
                builder.put(home, Piece::new(side, kind));
                builder.put(
                    Square::new(file, Rank::Second).relative_to(side),
                    Piece::new(side, PieceKind::Pawn),
                );
                if kind == PieceKind::Rook {
                    builder.allow_castling(home);
                }
            }
        }
        builder.build()
    }
}

/// The number's digits, in mixed bases, place the bishops, the queen and the knights in turn.
fn back_rank(number: u16) -> Result<[PieceKind; 8], PositionError> {
    const KNIGHTS: [(usize, usize); 10] =
        [(0, 0), (0, 1), (0, 2), (0, 3), (1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (3, 3)];
    let digits = usize::from(number);
    let &(first_knight, second_knight) =
        KNIGHTS.get(digits / 96).ok_or(PositionError::StartNumber(number))?;
    // Rooks stand for the free squares, so the two squares that are left at the end hold the real rooks.
    let mut rank = [PieceKind::Rook; 8];
    rank[digits % 4 * 2 + 1] = PieceKind::Bishop;
    rank[digits / 4 % 4 * 2] = PieceKind::Bishop;
    for (kind, skipped) in [
        (PieceKind::Queen, digits / 16 % 6),
        (PieceKind::Knight, first_knight),
        (PieceKind::Knight, second_knight),
        (PieceKind::King, 1),
    ] {
        if let Some(free) = rank.iter_mut().filter(|kind| **kind == PieceKind::Rook).nth(skipped) {
            *free = kind;
        }
    }
    Ok(rank)
}
