use std::{fs, thread};

use tabia_board::Game;
use tabia_search::{Limits, Searcher, Tablebase, Wdl};
use tabia_syzygy::Syzygy;

use crate::{best_moves, board, public_folder, turn, with_tables};

#[test]
#[ignore = "needs ../shared"]
fn the_prober_agrees_with_the_published_values_wherever_there_is_a_table() {
    with_tables(|tables| {
        let mut compared = 0;
        for line in fs::read_to_string(public_folder().join("endgame.epd")).unwrap().lines() {
            let (position, values) = line.split_once(" wdl_table ").unwrap();
            let board = board(&format!("{position} 0 1"));
            let value = |name| -> i32 {
                values.split(';').find_map(|field| field.trim().strip_prefix(name)).unwrap().parse().unwrap()
            };
            let result = [Wdl::Loss, Wdl::Draw, Wdl::Win][(value("wdl ") / 2 + 1) as usize];
            let has_table = board.occupied().len() <= 4;
            assert_eq!(tables.probe(&board), has_table.then_some(result), "{line}");
            assert_eq!(tables.dtz(&board), has_table.then_some(value("dtz ")), "{line}");
            compared += usize::from(has_table);
        }
        println!("{compared} positions agree");
        assert!(compared > 0);
    });
}

#[test]
#[ignore = "needs ../shared"]
fn en_passant_counts_and_castling_is_not_answered() {
    with_tables(|tables| {
        assert_eq!(tables.probe(&board("8/8/8/Pp6/8/8/2k5/K7 w - b6 0 1")), Some(Wdl::Win));
        assert_ne!(tables.probe(&board("8/8/8/Pp6/8/8/2k5/K7 w - - 0 1")), Some(Wdl::Win));
        let castling = board("4k3/8/8/8/8/8/8/4K2R w K - 0 1");
        assert_eq!((tables.probe(&castling), tables.dtz(&castling)), (None, None));
    });
}

#[test]
#[ignore = "needs ../shared"]
fn a_missing_dtz_table_leaves_the_moves_and_the_wdl_table_alone() {
    let (_turn, folder) = (turn(), tempfile::tempdir().unwrap());
    fs::copy(public_folder().join("KRvK.rtbw"), folder.path().join("KRvK.rtbw")).unwrap();
    let (tables, board) = (Syzygy::open([&folder]).unwrap(), board("8/8/8/4k3/8/8/8/KR6 w - - 0 1"));
    let mut moves = board.legal_moves().to_vec();
    assert_eq!(tables.filter_root(&Game::new(board), &mut moves), None);
    assert_eq!(moves.len(), board.count_moves());
    assert_eq!(tables.probe(&board), Some(Wdl::Win));
}

#[test]
#[ignore = "needs ../shared"]
fn threads_can_probe_the_root_together() {
    with_tables(|tables| {
        let game = Game::new(board("8/8/8/4k3/8/2r5/8/KQ6 w - - 0 1"));
        let answers = thread::scope(|scope| {
            [(); 4].map(|()| scope.spawn(|| best_moves(tables, &game))).map(|thread| thread.join().unwrap())
        });
        assert!(answers.iter().all(|answer| *answer == best_moves(tables, &game)));
    });
}

#[test]
#[ignore = "needs ../shared"]
fn a_search_reports_its_hits_and_the_win_that_a_capture_reaches() {
    with_tables(|tables| {
        let (mut searcher, board) = (Searcher::default(), board("8/8/8/4k3/8/8/2r5/KBN5 w - - 0 1"));
        searcher.set_tablebase(Some(tables.clone()));
        let report = searcher.search(board, &Limits::new().depth(5));
        assert_eq!(report.best_move(), board.parse_san("Bxc2").ok());
        assert!(report.tablebase_hits > 0 && report.score().is_win(), "{report:?}");
    });
}
