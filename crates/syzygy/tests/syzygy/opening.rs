use std::fs;
use std::path::Path;

use tabia_syzygy::{OpenError, Syzygy};
use tempfile::{TempDir, tempdir};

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
#[cfg(not(any(target_arch = "x86_64", target_vendor = "apple")))]
fn a_machine_with_no_prober_says_so() {
    let folder = folder_of(&["KQvK.rtbw"]);
    assert!(matches!(Syzygy::open([folder.path()]), Err(OpenError::Unsupported)));
}

#[cfg(any(target_arch = "x86_64", target_vendor = "apple"))]
mod with_a_prober {
    use tabia_search::Tablebase;

    use super::*;
    use crate::{board, turn};

    #[cfg(unix)]
    #[test]
    fn a_colon_in_a_folders_name_is_refused() {
        let folder = tempfile::Builder::new().prefix("3:4").tempdir().unwrap();
        mock_tables(folder.path(), &["KQvK.rtbw"]);
        assert!(matches!(Syzygy::open([&folder]), Err(OpenError::UnusablePath { .. })));
    }

    #[test]
    fn no_path_does_not_block_a_later_one() {
        let _turn = turn();
        for paths in [&[][..], &[""], &["<empty>"]] {
            assert!(Syzygy::open(paths).is_err());
        }
        assert!(Syzygy::open([&folder_of(&["KQvK.rtbw"])]).is_ok());
    }

    #[test]
    fn a_second_set_opens_only_when_the_first_is_dropped() {
        let (_turn, folder) = (turn(), folder_of(&["KQvK.rtbw"]));
        let first = Syzygy::open([&folder]).unwrap();
        assert!(matches!(Syzygy::open([&folder]), Err(OpenError::AlreadyOpen)));
        assert!(matches!(Syzygy::open([folder.path().join("absent")]), Err(OpenError::Unreadable { .. })));
        drop(first);
        assert!(Syzygy::open([&folder]).is_ok());
    }

    #[test]
    fn tables_are_counted_across_folders_and_need_the_smaller_ones() {
        let _turn = turn();
        let small = folder_of(&["KQvK.rtbw", "KQvK.rtbz", "KPvK.rtbw", "KRvK.rtbw"]);
        // A capture could promote to a knight, whose table is missing.
        let large = folder_of(&["KQvK.rtbw", "KRvKP.rtbw"]);
        let tables = Syzygy::open([&small, &large]).unwrap();
        assert_eq!((tables.wdl_tables(), tables.dtz_tables(), tables.max_pieces()), (4, 1, 3));
        assert_eq!(tables.probe(&board("8/8/4k3/4p3/8/8/8/KR6 w - - 0 1")), None);
        drop(tables);
        mock_tables(large.path(), &["KBvK.rtbw", "KNvK.rtbw"]);
        assert_eq!(Syzygy::open([&small, &large]).unwrap().max_pieces(), 4);
    }
}
