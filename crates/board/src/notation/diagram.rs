//! The board as a picture in plain text.

use core::fmt;

use crate::{Board, File, Piece, Rank, Square};

impl Board {
    /// A diagram from White's side, with FEN letters for the pieces and the coordinates on two edges.
    ///
    /// ```
    /// let diagram = tabia_board::Board::start().diagram().to_string();
    /// assert_eq!(diagram.lines().next(), Some("8  r n b q k b n r"));
    /// assert_eq!(diagram.lines().last(), Some("   a b c d e f g h"));
    /// ```
    pub fn diagram(&self) -> impl fmt::Display + '_ {
        fmt::from_fn(|formatter| {
            for rank in Rank::ALL.into_iter().rev() {
                write!(formatter, "{rank} ")?;
                for file in File::ALL {
                    write!(
                        formatter,
                        " {}",
                        self.piece_on(Square::new(file, rank)).map_or('.', Piece::to_char)
                    )?;
                }
                writeln!(formatter)?;
            }
            write!(formatter, "   a b c d e f g h")
        })
    }
}
