//! The same workloads on `gigachess` and `laura_core`, each used in the fastest way that it documents.

use std::fmt::Write;
use std::hint::black_box;

use gigachess::movegen::{MoveList, MoveSink};
use gigachess::{Role, san};
use laura_core::{AllMoves, Color, TacticalMoves, enumerate_legal_moves};
use tabia_board::{Bitboard, Board, Move};

use crate::alpha_beta::{self, Position};
use crate::notation::for_each_ply;
use crate::perft::contestant;
use crate::{Contestant, sample};

const SOUND: &str = "the peer reads what we wrote";

type Giga = gigachess::Board;
type Laura = laura_core::Board;

/// See [`crate::perft::bulk`].
pub fn bulk_perft() -> Vec<Contestant> {
    vec![
        contestant(Giga::NAME, 0, Giga::parse, |board, depth| board.perft(depth.into())),
        contestant(Laura::NAME, 0, Laura::parse, laura_bulk),
    ]
}

fn laura_bulk(board: &Laura, depth: u8) -> u64 {
    let mut leaves = 0;
    if depth == 1 {
        enumerate_legal_moves::<AllMoves, _>(board, |_| {
            leaves += 1;
            true
        });
    } else {
        for &mv in laura_core::gen_moves::<AllMoves>(board).as_slice() {
            leaves += laura_bulk(&board.make_move(mv), depth - 1);
        }
    }
    leaves
}

/// See [`crate::perft::every_move`].
pub fn every_move_perft() -> Vec<Contestant> {
    vec![
        contestant(Giga::NAME, 1, Giga::parse, giga_every_move),
        contestant(Laura::NAME, 1, Laura::parse, laura_every_move),
    ]
}

fn giga_every_move(board: &Giga, depth: u8) -> u64 {
    let (mut leaves, mut moves) = (0, MoveList::new());
    board.generate_moves_into(&mut moves);
    for &mv in moves.as_slice() {
        let mut child = *board;
        child.make_move_unchecked(mv);
        black_box(&child);
        leaves += if depth > 1 { giga_every_move(&child, depth - 1) } else { 1 };
    }
    leaves
}

fn laura_every_move(board: &Laura, depth: u8) -> u64 {
    let mut leaves = 0;
    for &mv in laura_core::gen_moves::<AllMoves>(board).as_slice() {
        let child = board.make_move(mv);
        black_box(&child);
        leaves += if depth > 1 { laura_every_move(&child, depth - 1) } else { 1 };
    }
    leaves
}

/// See [`alpha_beta::captures`].
pub fn captures() -> Vec<Contestant> {
    vec![alpha_beta::captures::<Giga>(), alpha_beta::captures::<Laura>()]
}

/// See [`alpha_beta::search`].
pub fn searches() -> Vec<Contestant> {
    vec![alpha_beta::search::<Giga>(), alpha_beta::search::<Laura>()]
}

/// See [`crate::notation::read_fen`].
pub fn read_fen() -> Vec<Contestant> {
    let fen = |board: &Board, _| board.to_string();
    vec![
        for_each_ply(Giga::NAME, fen, |fen, _| Giga::parse(fen)),
        for_each_ply(Laura::NAME, fen, |fen, _| Laura::parse(fen)),
    ]
}

/// See [`crate::notation::write_fen`].
pub fn write_fen() -> Vec<Contestant> {
    vec![
        for_each_ply(Giga::NAME, |board, _| Giga::parse(&board.to_string()), |board, _| board.to_fen()),
        for_each_ply(Laura::NAME, |board, _| Laura::parse(&board.to_string()), |board, _| board.to_fen()),
    ]
}

fn giga_with_san(board: &Board, mv: Move) -> (Giga, String) {
    (Giga::parse(&board.to_string()), board.san(mv).to_string())
}

/// See [`crate::notation::read_san`]. `laura_core` reads no SAN.
pub fn read_san() -> Vec<Contestant> {
    vec![for_each_ply(Giga::NAME, giga_with_san, |(board, text), _| {
        san::san_to_move(board, text).expect(SOUND)
    })]
}

/// See [`crate::notation::write_san`].
pub fn write_san() -> Vec<Contestant> {
    let giga = |board: &Board, mv| {
        let (board, text) = giga_with_san(board, mv);
        (san::san_to_move(&board, &text).expect(SOUND), board)
    };
    let laura = |board: &Board, mv: Move| {
        let board = Laura::parse(&board.to_string());
        (board.find_move(&mv.to_string()).expect(SOUND), board)
    };
    vec![
        for_each_ply(Giga::NAME, giga, |(mv, board), _| san::move_to_san(board, *mv)),
        for_each_ply(Laura::NAME, laura, |(mv, board), text| write!(text, "{}", board.to_san(*mv))),
    ]
}

