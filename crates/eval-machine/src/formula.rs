//! How the three sums of an evaluation become its score.

use tabia_board::{Color, PerSide};
use tabia_eval::Score;

use crate::Bounds;
use crate::scaling::Scale;

/// The bounds and the draw scaling of one position, from one side's view. The score never falls when a sum rises, so
/// substituting the extremes for the sums that are not yet known gives true bounds on the score.
pub(crate) struct Formula {
    pub(crate) material: i64,
    /// Each of these pairs holds the viewing side's value and then its opponent's.
    max_eval: [i64; 2],
    max_posn: [i64; 2],
    scale: [i64; 2],
}

/// A sum beyond any bound.
pub(crate) const UNBOUNDED: i64 = 1 << 40;

impl Formula {
    #[inline(always)]
    pub(crate) fn new(bounds: &Bounds, viewer: Color, material: i32, scale: PerSide<i64>) -> Self {
        let seen = |values: PerSide<i32>| [values[viewer].max(0).into(), values[!viewer].max(0).into()];
        Self {
            material: material.into(),
            max_eval: seen(bounds.max_eval_score),
            max_posn: seen(bounds.max_posn_score),
            scale: [scale[viewer], scale[!viewer]],
        }
    }

    /// The material plus the other two sums, clamped to their bounds.
    #[inline(always)]
    pub(crate) fn bounded(&self, structure: i64, position: i64) -> i64 {
        let within = |sum: i64, [most, least]: [i64; 2]| sum.min(most).max(-least);
        self.material + within(structure + within(position, self.max_posn), self.max_eval)
    }

    #[inline(always)]
    pub(crate) fn score(&self, structure: i64, position: i64) -> Score {
        let sum = self.bounded(structure, position);
        let scaled = sum * if sum > 0 { self.scale[0] } else { self.scale[1] } / Scale::NEUTRAL;
        let limit = i64::from(Score::MAX_STATIC.centipawns());
        Score::new(scaled.clamp(-limit, limit) as i32)
    }
}
