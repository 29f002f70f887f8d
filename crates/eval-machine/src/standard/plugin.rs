//! What the five standard plug-ins have in common.

use std::sync::Arc;

use tabia_board::PerSide;

use super::tables::Tables;
use super::{StandardKing, StandardMaterial, StandardPawns, StandardPosn, StandardRace};
use crate::{Name, Part};

/// The plug-ins that the standard oracle made for a root, by their own types.
pub(super) struct StandardPlugins {
    pub(super) material: Arc<StandardMaterial>,
    pub(super) pawns: Arc<StandardPawns>,
    pub(super) king: Arc<StandardKing>,
    pub(super) race: Arc<StandardRace>,
    pub(super) posn: Arc<StandardPosn>,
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
        }
    }
}

/// Whether a table has the weights that it was made with, and no tuner is at work on them.
pub(super) fn is_untouched(table: &impl Part, built_in: &impl Part) -> bool {
    let mut is_being_tuned = false;
    table.visit(&Name::ROOT, &mut |_, weights| {
        is_being_tuned |= weights.iter().any(|weight| weight.is_being_tuned())
    });
    !is_being_tuned && table.stamp() == built_in.stamp()
}

/// Declares a standard plug-in: a table for each side. `named` gives the name of a variant that the oracle chose.
macro_rules! standard_plugin {
    ($(#[$doc:meta])* $name:ident($table:ty) from $field:ident $(, named $variant:expr)?) => {
        $(#[$doc])*
        ///
        /// By default it has the weights that serve for any root. Installed by a method of
        /// [`Oracle`](crate::Oracle), alone or inside a plug-in of yours, it takes the oracle's for each root,
        /// unless its own have been changed.
        #[derive(Clone, Debug)]
        pub struct $name {
            pub(super) tables: tabia_board::PerSide<$table>,
        }

        impl Default for $name {
            fn default() -> Self {
                let table = &$crate::standard::tables::Parameters::built_in().base.$field;
                Self { tables: tabia_board::PerSide::from_fn(|_| table.clone()) }
            }
        }

        impl $crate::Part for $name {
            fn name(&self) -> &str {
                None$(.or($variant(&self.tables.0[0])))?.unwrap_or(stringify!($name))
            }

            fn stamp(&self) -> Option<$crate::Stamp> {
                Some(self.tables.stamp()?.with_name(stringify!($name)))
            }

            fn visit(&self, name: &$crate::Name<'_>, visitor: &mut dyn FnMut(&$crate::Name<'_>, &[Weight])) {
                self.tables.visit(&name.field("tables"), visitor);
            }

            fn visit_mut(&mut self, name: &$crate::Name<'_>, visitor: &mut dyn FnMut(&$crate::Name<'_>, &mut [Weight])) {
                self.tables.visit_mut(&name.field("tables"), visitor);
            }

            fn inherit(&mut self, weights: $crate::RootWeights<'_>) -> bool {
                let built_in = &$crate::standard::tables::Parameters::built_in().base.$field;
                if let Some(chosen) = weights.0.downcast_ref::<$crate::standard::StandardPlugins>()
                    && self.tables.0.iter().all(|table| $crate::standard::plugin::is_untouched(table, built_in))
                {
                    self.tables.clone_from(&chosen.$field.tables);
                }
                true
            }
        }
    };
}

pub(super) use standard_plugin;
