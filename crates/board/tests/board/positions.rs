//! Random positions and games for the property tests.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabia_board::{Board, BoardBuilder, Color, File, Piece, PieceKind, Rank, Square};

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// Every position of a random game from the standard start, a double Fischer one or a random set-up.
pub(crate) fn game() -> impl Strategy<Value = Vec<Board>> {
    let double_fischer = (0..960_u16, 0..960_u16).prop_map(|(w, b)| Board::double_chess960(w, b).unwrap());
    prop_oneof![
        1 => played_from(Just(Board::start()), 200),
        2 => played_from(double_fischer, 200),
        9 => played_from(any::<u64>().prop_map(set_up), 8),
    ]
}

/// The last position of a random game.
pub(crate) fn position() -> impl Strategy<Value = Board> {
    game().prop_map(|boards| boards[boards.len() - 1])
}

fn played_from(start: impl Strategy<Value = Board>, plies: usize) -> impl Strategy<Value = Vec<Board>> {
    (start, 0..plies, any::<u64>()).prop_map(|(mut board, plies, seed)| {
        let (mut random, mut boards) = (Rng::with_seed(seed), vec![board]);
        for _ in 0..plies {
            let Some(mv) = random.choice(board.legal_moves()) else { break };
            board = board.play(mv).unwrap();
            boards.push(board);
        }
        boards
    })
}

/// A position that no game need reach, rich in castling, en passant, pins and checks.
pub(crate) fn set_up(seed: u64) -> Board {
    let mut random = Rng::with_seed(seed);
    loop {
        let mut builder = BoardBuilder::new();
        for _ in 0..random.usize(..28) {
            let (square, piece) = (Square::ALL[random.usize(..64)], Piece::ALL[random.usize(..10)]);
            if piece.kind() != PieceKind::Pawn || !matches!(square.rank(), Rank::First | Rank::Eighth) {
                builder.put(square, piece);
            }
        }
        let us = Color::ALL[random.usize(..2)];
        if random.bool() {
            add_en_passant(&mut builder, us, &mut random);
        }
        Color::ALL.into_iter().for_each(|side| add_king(&mut builder, side, &mut random));
        if let Ok(board) = builder.side_to_move(us).halfmove_clock(random.u16(..120)).build() {
            return board;
        }
    }
}

fn add_en_passant(builder: &mut BoardBuilder, us: Color, random: &mut Rng) {
    let file = File::ALL[random.usize(..8)];
    let on = |rank| Square::new(file, rank).relative_to(us);
    builder.put(on(Rank::Fifth), Piece::new(!us, PieceKind::Pawn));
    builder.remove(on(Rank::Sixth)).remove(on(Rank::Seventh)).en_passant(Some(on(Rank::Sixth)));
    for beside in [-1, 1].into_iter().filter_map(|files| on(Rank::Fifth).offset(files, 0)) {
        if random.bool() {
            builder.put(beside, Piece::new(us, PieceKind::Pawn));
        }
    }
}

fn add_king(builder: &mut BoardBuilder, side: Color, random: &mut Rng) {
    let at_home = random.bool();
    let king = random.usize(..if at_home { 8 } else { 64 });
    builder.put(Square::ALL[king].relative_to(side), Piece::new(side, PieceKind::King));
    for wing in [0..king, king + 1..8].into_iter().filter(|_| at_home) {
        if let Some(file) = random.choice(wing) {
            let rook = Square::ALL[file].relative_to(side);
            builder.put(rook, Piece::new(side, PieceKind::Rook)).allow_castling(rook);
        }
    }
}
