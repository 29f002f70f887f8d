//! Telling from the material alone that no capture is critical.

use tabia_board::{Color, MaterialKey, PieceKind};

use crate::cache::Cache;
use crate::{EvalMachine, scaling};

/// A cache of which material keys allow a critical capture, so that a position with any other costs one look-up.
pub(super) struct CriticalMaterials {
    critical: Cache<bool, { 1 << 11 }>,
    covered: Cache<bool, { 1 << 12 }>,
}

impl CriticalMaterials {
    pub(super) fn new() -> Self {
        Self { critical: Cache::new(), covered: Cache::new() }
    }

    pub(super) fn clear(&mut self) {
        self.critical.clear();
        self.covered.clear();
    }

    #[inline(always)]
    pub(super) fn contains(&mut self, machine: &EvalMachine, material: MaterialKey) -> bool {
        *self.critical.get(Some(material.bits()), || is_critical(machine, &mut self.covered, material))
    }
}

#[cold]
fn is_critical<const SLOTS: usize>(
    machine: &EvalMachine,
    covered: &mut Cache<bool, SLOTS>,
    material: MaterialKey,
) -> bool {
    let exchanges = after_loss(material, Color::White).flat_map(|rest| after_loss(rest, Color::Black));
    let promotions = Color::ALL.into_iter().filter_map(|side| {
        let pawns = material.count(side, PieceKind::Pawn).checked_sub(1)?;
        let queens = material.count(side, PieceKind::Queen) + 1;
        let promoted = material.with_count(side, PieceKind::Pawn, pawns);
        Some(after_loss(promoted.with_count(side, PieceKind::Queen, queens), !side))
    });
    (machine.network.is_none() && scaling::is_one_exchange_from_drawish(material))
        || exchanges
            .chain(promotions.flatten())
            .any(|next| *covered.get(Some(next.bits()), || machine.covers(next)))
}

/// Each material that results when `side` loses one piece or pawn, and then the unchanged material.
fn after_loss(material: MaterialKey, side: Color) -> impl Iterator<Item = MaterialKey> {
    let kinds = PieceKind::ALL.into_iter().filter(|&kind| kind != PieceKind::King);
    let losses = kinds.filter_map(move |kind| {
        Some(material.with_count(side, kind, material.count(side, kind).checked_sub(1)?))
    });
    losses.chain([material])
}
