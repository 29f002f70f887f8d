//! What a network sees of a board, in a form that any engine has at hand.

use tabia_board::{Bitboard, Board, Color, Piece, PieceKind, Square};

/// Where the pieces stand, and whose move it is. Each side has one king, and there are at most 32 pieces, pawns
/// included.
///
/// ```
/// use tabia_nnue::{Color, Position};
///
/// // White's king on e1 and pawn on e2, and Black's king on e8.
/// let (white, black) = (1 << 4 | 1 << 12, 1 << 60);
/// let position = Position::new([white, black], [1 << 12, 0, 0, 0, 0, 1 << 4 | 1 << 60], Color::White)?;
/// assert_eq!(position.occupied().len(), 3);
/// # Ok::<(), tabia_nnue::PositionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    kinds: [Bitboard; PieceKind::COUNT],
    sides: [Bitboard; 2],
    side_to_move: Color,
}

/// Why some pieces do not form a valid [`Position`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// The square has two pieces, or is set in the sides' bitboards but not the kinds', or the other way round.
    #[error("{0} must have one side and one kind of piece, or neither")]
    Square(Square),
    /// The piece was to be removed from a square where it does not stand.
    #[error("there is no {piece} on {1} to remove", piece = .0.to_char())]
    Absent(Piece, Square),
    /// This side has no king, or several.
    #[error("{0:?} must have one king")]
    King(Color),
    /// There are more than 32 pieces.
    #[error("there are {0} men, and a network takes at most 32")]
    Men(usize),
}

impl Position {
    /// The position with these bitboards, in which a1 is bit 0, b1 bit 1 and h8 bit 63. The sides are White and
    /// Black, and the kinds are pawn, knight, bishop, rook, queen and king.
    ///
    /// # Errors
    /// If the bitboards disagree, a side has no king or several, or there are over 32 pieces.
    #[inline]
    pub fn new(sides: [u64; 2], kinds: [u64; 6], side_to_move: Color) -> Result<Self, PositionError> {
        let (mut occupied, mut clashes) = (0, sides[0] & sides[1]);
        for kind in kinds {
            clashes |= occupied & kind;
            occupied |= kind;
        }
        match Bitboard(clashes | (occupied ^ (sides[0] | sides[1]))).first() {
            Some(square) => Err(PositionError::Square(square)),
            None => Self { kinds: kinds.map(Bitboard), sides: sides.map(Bitboard), side_to_move }.checked(),
        }
    }

    /// The position after a move that removes the pieces in `removed` and then places those in `added`. For a null
    /// move, both are empty.
    ///
    /// # Errors
    /// If a piece to remove is not there, a square to fill is taken, or as [`new`](Self::new).
    #[inline]
    pub fn after(
        &self,
        removed: &[(Piece, Square)],
        added: &[(Piece, Square)],
    ) -> Result<Self, PositionError> {
        let mut after = Self { side_to_move: !self.side_to_move, ..*self };
        for &(piece, square) in removed {
            if !after.pieces(piece.color(), piece.kind()).contains(square) {
                return Err(PositionError::Absent(piece, square));
            }
            after.toggle(piece, square);
        }
        for &(piece, square) in added {
            if after.occupied().contains(square) {
                return Err(PositionError::Square(square));
            }
            after.toggle(piece, square);
        }
        after.checked()
    }

    #[inline]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.sides[piece.color().index()].0 ^= 1 << square.index();
        self.kinds[piece.kind().index()].0 ^= 1 << square.index();
    }

    #[inline]
    fn checked(self) -> Result<Self, PositionError> {
        for side in Color::ALL {
            let kings = self.pieces(side, PieceKind::King);
            if kings.is_empty() || kings.several() {
                return Err(PositionError::King(side));
            }
        }
        match self.occupied().len() {
            ..=32 => Ok(self),
            men => Err(PositionError::Men(men)),
        }
    }

    /// Whose move it is.
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    /// The squares of a side's pieces.
    #[inline(always)]
    pub fn by_side(&self, side: Color) -> Bitboard {
        self.sides[side.index()]
    }

    /// The squares of both sides' pieces of a kind.
    #[inline(always)]
    pub fn by_kind(&self, kind: PieceKind) -> Bitboard {
        self.kinds[kind.index()]
    }

    /// The squares of a side's pieces of a kind.
    #[inline(always)]
    pub fn pieces(&self, side: Color, kind: PieceKind) -> Bitboard {
        self.by_side(side) & self.by_kind(kind)
    }

    /// The squares of all the pieces.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.sides[0] | self.sides[1]
    }

    /// The square of a side's king.
    #[inline(always)]
    pub fn king(&self, side: Color) -> Square {
        self.pieces(side, PieceKind::King).first().unwrap_or(Square::A1)
    }

    /// The piece on a square.
    #[inline(always)]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        let kind =
            PieceKind::from_index(self.kind_index(square)).filter(|_| self.occupied().contains(square));
        Some(Piece::new(if self.sides[1].contains(square) { Color::Black } else { Color::White }, kind?))
    }

    /// Each piece with its square, from a1 on.
    #[inline]
    pub fn placement(&self) -> impl Iterator<Item = (Piece, Square)> + '_ {
        self.occupied().into_iter().filter_map(|square| Some((self.piece_on(square)?, square)))
    }

    /// The squares whose contents differ between this position and `other`.
    #[inline(always)]
    pub fn differences(&self, other: &Self) -> Bitboard {
        let mut squares = self.sides[0].0 ^ other.sides[0].0 | self.sides[1].0 ^ other.sides[1].0;
        for kind in 0..PieceKind::COUNT {
            squares |= self.kinds[kind].0 ^ other.kinds[kind].0;
        }
        Bitboard(squares)
    }

    /// The index of the kind on an occupied square, put together bit by bit so that there is no branch.
    #[inline(always)]
    pub(crate) fn kind_index(&self, square: Square) -> usize {
        let [_, knights, bishops, rooks, queens, kings] = self.kinds;
        let bit = |set: Bitboard| (set.0 >> square.index() & 1) as usize;
        bit(knights | rooks | kings) + 2 * bit(bishops | rooks) + 4 * bit(queens | kings)
    }
}

impl From<&Board> for Position {
    #[inline(always)]
    fn from(board: &Board) -> Self {
        Self {
            kinds: PieceKind::ALL.map(|kind| board.by_kind(kind)),
            sides: Color::ALL.map(|side| board.by_side(side)),
            side_to_move: board.side_to_move(),
        }
    }
}
