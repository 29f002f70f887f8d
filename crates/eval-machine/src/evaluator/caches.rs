//! One thread's caches of a machine's scores.

use std::slice;

use prefetch_index::prefetch_index;
use tabia_board::{Board, Color, MaterialKey, PerSide};

use super::critical_materials::CriticalMaterials;
use crate::cache::Cache;
use crate::scaling::{Layout, Scale};
use crate::{EvalMachine, PawnFacts, Phase, Reads, Tapered};

pub(super) struct Caches {
    endings: Cache<Ending, { 1 << 11 }>,
    material: Cache<Tapered, { 1 << 11 }>,
    pub(super) pawns: Cache<Pawns, { 1 << 13 }>,
    pub(super) kings: Cache<Tapered, { 1 << 14 }>,
    /// What the pawns add to the draw scaling, indexed by the side that is ahead.
    winnable: Cache<PerSide<Tapered>, { 1 << 12 }>,
    pub(super) critical: CriticalMaterials,
}

/// The pawn plug-in's score, as White's less Black's, and the facts that it found.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Pawns(pub(super) Tapered, pub(super) PawnFacts);

impl Default for Pawns {
    fn default() -> Self {
        Self(Tapered::ZERO, PawnFacts::new(&Board::start()))
    }
}

/// The cached values that depend only on the material.
#[derive(Clone, Copy, Default)]
pub(super) struct Ending {
    pub(super) phase: Phase,
    pub(super) has_recognizer: bool,
    /// The draw scaling, indexed by the side that is ahead and then by `Layout`.
    scale: PerSide<[Scale; Layout::COUNT]>,
}

impl Caches {
    pub(super) fn new() -> Self {
        Self {
            endings: Cache::new(),
            material: Cache::new(),
            pawns: Cache::new(),
            kings: Cache::new(),
            winnable: Cache::new(),
            critical: CriticalMaterials::new(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.endings.clear();
        self.material.clear();
        self.pawns.clear();
        self.kings.clear();
        self.winnable.clear();
        self.critical.clear();
    }

    /// Prefetches a board's slots in the larger caches. It assumes that the plug-ins declare the usual `Reads`.
    #[inline(always)]
    pub(super) fn prefetch(&self, board: &Board) {
        let pawns = self.pawns.slot(board.pawn_key());
        prefetch(pawns.map(|Pawns(score, _)| score));
        prefetch(pawns.map(|Pawns(_, facts)| &facts.half_open_files));
        prefetch(self.winnable.slot(board.pawn_key()));
        prefetch(self.kings.slot(Reads::PAWNS_AND_KINGS.mix(board)));
    }

    #[inline(always)]
    pub(super) fn ending(&mut self, machine: &EvalMachine, board: &Board) -> &Ending {
        let material = board.material_key();
        self.endings.get(Some(material.bits()), || Ending::new(machine, material))
    }

    /// White's lead in material.
    #[inline(always)]
    pub(super) fn material(&mut self, machine: &EvalMachine, reads: Reads, board: &Board) -> Tapered {
        *self.material.get(reads.key(board), || {
            net(PerSide::from_fn(|side| machine.material_balance.material_balance(side, board)))
        })
    }

    /// The draw scaling factor, indexed by the side that is ahead.
    #[inline(always)]
    pub(super) fn scale(&mut self, machine: &EvalMachine, board: &Board) -> PerSide<i64> {
        let (scale, Layout(layout)) = (&self.ending(machine, board).scale, Layout::of(board));
        let by_material = PerSide::from_fn(|leader| scale[leader][layout]);
        let by_pawns = self.winnable.get(Some(board.pawn_key()), || machine.draw_scaling.by_pawns(board));
        PerSide::from_fn(|leader| by_material[leader].factor(by_pawns[leader]))
    }
}

impl Ending {
    #[cold]
    fn new(machine: &EvalMachine, material: MaterialKey) -> Self {
        Self {
            phase: Phase::of(material),
            has_recognizer: machine.covers(material),
            scale: PerSide::from_fn(|leader| machine.draw_scaling.by_material(leader, material)),
        }
    }
}

#[inline(always)]
fn prefetch<T>(value: Option<&T>) {
    if let Some(value) = value {
        prefetch_index(slice::from_ref(value), 0);
    }
}

/// White's score less Black's.
#[inline(always)]
pub(super) fn net(scores: PerSide<Tapered>) -> Tapered {
    scores[Color::White] - scores[Color::Black]
}
