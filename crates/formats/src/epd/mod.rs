//! Extended Position Description: one position a line, with operations such as `bm Qg6;` and `id "WAC.001";`.
//!
//! ```
//! use tabia_formats::epd::Reader;
//!
//! let text = r#"4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7 Ra8+; c0 "one; two";"#;
//! for record in Reader::new(text.as_bytes()) {
//!     let mut record = record?;
//!     assert_eq!(record.best_moves().len(), 2);
//!     assert_eq!(record.operation("c0").unwrap().text(), "one; two");
//!
//!     // A record prints as its line, so writing a file is `writeln!`.
//!     record.set("id", ["Rook ending"])?;
//!     assert_eq!(record.to_string(), format!(r#"{text} id "Rook ending";"#));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod operation;
mod reader;
mod record;
pub mod syntax;
mod verdict;

pub use operation::Operation;
pub use reader::Reader;
pub(crate) use reader::begins_record;
pub use record::Record;
pub use verdict::Verdict;

pub use crate::error::OperationError;
pub use crate::limits::MAX_OPERATIONS;
