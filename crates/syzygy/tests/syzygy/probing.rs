use std::{fs, thread};

use tabia_board::{BoardBuilder, Color, Game, Piece, Square};
use tabia_search::{Limits, Searcher, Tablebase, Wdl};
use tabia_syzygy::{Syzygy, WdlScore};

use crate::{
    best_moves, board, made_up_table, material_of, public_files, public_folder, public_folders,
    random_position, with_tables,
};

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
            assert_eq!(tables.probe_dtz(&board).ok(), has_table.then_some(value("dtz ")), "{line}");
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
        assert_eq!((tables.probe(&castling), tables.probe_dtz(&castling).ok()), (None, None));
    });
}

#[test]
#[ignore = "needs ../shared"]
fn a_missing_dtz_table_leaves_the_moves_and_the_wdl_table_alone() {
    let folder = tempfile::tempdir().unwrap();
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

#[test]
#[ignore = "needs ../shared"]
fn every_table_gives_the_result_that_its_best_move_leads_to() {
    let (tables, mut random) = (Syzygy::open(public_folders()).unwrap(), fastrand::Rng::with_seed(1));
    for path in public_files() {
        for index in 0..200 {
            let [strong, mover] = [index % 2, index / 2 % 2].map(|side| Color::ALL[side]);
            let board = random_position(material_of(&path), strong, mover, &mut random);
            let after = |mv| -tables.probe_wdl(&board.play_unchecked(mv)).unwrap();
            let best = board.legal_moves().into_iter().map(after).max().unwrap().without_fifty_move_rule();
            let (score, dtz) = (tables.probe_wdl(&board).unwrap(), tables.probe_dtz(&board).unwrap());
            assert_eq!(score.without_fifty_move_rule(), best, "{board}");
            assert_eq!(dtz.signum() * if dtz.abs() > 100 { 1 } else { 2 }, score as i32, "{board}");
        }
    }
    assert!(tables.take_errors().is_empty());
}

#[test]
#[ignore = "needs ../shared"]
fn an_en_passant_capture_ends_the_count_only_if_it_wins() {
    with_tables(|tables| {
        let mut shortened = 0;
        for [white, black] in
            Square::ALL.into_iter().flat_map(|white| Square::ALL.map(|black| [white, black]))
        {
            let mut builder = BoardBuilder::new();
            builder.put(white, Piece::WhiteKing).put(black, Piece::BlackKing);
            builder.put(Square::B5, Piece::WhitePawn).put(Square::C5, Piece::BlackPawn);
            let (Ok(without), Ok(with)) = (builder.build(), builder.en_passant(Some(Square::C6)).build())
            else {
                continue;
            };
            let Ok(capture) = with.parse_uci("b5c6") else { continue };
            let (ordinary, dtz) = (tables.probe_dtz(&without).unwrap(), tables.probe_dtz(&with).unwrap());
            // A pawn up, White has a draw at least.
            let wins = tables.probe_wdl(&with.play_unchecked(capture)).unwrap() == WdlScore::Loss;
            assert_eq!(dtz, if wins { 1 } else { ordinary.max(0) }, "{with}");
            shortened += usize::from(wins && ordinary > 1);
        }
        assert!(shortened > 0);
    });
}

#[test]
#[ignore = "needs ../shared"]
fn a_mated_side_has_lost() {
    with_tables(|tables| {
        let mated = board("R6k/8/6K1/8/8/8/8/8 b - - 0 1");
        assert_eq!(tables.probe_wdl(&mated).unwrap(), WdlScore::Loss);
        assert_eq!(tables.probe_dtz(&mated).unwrap(), -1);
    });
}

#[test]
#[ignore = "needs ../shared"]
fn an_en_passant_capture_that_is_forced_is_no_stalemate() {
    // It takes five men, so this is a table of KQPvKP in which all is drawn, as that stalemate is.
    let pieces = [0x00, 0x11, 0x11, 0x99, 0x66, 0xee, 0x55].repeat(4);
    let bytes = made_up_table(&[&[0x53][..], &pieces, &[0], &[0x80, 2].repeat(8)].concat());
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KQPvKP.rtbw"), bytes).unwrap();
    let tables = Syzygy::open([folder.path(), &public_folder()]).unwrap();
    let dtz = |target| tables.probe_dtz(&board(&format!("7k/5Q2/8/8/Pp6/1K6/8/8 b - {target} 0 1"))).unwrap();
    assert_eq!((dtz("-"), dtz("a3")), (0, -1));
}
