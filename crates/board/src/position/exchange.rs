//! Static exchange evaluation (SEE): what a move wins once both sides have finished capturing on its square.

use crate::{Bitboard, Board, Color, ExchangeValues, Move, PieceKind, Rank, Square, tuned};

impl Board {
    /// The material that a legal move wins, if both sides then capture on its square with their least valuable piece
    /// for as long as that gains. A slider joins in once the piece in front of it has captured. A pawn that would
    /// promote is ordered as a queen. Pins and checks are ignored, except that a king never captures a defended piece.
    ///
    /// ```
    /// let board: tabia_board::Board = "4k3/8/2p5/3n4/8/8/8/3RK3 w - - 0 1".parse()?;
    /// assert_eq!(board.see(board.parse_san("Rxd5")?), 300 - 500);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn see(&self, mv: Move) -> i32 {
        self.exchange_within(mv, i32::MIN, i32::MAX, || &ExchangeValues::STANDARD)
    }

    /// Whether [`see`](Self::see) is at least `threshold`. It stops as soon as that is known.
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// // The rook wins a pawn, and is then taken.
    /// let board: Board = "4k3/2p5/3p4/8/8/8/8/3RK3 w - - 0 1".parse()?;
    /// let capture = board.parse_san("Rxd6")?;
    /// assert!(board.see_at_least(capture, -400) && !board.see_at_least(capture, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        self.exchange_within(mv, threshold.saturating_sub(1), threshold, || &ExchangeValues::STANDARD)
            >= threshold
    }

    /// Like [`see`](Self::see), with custom piece values.
    ///
    /// ```
    /// use tabia_board::{Board, ExchangeValues};
    ///
    /// let board: Board = "4k3/2p5/3b4/8/4N3/8/8/4K3 w - - 0 1".parse()?;
    /// let values = ExchangeValues::new([100, 320, 330, 500, 950]);
    /// assert_eq!(board.see_with(board.parse_san("Nxd6+")?, &values), 10);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn see_with(&self, mv: Move, values: &ExchangeValues) -> i32 {
        self.exchange_within(mv, i32::MIN, i32::MAX, || values)
    }

    /// Like [`see_at_least`](Self::see_at_least), with custom piece values.
    #[inline]
    pub fn see_at_least_with(&self, mv: Move, threshold: i32, values: &ExchangeValues) -> bool {
        self.exchange_within(mv, threshold.saturating_sub(1), threshold, || values) >= threshold
    }

    /// The exchange's value, clamped to a window that narrows each time a side could stop capturing. The piece values
    /// come from a closure, so that the standard values are still constants inside the run-time dispatch.
    #[inline]
    fn exchange_within<'a>(
        &'a self,
        mv: Move,
        mut floor: i32,
        mut ceiling: i32,
        values: impl FnOnce() -> &'a ExchangeValues,
    ) -> i32 {
        tuned(
            #[inline(always)]
            move || {
                let Some((mut balance, mut exchange)) = Exchange::open(self, mv, values()) else {
                    return 0.clamp(floor, ceiling);
                };
                let us = self.side_to_move;
                loop {
                    // The opponent may decline to recapture, so we get at most the balance. At worst we lose the piece
                    // for nothing, which gives a lower bound.
                    ceiling = ceiling.min(balance);
                    if ceiling <= floor {
                        return floor;
                    }
                    if balance - exchange.greatest_gain() >= ceiling {
                        return ceiling;
                    }
                    let Some(loss) = exchange.capture(!us) else { return ceiling };
                    balance -= loss;
                    floor = floor.max(balance);
                    if floor >= ceiling {
                        return ceiling;
                    }
                    let Some(gain) = exchange.capture(us) else { return floor };
                    balance += gain;
                }
            },
        )
    }
}

/// A series of captures on one square.
struct Exchange<'a> {
    board: &'a Board,
    values: &'a ExchangeValues,
    square: Square,
    occupied: Bitboard,
    /// The value of the piece that now stands on the square.
    at_stake: i32,
    /// What a pawn gains by promoting on the square: 0 unless it is on a back rank.
    promotion: i32,
}

impl<'a> Exchange<'a> {
    /// What `mv` gains by itself, and the state after it. Castling starts no exchange.
    #[inline(always)]
    fn open(board: &'a Board, mv: Move, values: &'a ExchangeValues) -> Option<(i32, Self)> {
        let (mut gain, mut at_stake) =
            (values.of_occupant(board.piece_on(mv.to())), values.of_occupant(board.piece_on(mv.from())));
        let mut occupied = board.occupied() & !(mv.from().bitboard() | mv.to().bitboard());
        if !mv.is_normal() {
            match mv.promotion() {
                Some(kind) => (gain, at_stake) = (gain + values.of(kind) - at_stake, values.of(kind)),
                None if mv.is_castling() => return None,
                None => (gain, occupied) = (at_stake, occupied & !mv.en_passant_victim().bitboard()),
            }
        }
        let promotion =
            if matches!(mv.to().rank(), Rank::First | Rank::Eighth) { values.promotion } else { 0 };
        Some((gain, Self { board, values, square: mv.to(), occupied, at_stake, promotion }))
    }

    #[inline]
    fn greatest_gain(&self) -> i32 {
        self.at_stake + self.promotion
    }

    /// Makes `side`'s cheapest capture, if it has one, and returns the gain.
    #[inline(always)]
    fn capture(&mut self, side: Color) -> Option<i32> {
        let attackers = self.board.attackers(self.square, self.occupied) & self.occupied;
        let ours = attackers & self.board.by_side(side);
        if ours.is_empty() {
            return None;
        }
        let order = if self.promotion == 0 { &self.values.order } else { &self.values.order_on_a_back_rank };
        let &kind = order.iter().find(|&&kind| (ours & self.board.by_kind(kind)).any())?;
        self.occupied ^=
            (ours & self.board.by_kind(kind)).relative_to(side).first()?.relative_to(side).bitboard();
        if kind == PieceKind::King {
            let defenders = attackers | self.board.sliding_attackers(self.square, self.occupied);
            if (defenders & self.occupied & self.board.by_side(!side)).any() {
                return None;
            }
        }
        let promotion = if kind == PieceKind::Pawn { self.promotion } else { 0 };
        let gain = self.at_stake + promotion;
        self.at_stake = self.values.of(kind) + promotion;
        Some(gain)
    }
}
