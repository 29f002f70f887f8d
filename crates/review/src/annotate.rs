//! A review written into its game.

use std::collections::HashMap;

use tabia_board::{Color, Move};
use tabia_eval::Score;
use tabia_formats::pgn::{Annotation, Game, Passage};

use crate::{Review, ReviewedMove};

impl Review {
    /// The game that was reviewed, with the accuracy, an `[%eval]` on each move, the marks, and each better line as
    /// a variation.
    ///
    /// Every tag, comment, glyph and variation stays, but a move has one score, so an older `[%eval]` is replaced.
    /// After checkmate it is `#0`. A move that the game judges already keeps that glyph alone, and one that is not the
    /// review's gets nothing.
    pub fn annotate(&self, game: &Game) -> Game {
        game.annotated(&self.preface(), self.annotations())
    }

    /// The same additions to the part of a file that the game was read from. All else there stays as it was written.
    pub fn annotate_passage(&self, passage: &Passage) -> Vec<u8> {
        passage.annotated(&self.preface(), self.annotations())
    }

    fn annotations(&self) -> impl Fn(usize, Move) -> Annotation {
        let by_ply: HashMap<_, _> = self.moves.iter().map(|mv| (mv.ply, mv)).collect();
        move |ply, played| {
            by_ply
                .get(&ply)
                .filter(|reviewed| reviewed.mv == played)
                .map(|reviewed| annotation(reviewed))
                .unwrap_or_default()
        }
    }

    fn preface(&self) -> String {
        let of_side = |side: Color| Some(format!("{side}'s accuracy is {:.1}%.", self.accuracy[side]?));
        Color::ALL.into_iter().filter_map(of_side).collect::<Vec<_>>().join(" ")
    }
}

fn annotation(mv: &ReviewedMove) -> Annotation {
    let mut comment = String::new();
    if let Some((mark, better)) = mv.mark.zip(mv.better_san.first()) {
        comment += &format!("{mark}: {better} was better.");
        let mover = mv.board.side_to_move();
        if is_mate_for(!mover, mv.score) {
            comment += " This allows mate.";
        } else if is_mate_for(mover, mv.best_score) {
            comment += " This misses a mate.";
        }
    }
    let changes: Vec<_> =
        mv.terms.iter().map(|term| format!("{} {}", term.name, Score::new(term.centipawns))).collect();
    if !changes.is_empty() {
        comment +=
            &format!(" By the end of the line, for {}: {}.", mv.board.side_to_move(), changes.join(", "));
    }
    Annotation {
        judgement: mv.mark.map(|mark| mark.glyph()),
        evaluation: evaluation(mv.score),
        comment,
        variation: mv.better_line.clone(),
        variation_evaluation: evaluation(after_own_move(mv.best_score, mv.board.side_to_move())),
    }
}

/// A mate is counted from the position that its comment follows.
fn after_own_move(score: Score, mover: Color) -> Score {
    if is_mate_for(mover, score) { score + mover.sign() } else { score }
}

fn is_mate_for(side: Color, score: Score) -> bool {
    score.mate_plies().is_some() && (score * side.sign()).is_win()
}

fn evaluation(score: Score) -> String {
    match score.mate_moves() {
        Some(moves) => format!("#{moves}"),
        None => format!("{:.2}", f64::from(score.centipawns()) / 100.0),
    }
}
