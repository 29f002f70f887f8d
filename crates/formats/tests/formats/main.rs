//! The readers and writers, through the public API.

mod any;
#[cfg(feature = "archives")]
mod archives;
mod castling;
mod encodings;
mod epd;
mod passages;
mod pgn_faults;
mod pgn_reading;
mod pgn_spelling;
mod pgn_writing;
mod polyglot;
mod polyglot_writing;
mod published;
mod verdict;

/// A clean text as other systems and editors save it.
fn saved_forms(text: &str) -> [String; 8] {
    [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', "\n\n"),
        text.replace('\n', " \t\n  "),
        format!("\u{feff}{text}"),
        format!("My collection, 12/03/2024\n\n{text}"),
        format!("{text}\u{1a}"),
        text.trim_end().to_owned(),
    ]
}
