//! What the five standard plug-ins have in common.

use std::sync::Arc;

use tabia_board::PerSide;

use super::posn::PosnTable;
use super::race::RaceTable;
use super::tables::{Parameters, Tables};
use super::{StandardKing, StandardMaterial, StandardPawns, StandardPosn, StandardRace};
use crate::{Name, Part, RootWeights, Stamp, Weight};

/// The plug-ins that the standard oracle made for a root, as their concrete types.
pub(crate) struct StandardPlugins {
    pub(super) material: Arc<StandardMaterial>,
    pub(super) pawns: Arc<StandardPawns>,
    pub(super) king: Arc<StandardKing>,
    pub(super) race: Arc<StandardRace>,
    pub(super) posn: Arc<StandardPosn>,
    is_being_tuned: bool,
}

impl StandardPlugins {
    pub(super) fn new(tables: &PerSide<Tables>) -> Self {
        macro_rules! plugin {
            ($name:ident, $field:ident) => {
                Arc::new($name { tables: PerSide::from_fn(|side| tables[side].$field.clone()) })
            };
        }
        Self {
            material: plugin!(StandardMaterial, material),
            pawns: plugin!(StandardPawns, pawns),
            king: plugin!(StandardKing, king),
            race: plugin!(StandardRace, race),
            posn: plugin!(StandardPosn, posn),
            is_being_tuned: tables.0.iter().any(|tables| {
                is_being_tuned(tables) || tables.race.specialist.part().is_some_and(is_being_tuned)
            }),
        }
    }

    /// Whether `plugin` is one of these, and none of their weights is being tuned.
    pub(crate) fn holds_still(&self, plugin: &dyn Part) -> bool {
        let own: [&dyn Part; 5] = [&*self.material, &*self.pawns, &*self.king, &*self.race, &*self.posn];
        !self.is_being_tuned && own.into_iter().any(|own| std::ptr::addr_eq(own, plugin))
    }
}

fn is_being_tuned(table: &dyn Part) -> bool {
    let mut is_found = false;
    table.visit(&Name::ROOT, &mut |_, weights| is_found |= weights.iter().any(Weight::is_being_tuned));
    is_found
}

/// Whether a table still has its built-in weights, and none of them is being tuned.
fn is_untouched(table: &impl Part, built_in: &impl Part) -> bool {
    !is_being_tuned(table) && table.stamp() == built_in.stamp()
}

/// Implements `Part` for a standard plug-in, and `Default` with the built-in weights. `named` gives the name of a
/// variant that the oracle chose.
macro_rules! implement {
    ($name:ident from $field:ident $(, named $variant:expr)?) => {
        impl Default for $name {
            fn default() -> Self {
                let table = &Parameters::built_in().base.$field;
                Self { tables: PerSide::from_fn(|_| table.clone()) }
            }
        }

        impl Part for $name {
            fn name(&self) -> &str {
                None$(.or($variant(&self.tables.0[0])))?.unwrap_or(stringify!($name))
            }

            fn stamp(&self) -> Option<Stamp> {
                Some(self.tables.stamp()?.with_name(stringify!($name)))
            }

            fn visit(&self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &[Weight])) {
                self.tables.visit(&name.field("tables"), visitor);
            }

            fn visit_mut(&mut self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &mut [Weight])) {
                self.tables.visit_mut(&name.field("tables"), visitor);
            }

            fn inherit(&mut self, weights: RootWeights<'_>) -> bool {
                let built_in = &Parameters::built_in().base.$field;
                if let Some(chosen) = weights.0.downcast_ref::<StandardPlugins>()
                    && self.tables.0.iter().all(|table| is_untouched(table, built_in))
                {
                    self.tables.clone_from(&chosen.$field.tables);
                }
                true
            }
        }
    };
}

implement!(StandardMaterial from material);
implement!(StandardPawns from pawns);
implement!(StandardKing from king);
implement!(StandardRace from race, named RaceTable::variant);
implement!(StandardPosn from posn, named PosnTable::variant);
