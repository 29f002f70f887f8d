//! A line of play, as books print it.

use core::fmt;

use crate::{Board, Color, Move};

impl Board {
    /// Prints `moves` in SAN with move numbers, and stops at the first illegal move.
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// let board = Board::start().play(Board::start().parse_san("e4")?)?;
    /// let reply = board.parse_san("c5")?;
    /// let next = board.play(reply)?.parse_san("Nf3")?;
    /// assert_eq!(board.san_line(&[reply, next, next]).to_string(), "1... c5 2. Nf3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn san_line(&self, moves: &[Move]) -> impl fmt::Display {
        fmt::from_fn(move |formatter| {
            let mut board = *self;
            for (index, &mv) in moves.iter().enumerate() {
                let Ok(next) = board.play(mv) else { break };
                match (board.side_to_move(), index) {
                    (Color::White, 0) => write!(formatter, "{}.", board.move_number())?,
                    (Color::White, _) => write!(formatter, " {}.", board.move_number())?,
                    (Color::Black, 0) => write!(formatter, "{}...", board.move_number())?,
                    (Color::Black, _) => {}
                }
                write!(formatter, " {}", board.san(mv))?;
                board = next;
            }
            Ok(())
        })
    }
}
