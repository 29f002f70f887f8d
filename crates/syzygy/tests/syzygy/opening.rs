use std::fs;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;

use tabia_search::{Tablebase, Wdl};
use tabia_syzygy::{OpenError, ProbeError, Syzygy, WdlScore};
use tempfile::{TempDir, tempdir};

use crate::{board, made_up_table};

static_assertions::assert_impl_all!(Syzygy: Clone, Send, Sync, Unpin, UnwindSafe, RefUnwindSafe);

const QUEEN_ENDING: &str = "8/8/8/4k3/8/8/8/KQ6 w - - 0 1";
const ROOK_ENDING: &str = "8/8/8/4k3/8/8/8/KR6 w - - 0 1";

/// A whole table of KQvK in which White, to move, always has this score.
fn constant_table(score: WdlScore) -> Vec<u8> {
    let value = (score as i8 + 2) as u8;
    made_up_table(&[0x31, 0, 0xee, 0x66, 0x55, 0, 0x80, value, 0x80, 2])
}

pub(crate) fn folder_with(score: WdlScore) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("KQvK.rtbw"), constant_table(score)).unwrap();
    folder
}

/// Files that begin and end as tables do. They can be opened, but not probed.
fn mock_tables(folder: &Path, names: &[&str]) {
    for name in names {
        let magic = if name.ends_with('w') { [0x71, 0xe8, 0x23, 0x5d] } else { [0xd7, 0x66, 0x0c, 0xa5] };
        fs::write(folder.join(name), [&magic[..], &[0; 76]].concat()).unwrap();
    }
}

fn folder_of(names: &[&str]) -> TempDir {
    let folder = tempdir().unwrap();
    mock_tables(folder.path(), names);
    folder
}

#[test]
fn a_missing_folder_is_named() {
    let folder = folder_of(&["KQvK.rtbw"]);
    let error = Syzygy::open([folder.path(), &folder.path().join("absent")]).unwrap_err();
    assert!(matches!(error, OpenError::Unreadable { .. }) && error.to_string().contains("absent"), "{error}");
}

#[test]
fn a_truncated_table_is_named() {
    for (name, length) in [("KRvK.rtbw", 0), ("KRvK.rtbw", 16), ("KRvK.rtbw", 79), ("KQvK.rtbz", 64)] {
        let folder = folder_of(&["KQvK.rtbw", name]);
        fs::File::options().write(true).open(folder.path().join(name)).unwrap().set_len(length).unwrap();
        let error = Syzygy::open([&folder]).unwrap_err();
        assert!(matches!(error, OpenError::Truncated { .. }) && error.to_string().contains(name), "{error}");
    }
}

#[test]
fn a_table_of_the_other_kind_is_refused() {
    let folder = folder_of(&["KQvK.rtbz"]);
    fs::rename(folder.path().join("KQvK.rtbz"), folder.path().join("KQvK.rtbw")).unwrap();
    assert!(matches!(Syzygy::open([&folder]), Err(OpenError::NotATable { .. })));
}

#[test]
fn a_folder_with_nothing_to_probe_is_refused() {
    for names in [&[][..], &["KQvK.rtbz"], &["KQvKR.rtbw"], &["notes.rtbw"]] {
        assert!(matches!(Syzygy::open([&folder_of(names)]), Err(OpenError::NoTables { .. })), "{names:?}");
    }
}

#[test]
fn any_path_can_hold_tables_and_their_names_can_be_in_any_case() {
    let parent = tempdir().unwrap();
    let names = if cfg!(windows) { ["3;4", "é 5"] } else { ["C:", "<empty>"] };
    for (folder, file) in names.into_iter().zip(["KQVK.RTBW", "kqvk.rtbw"]) {
        let folder = parent.path().join(folder);
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join(file), constant_table(WdlScore::Win)).unwrap();
        assert_eq!(Syzygy::open([folder]).unwrap().probe(&board(QUEEN_ENDING)), Some(Wdl::Win));
    }
}

#[test]
fn two_sets_are_open_at_once_and_each_gives_its_own_answers() {
    let folders = [WdlScore::Win, WdlScore::Loss].map(folder_with);
    let sets = folders.each_ref().map(|folder| Syzygy::open([folder]).unwrap());
    assert_eq!(sets.each_ref().map(|set| set.probe(&board(QUEEN_ENDING))), [Some(Wdl::Win), Some(Wdl::Loss)]);
}

#[test]
fn a_clone_has_its_own_limit_and_fifty_move_rule_which_only_the_search_sees() {
    let (folder, board) = (folder_with(WdlScore::CursedWin), board(QUEEN_ENDING));
    let tables = Syzygy::open([&folder]).unwrap();
    let (limited, lawless) = (tables.clone().probe_limit(2), tables.clone().fifty_move_rule(false));
    assert_eq!((tables.max_pieces(), tables.probe(&board)), (3, Some(Wdl::Draw)));
    assert_eq!((limited.max_pieces(), limited.probe(&board)), (2, None));
    assert_eq!(lawless.probe(&board), Some(Wdl::Win));
    assert_eq!(limited.probe_wdl(&board).unwrap(), WdlScore::CursedWin);
    assert_eq!(tables.probe_limit(3).probe(&board), Some(Wdl::Draw));
    assert_eq!(limited.probe_limit(99).max_pieces(), 3);
}

