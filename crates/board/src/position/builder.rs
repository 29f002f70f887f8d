//! Setting up a position piece by piece, and validating it.

use crate::{Bitboard, Board, Color, MaterialKey, PerSide, Piece, PieceKind, Rank, Square, Wing, keys};

/// Why a position is invalid, which means that the rules of chess cannot be applied to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// A side has this many kings instead of exactly one.
    #[error("{0} has {1} kings, and must have one")]
    Kings(Color, usize),
    /// A side has this many pieces, above [`Board::MAX_PIECES_PER_SIDE`].
    #[error("{0} has {1} pieces, above the limit on material of {limit} a side", limit = Board::MAX_PIECES_PER_SIDE)]
    TooManyPieces(Color, usize),
    /// A pawn stands on the first or the last rank.
    #[error("a pawn stands on {0}, on a back rank")]
    PawnOnBackRank(Square),
    /// This side is in check though it is not to move.
    #[error("{0} is in check but is not to move")]
    OpponentInCheck(Color),
    /// There is a castling right for a rook on this square, but the rook or its king is not in place.
    #[error(
        "castling with {0} needs a rook there, its king on that back rank, and no other right on that wing"
    )]
    Castling(Square),
    /// No pawn of the side that has just moved could have passed a square of this rank.
    #[error("the en passant square {0} is on the wrong rank for the side to move")]
    EnPassant(Square),
    /// There is no Chess960 position with this number.
    #[error("Chess960 positions are numbered 0 to 959, not {0}")]
    StartNumber(u16),
}

/// A position under construction.
///
/// [`build`](Self::build) accepts every position to which the rules can be applied, whether or not a game could reach
/// it.
///
/// ```
/// use tabia_board::{BoardBuilder, Piece, Square};
///
/// let board = BoardBuilder::new()
///     .put(Square::E1, Piece::WhiteKing)
///     .put(Square::H1, Piece::WhiteRook)
///     .put(Square::E8, Piece::BlackKing)
///     .allow_castling(Square::H1)
///     .build()?;
/// assert_eq!(board.to_string(), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
/// # Ok::<(), tabia_board::PositionError>(())
/// ```
#[derive(Clone, Debug)]
pub struct BoardBuilder {
    /// Only the pieces and their hash keys are kept up to date. `build` computes the rest.
    draft: Board,
}

impl BoardBuilder {
    /// An empty board, with White to play move 1.
    #[inline]
    pub const fn new() -> Self {
        let draft = Board {
            kinds: [Bitboard::EMPTY; PieceKind::COUNT],
            sides: PerSide([Bitboard::EMPTY; 2]),
            squares: [None; Square::COUNT],
            key: 0,
            pawn_key: 0,
            material: MaterialKey::EMPTY,
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            castling_rooks: Bitboard::EMPTY,
            move_number: 1,
            halfmove_clock: 0,
            kings: PerSide([Square::A1; 2]),
            side_to_move: Color::White,
            en_passant: None,
            pseudo_legal_en_passant: None,
        };
        Self { draft }
    }

    /// Puts a piece on a square, in place of any that was there.
    #[inline]
    pub fn put(&mut self, square: Square, piece: Piece) -> &mut Self {
        self.remove(square).draft.put(piece, square);
        self
    }

    /// Empties a square.
    #[inline]
    pub fn remove(&mut self, square: Square) -> &mut Self {
        if let Some(piece) = self.draft.piece_on(square) {
            self.draft.lift(piece, square);
        }
        self
    }

    /// Sets the side to move.
    pub fn side_to_move(&mut self, side: Color) -> &mut Self {
        self.draft.side_to_move = side;
        self
    }

