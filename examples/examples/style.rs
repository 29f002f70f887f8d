//! A strong UCI engine with its own style: the built-in network, plus a bonus for each piece that attacks the king.
//!
//! `cargo run --release --example style` speaks UCI; add `explain` and a FEN to see the term beside the network.

use tabia::board::{Board, Color, PieceKind, attacks};
use tabia::eval_machine::{Oracle, PawnFacts, Tally, Terms, Weight, part};
use tabia::nnue::Network;

part! {
    #[derive(Clone)]
    struct Attack {
        each_attacker: Weight,
    }
}

impl Terms for Attack {
    fn terms(&self, side: Color, board: &Board, _: &PawnFacts, tally: &mut impl Tally) {
        let around_king = attacks::king(board.king(!side));
        let pieces = board.by_side(side) - board.by_kind(PieceKind::Pawn) - board.by_kind(PieceKind::King);
        let attackers = pieces.into_iter().filter(|&square| {
            let reach = board.piece_on(square).map(|piece| attacks::of(piece, square, board.occupied()));
            reach.is_some_and(|reach| (reach & around_king).any())
        });
        tally.term("pieces that attack the king", self.each_attacker * attackers.count());
    }
}

fn main() -> std::process::ExitCode {
    tabia::EngineBuilder::new("Attacker", "Your name")
        .network_in_machine(Network::embedded())
        .plug_in(|oracle| oracle.plus_posn(Attack { each_attacker: Weight::new(25, 0) }))
        .run()
}
