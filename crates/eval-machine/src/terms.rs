//! Writing a term once, for play, explanation and tuning alike.

use tabia_board::{Board, Color, tuned};

use crate::trace::Trace;
use crate::{AnalyzeKing, AnalyzePosn, AnalyzeRace, Part, PawnFacts, Reads, Tally, Tapered};

/// A plug-in written as a list of terms. It can serve as [`AnalyzeKing`], [`AnalyzeRace`] or
/// [`AnalyzePosn`], and is explained and tuned with no further code.
///
/// ```
/// use tabia_board::{Board, Color, PieceKind};
/// use tabia_eval_machine::{PawnFacts, Tally, Terms, Weight, part};
///
/// part! {
///     #[derive(Clone)]
///     struct BlockadingKnights { bonus: Weight }
/// }
///
/// impl Terms for BlockadingKnights {
///     #[inline(always)] // Lets it be compiled for the processor's faster instructions as well.
///     fn terms(&self, side: Color, board: &Board, facts: &PawnFacts, tally: &mut impl Tally) {
///         let blockaders = facts.passed[!side].forward(!side) & board.pieces(side, PieceKind::Knight);
///         tally.term("blockade", self.bonus * blockaders.len());
///     }
/// }
/// ```
pub trait Terms: Part {
    /// Adds each term of `side`'s score to `tally`.
    fn terms(&self, side: Color, board: &Board, facts: &PawnFacts, tally: &mut impl Tally);

    /// The features of the board that the plug-in reads, besides the pawn facts. This matters only for a king plug-in,
    /// whose results are cached.
    fn king_reads(&self) -> Reads {
        Reads::EVERYTHING
    }
}

#[inline(always)]
fn sum(plugin: &impl Terms, side: Color, board: &Board, facts: &PawnFacts) -> Tapered {
    tuned(
        #[inline(always)]
        move || {
            let mut sum = Tapered::ZERO;
            plugin.terms(side, board, facts, &mut sum);
            sum
        },
    )
}

impl<T: Terms> AnalyzeKing for T {
    fn analyze_king(&self, side: Color, board: &Board, facts: &PawnFacts) -> Tapered {
        sum(self, side, board, facts)
    }

    fn reads(&self) -> Reads {
        self.king_reads()
    }

    fn trace_king(&self, side: Color, board: &Board, facts: &PawnFacts, trace: &mut Trace) {
        self.terms(side, board, facts, trace);
    }
}

impl<T: Terms> AnalyzeRace for T {
    fn analyze_race(&self, side: Color, board: &Board, facts: &PawnFacts) -> Tapered {
        sum(self, side, board, facts)
    }

    fn trace_race(&self, side: Color, board: &Board, facts: &PawnFacts, trace: &mut Trace) {
        self.terms(side, board, facts, trace);
    }
}

impl<T: Terms> AnalyzePosn for T {
    fn analyze_posn(&self, side: Color, board: &Board, facts: &PawnFacts) -> Tapered {
        sum(self, side, board, facts)
    }

    fn trace_posn(&self, side: Color, board: &Board, facts: &PawnFacts, trace: &mut Trace) {
        self.terms(side, board, facts, trace);
    }
}
