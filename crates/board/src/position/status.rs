//! The endings that one position shows without its history.

use crate::{Bitboard, Board, Color, Ending, Outcome, PieceKind};

impl Board {
    /// The outcome if the position is checkmate, stalemate or a draw by insufficient material. `Game` detects the draws
    /// by repetition and by the halfmove clock.
    ///
    /// ```
    /// use tabia_board::{Board, Ending, Outcome};
    ///
    /// let board: Board = "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1".parse()?;
    /// assert_eq!(board.outcome(), Some(Outcome::draw(Ending::Stalemate)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn outcome(&self) -> Option<Outcome> {
        match (self.count_moves(), self.in_check()) {
            (0, true) => Some(Outcome::win(!self.side_to_move, Ending::Checkmate)),
            (0, false) => Some(Outcome::draw(Ending::Stalemate)),
            _ => self.has_insufficient_material().then_some(Outcome::draw(Ending::InsufficientMaterial)),
        }
    }

    /// Whether the side to move is mated.
    #[inline]
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && self.count_moves() == 0
    }

    /// Whether the side to move has no move, and is not in check.
    #[inline]
    pub fn is_stalemate(&self) -> bool {
        !self.in_check() && self.count_moves() == 0
    }

    /// Whether neither side [has mating material](Self::has_mating_material).
    #[inline]
    pub fn has_insufficient_material(&self) -> bool {
        (self.by_kind(PieceKind::Pawn) | self.straight_sliders()).is_empty()
            && !self.has_mating_material(Color::White)
            && !self.has_mating_material(Color::Black)
    }

    /// Whether `side`'s pieces could ever mate, with the other side's help.
    ///
    /// ```
    /// use tabia_board::{Board, Color};
    ///
    /// // A lone knight can mate only if one of the defender's own pieces blocks its king.
    /// let bare: Board = "7k/8/8/8/8/8/8/KN6 w - - 0 1".parse()?;
    /// let with_a_pawn: Board = "7k/7p/8/8/8/8/8/KN6 w - - 0 1".parse()?;
    /// assert!(!bare.has_mating_material(Color::White) && with_a_pawn.has_mating_material(Color::White));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn has_mating_material(&self, side: Color) -> bool {
        let pieces = self.by_side(side) & !self.by_kind(PieceKind::King);
        let (knights, bishops) = (self.by_kind(PieceKind::Knight), self.by_kind(PieceKind::Bishop));
        if pieces.is_empty() {
            false
        } else if (pieces & !bishops).is_empty() {
            // With only bishops, a mate needs the king's squares of the other colour to be covered, or filled by a
            // piece that cannot block the check.
            let both_colours = (bishops & Bitboard::DARK).any() && (bishops & Bitboard::LIGHT).any();
            both_colours || (knights | self.by_kind(PieceKind::Pawn)).any()
        } else if (pieces & !knights).is_empty() && !pieces.several() {
            // A queen next to its king could always take the knight.
            (self.by_side(!side) & !self.by_kind(PieceKind::King) & !self.by_kind(PieceKind::Queen)).any()
        } else {
            true
        }
    }
}
