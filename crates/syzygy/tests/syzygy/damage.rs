//! Damaged copies of real tables.

use std::path::Path;
use std::{env, fs};

use fastrand::Rng;
use tabia_board::{Board, Color, Game};
use tabia_search::Tablebase;
use tabia_syzygy::{ProbeError, Syzygy};
use tempfile::tempdir;

use crate::{board, material_of, public_files, public_folder, public_folders, random_position};

const POSITIONS_EACH: usize = 8;

/// Every table, with `bytes` in place of the file of this name.
fn with_copy<T>(name: &Path, bytes: &[u8], test: impl FnOnce(&Syzygy) -> T) -> T {
    let (folder, [small, large]) = (tempdir().unwrap(), public_folders());
    fs::write(folder.path().join(name), bytes).unwrap();
    test(&Syzygy::open_lenient([folder.path(), &small, &large]).unwrap())
}

fn answers(tables: &Syzygy, board: &Board) -> Result<(i8, i32), ProbeError> {
    let game = Game::new(*board);
    for filter in [Syzygy::filter_root, Syzygy::filter_root_by_result] {
        let mut moves = board.legal_moves().to_vec();
        filter(tables, &game, &mut moves);
        assert!(!moves.is_empty());
    }
    Ok((tables.probe_wdl(board)? as i8, tables.probe_dtz(board)?))
}

/// Returns whether it was a cut. Changes favour the front of the file, where its structure is.
fn damage(bytes: &mut Vec<u8>, random: &mut Rng) -> bool {
    let length = bytes.len();
    match random.u8(..8) {
        0 => bytes.truncate(random.usize(..length)),
        // A length that a whole table could have.
        1 => bytes.truncate(length - 64 * random.usize(1..=length / 64)),
        _ => {
            for _ in 0..1 << random.u8(..4) {
                let (start, noise) = ((length as f64).powf(random.f64()) as usize % length, random.u8(..));
                let values = [0, 0xff, noise, bytes[start] ^ 1 << (noise % 8)];
                let end = length.min(start + [1, 1, 2, 4, 64][random.usize(..5)]);
                bytes[start..end].fill(values[random.usize(..values.len())]);
            }
        }
    }
    bytes.len() < length
}

#[test]
#[ignore = "needs ../shared"]
fn no_damaged_copy_panics_or_hangs_and_a_cut_one_gives_no_wrong_answer() {
    let number = |name, default| env::var(name).map_or(default, |text| text.parse().expect("a whole number"));
    let (copies, mut random) = (number("TABIA_DAMAGED_COPIES", 500), Rng::with_seed(number("TABIA_SEED", 1)));
    let sound = Syzygy::open(public_folders()).unwrap();
    let files: Vec<_> = public_files().into_iter().map(|path| (fs::read(&path).unwrap(), path)).collect();
    let (mut named, mut misread) = (0, 0);
    for (bytes, path) in files.iter().cycle().take(copies as usize) {
        let (name, mut bytes) = (path.file_name().unwrap().to_str().unwrap(), bytes.clone());
        let is_cut = damage(&mut bytes, &mut random);
        with_copy(name.as_ref(), &bytes, |tables| {
            let mut is_misread = false;
            for index in 0..POSITIONS_EACH {
                let board =
                    random_position(material_of(path), Color::White, Color::ALL[index % 2], &mut random);
                let expected = (sound.probe_wdl(&board).unwrap() as i8, sound.probe_dtz(&board).unwrap());
                match answers(tables, &board) {
                    Ok(answers) => is_misread |= answers != expected,
                    Err(error) => assert!(error.to_string().contains(material_of(path)), "{name}: {error}"),
                }
            }
            assert!(!(is_cut && is_misread), "{name} cut to {} bytes", bytes.len());
            named += u64::from(tables.take_errors().iter().any(|error| error.to_string().contains(name)));
            misread += u64::from(is_misread);
        });
    }
    println!("{copies} copies: {named} were named as bad, and {misread} gave a wrong answer");
    assert!(named > copies / 2);
}

#[test]
#[ignore = "needs ../shared"]
fn each_kind_of_damage_to_the_structure_is_named() {
    // In this table White to move is a constant. Black's subtable has five code lengths and ten symbols.
    const FLAGS: usize = 4;
    const PIECES: usize = 6;
    const SIZES: usize = 13;
    const CODE: usize = 20;
    const PAIRS: usize = 34;
    const SPARSE_INDEX: usize = 64;
    let sound = fs::read(public_folder().join("KRvK.rtbw")).unwrap();
    let cases: [(usize, &[u8], &str); 12] = [
        // A flag that both sides have the same men, and one that there are pawns.
        (FLAGS, &[0x30], "its header does not fit its name"),
        (FLAGS, &[0x33], "its header does not fit its name"),
        (PIECES - 1, &[0x77], "its header does not fit its name"),
        (PIECES, &[0x66], "its header does not fit its name"),
        (SIZES, &[63], "its index does not fit its blocks"),
        (SIZES + 1, &[1], "is incomplete"),
        (SIZES + 3, &[0xff; 4], "is incomplete"),
        (SIZES + 3, &[0], "it is longer than its header says"),
        (CODE, &[64], "its Huffman code is impossible"),
        // A symbol that is twice itself, and one whose halves do not exist.
        (PAIRS, &[0, 0, 0], "a symbol has no proper expansion"),
        (PAIRS, &[0xee; 3], "a symbol has no proper expansion"),
        (SPARSE_INDEX + 4, &[1], "its index does not fit its blocks"),
    ];
    for (start, change, cause) in cases {
        let mut bytes = sound.clone();
        bytes[start..][..change.len()].copy_from_slice(change);
        let probe = |tables: &Syzygy| tables.probe_wdl(&board("8/8/8/4k3/8/8/8/KR6 b - - 0 1"));
        let error = with_copy("KRvK.rtbw".as_ref(), &bytes, probe).unwrap_err().to_string();
        assert!(error.contains("KRvK.rtbw") && error.contains(cause), "at {start}: {error}");
    }
}
