//! A side's accuracy over a game, by the rules of Lichess.

use std::iter;

use tabia_board::{Color, PerSide};
use tabia_eval::Score;

use crate::chances::{to_a_tenth, winning_chances};

/// A larger lead, or a mate, counts as this one.
const LARGEST_LEAD: Score = Score::new(1000);

/// Each side's accuracy, from 0 to 100; none if it made no move. `start` is White's score before the first move, and
/// `moves` are who made each with White's score after it.
///
/// A move's accuracy falls with the winning chances that it loses. A side's is halfway between two means of those:
/// the harmonic one, in which the worst moves count most, and one in which the moves count most where the game swings.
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

/// From who made each move, and White's scores before and after it. A null move may lie between two of them.
pub(crate) fn of_moves(moves: &[(Color, Score, Score)]) -> PerSide<Option<f64>> {
    let chances_of = |score: Score| winning_chances(score.clamp(-LARGEST_LEAD, LARGEST_LEAD));
    let scores = moves.first().map(|mv| mv.1).into_iter().chain(moves.iter().map(|mv| mv.2));
    let chances: Vec<_> = scores.map(chances_of).collect();
    let window = (moves.len() / 10).clamp(2, 8);
    PerSide::from_fn(|side| {
        let (mut count, mut reciprocals, mut weighted, mut weights) = (0.0, 0.0, 0.0, 0.0);
        for (ply, &(_, before, after)) in moves.iter().enumerate().filter(|(_, mv)| mv.0 == side) {
            let accuracy = of_move((chances_of(before) - chances_of(after)) * f64::from(side.sign()));
            // The window ends after the move, but the first moves share the first whole one.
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

/// The added 1 allows for the error of the scores.
fn of_move(loss: f64) -> f64 {
    (103.1668 * (-0.043544 * loss).exp() - 3.1669 + 1.0).clamp(0.0, 100.0)
}

fn standard_deviation(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt()
}
