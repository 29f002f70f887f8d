//! How winnable the pawns make a position.

use tabia_board::{Bitboard, Board, Color, PieceKind};

use crate::{PawnFacts, Weight, part};

part! {
    /// Changes to the draw scaling, by counts of pawns. No table has an entry for the count that is usual in a
    /// middlegame, which keeps the tuner from trading the scale against every other weight.
    #[derive(Clone, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Winnable {
        /// By the number of the leader's pawns, from none to four.
        leaders_pawns: [Weight; 5],
        /// This table and the next: by the number of passed pawns, from one up.
        leaders_passed: [Weight; 3],
        defenders_passed: [Weight; 2],
        /// The leader's pawns with no enemy pawn on their file, from two up.
        unopposed: [Weight; 3],
        /// Pairs of pawns that block each other, from two up.
        locked: [Weight; 4],
        /// The files from the leader's leftmost pawn to its rightmost, from none to six.
        span: [Weight; 7],
    }
}

impl Winnable {
    #[inline]
    pub(crate) fn weights(&self, leader: Color, board: &Board, facts: &PawnFacts) -> [Weight; 6] {
        let (ours, theirs) = (board.pieces(leader, PieceKind::Pawn), board.pieces(!leader, PieceKind::Pawn));
        let up_to = |table: &[Weight], count: usize| table.get(count).copied().unwrap_or_default();
        let from = |table: &[Weight], least: usize, count: usize| {
            count.checked_sub(least).map_or_else(Weight::default, |index| table[index.min(table.len() - 1)])
        };
        [
            up_to(&self.leaders_pawns, ours.len()),
            from(&self.leaders_passed, 1, facts.passed[leader].len()),
            from(&self.defenders_passed, 1, facts.passed[!leader].len()),
            from(&self.unopposed, 2, (ours & facts.half_open_files[!leader]).len()),
            from(&self.locked, 2, (ours.forward(leader) & theirs).len()),
            up_to(&self.span, file_span(ours)),
        ]
    }
}

/// How many files some squares are spread over: 0 to 8.
#[inline(always)]
pub(crate) fn file_span(squares: Bitboard) -> usize {
    let files = (squares | squares.ahead(Color::Black)).0 as u8;
    8_u32.saturating_sub(files.leading_zeros() + files.trailing_zeros()) as usize
}
