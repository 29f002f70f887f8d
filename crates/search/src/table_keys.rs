//! The keys under which positions are stored in the transposition table.

use tabia_board::{Board, Move, PieceKind};
use tabia_tt::Table;

/// The table, and what turns a position's key into the key of its entry.
#[derive(Clone, Copy)]
pub(crate) struct TableKeys<'a> {
    pub(crate) table: &'a Table,
    /// Mixed into every key, so that another evaluation's entries are never found.
    pub(crate) salt: u64,
}

impl TableKeys<'_> {
    #[inline]
    pub(crate) fn of(self, board: &Board) -> u64 {
        self.with_clock(board.key(), board.halfmove_clock())
    }

    /// Prefetches the entry of the position after a move. A read from memory takes longer than starting the child node,
    /// so call this as early as possible.
    #[inline]
    pub(crate) fn prefetch_after(self, board: &Board, mv: Move) {
        let resets = board.piece_on(mv.to()).is_some() | board.by_kind(PieceKind::Pawn).contains(mv.from());
        let clock = if resets { 0 } else { board.halfmove_clock().saturating_add(1) };
        self.table.prefetch(self.with_clock(board.likely_key_after(mv), clock));
    }

    /// Near the fifty-move draw a score depends on the halfmove clock. So from a clock of 24 on, each range of eight
    /// plies has different keys.
    #[inline]
    fn with_clock(self, key: u64, clock: u16) -> u64 {
        key ^ self.salt ^ u64::from(clock.saturating_sub(16) / 8)
    }
}