#[test]
fn tables_are_counted_across_folders_and_need_the_smaller_ones() {
    let small = folder_of(&["KQvK.rtbw", "KQvK.rtbz", "KPvK.rtbw", "KRvK.rtbw"]);
    // A capture could promote to a knight, whose table is missing.
    let large = folder_of(&["KQvK.rtbw", "KRvKP.rtbw"]);
    let tables = Syzygy::open([&small, &large]).unwrap();
    assert_eq!((tables.wdl_tables(), tables.dtz_tables(), tables.max_pieces()), (4, 1, 3));
    mock_tables(large.path(), &["KBvK.rtbw", "KNvK.rtbw", "KRvK.rtbz"]);
    let tables = Syzygy::open([&small, &large]).unwrap();
    assert_eq!((tables.wdl_tables(), tables.dtz_tables(), tables.max_pieces()), (6, 2, 4));
}

#[test]
fn a_cursed_win_by_a_capture_needs_no_dtz_table() {
    // It takes six men, so these are made up: KQvKN is drawn but for its captures, and KQvK is a blessed loss.
    let folder = tempdir().unwrap();
    for (name, header) in [
        ("KQvK.rtbw", [0x31, 0, 0xee, 0x66, 0x55, 0, 0x80, 3, 0x80, 1]),
        ("KQvKN.rtbw", [0x41, 0, 0xee, 0x66, 0x55, 0xaa, 0x80, 2, 0x80, 2]),
    ] {
        fs::write(folder.path().join(name), made_up_table(&header)).unwrap();
    }
    let tables = Syzygy::open([&folder]).unwrap();
    assert_eq!(tables.probe_dtz(&board("1n6/8/8/4k3/8/8/8/KQ6 w - - 0 1")).unwrap(), 101);
}

#[test]
fn a_probe_that_fails_says_why() {
    let folder = folder_with(WdlScore::Win);
    let tables = Syzygy::open([&folder]).unwrap();
    for (fen, cause) in [
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "castling rights"),
        ("4k3/pppppp2/8/8/8/8/8/4K3 w - - 0 1", "at most 7 pieces, and the position has 8"),
        ("4k2r/8/8/8/8/8/P7/4K3 w - - 0 1", "KRvKP.rtbw is missing"),
        ("4k3/pp6/8/8/8/8/8/3QK3 w - - 0 1", "KPPvKQ.rtbw is missing"),
        (QUEEN_ENDING, "KQvK.rtbz is missing"),
    ] {
        let error = tables.probe_dtz(&board(fen)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_lenient_opening_names_a_cut_file_once_and_uses_the_rest() {
    let folder = folder_with(WdlScore::Win);
    fs::write(folder.path().join("KRvK.rtbw"), [0x71, 0xe8]).unwrap();
    let tables = Syzygy::open_lenient([&folder]).unwrap();
    assert_eq!((tables.wdl_tables(), tables.probe(&board(QUEEN_ENDING))), (1, Some(Wdl::Win)));
    let errors = tables.clone().take_errors();
    assert!(matches!(&errors[..], [error] if error.to_string().contains("KRvK.rtbw is incomplete")));
    assert!(matches!(tables.probe_wdl(&board(ROOK_ENDING)), Err(ProbeError::BadFile(_))));
    assert!(tables.take_errors().is_empty());
}

#[test]
fn a_lenient_opening_prefers_a_sound_copy_and_fails_with_no_table_left() {
    let (cut, sound) = (tempdir().unwrap(), folder_with(WdlScore::Win));
    fs::write(cut.path().join("KQvK.rtbw"), []).unwrap();
    assert!(matches!(Syzygy::open_lenient([&cut]), Err(OpenError::Truncated { .. })));
    let tables = Syzygy::open_lenient([&cut, &sound]).unwrap();
    assert_eq!((tables.probe(&board(QUEEN_ENDING)), tables.take_errors().len()), (Some(Wdl::Win), 1));
}

#[test]
fn a_file_is_read_when_first_needed_and_a_fault_found_then_is_named_once() {
    let folder = folder_with(WdlScore::Win);
    fs::copy(folder.path().join("KQvK.rtbw"), folder.path().join("KRvK.rtbw")).unwrap();
    let tables = Syzygy::open([&folder]).unwrap();
    assert!(tables.take_errors().is_empty());
    fs::remove_file(folder.path().join("KQvK.rtbw")).unwrap();
    for (fen, cause) in [(ROOK_ENDING, "KRvK.rtbw is damaged"), (QUEEN_ENDING, "cannot read")] {
        assert!(tables.probe_wdl(&board(fen)).unwrap_err().to_string().contains(cause));
        assert_eq!(tables.probe(&board(fen)), None);
        assert!(matches!(&tables.take_errors()[..], [error] if error.to_string().contains(cause)));
    }
}
