//! Well-known search ideas, each as an author would write it.

use tabia_board::{Move, Piece, PieceKind, Square};
use tabia_eval::{Score, TunableMut, tunables};
use tabia_search::policy::{
    HistoryUpdate, Margin, MoveMargin, MoveView, NodeResult, NodeView, ONE_PLY, PerPly, Policy, Pruning,
    Skip, TtEntry, TtResult, TtSlot,
};
use tabia_search::{Heuristics, ScoreBound};

/// The quiet move that last refuted the opponent's move is tried early.
#[derive(Clone)]
pub(super) struct Countermoves(pub(super) Vec<Option<Move>>);

impl Countermoves {
    pub(super) fn new() -> Self {
        Self(vec![None; Piece::COUNT * Square::COUNT])
    }

    fn slot(&mut self, node: &NodeView<'_>) -> Option<&mut Option<Move>> {
        let last = node.previous(1)?;
        Some(&mut self.0[last.piece.index() * Square::COUNT + last.mv.to().index()])
    }
}

impl Policy for Countermoves {
    fn order(&mut self, node: &NodeView<'_>, mv: Move, stock: i32) -> i32 {
        if self.slot(node).is_some_and(|slot| *slot == Some(mv)) { stock + 16_000 } else { stock }
    }

    fn learn(&mut self, node: &NodeView<'_>, result: &NodeResult<'_>) {
        let refutation = result.best_move().filter(|&mv| result.is_cutoff() && !node.board().is_noisy(mv));
        if let (Some(mv), Some(slot)) = (refutation, self.slot(node)) {
            *slot = Some(mv);
        }
    }

    fn new_game(&mut self) {
        self.0.fill(None);
    }
}

tunables! {
    pub(super) struct SquareRootReductions;
    root_reduction_percent = 50 in 0..=100;
}

impl Policy for SquareRootReductions {
    fn reduce(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, _: i32) -> i32 {
        let plies = f64::from(node.depth() - 1).sqrt() + f64::from(mv.index() - 1).sqrt();
        (plies * f64::from(ONE_PLY)) as i32 * self.root_reduction_percent / 100
    }

    fn tunables(&mut self) -> Vec<TunableMut<'_>> {
        self.lend()
    }
}

#[derive(Clone)]
pub(super) struct RecaptureExtension;

impl Policy for RecaptureExtension {
    fn extend(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
        let taken_on = node.previous(1).filter(|last| last.captured.is_some()).map(|last| last.mv.to());
        if taken_on == Some(mv.mv().to()) { stock.max(1) } else { stock }
    }
}

/// Learns by how much the static score is wrong with each set of material.
#[derive(Clone)]
pub(super) struct MaterialCorrection(pub(super) Vec<i32>);

impl MaterialCorrection {
    pub(super) fn new() -> Self {
        Self(vec![0; 4099])
    }

    fn slot(&mut self, node: &NodeView<'_>) -> &mut i32 {
        let board = node.board();
        let counts = Piece::ALL.map(|piece| board.pieces(piece.color(), piece.kind()).len());
        let key = counts.iter().fold(board.side_to_move().index(), |key, count| (11 * key + count) % 4099);
        &mut self.0[key]
    }
}

impl Policy for MaterialCorrection {
    fn correct(&mut self, node: &NodeView<'_>, stock: Score) -> Score {
        stock + *self.slot(node) / 16
    }

    fn learn(&mut self, node: &NodeView<'_>, result: &NodeResult<'_>) {
        let is_quiet = result.best_move().is_none_or(|mv| !node.board().is_noisy(mv));
        if let Some(static_score) = node.static_score().filter(|_| is_quiet) {
            let slot = self.slot(node);
            *slot = (*slot + (result.score() - static_score).clamp(-32, 32)).clamp(-800, 800);
        }
    }
}

#[derive(Clone)]
pub(super) struct OneMoveInQuiescence;

impl Policy for OneMoveInQuiescence {
    fn skip_in_quiescence(&mut self, _: &NodeView<'_>, mv: &MoveView<'_>, stock: Skip) -> Skip {
        stock | Skip::all().when(mv.index() >= 1)
    }
}

#[derive(Clone)]
pub(super) struct NoCutoffNearFiftyMoves;

impl Policy for NoCutoffNearFiftyMoves {
    fn tt_cutoff(&mut self, node: &NodeView<'_>, _: TtEntry, stock: bool) -> bool {
        stock && node.board().halfmove_clock() < 70
    }
}

/// If two of the first six moves cut off in a shallow search, one surely will in a deep one.
#[derive(Clone, Default)]
pub(super) struct MultiCut {
    pub(super) prunings: u32,
}

impl Policy for MultiCut {
    fn prune_node(node: &NodeView<'_>, search: &mut Pruning<'_, Self>) -> Option<Score> {
        if !node.is_cut_node() || node.depth() < 4 {
            return None;
        }
        let mut cutoffs = 0;
        for mv in search.ordered_moves().into_iter().take(6) {
            cutoffs += u32::from(search.search_move(mv, node.beta(), node.depth() - 3)? >= node.beta());
            if cutoffs == 2 {
                search.policy().prunings += 1;
                return Some(node.beta());
            }
        }
        None
    }
}

/// An ending counts as a pawn ending here while either side has only pawns.
#[derive(Clone)]
pub(super) struct NoNullMoveInPawnEndings;

