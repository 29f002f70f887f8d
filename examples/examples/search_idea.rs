//! A complete UCI engine with one search idea: a history of quiet moves, indexed by the most valuable of the mover's
//! pieces that is under attack. It is used in move ordering and in reductions, and its weight can be tuned.
//!
//! `cargo run --release --example search_idea` speaks UCI; add `bench` for its signature, or `spsa`.

use tabia::search::policy::{HistoryTable, MoveView, NodeResult, NodeView, Policy};
use tabia::{EngineBuilder, Move, Piece, PieceKind, Square, TunableMut};

tabia::tunables! {
    struct Numbers;
    /// How much the history counts, in 128ths for ordering and in 1024ths for reductions.
    threat_weight = 64 in 0..=256;
}

type Key = (Option<PieceKind>, Piece, Square);

#[derive(Clone, Default)]
struct ThreatHistory {
    table: HistoryTable<Key>,
    numbers: Numbers,
}

fn key(node: &NodeView<'_>, mv: Move) -> Option<Key> {
    let board = Some(node.board()).filter(|board| !board.is_noisy(mv))?;
    let threatened = node.threats() & board.by_side(board.side_to_move());
    let kind = PieceKind::ALL.into_iter().rfind(|&kind| (board.by_kind(kind) & threatened).any());
    Some((kind, board.moved_piece(mv), mv.to()))
}

impl Policy for ThreatHistory {
    fn order(&mut self, node: &NodeView<'_>, mv: Move, stock: i32) -> i32 {
        stock + key(node, mv).map_or(0, |key| self.table.get(key)) * self.numbers.threat_weight / 128
    }

    fn reduce(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
        stock - key(node, mv.mv()).map_or(0, |key| self.table.get(key)) * self.numbers.threat_weight / 1024
    }

    fn learn(&mut self, node: &NodeView<'_>, result: &NodeResult<'_>) {
        let Some(best) = result.best_move().and_then(|mv| key(node, mv)) else { return };
        let bonus = (200 * node.depth()).min(2000);
        self.table.update(best, bonus);
        for failed in result.failed_moves().iter().filter_map(|&mv| key(node, mv)) {
            self.table.update(failed, -bonus);
        }
    }

    fn new_game(&mut self) {
        self.table.clear();
    }

    fn tunables(&mut self) -> Vec<TunableMut<'_>> {
        self.numbers.lend()
    }
}

fn main() -> std::process::ExitCode {
    EngineBuilder::new("Threat History", "Your name").policy(ThreatHistory::default()).run()
}