/// See [`crate::notation::read_pgn`]. `gigachess` reads only the moves of one game, so it is given those ready cut out.
pub fn read_pgn() -> Vec<Contestant> {
    let cut_out = |file: Vec<u8>| {
        let text = String::from_utf8(file).expect("we wrote it");
        Vec::from_iter(text.split("\n\n").filter(|part| part.starts_with("1.")).map(str::to_owned))
    };
    let start = Board::start().to_string();
    vec![Contestant::new("gigachess, the moves alone", sample::pgn_files().map(cut_out), move |games| {
        let read =
            |moves: &String| gigachess::database::parse_movetext_to_moves2(&start, moves).expect(SOUND);
        games.iter().map(|moves| (read(moves).len() / size_of::<u16>()) as u64).sum()
    })]
}

/// Visits the moves to some squares. `gigachess` has no generator of captures, but gives its moves a set at a time.
struct Visit<F> {
    targets: u64,
    visit: F,
}

impl<F: FnMut(gigachess::Move)> Visit<F> {
    #[inline(always)]
    fn each(&mut self, targets: u64, from: impl Fn(u8) -> u8, promotion: Option<Role>) {
        for to in Bitboard(targets & self.targets).into_iter().map(|to| to as u8) {
            (self.visit)(gigachess::Move::new(gigachess::Square(from(to)), gigachess::Square(to), promotion));
        }
    }
}

impl<F: FnMut(gigachess::Move)> MoveSink for Visit<F> {
    #[inline(always)]
    fn push_targets(&mut self, from: u8, targets: u64) {
        self.each(targets, |_| from, None);
    }

    #[inline(always)]
    fn push_pawn_targets_offset(&mut self, targets: u64, offset: i8) {
        self.each(targets, |to| to.wrapping_add_signed(-offset), None);
    }

    #[inline(always)]
    fn push_pawn_promotions_offset(&mut self, targets: u64, offset: i8) {
        for role in [Role::Queen, Role::Rook, Role::Bishop, Role::Knight] {
            self.each(targets, |to| to.wrapping_add_signed(-offset), Some(role));
        }
    }

    #[inline(always)]
    fn push_one(&mut self, mv: gigachess::Move) {
        if self.targets & mv.to().bit() != 0 {
            (self.visit)(mv);
        }
    }
}

impl Position for Giga {
    const NAME: &'static str = "gigachess";
    type Move = gigachess::Move;

    fn parse(fen: &str) -> Self {
        gigachess::fen::parse_fen(fen).expect(SOUND)
    }

    #[inline(always)]
    fn for_each_move(&self, only_captures: bool, visit: impl FnMut(Self::Move)) {
        let targets = if only_captures { self.occ_color(self.turn().other()) } else { !0 };
        self.generate_moves_into(&mut Visit { targets, visit });
    }

    #[inline(always)]
    fn describe(mv: Self::Move) -> (usize, usize, Option<usize>) {
        (mv.from().index(), mv.to().index(), mv.promotion().map(Role::index))
    }

    #[inline(always)]
    fn kind_on(&self, square: usize) -> Option<usize> {
        self.piece_at(gigachess::Square(square as u8)).map(|piece| piece.role.index())
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        self.in_check()
    }

    #[inline(always)]
    fn after(&mut self, mv: Self::Move, search: impl FnOnce(&mut Self) -> i32) -> i32 {
        let mut child = *self;
        child.make_move_unchecked(mv);
        search(&mut child)
    }
}

impl Position for Laura {
    const NAME: &'static str = "laura_core";
    type Move = laura_core::Move;

    fn parse(fen: &str) -> Self {
        fen.parse().expect(SOUND)
    }

    /// Its tactical moves leave out the captures that promote to less than a queen.
    #[inline(always)]
    fn for_each_move(&self, only_captures: bool, mut visit: impl FnMut(Self::Move)) {
        let seventh_rank = if self.side() == Color::White { 0xff << 48 } else { 0xff << 8 };
        let handler = |mv| {
            visit(mv);
            true
        };
        if only_captures && self.allied_pawns().0 & seventh_rank == 0 {
            enumerate_legal_moves::<TacticalMoves, _>(self, handler);
        } else {
            enumerate_legal_moves::<AllMoves, _>(self, handler);
        }
    }

    #[inline(always)]
    fn describe(mv: Self::Move) -> (usize, usize, Option<usize>) {
        let promotion = mv.is_promotion().then(|| mv.get_prom(Color::White).piece_index());
        (mv.get_src().to_index(), mv.get_dest().to_index(), promotion)
    }

    #[inline(always)]
    fn kind_on(&self, square: usize) -> Option<usize> {
        self.piece_on(laura_core::Square::from_index(square)).map(laura_core::Piece::piece_index)
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        self.checkers.0 != 0
    }

    #[inline(always)]
    fn after(&mut self, mv: Self::Move, search: impl FnOnce(&mut Self) -> i32) -> i32 {
        search(&mut self.make_move(mv))
    }
}
