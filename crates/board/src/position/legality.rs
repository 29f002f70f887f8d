//! Whether one given move is legal.

use crate::{Bitboard, Board, Move, MoveKind, PieceKind, Rank, Square, attacks, castling, tuned};

impl Board {
    /// Whether a move is legal in this position. It accepts any move, such as one from a transposition table.
    ///
    /// ```
    /// use tabia_board::{Board, Move, MoveKind, Square};
    ///
    /// let board = Board::start();
    /// assert!(board.is_legal(Move::new(Square::E2, Square::E4, MoveKind::Normal)));
    /// assert!(!board.is_legal(Move::new(Square::E2, Square::E5, MoveKind::Normal)));
    /// ```
    #[inline]
    pub fn is_legal(&self, mv: Move) -> bool {
        tuned(
            #[inline(always)]
            || self.allows(mv),
        )
    }

    /// The legal move from one square to another, if there is one. Castling may be given as the king's
    /// move of two or more files, or as the king taking its rook.
    ///
    /// ```
    /// use tabia_board::{Board, Square};
    ///
    /// // What a click on two squares means.
    /// let board: Board = "4k3/8/8/8/8/8/8/4K2R w K - 0 1".parse()?;
    /// assert_eq!(board.find_move(Square::E1, Square::G1, None), Some(board.parse_san("O-O")?));
    /// assert_eq!(board.find_move(Square::E1, Square::E3, None), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn find_move(&self, from: Square, to: Square, promotion: Option<PieceKind>) -> Option<Move> {
        let legal = |to, kind| Some(Move::new(from, to, kind)).filter(|&mv| self.is_legal(mv));
        if let Some(kind) = promotion {
            return legal(to, MoveKind::Promotion(kind));
        }
        legal(to, MoveKind::Normal).or_else(|| legal(to, MoveKind::EnPassant)).or_else(|| {
            let mut castlings =
                self.castling_rooks.into_iter().filter_map(|rook| legal(rook, MoveKind::Castling));
            castlings.find(|mv| mv.to() == to || (mv.destination() == to && from.distance(to) > 1))
        })
    }

    #[inline(always)]
    fn allows(&self, mv: Move) -> bool {
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let Some(piece) = self.piece_on(from).filter(|piece| piece.color() == us) else { return false };
        match (piece.kind(), mv.kind()) {
            (PieceKind::King, MoveKind::Normal) => {
                let attackers = self.attackers(to, self.occupied() ^ from.bitboard());
                (attacks::king(from) & !self.by_side(us)).contains(to)
                    && (attackers & self.by_side(!us)).is_empty()
            }
            (PieceKind::King, MoveKind::Castling) => {
                (self.castling_rooks & self.by_side(us)).contains(to)
                    && self.castling_is_clear(from, to)
                    && self.castling_is_safe(from, to, self.attacked_by(!us))
            }
            (PieceKind::Pawn, MoveKind::EnPassant) => {
                self.en_passant == Some(to)
                    && attacks::pawn(us, from).contains(to)
                    && self.en_passant_is_safe(from, to)
            }
            (PieceKind::Pawn, MoveKind::Normal | MoveKind::Promotion(_)) => {
                (to.rank() == Rank::Eighth.relative_to(us)) != mv.is_normal()
                    && (self.pawn_reach(from) & self.safe_targets(from)).contains(to)
            }
            (_, MoveKind::Normal) => {
                (attacks::of(piece, from, self.occupied()) & self.safe_targets(from)).contains(to)
            }
            _ => false,
        }
    }

    #[inline]
    fn pawn_reach(&self, from: Square) -> Bitboard {
        let (us, empty) = (self.side_to_move, !self.occupied());
        let single = from.bitboard().forward(us) & empty;
        let double = single.forward(us) & empty & Rank::Fourth.relative_to(us).bitboard();
        single | double | attacks::pawn(us, from) & self.by_side(!us)
    }

    /// Where a piece other than the king may go without leaving the king in check.
    #[inline(always)]
    fn safe_targets(&self, from: Square) -> Bitboard {
        let king = self.king(self.side_to_move);
        let line = if self.pinned.contains(from) { attacks::line(king, from) } else { Bitboard::FULL };
        line & self.check_answers(king) & !self.by_side(self.side_to_move)
    }

    /// The squares on which a piece captures or blocks the checker. That is every square if the king is not in check,
    /// and none in double check.
    #[inline]
    pub(super) fn check_answers(&self, king: Square) -> Bitboard {
        match self.checkers.first() {
            None => Bitboard::FULL,
            Some(_) if self.checkers.several() => Bitboard::EMPTY,
            Some(checker) => attacks::between(king, checker) | self.checkers,
        }
    }

    /// Whether an en passant capture leaves the king safe. Two pawns leave their squares at once, which the pin mask
    /// does not cover, so this computes the attacks on the king after the capture.
    #[inline]
    pub(super) fn en_passant_is_safe(&self, from: Square, to: Square) -> bool {
        let us = self.side_to_move;
        let victim = Square::new(to.file(), from.rank()).bitboard();
        let occupied = self.occupied() ^ from.bitboard() ^ victim | to.bitboard();
        (self.attackers(self.king(us), occupied) & self.by_side(!us) & !victim).is_empty()
    }

    /// Whether the king and the rook have nothing but each other in their way.
    #[inline(always)]
    pub(super) fn castling_is_clear(&self, king: Square, rook: Square) -> bool {
        // A piece between the two is the most common obstacle, and the cheapest to test for.
        if (attacks::between(king, rook) & self.occupied()).any() {
            return false;
        }
        let (king_to, rook_to) = castling::destinations(king, rook);
        let paths = attacks::between(king, king_to)
            | attacks::between(rook, rook_to)
            | king_to.bitboard()
            | rook_to.bitboard();
        (paths & (self.occupied() ^ king.bitboard() ^ rook.bitboard())).is_empty()
    }

    /// Whether the king's path is free of attacks. The rook must not be pinned either, because in Chess960 it may be
    /// the only piece that shields the king's destination.
    #[inline(always)]
    pub(super) fn castling_is_safe(&self, king: Square, rook: Square, attacked: Bitboard) -> bool {
        let (king_to, _) = castling::destinations(king, rook);
        let path = king.bitboard() | attacks::between(king, king_to) | king_to.bitboard();
        (path & attacked).is_empty() && !self.pinned.contains(rook)
    }
}
