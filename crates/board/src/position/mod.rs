//! The position, and what can be read from it directly.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod builder;
mod exchange;
mod generation;
mod legality;
mod list;
mod perft;
mod play;
mod sink;
mod start;
mod status;
mod threats;

use core::hash::{Hash, Hasher};

pub use builder::{BoardBuilder, PositionError};
pub use generation::MoveSet;
pub use play::IllegalMoveError;

use crate::{
    Bitboard, CastlingRights, Color, File, MaterialKey, Move, PerSide, Piece, PieceKind, Rank, Square, Wing,
    keys,
};

/// A valid chess position, with its move counters but without its history.
///
/// It is small enough to copy, and a move makes a new one. Get one from [`Board::start`], from a FEN
/// with [`str::parse`], or from a [`BoardBuilder`]; it prints as a FEN.
///
/// Two boards are equal when their FENs are. To compare positions as the repetition rule does, compare
/// their [`key`](Self::key)s, or exactly, the boards [without their counters](Self::without_counters).
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Board {
    kinds: [Bitboard; PieceKind::COUNT],
    sides: PerSide<Bitboard>,
    squares: [Option<Piece>; Square::COUNT],
    key: u64,
    pawn_key: u64,
    material: MaterialKey,
    checkers: Bitboard,
    pinned: Bitboard,
    castling_rooks: Bitboard,
    move_number: u32,
    halfmove_clock: u16,
    kings: PerSide<Square>,
    side_to_move: Color,
    /// Set only if an en passant capture is legal.
    en_passant: Option<Square>,
    /// Set if a pawn attacks the en passant square, even if the capture is illegal.
    pseudo_legal_en_passant: Option<Square>,
}

impl Board {
    /// The most pieces that a side may have, including its king and pawns: 16. There is no other limit on material.
    pub const MAX_PIECES_PER_SIDE: usize = crate::material::MAX_PIECES_PER_SIDE;

    /// Whose turn it is.
    #[inline]
    pub const fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    /// The piece on a square.
    #[inline]
    pub const fn piece_on(&self, square: Square) -> Option<Piece> {
        self.squares[square.index()]
    }

    /// Whose piece is on a square.
    #[inline]
    pub const fn color_on(&self, square: Square) -> Option<Color> {
        match self.piece_on(square) {
            Some(piece) => Some(piece.color()),
            None => None,
        }
    }

    /// What kind of piece is on a square.
    #[inline]
    pub const fn kind_on(&self, square: Square) -> Option<PieceKind> {
        match self.piece_on(square) {
            Some(piece) => Some(piece.kind()),
            None => None,
        }
    }

    /// The squares of one side's pieces of one kind.
    ///
    /// ```
    /// use tabia_board::{Board, Color, PieceKind, Square};
    ///
    /// let knights = Board::start().pieces(Color::Black, PieceKind::Knight);
    /// assert_eq!(Vec::from_iter(knights), [Square::B8, Square::G8]);
    /// ```
    #[inline]
    pub const fn pieces(&self, side: Color, kind: PieceKind) -> Bitboard {
        Bitboard(self.by_side(side).0 & self.by_kind(kind).0)
    }

    /// The squares of one side's pieces.
    #[inline]
    pub const fn by_side(&self, side: Color) -> Bitboard {
        self.sides.0[side.index()]
    }

    /// The squares of both sides' pieces of one kind.
    #[inline]
    pub const fn by_kind(&self, kind: PieceKind) -> Bitboard {
        self.kinds[kind.index()]
    }

    /// The squares of all pieces.
    #[inline]
    pub const fn occupied(&self) -> Bitboard {
        Bitboard(self.by_side(Color::White).0 | self.by_side(Color::Black).0)
    }

