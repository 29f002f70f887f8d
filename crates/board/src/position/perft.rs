//! Counting the leaves of the move tree: the standard test of a move generator.

use crate::dispatch::{Path, on_best_path};
use crate::{Board, Color};

impl Board {
    /// The number of ways to play `depth` plies from here. It uses no hashing; the last ply is
    /// counted and not played.
    ///
    /// ```
    /// assert_eq!(tabia_board::Board::start().perft(4), 197_281);
    /// ```
    pub fn perft(&self, depth: u8) -> u64 {
        match depth {
            0 => 1,
            1 => self.count_moves() as u64,
            2 => on_best_path(
                #[inline(always)]
                |path| match self.side_to_move {
                    Color::White => self.count_replies(path, Color::Black),
                    Color::Black => self.count_replies(path, Color::White),
                },
            ),
            _ => self.legal_moves().iter().map(|&mv| self.play_unchecked(mv).perft(depth - 1)).sum(),
        }
    }

    /// Counts the replies to every move. `them` is a constant at each call, so the generator's shifts and masks become
    /// constants too.
    #[inline(always)]
    fn count_replies(&self, path: Path, them: Color) -> u64 {
        let mut leaves = 0;
        for &mv in &self.legal_moves() {
            leaves += self.play_unchecked(mv).count_moves_of(path, them) as u64;
        }
        leaves
    }
}
