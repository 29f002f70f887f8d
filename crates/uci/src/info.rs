//! Reports as `info` and `bestmove` lines.

use std::fmt::{self, Write};
use std::time::Duration;

use tabia_board::{Board, CastlingNotation, Game, Move};
use tabia_engine::{Line, Report, ScoreBound};
use tabia_eval::Score;

pub(crate) type WdlModel = dyn Fn(Score, &Board) -> [u32; 3] + Send;

/// Formats the `info` and `bestmove` lines for one position.
pub(crate) struct Narrator<'a> {
    pub(crate) game: &'a Game,
    pub(crate) notation: CastlingNotation,
    pub(crate) wdl_model: Option<&'a WdlModel>,
}

impl Narrator<'_> {
    /// One `info` line for each line of the report.
    pub(crate) fn info(&self, report: &Report, elapsed: Duration) -> impl fmt::Display {
        fmt::from_fn(move |out| {
            for (rank, line) in (1..).zip(&report.lines) {
                let selective_depth = report.selective_depth.max(report.depth);
                write!(out, "info depth {} seldepth {selective_depth} multipv {rank} ", report.depth)?;
                self.write_score(out, line)?;
                write!(out, " nodes {} nps {}", report.nodes, per_second(report.nodes, elapsed))?;
                write!(out, " hashfull {} tbhits {}", report.hashfull, report.tablebase_hits)?;
                write!(out, " time {}", elapsed.as_millis())?;
                for (index, mv) in self.playable(&line.moves).iter().enumerate() {
                    write!(out, "{} {}", if index == 0 { " pv" } else { "" }, mv.uci(self.notation))?;
                }
                out.write_char('\n')?;
            }
            Ok(())
        })
    }

    pub(crate) fn best_move(&self, moves: &[Move]) -> String {
        match *self.playable(moves) {
            [] => NO_MOVE.to_owned(),
            [best] => format!("bestmove {}\n", best.uci(self.notation)),
            [best, reply, ..] => {
                format!("bestmove {} ponder {}\n", best.uci(self.notation), reply.uci(self.notation))
            }
        }
    }

    fn write_score(&self, out: &mut impl Write, line: &Line) -> fmt::Result {
        match line.score.mate_moves() {
            Some(moves) => write!(out, "score mate {moves}")?,
            None => write!(out, "score cp {}", line.score.centipawns())?,
        }
        out.write_str(match line.bound {
            ScoreBound::Exact => "",
            ScoreBound::Lower => " lowerbound",
            ScoreBound::Upper => " upperbound",
        })?;
        if let Some(model) = self.wdl_model {
            let [win, draw, loss] = match line.score {
                score if score.is_win() => [1000, 0, 0],
                score if score.is_loss() => [0, 0, 1000],
                _ if line.moves.is_empty() => [0, 1000, 0],
                score => model(score, self.game.board()),
            };
            write!(out, " wdl {win} {draw} {loss}")?;
        }
        Ok(())
    }

    /// The longest prefix of a line that a match runner would accept: legal moves, up to a draw by rule.
    fn playable<'m>(&self, moves: &'m [Move]) -> &'m [Move] {
        let mut board = *self.game.board();
        let mut keys: Vec<u64> = self.game.reversible_boards().iter().map(Board::key).collect();
        for (played, &mv) in moves.iter().enumerate() {
            let Ok(next) = board.play(mv) else { return &moves[..played] };
            board = next;
            keys.push(board.key());
            if board.halfmove_clock() >= 100 || keys.iter().filter(|&&key| key == board.key()).count() >= 3 {
                return &moves[..=played];
            }
        }
        moves
    }
}

pub(crate) const NO_MOVE: &str = "bestmove 0000\n";

pub(crate) fn per_second(nodes: u64, elapsed: Duration) -> u128 {
    u128::from(nodes) * 1_000_000 / elapsed.as_micros().max(1)
}