    /// Every piece with its square, from a1 to h8.
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// let board: Board = "4k3/8/8/8/8/8/8/R3K3 w - - 0 1".parse()?;
    /// let values = board.placement().map(|(piece, _)| piece.kind().exchange_value() * piece.color().sign());
    /// assert_eq!(values.sum::<i32>(), 500);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn placement(&self) -> impl Iterator<Item = (Piece, Square)> + '_ {
        self.occupied().into_iter().filter_map(|square| Some((self.piece_on(square)?, square)))
    }

    /// Where a side's king stands.
    #[inline]
    pub const fn king(&self, side: Color) -> Square {
        self.kings.0[side.index()]
    }

    /// The castling rights that remain.
    ///
    /// ```
    /// use tabia_board::{Board, CastlingRights, Color, Wing};
    ///
    /// let board: Board = "4k3/8/8/8/8/8/8/4K2R w K - 0 1".parse()?;
    /// assert_eq!(board.castling_rights(), CastlingRights::of(Color::White, Wing::Kingside));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn castling_rights(&self) -> CastlingRights {
        let mut rights = CastlingRights::empty();
        for rook in self.castling_rooks {
            let side = if rook.rank() == Rank::First { Color::White } else { Color::Black };
            rights |= CastlingRights::of(side, Wing::of(self.king(side), rook));
        }
        rights
    }

    /// The square of the rook with which `side` may still castle on `wing`.
    #[inline]
    pub fn castling_rook(&self, side: Color, wing: Wing) -> Option<Square> {
        let rooks = self.castling_rooks & self.by_side(side);
        rooks.into_iter().find(|&rook| Wing::of(self.king(side), rook) == wing)
    }

    /// The squares of all rooks that may still castle.
    #[inline]
    pub const fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// Whether it has castling rights that only Chess960 allows.
    pub fn needs_chess960(&self) -> bool {
        self.chess960_rooks().any()
    }

    /// The rooks that may castle, but could not in standard chess.
    pub(crate) fn chess960_rooks(&self) -> Bitboard {
        let corners = File::A.bitboard() | File::H.bitboard();
        let standard = |side| {
            if self.king(side).file() == File::E { self.by_side(side) & corners } else { Bitboard::EMPTY }
        };
        self.castling_rooks & !(standard(Color::White) | standard(Color::Black))
    }

    /// The square to which a pawn can legally capture en passant. FENs and keys use this one.
    ///
    /// ```
    /// use tabia_board::{Board, Square};
    ///
    /// let board: Board = "4k3/8/8/8/3p4/8/P3P3/4K3 w - - 0 1".parse()?;
    /// assert_eq!(board.play(board.parse_san("e4")?)?.en_passant(), Some(Square::E3));
    /// assert_eq!(board.play(board.parse_san("a4")?)?.en_passant(), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// The en passant square if a pawn attacks it, even if the capture is illegal, as a Polyglot key counts it. When
    /// the capture is illegal, `==` and the FEN ignore this square.
    #[inline]
    pub const fn pseudo_legal_en_passant(&self) -> Option<Square> {
        self.pseudo_legal_en_passant
    }

    /// The plies since the last capture or pawn move.
    #[inline]
    pub const fn halfmove_clock(&self) -> u16 {
        self.halfmove_clock
    }

    /// The number of the move, which starts at 1 and grows after Black has moved.
    #[inline]
    pub const fn move_number(&self) -> u32 {
        self.move_number
    }

    /// The same position at move 1 with a clock of 0, so that transpositions are equal.
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// let later: Board = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 4 3".parse()?;
    /// assert_ne!(later, Board::start());
    /// assert_eq!(later.without_counters(), Board::start());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    #[must_use]
    pub const fn without_counters(&self) -> Self {
        Self { halfmove_clock: 0, move_number: 1, ..*self }
    }

    /// A hash of all that the repetition rule compares: pieces, turn, castling and legal en passant.
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// let after = |moves: [&str; 3]| {
    ///     moves.iter().fold(Board::start(), |board, text| board.play_unchecked(board.parse_san(text).unwrap()))
    /// };
    /// assert_eq!(after(["e4", "e5", "Nf3"]).key(), after(["Nf3", "e5", "e4"]).key());
    /// ```
    #[inline]
    pub const fn key(&self) -> u64 {
        self.key
    }

    /// A hash of the pawns alone: zero if there are none.
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// let board = Board::start();
    /// assert_eq!(board.play(board.parse_san("Nf3")?)?.pawn_key(), board.pawn_key());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn pawn_key(&self) -> u64 {
        self.pawn_key
    }

    /// A hash of one side's king and pieces, without its pawns. The board does not store it, so this loops over the
    /// pieces. [`NonPawnKeys`](crate::zobrist::NonPawnKeys) updates it incrementally instead.
    #[inline]
    pub fn non_pawn_key(&self, side: Color) -> u64 {
        let pieces = self.by_side(side) - self.by_kind(PieceKind::Pawn);
        pieces.into_iter().fold(0, |key, square| key ^ keys::occupant(self.piece_on(square), square))
    }

    /// How many of each piece there are.
    #[inline]
    pub const fn material_key(&self) -> MaterialKey {
        self.material
    }

    /// The piece that a legal move moves: the king if it castles, and the pawn if it promotes. For a move from an
    /// empty square the answer means nothing.
    #[inline]
    pub const fn moved_piece(&self, mv: Move) -> Piece {
        match self.piece_on(mv.from()) {
            Some(piece) => piece,
            None => Piece::WhitePawn,
        }
    }

    /// The kind of piece that a legal move captures.
    ///
    /// ```
    /// use tabia_board::{Board, PieceKind};
    ///
    /// let board: Board = "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2".parse()?;
    /// assert_eq!(board.captured(board.parse_san("exd6")?), Some(PieceKind::Pawn));
    /// assert_eq!(board.captured(board.parse_san("e6")?), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn captured(&self, mv: Move) -> Option<PieceKind> {
        match self.piece_on(mv.to()) {
            Some(piece) if !mv.is_castling() => Some(piece.kind()),
            None if mv.is_en_passant() => Some(PieceKind::Pawn),
            _ => None,
        }
    }

    /// Whether a legal move is a capture or a promotion: one of [`MoveSet::Noisy`].
    #[inline]
    pub const fn is_noisy(&self, mv: Move) -> bool {
        if mv.is_normal() { self.piece_on(mv.to()).is_some() } else { !mv.is_castling() }
    }

    #[inline]
    fn diagonal_sliders(&self) -> Bitboard {
        self.by_kind(PieceKind::Bishop) | self.by_kind(PieceKind::Queen)
    }

    #[inline]
    fn straight_sliders(&self) -> Bitboard {
        self.by_kind(PieceKind::Rook) | self.by_kind(PieceKind::Queen)
    }

    fn identity(&self) -> impl Eq {
        let counters = (self.halfmove_clock, self.move_number);
        (self.kinds, self.sides, self.side_to_move, self.castling_rooks, self.en_passant, counters)
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key.hash(hasher);
    }
}

impl Default for Board {
    fn default() -> Self {
        Self::start()
    }
}
