//! The standard plug-ins and their oracle. Their weights are in `weights/standard.weights`.

mod chances;
mod class;
mod endings;
mod king;
mod material;
mod oracle;
mod pawns;
mod posn;
mod race;
#[cfg(tabia_static)]
mod static_plugins;
mod tables;

pub use chances::win_draw_loss;
pub use king::StandardKing;
pub use material::StandardMaterial;
pub use oracle::StandardOracle;
pub use pawns::StandardPawns;
pub use posn::StandardPosn;
pub use race::StandardRace;
#[cfg(tabia_static)]
pub(crate) use static_plugins::StaticPlugins;

use tabia_board::{Color, Square};

/// How far a square is from `side`'s back rank: 0 to 7.
#[inline(always)]
fn advance(side: Color, square: Square) -> usize {
    square.relative_to(side).rank().index()
}

/// How far a square is from the nearer of the a- and h-files: 0 to 3.
#[inline(always)]
fn centrality(square: Square) -> usize {
    square.file().index().min(square.flip_file().file().index())
}

/// [`Square::distance`] from a table, which is faster where there are dozens to find.
#[inline(always)]
fn distance(from: Square, to: Square) -> usize {
    static DISTANCES: [[u8; 64]; 64] = {
        let (mut table, mut index) = ([[0; 64]; 64], 0);
        while index < 64 * 64 {
            table[index / 64][index % 64] = Square::ALL[index / 64].distance(Square::ALL[index % 64]) as u8;
            index += 1;
        }
        table
    };
    usize::from(DISTANCES[to.index()][from.index()] % 8)
}

/// The entry at `index`, or the last one if the table ends before that.
#[inline(always)]
fn capped<T: Copy, const LENGTH: usize>(table: &[T; LENGTH], index: usize) -> T {
    table[index.min(LENGTH - 1)]
}

/// Declares a standard plug-in: a table for each side, which by default is the frozen machine's.
macro_rules! standard_plugin {
    ($(#[$doc:meta])* $name:ident($table:ty) from $field:ident) => {
        $crate::part! {
            $(#[$doc])*
            #[derive(Clone, Debug)]
            pub struct $name {
                pub(super) tables: tabia_board::PerSide<$table>,
            }
        }

        /// The plug-in with the weights that serve for any root.
        impl Default for $name {
            fn default() -> Self {
                let table = &$crate::standard::tables::Parameters::built_in().base.$field;
                Self { tables: tabia_board::PerSide::from_fn(|_| table.clone()) }
            }
        }
    };
}

use standard_plugin;
