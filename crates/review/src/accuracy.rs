//! A side's accuracy over a game, by the rules of Lichess.

use std::iter;

use tabia_board::{Color, PerSide};
use tabia_eval::Score;

use crate::chances::{to_a_tenth, winning_chances};

/// A larger lead, or a mate, counts as this one.
const LARGEST_LEAD: Score = Score::new(1000);

/// Each side's accuracy, from 0 to 100, or `None` if it made no move. `start` is White's score before the first move.
/// `moves` gives, for each move, the side that made it and White's score after it.
///
/// A move's accuracy falls with the winning chances that it loses. A side's accuracy is the average of two means of its
/// moves' accuracies: the harmonic mean, in which the worst moves count most, and a weighted mean, in which moves count
/// most where the winning chances swing.
///
/// ```
/// use tabia_board::Color::{Black, White};
/// use tabia_eval::Score;
///
/// let moves = [(White, 15), (Black, 300), (White, 300), (Black, 300)].map(|(side, score)| (side, Score::new(score)));
/// assert_eq!(tabia_review::accuracy(Score::new(15), &moves).0, [Some(100.0), Some(44.3)]);
/// ```
pub fn accuracy(start: Score, moves: &[(Color, Score)]) -> PerSide<Option<f64>> {
    let befores = iter::once(start).chain(moves.iter().map(|&(_, score)| score));
    of_moves(&Vec::from_iter(moves.iter().zip(befores).map(|(&(side, after), before)| (side, before, after))))
}

/// Each side's accuracy, given the side that made each move and White's scores before and after it. A null move may lie
/// between two of the moves.
pub(crate) fn of_moves(moves: &[(Color, Score, Score)]) -> PerSide<Option<f64>> {
    let chances_of = |score: Score| winning_chances(score.clamp(-LARGEST_LEAD, LARGEST_LEAD));
    let scores = moves.first().map(|mv| mv.1).into_iter().chain(moves.iter().map(|mv| mv.2));
    let chances: Vec<_> = scores.map(chances_of).collect();
    let window = (moves.len() / 10).clamp(2, 8);
    PerSide::from_fn(|side| {
        let (mut count, mut reciprocals, mut weighted, mut weights) = (0.0, 0.0, 0.0, 0.0);
        for (ply, &(_, before, after)) in moves.iter().enumerate().filter(|(_, mv)| mv.0 == side) {
            let accuracy = of_move((chances_of(before) - chances_of(after)) * f64::from(side.sign()));
            // The window ends after the move, but the earliest moves all use the first full window.
            let first = (ply + 2).saturating_sub(window);
            let weight = standard_deviation(&chances[first..first + window]).clamp(0.5, 12.0);
            count += 1.0;
            reciprocals += 1.0 / accuracy.max(1.0);
            weighted += weight * accuracy;
            weights += weight;
        }
        (count > 0.0).then(|| to_a_tenth((count / reciprocals + weighted / weights) / 2.0))
    })
}

/// The accuracy of a move that loses `loss` points of winning chances. The added 1 allows for the error of the scores.
fn of_move(loss: f64) -> f64 {
    (103.1668 * (-0.043544 * loss).exp() - 3.1669 + 1.0).clamp(0.0, 100.0)
}

fn standard_deviation(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt()
}
