//! The five scoring plug-ins. Each scores one side from that side's view, and the machine subtracts the opponent's
//! score.
//!
//! Tracing is optional: whatever part of a score is not traced is explained under the plug-in's name, and
//! is not tuned. [`Terms`](crate::Terms) gives the score and the trace from one function.

use tabia_board::{Board, Color, PerSide};

use crate::trace::Trace;
use crate::{Part, PawnFacts, Reads, Tapered};

/// The plug-in for material: the one part of a score that the machine's bounds do not limit.
pub trait MaterialBalance: Part {
    /// What `side`'s material is worth.
    fn material_balance(&self, side: Color, board: &Board) -> Tapered;

    /// The features of the board that the plug-in reads. Its results are cached under a key of those features.
    fn reads(&self) -> Reads {
        Reads::EVERYTHING
    }

    /// Records the terms of `side`'s score in `trace`, for explaining and tuning.
    fn trace_material(&self, side: Color, board: &Board, trace: &mut Trace) {
        let _ = (side, board, trace);
    }
}

/// The plug-in for the pawn structure, and the only one that produces [`PawnFacts`].
pub trait AnalyzePawns: Part {
    /// Each side's score, and the facts for the later plug-ins.
    fn analyze_pawns(&self, board: &Board) -> (PerSide<Tapered>, PawnFacts);

    /// The features of the board that the plug-in reads. Its results are cached under a key of those features.
    fn reads(&self) -> Reads {
        Reads::EVERYTHING
    }

    /// Records the terms of `side`'s score in `trace`, for explaining and tuning.
    fn trace_pawns(&self, side: Color, board: &Board, facts: &PawnFacts, trace: &mut Trace) {
        let _ = (side, board, facts, trace);
    }
}

/// The plug-in for the king's standing among the pawns.
pub trait AnalyzeKing: Part {
    /// The score of `side`'s king.
    fn analyze_king(&self, side: Color, board: &Board, facts: &PawnFacts) -> Tapered;

    /// The features of the board that the plug-in reads, besides the pawn facts. Its results are cached under a key of
    /// those features and the pawn plug-in's.
    fn reads(&self) -> Reads {
        Reads::EVERYTHING
    }

    /// Records the terms of `side`'s score in `trace`, for explaining and tuning.
    fn trace_king(&self, side: Color, board: &Board, facts: &PawnFacts, trace: &mut Trace) {
        let _ = (side, board, facts, trace);
    }
}

/// The plug-in for pawn races.
pub trait AnalyzeRace: Part {
    /// The score of `side`'s chances to promote.
    fn analyze_race(&self, side: Color, board: &Board, facts: &PawnFacts) -> Tapered;

    /// Records the terms of `side`'s score in `trace`, for explaining and tuning.
    fn trace_race(&self, side: Color, board: &Board, facts: &PawnFacts, trace: &mut Trace) {
        let _ = (side, board, facts, trace);
    }
}

/// The plug-in for all other positional terms. It is the most expensive, so a lazy evaluation skips it.
pub trait AnalyzePosn: Part {
    /// The positional score of `side`.
    fn analyze_posn(&self, side: Color, board: &Board, facts: &PawnFacts) -> Tapered;

    /// Both sides' scores, which is what the machine calls. Override it only to share work between the two.
    fn analyze_posn_of_both(&self, board: &Board, facts: &PawnFacts) -> PerSide<Tapered> {
        PerSide::from_fn(|side| self.analyze_posn(side, board, facts))
    }

    /// Records the terms of `side`'s score in `trace`, for explaining and tuning.
    fn trace_posn(&self, side: Color, board: &Board, facts: &PawnFacts, trace: &mut Trace) {
        let _ = (side, board, facts, trace);
    }
}
