//! Splitting a command into words, and making text safe to show in a reply.

/// An iterator over the words of a text. Its field is the text that has not been read yet.
pub(crate) struct Words<'a>(pub(crate) &'a str);

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let text = self.0.trim_start();
        let word;
        (word, self.0) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        (!word.is_empty()).then_some(word)
    }
}

/// The text before a keyword and the text after it, each with its inner spacing kept. If the keyword is absent, the
/// whole text comes first.
pub(crate) fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut words = Words(text);
    match words.find(|word| word.eq_ignore_ascii_case(keyword)) {
        Some(word) => (text[..text.len() - words.0.len() - word.len()].trim(), words.0.trim()),
        None => (text.trim(), ""),
    }
}

/// Quotes some input for a message, truncated to 100 bytes.
pub(crate) fn quoted(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(100)];
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}

/// Replaces control characters with spaces, so that the text stays on one line.
pub(crate) fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A name with one space between its words.
pub(crate) fn tidy(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}
