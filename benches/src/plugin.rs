//! A plug-in as a user would write it: in another crate, and called as a trait object.

use std::hint::black_box;

use tabia_board::{Board, Color, Piece, PieceKind, attacks};
use tabia_eval_machine::{AnalyzePosn, PawnFacts, Tally, Terms, Weight, part};

use crate::{Contestant, sample};

part! {
    #[derive(Clone)]
    struct Mobility {
        per_square: Weight,
    }
}

impl Terms for Mobility {
    #[inline(always)]
    fn terms(&self, side: Color, board: &Board, _: &PawnFacts, tally: &mut impl Tally) {
        for kind in [PieceKind::Knight, PieceKind::Bishop, PieceKind::Rook, PieceKind::Queen] {
            for square in board.pieces(side, kind) {
                let seen = attacks::of(Piece::new(side, kind), square, board.occupied());
                tally.term("mobility", self.per_square * (seen & !board.by_side(side)).len());
            }
        }
    }
}

/// Positions of the sample games, scored for both sides' mobility.
pub fn mobility() -> Contestant {
    let plugin: Box<dyn AnalyzePosn> = black_box(Box::new(Mobility { per_square: Weight::new(3, 2) }));
    let facts = PawnFacts::new(&Board::start());
    Contestant::new("Tabia", sample::laps(|board, _| *board), move |boards| {
        for board in boards {
            black_box(plugin.analyze_posn_of_both(board, &facts));
        }
        boards.len() as u64
    })
}
