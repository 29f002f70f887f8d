//! The lines of the small text files that hold weights, tunables and SPSA parameters.

/// The lines of `text` that have content, trimmed and without their `#` comments, each with its line number. A line may
/// end in LF, CRLF or CR. The files of weights and of tunables are read with this, and a settings file of your own can
/// be too.
///
/// ```
/// let lines = tabia_eval::content_lines("# Margins\r\n\r\n  razoring = 240  # a ply\r\n");
/// assert_eq!(Vec::from_iter(lines), [("razoring = 240", 3)]);
/// ```
pub fn content_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    let lines = lines.map(|line| line.split('#').next().unwrap_or_default().trim());
    lines.zip(1..).filter(|(line, _)| !line.is_empty())
}
