//! The same workloads on other libraries, each used in the fastest way that it documents.

use std::fmt::Write;
use std::hint::black_box;
use std::ops::ControlFlow;

use cozy_chess::util::{display_san_move, parse_san_move};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position};
use tabia_board::{Board, Move};

use crate::notation::for_each_ply;
use crate::perft::contestant;
use crate::{Contestant, sample};

const SOUND: &str = "the peer reads what we wrote";

pub(crate) fn chess_board(fen: &str) -> chess::Board {
    fen.parse().expect(SOUND)
}

pub(crate) fn cozy_board(fen: &str) -> cozy_chess::Board {
    cozy_chess::Board::from_fen(fen, false).expect(SOUND)
}

pub(crate) fn pleco_board(fen: &str) -> pleco::Board {
    pleco::Board::from_fen(fen).expect(SOUND)
}

pub(crate) fn shakmaty_board(fen: &str) -> Chess {
    Fen::from_ascii(fen.as_bytes()).expect(SOUND).into_position(CastlingMode::Standard).expect(SOUND)
}

/// See [`crate::perft::bulk`].
pub fn bulk_perft() -> Vec<Contestant> {
    vec![
        contestant("chess", 0, chess_board, |board, depth| {
            chess::MoveGen::movegen_perft_test(board, depth.into()) as u64
        }),
        contestant("cozy-chess", 0, cozy_board, cozy_bulk),
        contestant("shakmaty", 0, shakmaty_board, |board, depth| shakmaty::perft(board, depth.into())),
        contestant("pleco", 0, pleco_board, |board, depth| pleco::board::perft::perft(board, depth.into())),
    ]
}

fn cozy_bulk(board: &cozy_chess::Board, depth: u8) -> u64 {
    let mut leaves = 0;
    if depth == 1 {
        board.generate_moves(|moves| {
            leaves += moves.len() as u64;
            false
        });
    } else {
        board.generate_moves(|moves| {
            for mv in moves {
                let mut child = board.clone();
                child.play_unchecked(mv);
                leaves += cozy_bulk(&child, depth - 1);
            }
            false
        });
    }
    leaves
}

/// See [`crate::perft::every_move`].
pub fn every_move_perft() -> Vec<Contestant> {
    vec![
        contestant("chess", 1, chess_board, chess_every_move),
        contestant("cozy-chess", 1, cozy_board, cozy_every_move),
        contestant("shakmaty", 1, shakmaty_board, |board, depth| {
            shakmaty_every_move(board, board.zobrist_hash(EnPassantMode::Legal), depth)
        }),
        contestant("pleco", 1, pleco_board, |board, depth| {
            pleco_every_move(&mut board.shallow_clone(), depth)
        }),
    ]
}

fn chess_every_move(board: &chess::Board, depth: u8) -> u64 {
    let (mut leaves, mut child) = (0, *board);
    for mv in chess::MoveGen::new_legal(board) {
        board.make_move(mv, &mut child);
        black_box(&child);
        leaves += if depth > 1 { chess_every_move(&child, depth - 1) } else { 1 };
    }
    leaves
}

fn cozy_every_move(board: &cozy_chess::Board, depth: u8) -> u64 {
    let mut leaves = 0;
    board.generate_moves(|moves| {
        for mv in moves {
            let mut child = board.clone();
            child.play_unchecked(mv);
            black_box(&child);
            leaves += if depth > 1 { cozy_every_move(&child, depth - 1) } else { 1 };
        }
        false
    });
    leaves
}

/// Its positions hold no key: it updates one for most moves, and leaves the rest to be hashed afresh.
fn shakmaty_every_move(board: &Chess, key: Zobrist64, depth: u8) -> u64 {
    let mut leaves = 0;
    for &mv in &board.legal_moves() {
        let updated = board.update_zobrist_hash(key, mv, EnPassantMode::Legal);
        let mut child = board.clone();
        child.play_unchecked(mv);
        let key = updated.unwrap_or_else(|| child.zobrist_hash(EnPassantMode::Legal));
        black_box((&child, key));
        leaves += if depth > 1 { shakmaty_every_move(&child, key, depth - 1) } else { 1 };
    }
    leaves
}

