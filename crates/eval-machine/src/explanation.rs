//! A score, term by term.

use std::array;

use tabia_board::{Board, Color, PerSide, Piece, Square};

use crate::formula::Formula;
use crate::scaling::Layout;
use crate::trace::Term;
use crate::{Bounds, EvalMachine, Phase, Tapered};

/// A position's score, broken down into terms that sum to it exactly.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Explanation {
    /// What the oracle chose and why.
    pub reasons: Vec<String>,
    /// The phase at which the terms were tapered.
    pub phase: Phase,
    /// The terms, followed by `rounding`, `bounds` and `draw scaling` where those change the sum.
    pub terms: Vec<ExplainedTerm>,
    /// The score in centipawns, from White's view.
    pub total: i32,
    /// The names of the plug-ins: for material, pawns, the king and races, and then the positional ones.
    pub plugins: Vec<String>,
    /// The bounds that were in force.
    pub bounds: Bounds,
    /// Indexed by piece, rank and file, because `serde` does not support arrays of 64.
    piece_squares: Box<[[[i32; 8]; 8]; Piece::COUNT]>,
}

impl Explanation {
    /// The piece-square values of `piece` for its owner, from a1 to h8, tapered to this explanation's phase.
    pub fn piece_squares(&self, piece: Piece) -> [i32; Square::COUNT] {
        array::from_fn(|square| self.piece_squares[piece.index()][square / 8][square % 8])
    }
}

/// One line of an [`Explanation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ExplainedTerm {
    /// The name that the plug-in gave the term.
    pub name: String,
    /// The centipawns that each side gets from the term.
    pub scores: PerSide<i32>,
}

impl ExplainedTerm {
    /// What the term adds to the total: White's score less Black's.
    pub fn net(&self) -> i32 {
        self.scores[Color::White].saturating_sub(self.scores[Color::Black])
    }

    /// Makes a term from a net score, and credits it to the side that it favours.
    fn from_net(name: &str, net: i64) -> Self {
        let net = net.clamp((-i32::MAX).into(), i32::MAX.into()) as i32;
        Self { name: name.to_owned(), scores: PerSide([net.max(0), (-net).max(0)]) }
    }
}

impl EvalMachine {
    /// This machine's score for a position, term by term.
    pub fn explain(&self, board: &Board) -> Explanation {
        let phase = Phase::of(board.material_key());
        let (terms, total) = match self.recognize(board) {
            Some((recognizer, score)) => (
                vec![ExplainedTerm::from_net(recognizer.name(), score.centipawns().into())],
                score.centipawns(),
            ),
            None => self.explain_plugins(board, phase),
        };
        let entry = |piece, square| self.piece_on_square_table[(piece, square)].value().at(phase);
        Explanation {
            reasons: self.reasons.iter().map(ToString::to_string).collect(),
            phase,
            terms,
            total,
            plugins: self.plugins().map(|plugin| plugin.name().to_owned()).collect(),
            bounds: self.bounds(),
            piece_squares: Box::new(Piece::ALL.map(|piece| {
                array::from_fn(|rank| array::from_fn(|file| entry(piece, Square::ALL[8 * rank + file])))
            })),
        }
    }

    fn explain_plugins(&self, board: &Board, phase: Phase) -> (Vec<ExplainedTerm>, i32) {
        let trace = self.trace(board);
        let [material, structure, position] = trace.sums(phase);
        let (scaling, layout) = (&self.draw_scaling, Layout::of(board));
        let scale = PerSide::from_fn(|leader| {
            scaling.by_material(leader, board.material_key())[layout.0]
                .factor(scaling.by_pawns(board)[leader])
        });
        let formula = Formula::new(&self.bounds(), Color::White, material, scale);
        let (structure, position) = (structure.into(), position.into());
        let total = formula.score(structure, position).centipawns();

        let mut terms = by_name(trace.terms(), phase);
        let mut sum: i64 = terms.iter().map(|term| i64::from(term.net())).sum();
        for (name, next_sum) in [
            ("rounding", formula.material + structure + position),
            ("bounds", formula.bounded(structure, position)),
            ("draw scaling", total.into()),
        ] {
            terms.extend((next_sum != sum).then(|| ExplainedTerm::from_net(name, next_sum - sum)));
            sum = next_sum;
        }
        (terms, total)
    }
}

fn by_name(terms: &[Term], phase: Phase) -> Vec<ExplainedTerm> {
    let mut sums: Vec<(&str, PerSide<Tapered>)> = Vec::new();
    for term in terms {
        let index = sums.iter().position(|(name, _)| *name == term.name).unwrap_or_else(|| {
            sums.push((&term.name, PerSide::default()));
            sums.len() - 1
        });
        sums[index].1[term.side] += term.weight.value();
    }
    let tapered = |(name, sum): (&str, PerSide<Tapered>)| ExplainedTerm {
        name: name.to_owned(),
        scores: PerSide::from_fn(|side| sum[side].at(phase)),
    };
    sums.into_iter().map(tapered).collect()
}
