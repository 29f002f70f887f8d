//! The words of a command, and its text as a reply may show it.

/// The words of a text, with what is left of it.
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

/// What stands before a keyword and after it, each with its inner spacing. With no keyword, all is before.
pub(crate) fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut words = Words(text);
    match words.find(|word| word.eq_ignore_ascii_case(keyword)) {
        Some(word) => (text[..text.len() - words.0.len() - word.len()].trim(), words.0.trim()),
        None => (text.trim(), ""),
    }
}

/// As much of some input as a message needs.
pub(crate) fn quoted(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(100)];
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}

/// Text that cannot break out of its line.
pub(crate) fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A name with one space between its words.
pub(crate) fn tidy(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}
