//! The published perft and exchange suites, and every position of the test suites and opening books.

use std::fs;
use std::path::{Path, PathBuf};

use tabia_board::{Board, ParseMoveErrorKind};

use crate::board;

fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(path)
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_else(|error| panic!("{path:?}: {error}"))).into_owned()
}

/// Checks every count of a file up to `most_leaves`. Both layouts give a position and then its counts:
/// `FEN ;D1 20 ;D2 400` on a line, or `epd FEN` with lines of `perft 1 20`.
fn check_perft(file: &str, positions: usize, most_leaves: u64) {
    let mut checked: Vec<(Board, usize)> = Vec::new();
    for item in read(&data(file))
        .lines()
        .filter(|line| !line.starts_with(['#', 'i']))
        .flat_map(|line| line.split(';'))
    {
        if item.contains('/') {
            checked.push((board(item.trim_start_matches("epd")), 0));
        } else if let Some((depth, leaves)) =
            item.trim().trim_start_matches("perft ").trim_start_matches('D').split_once(' ')
        {
            let (board, counts) = checked.last_mut().unwrap();
            let (depth, leaves): (u8, u64) = (depth.parse().unwrap(), leaves.trim().parse().unwrap());
            if leaves <= most_leaves {
                assert_eq!(board.perft(depth), leaves, "{board} at depth {depth}");
                *counts += 1;
            }
        }
    }
    assert_eq!(checked.iter().filter(|(_, counts)| *counts > 0).count(), positions);
}

#[test]
#[ignore = "needs ../shared"]
fn the_standard_perft_suite_counts_right() {
    check_perft("perft/standard.epd", 128, 200_000_000);
}

#[test]
#[ignore = "needs ../shared"]
fn the_chess960_perft_suite_counts_right() {
    check_perft("perft/fischer.epd", 960, 5_000_000);
}

#[test]
#[ignore = "needs ../shared"]
fn the_random_perft_suite_counts_right() {
    check_perft("perft/random.perft", 6838, 1_000_000);
}

#[test]
#[ignore = "needs ../shared"]
fn the_tricky_perft_suite_counts_right() {
    check_perft("perft/tricky-scalachess.perft", 18, 20_000_000);
}

#[test]
#[ignore = "needs ../shared"]
fn the_exchange_suite_agrees() {
    const AMBIGUOUS_LINE: usize = 72;
    let text = read(&data("suites/see.epd"));
    assert_eq!(text.lines().count(), 74);
    for (number, line) in (1..).zip(text.lines()) {
        let fields: Vec<_> = line.split(';').map(str::trim).collect();
        let (board, value) = (board(fields[0]), fields[2].parse::<i32>().unwrap());
        let mut spellings = vec![fields[1]];
        if number == AMBIGUOUS_LINE {
            // Either knight can take, and the suite does not say which.
            assert_eq!(board.parse_san(fields[1]).unwrap_err().kind(), ParseMoveErrorKind::Ambiguous);
            spellings = vec!["Ncxd1", "Nexd1"];
        }
        for san in spellings {
            assert_eq!(board.see(board.parse_san(san).unwrap()), value, "line {number}: {line}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_position_of_the_suites_and_books_parses() {
    let (mut positions, mut refused) = (0, Vec::new());
    for entry in ["suites", "openings"].into_iter().flat_map(|folder| fs::read_dir(data(folder)).unwrap()) {
        let path = entry.unwrap().path();
        for (number, line) in (1..).zip(read(&path).lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let fen = line
                .split([' ', '\t', ';'])
                .filter(|field| !field.is_empty())
                .take(4)
                .collect::<Vec<_>>()
                .join(" ");
            refused.extend(
                Board::from_fen(&fen).err().map(|error| format!("{path:?}:{number}: {fen}: {error}")),
            );
            positions += 1;
        }
    }
    assert!(refused.is_empty(), "{refused:#?}");
    assert!(positions > 50_000, "only {positions} positions");
}
