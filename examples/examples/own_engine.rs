//! Your own search as a complete UCI engine. Tabia supplies the protocol, the time manager and `bench`.
//!
//! `cargo run --release --example own_engine`

use std::cmp::Reverse;

use tabia_board::{Board, Game};
use tabia_uci::{Engine, Limits, Line, Report, Reporter, RunError, Score, Server, TimeManager};

struct Negamax;

struct Search {
    time: TimeManager,
    nodes: u64,
}

impl Search {
    /// Alpha-beta search in negamax form. Returns `None` if the search has to stop.
    fn score(
        &mut self,
        board: &Board,
        depth: u32,
        ply: usize,
        mut alpha: Score,
        beta: Score,
    ) -> Option<Score> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(256) && self.time.must_stop(self.nodes) {
            return None;
        }
        let mut moves = board.legal_moves();
        if moves.is_empty() {
            return Some(if board.in_check() { Score::mated_in(ply) } else { Score::DRAW });
        } else if depth == 0 {
            let values =
                board.placement().map(|(piece, _)| piece.kind().exchange_value() * piece.color().sign());
            return Some(Score::new(values.sum::<i32>() * board.side_to_move().sign()));
        }
        moves.sort_by_key(|&mv| Reverse(board.captured(mv)));
        for mv in moves {
            alpha = alpha.max(-self.score(&board.play_unchecked(mv), depth - 1, ply + 1, -beta, -alpha)?);
            if alpha >= beta {
                break;
            }
        }
        Some(alpha)
    }

    fn best_line(&mut self, board: &Board, limits: &Limits, depth: u32) -> Option<Line> {
        let mut best = Line::new(-Score::INFINITY, Vec::new());
        for mv in limits.moves(board) {
            let score =
                -self.score(&board.play_unchecked(mv), depth - 1, 1, -Score::INFINITY, -best.score)?;
            if score > best.score {
                best = Line::new(score, vec![mv]);
            }
        }
        Some(best)
    }
}

impl Engine for Negamax {
    fn search(&mut self, game: &Game, limits: &Limits, reporter: &mut Reporter<'_>) -> Report {
        let (mut search, mut report) =
            (Search { time: TimeManager::start(limits), nodes: 0 }, Report::default());
        while let Some(line) = search.best_line(game.board(), limits, report.depth + 1) {
            report = Report::new(report.depth + 1, vec![line]);
            report.nodes = search.nodes;
            reporter.report(&report);
            if !search.time.should_deepen(&report) {
                break;
            }
        }
        report
    }
}

fn main() -> Result<(), RunError> {
    Server::new("Negamax", "Your name", Negamax).without_option("MultiPV").run_process()
}
