//! What a score means in wins, draws and losses.

use tabia_board::Board;
use tabia_eval::Score;

use crate::{Phase, Tapered};

// Both constants are fitted by `scripts/fit_wdl.py`.
/// The score at which half the games are won.
const THRESHOLD: Tapered = Tapered::new(50, 177);
/// The centipawns that multiply the odds of a win by e.
const SPREAD: Tapered = Tapered::new(66, 44);

/// The mover's chances to win, draw and lose, in thousandths that sum to 1,000, when a search with either
/// built-in evaluation gives `score`.
///
/// These are an engine's chances, fitted to the standard machine's fast games against itself. People lose a lead more
/// often, and `tabia_review::winning_chances` gives theirs.
#[doc(alias = "WDL")]
pub fn win_draw_loss(score: Score, board: &Board) -> [u32; 3] {
    if board.outcome().is_some_and(|outcome| outcome.winner.is_none()) {
        return [0, 1000, 0];
    }
    let phase = Phase::of(board.material_key());
    let chance = |score: Score| {
        let shortfall = f64::from(THRESHOLD.at(phase) - score.centipawns()) / f64::from(SPREAD.at(phase));
        (1000.0 / (1.0 + shortfall.exp())).round() as u32
    };
    let (win, loss) = (chance(score), chance(-score));
    [win, 1000 - win - loss, loss]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_sum_to_a_thousand_rise_with_the_score_and_are_the_same_for_both_sides() {
        for board in [Board::start(), "8/4k3/4p3/8/8/4P3/4K3/8 w - -".parse().unwrap()] {
            let mut last_win = 0;
            for score in (-2000..=2000).map(Score::new) {
                let [win, draw, loss] = win_draw_loss(score, &board);
                assert!(win + draw + loss == 1000 && win >= last_win);
                assert_eq!(win_draw_loss(-score, &board), [loss, draw, win]);
                last_win = win;
            }
            assert_eq!(win_draw_loss(Score::mate_in(9), &board), [1000, 0, 0]);
        }
    }

    #[test]
    fn a_game_that_is_already_drawn_has_no_other_chance() {
        assert_eq!(win_draw_loss(Score::DRAW, &"8/4k3/8/8/8/4N3/4K3/8 w - -".parse().unwrap()), [0, 1000, 0]);
    }
}
