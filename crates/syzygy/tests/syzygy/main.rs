//! Tests of the Syzygy tables, and of the recognisers against them.

mod conversion;
mod opening;
mod probing;
mod recognizers;
mod root;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tabia_board::{Board, BoardBuilder, Color, Game, Move, Piece, PieceKind, Square};
use tabia_search::{Tablebase, Wdl};
use tabia_syzygy::Syzygy;

/// A process has one set of tables at a time, so the tests take turns.
fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The folder with every table of three and four men.
fn public_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/syzygy")
}

fn with_tables(test: impl FnOnce(&Arc<Syzygy>)) {
    let _turn = turn();
    test(&Arc::new(Syzygy::open([public_folder()]).unwrap()));
}

fn board(fen: &str) -> Board {
    fen.parse().unwrap()
}

/// The tables' result, and the moves that they keep.
fn best_moves(tables: &Syzygy, game: &Game) -> (Wdl, Vec<Move>) {
    let mut moves = game.board().legal_moves().to_vec();
    (tables.filter_root(game, &mut moves).unwrap(), moves)
}

/// A legal position with this material, such as `KQvKP`, whose first half is `strong`'s.
fn random_position(material: &str, strong: Color, mover: Color, random: &mut fastrand::Rng) -> Board {
    let (ours, theirs) = material.split_once('v').unwrap();
    let men =
        ours.chars().map(|letter| (strong, letter)).chain(theirs.chars().map(|letter| (!strong, letter)));
    loop {
        let mut builder = BoardBuilder::new();
        for (side, letter) in men.clone() {
            builder.put(
                Square::ALL[random.usize(..64)],
                Piece::new(side, PieceKind::from_char(letter).unwrap()),
            );
        }
        match builder.side_to_move(mover).build() {
            Ok(board) if board.occupied().len() == men.clone().count() && board.count_moves() > 0 => {
                return board;
            }
            _ => {}
        }
    }
}
