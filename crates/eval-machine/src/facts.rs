//! What the pawn plug-in finds out for the others.

use tabia_board::{Bitboard, Board, Color, PerSide, PieceKind, attacks};

/// What the pawn plug-in tells the later ones about the pawns. It is cached with the pawns' score.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(C)]
pub struct PawnFacts {
    /// Each side's pawns that no pawn can stop or block.
    pub passed: PerSide<Bitboard>,
    /// The squares that each side's pawns attack.
    pub attacks: PerSide<Bitboard>,
    /// The squares that each side's pawns attack, or could by advancing.
    pub attack_span: PerSide<Bitboard>,
    /// The whole of each file on which a side has no pawn.
    pub half_open_files: PerSide<Bitboard>,
    /// Spare words in which your own pawn plug-in can pass data to your other plug-ins. The standard plug-ins leave
    /// them zero and never read them.
    pub custom: [u64; 4],
}

impl PawnFacts {
    /// The facts of a position. Your own pawn plug-in starts from these, and changes what it likes.
    #[inline(always)]
    pub fn new(board: &Board) -> Self {
        let pawns = PerSide::from_fn(|side| board.pieces(side, PieceKind::Pawn));
        let attacks = PerSide::from_fn(|side| attacks::pawns(side, pawns[side]));
        let attack_span = PerSide::from_fn(|side| attacks[side] | attacks[side].ahead(side));
        let all = board.by_kind(PieceKind::Pawn);
        Self {
            passed: PerSide::from_fn(|side| pawns[side] & !(all.ahead(!side) | attack_span[!side])),
            half_open_files: PerSide::from_fn(|side| {
                !(pawns[side] | pawns[side].ahead(Color::White) | pawns[side].ahead(Color::Black))
            }),
            attacks,
            attack_span,
            custom: [0; 4],
        }
    }
}
