//! Other libraries' boards, for the workloads of [`alpha_beta`].

use shakmaty::Position as _;

use crate::alpha_beta::{self, Position};
use crate::{Contestant, peers};

/// See [`alpha_beta::captures`].
pub fn captures() -> Vec<Contestant> {
    use alpha_beta::captures as on;
    vec![on::<chess::Board>(), on::<cozy_chess::Board>(), on::<shakmaty::Chess>(), on::<pleco::Board>()]
}

/// See [`alpha_beta::search`].
pub fn searches() -> Vec<Contestant> {
    use alpha_beta::search as on;
    vec![on::<chess::Board>(), on::<cozy_chess::Board>(), on::<shakmaty::Chess>(), on::<pleco::Board>()]
}

impl Position for chess::Board {
    const NAME: &'static str = "chess";
    type Move = chess::ChessMove;

    fn parse(fen: &str) -> Self {
        peers::chess_board(fen)
    }

    #[inline(always)]
    fn for_each_move(&self, only_captures: bool, visit: impl FnMut(Self::Move)) {
        let mut moves = chess::MoveGen::new_legal(self);
        if only_captures {
            moves.set_iterator_mask(*self.color_combined(!self.side_to_move()));
        }
        moves.for_each(visit);
    }

    #[inline(always)]
    fn describe(mv: Self::Move) -> (usize, usize, Option<usize>) {
        (mv.get_source().to_index(), mv.get_dest().to_index(), mv.get_promotion().map(|kind| kind.to_index()))
    }

    #[inline(always)]
    fn kind_on(&self, square: usize) -> Option<usize> {
        self.piece_on(chess::ALL_SQUARES[square]).map(|kind| kind.to_index())
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        *self.checkers() != chess::EMPTY
    }

    #[inline(always)]
    fn after(&mut self, mv: Self::Move, search: impl FnOnce(&mut Self) -> i32) -> i32 {
        search(&mut self.make_move_new(mv))
    }
}

impl Position for cozy_chess::Board {
    const NAME: &'static str = "cozy-chess";
    type Move = cozy_chess::Move;

    fn parse(fen: &str) -> Self {
        peers::cozy_board(fen)
    }

    #[inline(always)]
    fn for_each_move(&self, only_captures: bool, mut visit: impl FnMut(Self::Move)) {
        let targets =
            if only_captures { self.colors(!self.side_to_move()) } else { cozy_chess::BitBoard::FULL };
        self.generate_moves(|mut moves| {
            moves.to &= targets;
            moves.into_iter().for_each(&mut visit);
            false
        });
    }

    #[inline(always)]
    fn describe(mv: Self::Move) -> (usize, usize, Option<usize>) {
        (mv.from as usize, mv.to as usize, mv.promotion.map(|kind| kind as usize))
    }

    #[inline(always)]
    fn kind_on(&self, square: usize) -> Option<usize> {
        self.piece_on(cozy_chess::Square::index(square)).map(|kind| kind as usize)
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        !self.checkers().is_empty()
    }

    #[inline(always)]
    fn after(&mut self, mv: Self::Move, search: impl FnOnce(&mut Self) -> i32) -> i32 {
        let mut child = self.clone();
        child.play_unchecked(mv);
        search(&mut child)
    }
}

impl Position for shakmaty::Chess {
    const NAME: &'static str = "shakmaty";
    type Move = shakmaty::Move;

    fn parse(fen: &str) -> Self {
        peers::shakmaty_board(fen)
    }

    #[inline(always)]
    fn for_each_move(&self, only_captures: bool, visit: impl FnMut(Self::Move)) {
        let moves = if only_captures { self.capture_moves() } else { self.legal_moves() };
        moves.iter().copied().for_each(visit);
    }

    #[inline(always)]
    fn describe(mv: Self::Move) -> (usize, usize, Option<usize>) {
        (mv.from().map_or(0, usize::from), mv.to().into(), mv.promotion().map(|role| role as usize - 1))
    }

    #[inline(always)]
    fn kind_on(&self, square: usize) -> Option<usize> {
        self.board().role_at(shakmaty::Square::new(square as u32)).map(|role| role as usize - 1)
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        self.is_check()
    }

    #[inline(always)]
    fn after(&mut self, mv: Self::Move, search: impl FnOnce(&mut Self) -> i32) -> i32 {
        let mut child = self.clone();
        child.play_unchecked(mv);
        search(&mut child)
    }
}

impl Position for pleco::Board {
    const NAME: &'static str = "pleco";
    type Move = pleco::BitMove;

    fn parse(fen: &str) -> Self {
        peers::pleco_board(fen)
    }

    /// It generates captures alone only out of check, and then leaves out those that promote to less than a queen.
    #[inline(always)]
    fn for_each_move(&self, only_captures: bool, visit: impl FnMut(Self::Move)) {
        let pawns = self.piece_bb(self.turn(), pleco::PieceType::P);
        let may_promote = (pawns & self.turn().relative_rank(pleco::Rank::R7).bb()).is_not_empty();
        let moves = if only_captures && !self.in_check() && !may_promote {
            self.generate_moves_of_type(pleco::core::GenTypes::Captures)
        } else {
            self.generate_moves()
        };
        moves.iter().copied().for_each(visit);
    }

    #[inline(always)]
    fn describe(mv: Self::Move) -> (usize, usize, Option<usize>) {
        let promotion = mv.is_promo().then(|| mv.promo_piece() as usize - 1);
        (mv.get_src_u8().into(), mv.get_dest_u8().into(), promotion)
    }

    #[inline(always)]
    fn kind_on(&self, square: usize) -> Option<usize> {
        (self.piece_at_sq(pleco::SQ(square as u8)).type_of() as usize).checked_sub(1)
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        self.in_check()
    }

    #[inline(always)]
    fn after(&mut self, mv: Self::Move, search: impl FnOnce(&mut Self) -> i32) -> i32 {
        self.apply_move(mv);
        let score = search(self);
        self.undo_move();
        score
    }
}
