//! A programmable chess evaluation, after Ernst A. Heinz's DarkThought.
//!
//! An [`EvalMachine`] is the whole state of the evaluation: five scoring plug-ins, piece-square tables and bounds.
//! Before each search an [`Oracle`] looks at the root position and programs a machine for it. A [`MachineEvaluator`]
//! runs that machine for one thread, and does all the caching. Every part can be replaced on its own:
//!
//! ```
//! use tabia_board::{Board, Color, PieceKind};
//! use tabia_eval::Evaluator;
//! use tabia_eval_machine::{AnalyzePosn, MachineEvaluator, Oracle, Part, PawnFacts, StandardOracle, Tapered};
//!
//! #[derive(Clone)]
//! struct LovesKnights;
//!
//! impl Part for LovesKnights {}
//! impl AnalyzePosn for LovesKnights {
//!     fn analyze_posn(&self, side: Color, board: &Board, _: &PawnFacts) -> Tapered {
//!         Tapered::new(50, 20) * board.pieces(side, PieceKind::Knight).len()
//!     }
//! }
//!
//! let mut ours = MachineEvaluator::new(StandardOracle::default().plus_posn(LovesKnights));
//! let board: Board = "r1bqkb1r/pppppppp/8/8/8/8/PPPPPPPP/RN1QK1NR w KQkq - 0 1".parse()?;
//! assert!(ours.evaluate(&board) > MachineEvaluator::default().evaluate(&board));
//! # Ok::<(), tabia_board::FenError>(())
//! ```
//!
//! A [network](EvalMachine::with_network) can replace the standard terms, and your own terms are then added to its
//! score. To have a term tuned and explained as well, declare its [`Weight`]s with [`part!`] and implement [`Terms`].

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod balance;
mod cache;
mod evaluator;
mod explanation;
mod facts;
mod formula;
mod machine;
mod oracle;
mod part;
mod piece_square;
mod plugins;
mod reads;
mod recognizer;
mod scaling;
mod standard;
mod tally;
pub mod tape;
mod tapered;
mod terms;
pub mod trace;
mod weight;
mod weights_file;
mod winnable;

pub use evaluator::MachineEvaluator;
pub use explanation::{ExplainedTerm, Explanation};
pub use facts::PawnFacts;
pub use machine::{Bounds, EvalMachine};
pub use oracle::{Adjusted, Amended, Oracle};
pub use part::{Name, Part, RootWeights};
pub use piece_square::PieceSquareTable;
pub use plugins::{AnalyzeKing, AnalyzePawns, AnalyzePosn, AnalyzeRace, MaterialBalance};
pub use reads::Reads;
pub use recognizer::Recognizer;
pub use scaling::DrawScaling;
pub use standard::{
    StandardKing, StandardMaterial, StandardOracle, StandardPawns, StandardPosn, StandardRace, win_draw_loss,
};
pub use tabia_eval::Stamp;
pub use tally::Tally;
pub use tapered::{Phase, Tapered};
pub use terms::Terms;
pub use weight::Weight;
pub use weights_file::{Applied, Weights, WeightsError};
