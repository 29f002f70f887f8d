//! The lines of the small text files that hold weights, tunables and SPSA parameters.

/// Each line that says something, trimmed and without its `#` comment, with its number. Lines may end in any way.
#[doc(hidden)]
pub fn content_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    let lines = lines.map(|line| line.split('#').next().unwrap_or_default().trim());
    lines.zip(1..).filter(|(line, _)| !line.is_empty())
}
