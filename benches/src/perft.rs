//! Perft, with the last ply counted or with every move made; and making and weighing moves alone.

use std::hint::black_box;

use tabia_board::{Board, tuned};

use crate::{Contestant, sample};

/// The six positions of the Chess Programming Wiki's "Perft Results", each with its bulk-counted depth.
/// With every move made, the depth is one less.
pub(crate) const POSITIONS: [(&str, u8); 6] = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 5),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 4),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 5),
    ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 4),
    ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4),
    ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 4),
];

/// A contestant that runs `perft` to each position's depth less `shallower`. Each first move is a lap, from
/// a board that `parse` has read.
pub(crate) fn contestant<B: 'static>(
    name: &'static str,
    shallower: u8,
    parse: fn(&str) -> B,
    perft: fn(&B, u8) -> u64,
) -> Contestant {
    let inputs = POSITIONS.into_iter().flat_map(|(fen, depth)| {
        let root = sample::board(fen);
        let child = move |mv| parse(&root.play_unchecked(mv).to_string());
        root.legal_moves().into_iter().map(move |mv| (child(mv), depth - shallower - 1))
    });
    Contestant::new(name, inputs, move |(board, depth)| perft(board, *depth))
}

/// Leaves, with the last ply counted and not played.
pub fn bulk() -> Contestant {
    contestant("Tabia", 0, sample::board, Board::perft)
}

/// Leaves, with the whole board of each one made, keys and all.
pub fn every_move() -> Contestant {
    contestant("Tabia", 1, sample::board, make_every_move)
}

fn make_every_move(board: &Board, depth: u8) -> u64 {
    tuned(
        #[inline(always)]
        || {
            let mut leaves = 0;
            for &mv in &board.legal_moves() {
                let child = board.play_unchecked(mv);
                black_box(&child);
                leaves += if depth > 1 { make_every_move(&child, depth - 1) } else { 1 };
            }
            leaves
        },
    )
}

/// Positions of the sample games, each with its moves listed. Unlike those of a perft, one is not like the next.
pub fn list() -> Contestant {
    Contestant::new("Tabia", sample::laps(|board, _| *board), |boards| {
        boards.iter().for_each(|board| _ = black_box(&board.legal_moves()));
        boards.len() as u64
    })
}

/// Moves of the sample games, made.
pub fn make() -> Contestant {
    Contestant::new("Tabia", sample::laps(|board, mv| (*board, mv)), |moves| {
        tuned(
            #[inline(always)]
            || {
                for (board, mv) in moves {
                    black_box(&board.play_unchecked(*mv));
                }
            },
        );
        moves.len() as u64
    })
}

/// Legal moves of the sample games' positions, each tested for whether it loses an exchange.
pub fn exchange() -> Contestant {
    Contestant::new("Tabia", sample::laps(|board, _| (*board, board.legal_moves().to_vec())), |positions| {
        for (board, moves) in positions {
            black_box(moves.iter().filter(|&&mv| board.see_at_least(mv, 0)).count());
        }
        positions.iter().map(|(_, moves)| moves.len() as u64).sum()
    })
}
