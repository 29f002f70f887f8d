//! Writing a review into its game as PGN annotations.

use std::collections::HashMap;

use tabia_board::{Color, Move};
use tabia_eval::Score;
use tabia_formats::pgn::{Annotation, Game, Passage};

use crate::chances::{allows_mate, misses_mate};
use crate::{Review, ReviewedMove};

/// The evaluation, in pawns, that is written for a tablebase win. PGN has no notation for a proven win that is not yet
/// a mate.
const TABLEBASE_WIN_PAWNS: f64 = 200.0;

impl Review {
    /// Returns the reviewed game annotated with the accuracy, an `[%eval]` on each move, the marks, and each better
    /// line as a variation.
    ///
    /// Every tag, comment, glyph and variation is kept, except that an older `[%eval]` is replaced, since a move has
    /// only one score. After checkmate the score is `#0`. A move that already has a judgement glyph keeps it and gets
    /// no second one. A move that differs from the reviewed move at its ply gets no annotation.
    pub fn annotate(&self, game: &Game) -> Game {
        game.annotated(&self.preface(), self.annotations())
    }

    /// Adds the same annotations as `annotate` to the passage of a file that the game was read from. The rest of the
    /// passage stays as it was written.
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

impl ReviewedMove {
    /// The move's mark and the reasons in words, such as "Blunder: Nf3 was better. This allows mate."; empty if it has
    /// no mark.
    pub fn comment(&self) -> String {
        let Some((mark, better)) = self.mark.zip(self.better_san.first()) else { return String::new() };
        let mover = self.board.side_to_move();
        let cause = proven_cause(self.best_score * mover.sign(), self.score * mover.sign());
        let terms: Vec<_> =
            self.terms.iter().map(|term| format!("{} {}", term.name, Score::new(term.centipawns))).collect();
        let cost = if terms.is_empty() {
            String::new()
        } else {
            format!(" The cost to {mover}: {}.", terms.join(", "))
        };
        format!("{mark}: {better} was better.{cause}{cost}")
    }
}

fn annotation(mv: &ReviewedMove) -> Annotation {
    Annotation {
        judgement: mv.mark.map(|mark| mark.glyph()),
        evaluation: evaluation(mv.score),
        comment: mv.comment(),
        variation: mv.better_line.clone(),
        variation_evaluation: evaluation(after_own_move(mv.best_score, mv.board.side_to_move())),
    }
}

/// Both scores are the mover's.
fn proven_cause(before: Score, after: Score) -> &'static str {
    if allows_mate(before, after) {
        " This allows mate."
    } else if misses_mate(before, after) {
        " This misses a mate."
    } else if after.is_loss() {
        " This loses, by the tablebases."
    } else if before.is_win() {
        " This gives up a win, by the tablebases."
    } else {
        ""
    }
}

/// Shortens the mover's mate by one ply, because a comment counts a mate from the position after its move.
fn after_own_move(score: Score, mover: Color) -> Score {
    if is_mate_for(mover, score) { score + mover.sign() } else { score }
}

fn is_mate_for(side: Color, score: Score) -> bool {
    score.mate_plies().is_some() && (score * side.sign()).is_win()
}

fn evaluation(score: Score) -> String {
    match score.mate_moves() {
        Some(moves) => format!("#{moves}"),
        None if score.is_decisive() => {
            format!("{:.2}", TABLEBASE_WIN_PAWNS.copysign(score.centipawns().into()))
        }
        None => format!("{:.2}", f64::from(score.centipawns()) / 100.0),
    }
}
