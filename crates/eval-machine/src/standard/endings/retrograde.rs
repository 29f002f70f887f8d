//! Solves king and pawn against king, working back from the promotions, and checks `kpk.bin` against that.

use std::{env, fs};

use tabia_board::{Board, BoardBuilder, Color, Piece, PieceKind, Square};

use super::bitbase::{POSITIONS, WINS, index};

/// Where a move leads.
enum Successor {
    Position(usize),
    Win,
    Draw,
}

impl Successor {
    fn of(board: &Board) -> Self {
        if let Some(pawn) = board.by_kind(PieceKind::Pawn).first() {
            return Self::Position(index(Color::White, pawn, board));
        }
        // A queen or a rook wins, unless it is taken at once or stalemates.
        let has_major = (board.by_kind(PieceKind::Queen) | board.by_kind(PieceKind::Rook)).any();
        let replies = board.legal_moves();
        let is_safe = replies.iter().all(|&reply| board.captured(reply).is_none());
        if has_major && is_safe && (board.in_check() || !replies.is_empty()) { Self::Win } else { Self::Draw }
    }
}

/// Every legal position with a white pawn on `pawn`.
fn positions(pawn: Square) -> impl Iterator<Item = Board> {
    let kings = Square::ALL.into_iter().flat_map(|white| Square::ALL.map(|black| (white, black)));
    kings.filter(move |&(white, black)| white != pawn && black != pawn).flat_map(move |(white, black)| {
        let mut builder = BoardBuilder::new();
        builder
            .put(pawn, Piece::new(Color::White, PieceKind::Pawn))
            .put(white, Piece::new(Color::White, PieceKind::King))
            .put(black, Piece::new(Color::Black, PieceKind::King));
        Color::ALL.into_iter().filter_map(move |side| builder.side_to_move(side).build().ok())
    })
}

/// Marks the wins with the pawn on one square, given those with the pawn further on.
fn solve(pawn: Square, wins: &mut [bool]) {
    let node = |board: Board| {
        let successors: Vec<_> =
            board.legal_moves().iter().map(|&mv| Successor::of(&board.play_unchecked(mv))).collect();
        (index(Color::White, pawn, &board), board.side_to_move(), successors)
    };
    let mut open: Vec<_> = positions(pawn).map(node).collect();
    loop {
        let before = open.len();
        open.retain(|(index, mover, successors)| {
            let is_won = |successor: &Successor| match *successor {
                Successor::Position(index) => wins[index],
                Successor::Win => true,
                Successor::Draw => false,
            };
            wins[*index] = match mover {
                Color::White => successors.iter().any(is_won),
                Color::Black => !successors.is_empty() && successors.iter().all(is_won),
            };
            !wins[*index]
        });
        if open.len() == before {
            return;
        }
    }
}

#[test]
fn the_bitbase_is_what_retrograde_analysis_gives() {
    let mut wins = vec![false; POSITIONS];
    for &pawn in Square::ALL[8..56].iter().rev().filter(|pawn| pawn.file().index() < 4) {
        solve(pawn, &mut wins);
    }
    let byte = |bits: &[bool]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
    let bytes: Vec<u8> = wins.chunks(8).map(byte).collect();
    if env::var_os("TABIA_REWRITE_KPK").is_some() {
        fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/standard/endings/kpk.bin"), &bytes).unwrap();
    }
    assert!(bytes == WINS, "kpk.bin differs: run this test once with TABIA_REWRITE_KPK=1 to rewrite it");
}
