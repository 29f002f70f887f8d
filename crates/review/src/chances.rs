//! From scores to winning chances, and from their loss to marks and accuracy.

use std::fmt;

use tabia_eval::Score;

/// The centipawns that multiply the odds by e in people's games, as Lichess has published. Engines need far fewer.
const HUMAN_SCALE: f64 = 271.6;
/// The loss that halves a move's accuracy.
const HALVING_LOSS: f64 = 10.0;

/// The points out of 100 that a person can expect with this score: `100 / (1 + exp(-centipawns / 271.6))`.
///
/// ```
/// use tabia_eval::Score;
/// use tabia_review::winning_chances;
///
/// let chances = [Score::DRAW, Score::new(300), Score::mated_in(4)].map(winning_chances);
/// assert_eq!(chances.map(f64::round), [50.0, 75.0, 0.0]);
/// ```
pub fn winning_chances(score: Score) -> f64 {
    100.0 / (1.0 + (-f64::from(score.centipawns()) / HUMAN_SCALE).exp())
}

/// How bad a move is, by the points of [`winning_chances`] that it loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Mark {
    /// 5 or more: `?!`.
    Inaccuracy,
    /// 10 or more: `?`.
    Mistake,
    /// 20 or more: `??`.
    Blunder,
}

impl Mark {
    pub(super) fn of(loss: f64) -> Option<Self> {
        match loss {
            20.0.. => Some(Self::Blunder),
            10.0.. => Some(Self::Mistake),
            5.0.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    pub(super) fn glyph(self) -> u8 {
        match self {
            Self::Inaccuracy => 6,
            Self::Mistake => 2,
            Self::Blunder => 4,
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Inaccuracy => "Inaccuracy",
            Self::Mistake => "Mistake",
            Self::Blunder => "Blunder",
        })
    }
}

/// Both scores are the mover's.
pub(super) fn loss(best: Score, played: Score) -> f64 {
    to_a_tenth((winning_chances(best) - winning_chances(played)).max(0.0))
}

pub(super) fn accuracy(losses: &[f64]) -> Option<f64> {
    let sum: f64 = losses.iter().map(|loss| 100.0 * (-loss / HALVING_LOSS).exp2()).sum();
    (!losses.is_empty()).then(|| to_a_tenth(sum / losses.len() as f64))
}

fn to_a_tenth(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
