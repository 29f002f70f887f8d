//! The syntax of a tag pair, `[Name "value"]`.

use memchr::{memchr2, memrchr};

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
        Some((name, rest.trim_ascii_start().strip_prefix(b"\"")?))
    }

    /// Reads the tag pair with which `text` begins.
    pub(super) fn parse(text: &'a [u8]) -> Option<Self> {
        let (name, rest) = Self::split_name(text)?;
        let (value, has_escapes, after) = escaped_value(rest).or_else(|| unescaped_value(rest))?;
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

/// A value as the standard has it, whether it holds a backslash, and what follows the closing bracket.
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

/// The rules that a `Variant` tag can name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variant {
    Standard,
    Chess960,
}

impl Variant {
    /// `None` for a game with other rules.
    pub(super) fn from_name(name: &str) -> Option<Self> {
        let letters: String = name.chars().filter(|letter| letter.is_alphanumeric()).collect();
        match letters.to_lowercase().as_str() {
            "" | "standard" | "normal" | "chess" | "classical" | "fromposition" => Some(Self::Standard),
            "chess960"
            | "960"
            | "frc"
            | "dfrc"
            | "fischerandom"
            | "fischerrandom"
            | "fischerrandomchess"
            | "doublefischerrandom"
            | "freestyle" => Some(Self::Chess960),
            _ => None,
        }
    }
}
