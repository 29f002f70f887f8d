//! Reviewing games: a score for every move, the mistakes with their causes, and each side's accuracy. Marks and
//! accuracy follow the rules of Lichess.
//!
//! ```
//! use tabia_formats::pgn::Reader;
//! use tabia_review::{Mark, Reviewer};
//! use tabia_search::{Limits, Searcher};
//!
//! let game = Reader::new(&b"1. f3 e5 2. g4 Qh4# 0-1"[..]).next().unwrap()?;
//! let mut reviewer = Reviewer::new(Searcher::default(), Limits::new().nodes(5_000));
//! let review = reviewer.review(&game).expect("nothing stops it");
//! assert_eq!(review.moves[2].mark, Some(Mark::Blunder));
//! let text = review.annotate(&game).to_string().replace('\n', " ");
//! assert!(text.contains("2. g4 $4 {[%eval #-1] Blunder"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The feature `plot` draws reviews as SVG, and `serde` stores them.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod accuracy;
mod annotate;
mod chances;
#[cfg(feature = "plot")]
mod plot;
mod reviewer;
mod terms;

pub use accuracy::accuracy;
pub use chances::{Mark, winning_chances};
#[cfg(feature = "plot")]
pub use plot::plot;
pub use reviewer::{Reviewer, ReviewerOf};
use tabia_board::{Board, Color, Move, PerSide};
use tabia_eval::Score;
pub use terms::TermChange;

/// The result of a [`Reviewer`]'s analysis of a game's main line.
///
/// With the feature `serde` it is serialised field by field. A pair for the two sides has White first, and a score
/// looks like `{"centipawns": 31}`. A [`Move`] is serialised as its 16 bits, so use `san` and `better_san` for display.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Review {
    /// Each side's [`accuracy()`], from 0 to 100; none if it made no move.
    pub accuracy: PerSide<Option<f64>>,
    /// The reviewed moves in order, without null moves.
    pub moves: Vec<ReviewedMove>,
}

/// One move of a [`Review`]. Its scores are from White's view, as in PGN.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ReviewedMove {
    /// How many moves of the main line come before this one, null moves included.
    pub ply: usize,
    /// The position before the move.
    pub board: Board,
    /// The move that was played.
    pub mv: Move,
    /// The played move in SAN.
    pub san: String,
    /// The score before the move, which the best move would keep.
    pub best_score: Score,
    /// The score after the move.
    pub score: Score,
    /// The points of [`winning_chances`] that the mover lost by the move, rounded to a tenth.
    pub loss: f64,
    /// The move's [mark](Mark::of), if it has one. The move that the search finds best has none.
    pub mark: Option<Mark>,
    /// For a marked move, the line that was better.
    pub better_line: Vec<Move>,
    /// The moves of `better_line` in SAN.
    pub better_san: Vec<String>,
    /// For a marked move, up to three terms of the evaluation that are worse in the line that follows it than in the
    /// better one, the largest loss first. It is empty if the terms do not account for the loss of score, or if a mate
    /// or a tablebase result does.
    pub terms: Vec<TermChange>,
}

impl Review {
    fn new(moves: Vec<ReviewedMove>) -> Self {
        let scores: Vec<_> =
            moves.iter().map(|mv| (mv.board.side_to_move(), mv.best_score, mv.score)).collect();
        Self { accuracy: accuracy::of_moves(&scores), moves }
    }

    /// How many of a side's moves have this mark.
    pub fn count(&self, side: Color, mark: Mark) -> usize {
        self.moves.iter().filter(|mv| mv.board.side_to_move() == side && mv.mark == Some(mark)).count()
    }
}
