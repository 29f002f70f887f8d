//! From scores to winning chances and marks, by the rules of Lichess, so that a player's figures can be compared.

use std::fmt;

use tabia_eval::Score;

/// What a centipawn adds to the logarithm of the odds in human games. Between engines it is far more.
const LOG_ODDS_PER_CENTIPAWN: f64 = 0.003_682_08;
/// A mate that is missed or allowed matters less when the score is beyond these thresholds anyway.
const DECIDED: Score = Score::new(999);
const NEARLY_DECIDED: Score = Score::new(700);

/// The points out of 100 that a human player can expect with this score: `100 / (1 + exp(-0.00368208 * centipawns))`.
///
/// ```
/// use tabia_eval::Score;
/// use tabia_review::winning_chances;
///
/// let chances = [Score::DRAW, Score::new(300), Score::mated_in(4)].map(winning_chances);
/// assert_eq!(chances.map(f64::round), [50.0, 75.0, 0.0]);
/// ```
pub fn winning_chances(score: Score) -> f64 {
    100.0 / (1.0 + (-f64::from(score.centipawns()) * LOG_ODDS_PER_CENTIPAWN).exp())
}

/// How bad a move is, by the points of [`winning_chances`] that it loses, or by [a mate](Self::of).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Mark {
    /// Loses 5 points or more: `?!`.
    Inaccuracy,
    /// Loses 10 points or more: `?`.
    Mistake,
    /// Loses 15 points or more: `??`.
    Blunder,
}

impl Mark {
    /// The mark for a move, from the mover's scores before and after it.
    ///
    /// Missing a mate is an inaccuracy if the mover keeps over 999 centipawns, a mistake if over 700, and otherwise a
    /// blunder. Allowing a mate is graded in the same way, by how far behind the mover was. A slower mate gets no mark.
    ///
    /// ```
    /// use tabia_eval::Score;
    /// use tabia_review::Mark;
    ///
    /// assert_eq!(Mark::of(Score::new(20), Score::new(-150)), Some(Mark::Blunder));
    /// assert_eq!(Mark::of(Score::mate_in(1), Score::new(800)), Some(Mark::Mistake));
    /// assert_eq!(Mark::of(Score::mate_in(1), Score::mate_in(9)), None);
    /// ```
    pub fn of(before: Score, after: Score) -> Option<Self> {
        if misses_mate(before, after) {
            return Some(Self::for_mate(after));
        }
        if allows_mate(before, after) {
            return Some(Self::for_mate(-before));
        }
        match winning_chances(before) - winning_chances(after) {
            15.0.. => Some(Self::Blunder),
            10.0.. => Some(Self::Mistake),
            5.0.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    /// `lead` is the winning side's score without the mate.
    fn for_mate(lead: Score) -> Self {
        if lead > DECIDED {
            Self::Inaccuracy
        } else if lead > NEARLY_DECIDED {
            Self::Mistake
        } else {
            Self::Blunder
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

/// Both scores are the mover's. A move that keeps a tablebase win has not missed the mate.
pub(crate) fn misses_mate(before: Score, after: Score) -> bool {
    before.is_win() && before.mate_plies().is_some() && !after.is_win()
}

pub(crate) fn allows_mate(before: Score, after: Score) -> bool {
    misses_mate(-after, -before)
}

pub(crate) fn loss(before: Score, after: Score) -> f64 {
    to_a_tenth((winning_chances(before) - winning_chances(after)).max(0.0))
}

pub(crate) fn to_a_tenth(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