fn pleco_every_move(board: &mut pleco::Board, depth: u8) -> u64 {
    let mut leaves = 0;
    for mv in board.generate_moves() {
        board.apply_move(mv);
        black_box(&board);
        leaves += if depth > 1 { pleco_every_move(board, depth - 1) } else { 1 };
        board.undo_move();
    }
    leaves
}

/// See [`crate::notation::read_fen`].
pub fn read_fen() -> Vec<Contestant> {
    let fen = |board: &Board, _| board.to_string();
    vec![
        for_each_ply("chess", fen, |fen, _| chess_board(fen)),
        for_each_ply("cozy-chess", fen, |fen, _| cozy_board(fen)),
        for_each_ply("shakmaty", fen, |fen, _| shakmaty_board(fen)),
        for_each_ply("pleco", fen, |fen, _| pleco::Board::from_fen(fen)),
    ]
}

/// See [`crate::notation::write_fen`].
pub fn write_fen() -> Vec<Contestant> {
    vec![
        for_each_ply(
            "chess",
            |board, _| chess_board(&board.to_string()),
            |board, text| write!(text, "{board}"),
        ),
        for_each_ply(
            "cozy-chess",
            |board, _| cozy_board(&board.to_string()),
            |board, text| write!(text, "{board}"),
        ),
        for_each_ply(
            "shakmaty",
            |board, _| shakmaty_board(&board.to_string()),
            |board, text| {
                Fen::from_position(board, EnPassantMode::Legal).append_to_string(text);
            },
        ),
    ]
}

fn with_san<B>(parse: fn(&str) -> B) -> impl Fn(&Board, Move) -> (B, String) {
    move |board, mv| (parse(&board.to_string()), board.san(mv).to_string())
}

fn shakmaty_move(board: &Chess, san: &str) -> shakmaty::Move {
    SanPlus::from_ascii(san.as_bytes()).expect(SOUND).san.to_move(board).expect(SOUND)
}

/// See [`crate::notation::read_san`]. `pleco` has no SAN, and `chess` refuses some that is sound.
pub fn read_san() -> Vec<Contestant> {
    vec![
        for_each_ply("cozy-chess", with_san(cozy_board), |(board, san), _| {
            parse_san_move(board, san).expect(SOUND)
        }),
        for_each_ply("shakmaty", with_san(shakmaty_board), |(board, san), _| shakmaty_move(board, san)),
    ]
}

/// See [`crate::notation::write_san`]. `chess` and `pleco` write no SAN.
pub fn write_san() -> Vec<Contestant> {
    let cozy = |board: &Board, mv| {
        let (board, san) = with_san(cozy_board)(board, mv);
        (parse_san_move(&board, &san).expect(SOUND), board)
    };
    let shakmaty = |board: &Board, mv| {
        let (board, san) = with_san(shakmaty_board)(board, mv);
        (shakmaty_move(&board, &san), board)
    };
    vec![
        for_each_ply("cozy-chess", cozy, |(mv, board), text| {
            write!(text, "{}", display_san_move(board, *mv))
        }),
        for_each_ply("shakmaty", shakmaty, |(mv, board), text| {
            SanPlus::from_move(board.clone(), *mv).append_to_string(text)
        }),
    ]
}

/// See [`crate::notation::read_pgn`].
pub fn read_pgn() -> Vec<Contestant> {
    vec![Contestant::new("pgn-reader with shakmaty", sample::pgn_files(), |file| {
        let mut reader = pgn_reader::Reader::new(&file[..]);
        std::iter::from_fn(|| reader.read_game(&mut PlayEveryMove).expect(SOUND)).sum()
    })]
}

/// Keeps nothing but the position and a count of moves, where Tabia's reader keeps the whole game.
struct PlayEveryMove;

impl pgn_reader::Visitor for PlayEveryMove {
    type Tags = ();
    type Movetext = (Chess, u64);
    type Output = u64;

    fn begin_tags(&mut self) -> ControlFlow<u64> {
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<u64, Self::Movetext> {
        ControlFlow::Continue(Default::default())
    }

    fn san(&mut self, (board, moves): &mut Self::Movetext, text: SanPlus) -> ControlFlow<u64> {
        board.play_unchecked(text.san.to_move(board).expect(SOUND));
        *moves += 1;
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, movetext: Self::Movetext) -> u64 {
        black_box(movetext).1
    }
}
