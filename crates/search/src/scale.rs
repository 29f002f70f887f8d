//! The conversion between an evaluator's scores and the search's own, in which the margins are given.

use tabia_eval::Score;

/// The percentage that [`Evaluator::search_scale`](tabia_eval::Evaluator::search_scale) gave.
#[derive(Clone, Copy)]
pub(crate) struct Scale(i32);

impl Scale {
    pub(crate) fn new(percent: u16) -> Self {
        Self(percent.max(1).into())
    }

    /// An evaluator's score in the search's centipawns, clamped so that it is never mistaken for a proven result.
    #[inline]
    pub(crate) fn to_search(self, score: Score) -> Score {
        Score::new(if self.0 == 100 { score.centipawns() } else { score.centipawns() * self.0 / 100 })
    }

    /// A score of the search in the evaluator's centipawns. A proven result stays as it is.
    #[inline]
    pub(crate) fn to_evaluator(self, score: Score) -> Score {
        if self.0 == 100 || score.is_decisive() {
            score
        } else {
            Score::new(score.centipawns() * 100 / self.0)
        }
    }
}