    /// Allows castling with the rook on this square.
    ///
    /// ```
    /// use tabia_board::{BoardBuilder, Piece, Square};
    ///
    /// let mut builder = BoardBuilder::new();
    /// builder.put(Square::E8, Piece::BlackKing).put(Square::E1, Piece::WhiteKing);
    /// builder.put(Square::A1, Piece::WhiteRook).allow_castling(Square::A1);
    /// assert_eq!(builder.build()?.to_string(), "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn allow_castling(&mut self, rook: Square) -> &mut Self {
        self.draft.castling_rooks |= rook.bitboard();
        self
    }

    /// Removes the right to castle with the rook on this square.
    pub fn forbid_castling(&mut self, rook: Square) -> &mut Self {
        self.draft.castling_rooks &= !rook.bitboard();
        self
    }

    /// Sets the en passant square, which a pawn has just passed over. It is dropped if no pawn can have done so, or
    /// none can capture there.
    pub fn en_passant(&mut self, square: Option<Square>) -> &mut Self {
        self.draft.pseudo_legal_en_passant = square;
        self
    }

    /// Sets the plies since the last capture or pawn move.
    pub fn halfmove_clock(&mut self, plies: u16) -> &mut Self {
        self.draft.halfmove_clock = plies;
        self
    }

    /// Sets the move number. Zero counts as one.
    pub fn move_number(&mut self, number: u32) -> &mut Self {
        self.draft.move_number = number.max(1);
        self
    }

    /// The finished position.
    ///
    /// # Errors
    /// If the position is invalid, or a side has too many pieces.
    pub fn build(&self) -> Result<Board, PositionError> {
        let mut board = self.draft;
        let us = board.side_to_move;
        board.kings = PerSide([only_king(&board, Color::White)?, only_king(&board, Color::Black)?]);
        check_pieces(&board)?;
        if let Some(rook) = self.unfounded_castling().first() {
            return Err(PositionError::Castling(rook));
        }
        self.draft.placement().for_each(|(piece, _)| board.material.add(piece));
        board.key ^= keys::castling(board.castling_rooks) ^ (keys::BLACK_TO_MOVE * us as u64);
        (board.checkers, board.pinned) = board.checks_and_pins(us);
        if let Some(square) = board.pseudo_legal_en_passant.take() {
            if square.rank() != Rank::Sixth.relative_to(us) {
                return Err(PositionError::EnPassant(square));
            }
            if self.was_just_passed(square) {
                board.offer_en_passant(square);
            }
        }
        Ok(board)
    }

    /// Whether the last move can have been a pawn's double step over `square`.
    pub(crate) fn was_just_passed(&self, square: Square) -> bool {
        let us = self.draft.side_to_move;
        let path = square.bitboard() | square.bitboard().forward(us);
        square.rank() == Rank::Sixth.relative_to(us)
            && self.pieces(!us, PieceKind::Pawn).contains(square.step(-us.forward()))
            && (self.draft.occupied() & path).is_empty()
    }

    /// The pieces placed so far. The FEN parser looks for castling rooks among them.
    pub(crate) fn pieces(&self, side: Color, kind: PieceKind) -> Bitboard {
        self.draft.pieces(side, kind)
    }

    /// The squares that have a castling right but no matching rook and king.
    pub(crate) fn unfounded_castling(&self) -> Bitboard {
        let mut unfounded = self.draft.castling_rooks;
        for side in Color::ALL {
            let home = Rank::First.relative_to(side).bitboard();
            let Some(king) = (self.pieces(side, PieceKind::King) & home).first() else { continue };
            let rooks = self.pieces(side, PieceKind::Rook) & home & unfounded;
            let kingside = rooks.last().filter(|&rook| Wing::of(king, rook) == Wing::Kingside);
            let queenside = rooks.first().filter(|&rook| Wing::of(king, rook) == Wing::Queenside);
            unfounded ^= kingside.into_iter().chain(queenside).collect();
        }
        unfounded
    }
}

fn only_king(board: &Board, side: Color) -> Result<Square, PositionError> {
    let kings = board.pieces(side, PieceKind::King);
    kings.first().filter(|_| !kings.several()).ok_or_else(|| PositionError::Kings(side, kings.len()))
}

fn check_pieces(board: &Board) -> Result<(), PositionError> {
    for side in Color::ALL {
        if board.by_side(side).len() > Board::MAX_PIECES_PER_SIDE {
            return Err(PositionError::TooManyPieces(side, board.by_side(side).len()));
        }
    }
    let back_ranks = Rank::First.bitboard() | Rank::Eighth.bitboard();
    if let Some(pawn) = (board.by_kind(PieceKind::Pawn) & back_ranks).first() {
        return Err(PositionError::PawnOnBackRank(pawn));
    }
    let us = board.side_to_move;
    if (board.attackers(board.king(!us), board.occupied()) & board.by_side(us)).any() {
        return Err(PositionError::OpponentInCheck(!us));
    }
    Ok(())
}

impl Default for BoardBuilder {
    fn default() -> Self {
        Self::new()
    }
}

impl From<&Board> for BoardBuilder {
    fn from(board: &Board) -> Self {
        Self::seen_by(Color::White, board)
    }
}

impl BoardBuilder {
    /// A copy of `board`, turned so that `viewer`'s pieces are the white ones.
    fn seen_by(viewer: Color, board: &Board) -> Self {
        let recolor = |side| if side == viewer { Color::White } else { Color::Black };
        let mut builder = Self::new();
        for (piece, square) in board.placement() {
            builder.put(square.relative_to(viewer), Piece::new(recolor(piece.color()), piece.kind()));
        }
        builder.draft.castling_rooks = board.castling_rooks.relative_to(viewer);
        builder
            .side_to_move(recolor(board.side_to_move))
            .en_passant(board.pseudo_legal_en_passant.map(|square| square.relative_to(viewer)))
            .halfmove_clock(board.halfmove_clock)
            .move_number(board.move_number);
        builder
    }
}

impl Board {
    /// The same position with the colours exchanged and the board mirrored from top to bottom.
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// let board: Board = "4k3/8/8/8/8/8/8/4K2R w K - 0 1".parse()?;
    /// assert_eq!(board.mirrored().to_string(), "4k2r/8/8/8/8/8/8/4K3 b k - 0 1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn mirrored(&self) -> Self {
        BoardBuilder::seen_by(Color::Black, self).build().expect("the rules are the same for both sides")
    }
}
