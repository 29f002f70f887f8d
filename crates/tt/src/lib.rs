//! A transposition table: what a search has learnt about each position, shared between threads with no lock.
//!
//! The table does not depend on chess. A position is a 64-bit key, and a move is 16 bits that the table does not
//! interpret.
//!
//! ```
//! use tabia_tt::{Bound, Record, Table};
//!
//! let table = Table::new(16)?;
//! let key = 0x463b_9618_1691_fc9c;
//! table.store(key, Record { best_move: 796, score: 31, depth: 12, bound: Bound::Exact, ..Record::default() });
//!
//! let hit = table.probe(key).expect("nothing has replaced it");
//! assert_eq!((hit.best_move(), hit.score(), hit.depth()), (796, 31, 12));
//! assert!(table.probe(key + 1).is_none());
//! # Ok::<(), tabia_tt::SizeError>(())
//! ```
//!
//! # What is left to the search
//!
//! - Two positions can share a key, so check that a stored move is legal before playing it.
//! - Depth is unsigned: add an offset to store the depths of a quiescence search.
//! - Store a mate score as a distance from the node, not from the root.
//! - Set aside one value of `static_eval` to mean "none".

mod bucket;
mod entry;
mod memory;
mod record;
mod replacement;
mod table;

pub use entry::Entry;
pub use memory::SizeError;
pub use record::{Bound, Packed, Record};
pub use replacement::Replacement;
pub use table::Table;
