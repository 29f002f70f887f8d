//! Tests of the Syzygy tables, and of the recognisers against them.

#[path = "../../src/checksum.rs"]
mod checksum;
mod conversion;
mod damage;
mod opening;
mod position;
mod probing;
mod recognizers;
mod root;
mod weakened;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tabia_board::{Board, BoardBuilder, Color, Game, Move, Piece, PieceKind, Square};
use tabia_search::{Tablebase, Wdl};
use tabia_syzygy::Syzygy;
use tempfile::TempDir;

/// The folder with every table of three and four men.
fn public_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/syzygy")
}

fn with_tables(test: impl FnOnce(&Arc<Syzygy>)) {
    test(&Arc::new(Syzygy::open([public_folder()]).unwrap()));
}

/// That folder, and the one with six tables of five men.
fn public_folders() -> [PathBuf; 2] {
    [public_folder(), public_folder().with_file_name("syzygy5")]
}

fn public_files() -> Vec<PathBuf> {
    let entries = public_folders().into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "rtbw" || extension == "rtbz"));
    files.sort();
    files
}

fn material_of(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

/// A folder with copies of the WDL tables of three and four men.
fn wdl_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for path in public_files().iter().filter(|path| path.starts_with(public_folder())) {
        if path.extension().unwrap() == "rtbw" {
            fs::copy(path, folder.path().join(path.file_name().unwrap())).unwrap();
        }
    }
    folder
}

/// A whole WDL file whose subtables are all constants, from what its header has after the magic number.
fn made_up_table(header: &[u8]) -> Vec<u8> {
    let mut bytes = [&[0x71, 0xe8, 0x23, 0x5d], header].concat();
    bytes.resize(64, 0);
    with_checksum(bytes)
}

fn with_checksum(mut body: Vec<u8>) -> Vec<u8> {
    body.extend(checksum::checksum(&body, || true).unwrap());
    body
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
