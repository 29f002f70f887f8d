//! The squares that one side attacks.

use tabia_board::{Bitboard, Board, Color, PieceKind, Square, attacks};

use crate::PawnFacts;

/// What one side attacks, gathered piece by piece.
pub(super) struct Control {
    by_kind: [Bitboard; PieceKind::COUNT],
    pub(super) any: Bitboard,
    pub(super) twice: Bitboard,
    /// The enemy king's square and those around it.
    pub(super) king_zone: Bitboard,
    /// How many pieces of each kind attack that zone.
    pub(super) zone_attackers: [usize; PieceKind::COUNT],
    /// How many attacks they make on it.
    pub(super) zone_attacks: usize,
}

impl Control {
    /// The attacks of the king and the pawns.
    #[inline(always)]
    pub(super) fn new(side: Color, board: &Board, facts: &PawnFacts) -> Self {
        let (by_pawns, by_king) = (facts.attacks[side], attacks::king(board.king(side)));
        let ahead = board.pieces(side, PieceKind::Pawn).forward(side);
        let mut by_kind = [Bitboard::EMPTY; PieceKind::COUNT];
        by_kind[PieceKind::Pawn.index()] = by_pawns;
        by_kind[PieceKind::King.index()] = by_king;
        Self {
            by_kind,
            any: by_pawns | by_king,
            twice: by_pawns & by_king | ahead.east() & ahead.west(),
            king_zone: KING_ZONES[board.king(!side).index()],
            zone_attackers: [0; PieceKind::COUNT],
            zone_attacks: 0,
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, kind: PieceKind, attacked: Bitboard) {
        self.by_kind[kind.index()] |= attacked;
        self.twice |= self.any & attacked;
        self.any |= attacked;
        self.zone_attackers[kind.index()] += usize::from((attacked & self.king_zone).any());
        self.zone_attacks += (attacked & self.king_zone).len();
    }

    #[inline(always)]
    pub(super) fn by(&self, kind: PieceKind) -> Bitboard {
        self.by_kind[kind.index()]
    }
}

/// The king zone for each square. It always has nine squares: on an edge it shifts inwards, so that a king in the
/// corner does not look safer.
static KING_ZONES: [Bitboard; 64] = {
    const fn inner(line: usize) -> usize {
        line + (line == 0) as usize - (line == 7) as usize
    }
    let (mut zones, mut index) = ([Bitboard::EMPTY; 64], 0);
    while index < 64 {
        let centre = Square::ALL[8 * inner(index / 8) + inner(index % 8)];
        zones[index] = Bitboard(attacks::king(centre).0 | centre.bitboard().0);
        index += 1;
    }
    zones
};
