//! What a plug-in looks at, which decides whether its scores can be cached.

use tabia_board::{Board, Color};

bitflags::bitflags! {
    /// The features of the board that a plug-in reads. Its results are cached under a key of just those features,
    /// unless it reads [`EVERYTHING`](Self::EVERYTHING). The conformance check catches a plug-in that reads more than
    /// it declares.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Reads: u32 {
        /// How many of each piece there are.
        const MATERIAL = 1;
        /// Where the pawns stand.
        const PAWNS = 1 << 1;
        /// Where the kings stand.
        const KINGS = 1 << 2;
        /// The castling rights.
        const CASTLING = 1 << 3;
        /// Whose turn it is.
        const SIDE_TO_MOVE = 1 << 4;
        /// Anything at all.
        const EVERYTHING = !0;
    }
}

impl Reads {
    /// What a king plug-in usually reads.
    pub(crate) const PAWNS_AND_KINGS: Self = Self::PAWNS.union(Self::KINGS);

    /// A cache key made of the declared features, or `None` if the plug-in reads anything that no key covers.
    #[inline(always)]
    pub(crate) fn key(self, board: &Board) -> Option<u64> {
        const KEYED: u32 = (Reads::SIDE_TO_MOVE.bits() << 1) - 1;
        // Fast paths for the three usual sets.
        match self {
            Self::MATERIAL => Some(board.material_key().bits()),
            Self::PAWNS => Some(board.pawn_key()),
            Self::PAWNS_AND_KINGS => Some(Self::PAWNS_AND_KINGS.mix(board)),
            _ => (self.bits() <= KEYED).then(|| self.mix(board)),
        }
    }

    #[inline(always)]
    pub(crate) fn mix(self, board: &Board) -> u64 {
        let feature = |flag: Self, value: u64| if self.contains(flag) { value } else { 0 };
        let kings = (board.king(Color::White).index() << 6 | board.king(Color::Black).index()) as u64;
        let rooks = board.castling_rooks().0;
        // The small features occupy separate bits, so only the pawn and material keys can collide with them.
        let small = feature(Self::KINGS, kings << 17)
            | feature(Self::SIDE_TO_MOVE, (board.side_to_move() as u64) << 16)
            | feature(Self::CASTLING, rooks.rotate_left(8));
        feature(Self::PAWNS, board.pawn_key())
            ^ feature(Self::MATERIAL, board.material_key().bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            ^ small
    }
}
