//! The entry and the table, through the public API.

mod entry;
mod table;
