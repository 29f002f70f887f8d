//! What the pieces are worth in a static exchange evaluation (SEE).

use crate::{Color, Piece, PieceKind};

// This is a reference because a constant array would be built on the stack at each call.
const STANDARD_VALUES: &[i32; PieceKind::COUNT] = &[100, 300, 300, 500, 900, 0];

impl PieceKind {
    /// The value of this kind in [`Board::see`](crate::Board::see): 100 for a pawn, 300 for a knight or a bishop, 500
    /// for a rook, 900 for a queen and 0 for the king.
    #[inline]
    pub const fn exchange_value(self) -> i32 {
        STANDARD_VALUES[self.index()]
    }
}

/// Custom piece values for [`Board::see_with`](crate::Board::see_with).
///
/// ```
/// use tabia_board::{Board, ExchangeValues};
///
/// const VALUES: ExchangeValues = ExchangeValues::new([100, 420, 450, 650, 1250]);
/// let board: Board = "4k3/8/2p5/3n4/8/8/8/3RK3 w - - 0 1".parse()?;
/// assert_eq!(board.see_with(board.parse_san("Rxd5")?, &VALUES), 420 - 650);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExchangeValues {
    /// Indexed by piece, with a final 0 for an empty square, so that a look-up needs no branch.
    values: [i32; Piece::COUNT + 1],
    /// What a pawn gains by becoming a queen.
    pub(crate) promotion: i32,
    /// The order in which the kinds capture, cheapest first. A back rank has its own order, because a pawn that
    /// captures there becomes a queen.
    pub(crate) order: [PieceKind; PieceKind::COUNT],
    pub(crate) order_on_a_back_rank: [PieceKind; PieceKind::COUNT],
}

impl ExchangeValues {
    /// The values of [`PieceKind::exchange_value`], which [`Board::see`](crate::Board::see) uses.
    pub const STANDARD: Self = {
        let [pawn, knight, bishop, rook, queen, _] = *STANDARD_VALUES;
        Self::new([pawn, knight, bishop, rook, queen])
    };

    /// Takes the values of a pawn, a knight, a bishop, a rook and a queen, and clamps each to between 0 and a million.
    /// In an exchange the least valuable piece captures first; equal values capture in the order of this list.
    ///
    /// ```
    /// use tabia_board::{ExchangeValues, PieceKind};
    ///
    /// const VALUES: ExchangeValues = ExchangeValues::new([100, 320, 330, 500, 950]);
    /// assert_eq!(VALUES.of(PieceKind::Bishop), 330);
    /// ```
    pub const fn new(mut worths: [i32; 5]) -> Self {
        const MOST: i32 = 1_000_000;
        let (mut values, mut kind) = ([0; _], 0);
        while kind < worths.len() {
            worths[kind] = if worths[kind] < 0 {
                0
            } else if worths[kind] > MOST {
                MOST
            } else {
                worths[kind]
            };
            values[Piece::new(Color::White, PieceKind::ALL[kind]).index()] = worths[kind];
            values[Piece::new(Color::Black, PieceKind::ALL[kind]).index()] = worths[kind];
            kind += 1;
        }
        let [pawn, knight, bishop, rook, queen] = worths;
        let promotion = if queen > pawn { queen - pawn } else { 0 };
        let order_on_a_back_rank = cheapest_first([pawn + promotion, knight, bishop, rook, queen]);
        Self { values, promotion, order: cheapest_first(worths), order_on_a_back_rank }
    }

    /// What a kind is worth. The king is worth 0, since it is never taken.
    #[inline]
    pub const fn of(&self, kind: PieceKind) -> i32 {
        self.values[Piece::new(Color::White, kind).index()]
    }

    #[inline]
    pub(crate) fn of_occupant(&self, piece: Option<Piece>) -> i32 {
        self.values[piece.map_or(Piece::COUNT, Piece::index)]
    }
}

impl Default for ExchangeValues {
    fn default() -> Self {
        Self::STANDARD
    }
}

/// An insertion sort, which can run at compile time. The king stays last.
const fn cheapest_first(worths: [i32; 5]) -> [PieceKind; PieceKind::COUNT] {
    let (mut order, mut sorted) = (PieceKind::ALL, 1);
    while sorted < worths.len() {
        let mut place = sorted;
        while place > 0 && worths[order[place - 1].index()] > worths[order[place].index()] {
            order.swap(place - 1, place);
            place -= 1;
        }
        sorted += 1;
    }
    order
}
