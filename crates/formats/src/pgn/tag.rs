//! The syntax of a tag pair, `[Name "value"]`.

use memchr::{memchr_iter, memchr2, memrchr};

use crate::Variant;

/// The standard's quote, then what people and word processors put in its place.
const QUOTES: [&[u8]; 9] = [
    b"\"",
    b"'",
    "“".as_bytes(),
    "”".as_bytes(),
    "„".as_bytes(),
    "‘".as_bytes(),
    "’".as_bytes(),
    "«".as_bytes(),
    "»".as_bytes(),
];

/// A tag pair as it stands in a line.
pub(super) struct RawTag<'a> {
    pub(super) name: &'a [u8],
    value: &'a [u8],
    has_escapes: bool,
    /// How many bytes of the line it takes up.
    pub(super) length: usize,
}

impl<'a> RawTag<'a> {
    /// If `text` begins as a tag does, its name and what follows the opening quote.
    pub(super) fn split_name(text: &[u8]) -> Option<(&[u8], &[u8])> {
        let rest = text.strip_prefix(b"[")?.trim_ascii_start();
        let length = rest.iter().position(|&byte| !is_name_byte(byte)).filter(|&length| length > 0)?;
        let (name, rest) = rest.split_at(length);
        // As in `[FEN: "…"]`.
        let name = match name {
            [name @ .., b':' | b'='] if !name.is_empty() => name,
            _ => name,
        };
        let rest = rest.strip_prefix("\u{a0}".as_bytes()).unwrap_or(rest).trim_ascii_start();
        Some((
            name,
            rest.strip_prefix(b"\"").or_else(|| QUOTES.iter().find_map(|quote| rest.strip_prefix(*quote)))?,
        ))
    }

    /// Reads the tag pair with which `text` begins.
    pub(super) fn parse(text: &'a [u8]) -> Option<Self> {
        let (name, rest) = Self::split_name(text)?;
        let (value, has_escapes, after) = if text[text.len() - rest.len() - 1] == b'"' {
            // Try mixed quotes only on a short line. The failed search for the last quote has scanned the whole line,
            // and repeating that for many tags would take quadratic time.
            let mixed = || value_in_any_quotes(Some(rest).filter(|rest| rest.len() < 1 << 12)?);
            escaped_value(rest).or_else(|| unescaped_value(rest)).or_else(mixed)?
        } else {
            value_in_any_quotes(rest)?
        };
        Some(Self { name, value, has_escapes, length: text.len() - after.len() })
    }

    /// Appends the value, with its escapes undone.
    pub(super) fn append_value(&self, text: &mut Vec<u8>) {
        if !self.has_escapes {
            return text.extend_from_slice(self.value);
        }
        let mut bytes = self.value.iter().copied().peekable();
        while let Some(byte) = bytes.next() {
            text.push(bytes.next_if(|next| byte == b'\\' && matches!(next, b'\\' | b'"')).unwrap_or(byte));
        }
    }
}

#[inline]
pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'+' | b'#' | b'=' | b':' | b'.')
}

/// Parses a value with the standard's escapes. Returns the value, whether it contains a backslash, and the text after
/// the closing bracket.
fn escaped_value(text: &[u8]) -> Option<(&[u8], bool, &[u8])> {
    let (mut end, mut has_escapes) = (0, false);
    loop {
        end += memchr2(b'"', b'\\', text.get(end..)?)?;
        if text[end] == b'"' {
            let after = text[end + 1..].trim_ascii_start().strip_prefix(b"]")?;
            return Some((&text[..end], has_escapes, after));
        }
        (end, has_escapes) = (end + 2, true);
    }
}

/// Many programs escape nothing, and write `"the "Immortal" game"` or `"Cup \"`. Take all up to the last quote.
fn unescaped_value(text: &[u8]) -> Option<(&[u8], bool, &[u8])> {
    let end = memrchr(b'"', text)?;
    Some((&text[..end], false, text[end + 1..].trim_ascii_start().strip_prefix(b"]")?))
}

#[cold]
fn value_in_any_quotes(text: &[u8]) -> Option<(&[u8], bool, &[u8])> {
    memchr_iter(b']', text).find_map(|end| {
        let value = QUOTES.iter().find_map(|quote| text[..end].trim_ascii_end().strip_suffix(*quote))?;
        Some((value, false, &text[end + 1..]))
    })
}

/// Whether a line ends as a tag does, but has lost its opening bracket or has stray signs before it.
pub(super) fn is_end_of_tag(line: &[u8]) -> bool {
    let is_movetext = |byte: &u8| byte.is_ascii_alphanumeric() || b"*{;".contains(byte);
    line.trim_ascii_end().ends_with(b"\"]")
        && line
            .iter()
            .position(|&byte| byte == b'[')
            .is_none_or(|start| !line[..start].iter().any(is_movetext))
        && !line.contains(&b'{')
}

/// Whether a line has the eight ranks of a FEN outside any comment.
pub(super) fn holds_position(line: &[u8]) -> bool {
    let words =
        line.split(|byte| b"{;".contains(byte)).take(1).flat_map(|text| text.split(u8::is_ascii_whitespace));
    words.into_iter().any(|word| memchr_iter(b'/', word).count() == 7 && !word.contains(&b'.'))
}

/// Whether a malformed line was meant as a `FEN` or `Variant` tag.
pub(super) fn sets_up_game(line: &[u8]) -> bool {
    let name =
        line.split(|byte| !byte.is_ascii_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default();
    name.eq_ignore_ascii_case(b"FEN") || name.eq_ignore_ascii_case(b"Variant") || holds_position(line)
}

/// The variant that a `Variant` tag names, or `None` if it is neither standard chess nor Chess960.
pub(super) fn variant_named(name: &str) -> Option<Variant> {
    let letters: String = name.chars().filter(|letter| letter.is_alphanumeric()).collect();
    match letters.to_lowercase().as_str() {
        "" => Some(Variant::Unstated),
        "standard" | "normal" | "chess" | "classical" | "fromposition" => Some(Variant::Standard),
        "chess960"
        | "960"
        | "frc"
        | "dfrc"
        | "fischerandom"
        | "fischerrandom"
        | "fischerrandomchess"
        | "doublefischerrandom"
        | "freestyle" => Some(Variant::Chess960),
        _ => None,
    }
}
