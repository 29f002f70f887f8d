//! Ending a game early when both players agree how it stands.

use tabia_board::{Color, Ending, Outcome};
use tabia_eval::Score;

/// When to end a game on the players' own scores. Both players must agree, move after move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Adjudication {
    win_score: u16,
    win_moves: u16,
    draw_score: u16,
    draw_moves: u16,
    draw_after: u16,
}

impl Default for Adjudication {
    fn default() -> Self {
        Self { win_score: 1000, win_moves: 3, draw_score: 10, draw_moves: 8, draw_after: 40 }
    }
}

impl Adjudication {
    /// The default rules: a win after 3 moves at 1,000 centipawns or more, and a draw after 8 moves within 10
    /// centipawns of level, once 40 moves have been played.
    pub fn new() -> Self {
        Self::default()
    }

    /// A side wins when it has been at least `centipawns` ahead for `moves` moves. Zero moves means never.
    #[must_use]
    pub fn win(self, centipawns: u16, moves: u16) -> Self {
        Self { win_score: centipawns.max(1), win_moves: moves, ..self }
    }

    /// The game is drawn when the score has been within `centipawns` of level for `moves` moves, once the
    /// players have made `after` moves each. Zero moves means never.
    #[must_use]
    pub fn draw(self, centipawns: u16, moves: u16, after: u16) -> Self {
        Self { draw_score: centipawns, draw_moves: moves, draw_after: after, ..self }
    }

    /// The rules as text. Resume files store this text, so it must not change between releases.
    pub(crate) fn identity(self) -> String {
        let Self { win_score, win_moves, draw_score, draw_moves, draw_after } = self;
        format!(
            "wins at {win_score} for {win_moves}, draws at {draw_score} for {draw_moves} after {draw_after}"
        )
    }

    /// The verdict, if any, on a game whose moves had these scores from White's view.
    pub(crate) fn judge(&self, scores: &[Option<i32>]) -> Option<Outcome> {
        let lasted = |moves: u16, holds: &dyn Fn(i32) -> bool| {
            let latest = scores.len().checked_sub(2 * usize::from(moves)).map(|first| &scores[first..]);
            moves > 0 && latest.is_some_and(|latest| latest.iter().all(|score| score.is_some_and(holds)))
        };
        let wins =
            |side: &Color| lasted(self.win_moves, &|score| score * side.sign() >= self.win_score.into());
        let winner = Color::ALL.into_iter().find(wins);
        let is_drawn = scores.len() >= 2 * usize::from(self.draw_after)
            && lasted(self.draw_moves, &|score| score.abs() <= self.draw_score.into());
        (winner.is_some() || is_drawn).then_some(Outcome { winner, ending: Ending::Adjudication })
    }

    /// Converts a mover's score to White's view, as [`judge`](Self::judge) needs it.
    pub(crate) fn for_white(mover: Color, score: Score) -> i32 {
        score.centipawns() * mover.sign()
    }
}
