//! A small search of your own, which uses only Tabia's board and transposition table.

use std::cmp::Reverse;
use std::error::Error;

use tabia_board::{Board, Move, MoveSet};
use tabia_tt::{Bound, Record, Table};

/// All mates score the same, so stored scores need no adjusting by ply. Iterative deepening finds the shortest first.
const MATE: i16 = 30_000;

fn material(board: &Board) -> i16 {
    let values = board.placement().map(|(piece, _)| piece.kind().exchange_value() * piece.color().sign());
    (values.sum::<i32>() * board.side_to_move().sign()) as i16
}

/// Alpha-beta search. At depth 0 it tries only captures and promotions, and the mover may decline them (stand pat).
fn search(table: &Table, board: &Board, depth: u8, mut alpha: i16, beta: i16) -> i16 {
    if board.count_moves() == 0 {
        return if board.in_check() { -MATE } else { 0 };
    }
    let hit = table.probe(board.key());
    match hit.filter(|hit| hit.depth() >= depth).map(|hit| (hit.bound(), hit.score())) {
        Some((Bound::Exact, score)) => return score,
        Some((Bound::Lower, score)) if score >= beta => return score,
        Some((Bound::Upper, score)) if score <= alpha => return score,
        _ => {}
    }

    let mut moves = board.moves(if depth == 0 { MoveSet::Noisy } else { MoveSet::All });
    let table_move = hit.and_then(|hit| Move::from_bits(hit.best_move()));
    moves.sort_by_key(|&mv| Reverse((Some(mv) == table_move, board.captured(mv))));

    let (first_alpha, mut best_move) = (alpha, 0);
    if depth == 0 {
        alpha = alpha.max(material(board));
    }
    for mv in moves {
        if alpha >= beta {
            break;
        }
        let score = -search(table, &board.play_unchecked(mv), depth.saturating_sub(1), -beta, -alpha);
        if score > alpha {
            (alpha, best_move) = (score, mv.bits());
        }
    }
    let bound = match alpha {
        score if score >= beta => Bound::Lower,
        score if score > first_alpha => Bound::Exact,
        _ => Bound::Upper,
    };
    table.store(board.key(), Record { best_move, score: alpha, depth, bound, ..Record::default() });
    alpha
}

fn main() -> Result<(), Box<dyn Error>> {
    let board: Board = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1".parse()?;
    let table = Table::new(16)?;
    for depth in 1..=6 {
        let score = search(&table, &board, depth, -MATE - 1, MATE + 1);
        let best = table.probe(board.key()).and_then(|hit| Move::from_bits(hit.best_move()));
        println!("depth {depth}: {}, score {score}", board.san(best.ok_or("the game is over")?));
        if score == MATE {
            break;
        }
    }
    Ok(())
}
