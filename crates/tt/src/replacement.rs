//! The replacement policy: which entry a new record overwrites.

use crate::Record;

/// A custom replacement policy for [`Table::store_with`](crate::Table::store_with). Each method receives the answer of
/// the built-in policy as `stock`, and returns that by default.
///
/// ```
/// use tabia_tt::{Record, Replacement, Table};
///
/// struct AlwaysReplace;
///
/// impl Replacement for AlwaysReplace {
///     fn overwrites(&mut self, _old: Record, _searches_ago: u8, _new: Record, _stock: bool) -> bool {
///         true
///     }
/// }
///
/// let table = Table::new(1)?;
/// table.store(7, Record { depth: 20, ..Record::default() });
/// table.store_with(7, Record { depth: 1, ..Record::default() }, AlwaysReplace);
/// assert_eq!(table.probe(7).map(|hit| hit.depth()), Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[allow(unused_variables, reason = "the defaults name what a method sees")]
pub trait Replacement {
    /// Whether a new record takes the place of an old one with the same key.
    #[inline(always)]
    fn overwrites(&mut self, old: Record, searches_ago: u8, new: Record, stock: bool) -> bool {
        stock
    }

    /// How valuable a stored record of another key is. In a full bucket, the record with the lowest value is replaced.
    #[inline(always)]
    fn worth(&mut self, record: Record, searches_ago: u8, stock: i32) -> i32 {
        stock
    }
}

/// The built-in replacement policy.
pub(crate) struct Stock;

impl Replacement for Stock {}