impl Policy for NoNullMoveInPawnEndings {
    fn prune_node(node: &NodeView<'_>, search: &mut Pruning<'_, Self>) -> Option<Score> {
        let board = node.board();
        let pieces = board.occupied() & !board.by_kind(PieceKind::Pawn) & !board.by_kind(PieceKind::King);
        let mover = board.by_side(board.side_to_move());
        if (pieces & mover).is_empty() || (pieces & !mover).is_empty() {
            search.forbid(Heuristics::NULL_MOVE);
        }
        None
    }
}

/// Reduces more where the replies to the earlier moves have kept cutting off.
#[derive(Clone, Default)]
pub(super) struct ChildCutoffs {
    cutoffs: PerPly<u32>,
    /// The nodes that have been entered and not left.
    pub(super) open: i32,
}

impl Policy for ChildCutoffs {
    fn enter(&mut self, node: &NodeView<'_>) {
        *self.cutoffs.below(node, 1) = 0;
        self.open += 1;
    }

    fn leave(&mut self, node: &NodeView<'_>, score: Option<Score>) {
        *self.cutoffs.here(node) += u32::from(score >= Some(node.beta()));
        self.open -= 1;
    }

    fn reduce(&mut self, node: &NodeView<'_>, _: &MoveView<'_>, stock: i32) -> i32 {
        if *self.cutoffs.below(node, 1) > 1 { stock + 3 * ONE_PLY } else { stock }
    }
}

/// The root's side takes a draw for a loss of so many centipawns.
#[derive(Clone)]
pub(super) struct Contempt(pub(super) i32);

impl Policy for Contempt {
    fn draw_score(&mut self, node: &NodeView<'_>, stock: Score) -> Score {
        if node.is_root_side() { stock - self.0 } else { stock + self.0 }
    }
}

#[derive(Clone)]
pub(super) struct StoreOnlyCutoffs;

impl Policy for StoreOnlyCutoffs {
    fn tt_store(&mut self, _: &NodeView<'_>, stock: Option<TtResult>) -> Option<TtResult> {
        stock.filter(|result| result.bound != ScoreBound::Upper)
    }
}

/// No entry gives way to a shallower one of the same position, and those of the principal variation stay longest.
#[derive(Clone)]
pub(super) struct DepthPreferred;

impl Policy for DepthPreferred {
    fn tt_overwrite(&mut self, old: TtSlot, new: TtSlot, _: bool) -> bool {
        new.depth >= old.depth || old.searches_ago > 0
    }

    fn tt_worth(&mut self, slot: TtSlot, stock: i32) -> i32 {
        stock + 2 * i32::from(slot.was_pv)
    }
}

/// A late move that gives check is reduced by less than nothing, down to so many plies.
#[derive(Clone)]
pub(super) struct DeeperChecks(pub(super) i32);

impl Policy for DeeperChecks {
    fn reduce(&mut self, _: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
        if mv.gives_check() { -ONE_PLY } else { stock }
    }

    fn least_reduction(&mut self, _: &NodeView<'_>, _: &MoveView<'_>, _: i32) -> i32 {
        self.0
    }
}

/// Changes one stock number, which a test chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tweak {
    Margin(Margin),
    MoveMargin(MoveMargin),
    FallingMalus,
    FasterCorrections,
    NeverDeeper,
    FailHard,
    AlwaysImproving,
    Hindsight,
}

impl Policy for Tweak {
    fn margin(&mut self, _: &NodeView<'_>, margin: Margin, stock: i32) -> i32 {
        if *self == Self::Margin(margin) { stock / 4 - 20 } else { stock }
    }

    fn move_margin(&mut self, _: &NodeView<'_>, _: &MoveView<'_>, margin: MoveMargin, stock: i32) -> i32 {
        if *self == Self::MoveMargin(margin) { stock / 4 } else { stock }
    }

    fn history_bonus(&mut self, _: &NodeView<'_>, update: HistoryUpdate, stock: i32) -> i32 {
        match (*self, update) {
            (Self::FallingMalus, HistoryUpdate::FailedMove { earlier, .. }) => {
                stock * 4 / (4 + earlier as i32)
            }
            _ => stock,
        }
    }

    fn correction_bonus(&mut self, _: &NodeView<'_>, _: &NodeResult<'_>, stock: i32) -> i32 {
        if *self == Self::FasterCorrections { 2 * stock } else { stock }
    }

    fn research_depth(
        &mut self,
        node: &NodeView<'_>,
        _: &MoveView<'_>,
        _: Score,
        _: Score,
        stock: i32,
    ) -> i32 {
        if *self == Self::NeverDeeper { stock.min(node.depth() - 1) } else { stock }
    }

    fn fail_high_score(&mut self, node: &NodeView<'_>, _: Score, stock: Score) -> Score {
        if *self == Self::FailHard { node.beta() } else { stock }
    }

    fn is_improving(&mut self, _: &NodeView<'_>, stock: bool) -> bool {
        stock || *self == Self::AlwaysImproving
    }

    fn prune_node(node: &NodeView<'_>, search: &mut Pruning<'_, Self>) -> Option<Score> {
        if *search.policy() == Self::Hindsight && node.static_score()? < -node.previous_static_score(1)? {
            search.restore_depth(1);
        }
        None
    }
}
