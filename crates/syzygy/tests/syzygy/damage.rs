//! Damaged copies of real tables.

use std::path::Path;
use std::time::Duration;
use std::{env, fs, thread};

use fastrand::Rng;
use tabia_board::{Board, Color, Game};
use tabia_search::Tablebase;
use tabia_syzygy::{ProbeError, Syzygy, WdlScore};
use tempfile::tempdir;

use crate::position::position;
use crate::{
    board, material_of, public_files, public_folder, public_folders, random_position, with_checksum,
};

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

/// Changes favour the front of the file, where its structure is.
fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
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
}

#[test]
#[ignore = "needs ../shared"]
fn no_damaged_copy_panics_or_hangs_or_gives_a_wrong_answer() {
    let number = |name, default| env::var(name).map_or(default, |text| text.parse().expect("a whole number"));
    let (copies, mut random) = (number("TABIA_DAMAGED_COPIES", 500), Rng::with_seed(number("TABIA_SEED", 1)));
    let sound = Syzygy::open(public_folders()).unwrap();
    let files: Vec<_> = public_files().into_iter().map(|path| (fs::read(&path).unwrap(), path)).collect();
    let mut named = 0;
    for (bytes, path) in files.iter().cycle().take(copies as usize) {
        let (name, mut bytes) = (path.file_name().unwrap().to_str().unwrap(), bytes.clone());
        damage(&mut bytes, &mut random);
        let boards: [Board; POSITIONS_EACH] = std::array::from_fn(|index| {
            random_position(material_of(path), Color::White, Color::ALL[index % 2], &mut random)
        });
        // Even a file that is trusted cannot make a probe panic or hang.
        with_copy(name.as_ref(), &bytes, |tables| {
            boards.iter().for_each(|board| drop(answers(&tables.clone().checksums(false), board)));
        });
        with_copy(name.as_ref(), &bytes, |tables| {
            for board in boards {
                let expected = (sound.probe_wdl(&board).unwrap() as i8, sound.probe_dtz(&board).unwrap());
                match answers(tables, &board) {
                    Ok(answers) => assert_eq!(answers, expected, "{name}: {board}"),
                    Err(error) => assert!(error.to_string().contains(material_of(path)), "{name}: {error}"),
                }
            }
            named += u64::from(tables.take_errors().iter().any(|error| error.to_string().contains(name)));
        });
    }
    println!("{copies} copies: {named} were named as bad");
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

#[test]
#[ignore = "needs ../shared"]
fn every_published_table_passes_its_checksum_and_one_that_ends_in_zeros_gives_no_verdict() {
    let tables = Syzygy::open(public_folders()).unwrap();
    tables.verify();
    assert!(tables.take_errors().is_empty());

    let mut bytes = fs::read(public_folder().join("KRvKP.rtbw")).unwrap();
    let length = bytes.len();
    bytes[length / 4 * 3..].fill(0);
    with_copy("KRvKP.rtbw".as_ref(), &bytes, |tables| {
        assert_eq!(tables.probe(&board("8/8/8/4k3/4p3/8/8/KR6 w - - 0 1")), None);
        let errors = tables.take_errors();
        assert!(matches!(&errors[..], [error] if error.to_string().contains("fails its checksum")));
    });
}

/// A table of KQvK that is just too large to be verified within a search. All its symbols say that White wins.
fn large_table() -> Vec<u8> {
    const BLOCKS: u32 = 66_000;
    const BLOCK_BITS: u8 = 9;
    let mut body = vec![0x71, 0xe8, 0x23, 0x5d, 0x31, 0, 0xee, 0x66, 0x55, 0, 0, BLOCK_BITS, 16, 0];
    body.extend(BLOCKS.to_le_bytes());
    // Two codes of one bit, then Black's constant, the sparse index, and the length of each block.
    body.extend([1, 1, 0, 0, 2, 0, 4, 0xf0, 0xff, 4, 0xf0, 0xff, 0x80, 0, 0, 1, 0, 0, 0, 0]);
    body.extend([0xff, 0x0f].repeat(BLOCKS as usize));
    body.resize(body.len().next_multiple_of(64) + ((BLOCKS as usize) << BLOCK_BITS), 0);
    with_checksum(body)
}

#[test]
fn a_search_never_waits_for_a_large_file_and_uses_it_only_once_it_has_passed() {
    let (folder, board, mut bytes) =
        (tempdir().unwrap(), board("8/8/8/4k3/8/8/8/KQ6 w - - 0 1"), large_table());
    for is_damaged in [false, true] {
        bytes[20 << 20] = u8::from(is_damaged);
        fs::write(folder.path().join("KQvK.rtbw"), &bytes).unwrap();
        let tables = Syzygy::open([&folder]).unwrap();
        assert_eq!(tables.probe(&board), None);
        while matches!(tables.probe_position_wdl(&position(&board)), Err(ProbeError::Unverified { .. })) {
            thread::sleep(Duration::from_millis(5));
        }
        assert_eq!(
            (tables.probe(&board).is_none(), tables.take_errors().len()),
            (is_damaged, is_damaged.into())
        );

        let [patient, trusting] =
            [true, false].map(|reads| Syzygy::open([&folder]).unwrap().checksums(reads));
        assert_eq!(patient.probe_wdl(&board).ok(), (!is_damaged).then_some(WdlScore::Win));
        assert!(trusting.probe(&board).is_some());
    }
}
