//! The words of movetext that are not moves: results, glyphs and null moves.

use std::fmt;

use tabia_board::{Color, Outcome};

/// How a game ended, as far as PGN says. It prints as `1-0`, `0-1`, `1/2-1/2` or `*`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// `1-0`.
    WhiteWins,
    /// `0-1`.
    BlackWins,
    /// `1/2-1/2`.
    Draw,
    /// `*`: the game goes on, or nobody wrote its result down.
    #[default]
    Unknown,
}

/// The results that are written as symbols, and the spellings of a double forfeit that cannot be mistaken for castling.
const SIGNS: [(&str, GameResult); 7] = [
    ("*", GameResult::Unknown),
    ("+:-", GameResult::WhiteWins),
    ("-:+", GameResult::BlackWins),
    ("-:-", GameResult::Unknown),
    ("-/-", GameResult::Unknown),
    ("0:0", GameResult::Unknown),
    ("0 - 0", GameResult::Unknown),
];

impl GameResult {
    pub(super) fn parse(word: &[u8]) -> Option<Self> {
        Self::parse_start(word).filter(|&(_, length)| length == word.len()).map(|(result, _)| result)
    }

    /// The result with which `text` begins, and its length. An irregular result from an arbiter, such as `½-0`, counts
    /// as unknown. `0-0` is left to the caller, as it may be castling.
    pub(super) fn parse_start(text: &[u8]) -> Option<(Self, usize)> {
        for (sign, result) in SIGNS {
            if text.starts_with(sign.as_bytes()) {
                return Some((result, sign.len()));
            }
        }
        let (white, after_white) = half_points(text)?;
        let dash = strip_any(strip_space(after_white), &["-", ":", "–", "—", "−", "‑"]);
        let (result, rest) = match (white, dash.map(strip_space).and_then(half_points)) {
            (2, Some((0, rest))) => (Self::WhiteWins, rest),
            (0, Some((2, rest))) => (Self::BlackWins, rest),
            (1, Some((1, rest))) => (Self::Draw, rest),
            (1, Some((0, rest))) | (0, Some((1, rest))) => (Self::Unknown, rest),
            (1, None) if !text.starts_with(b"0") && !after_white.first().is_some_and(u8::is_ascii_digit) => {
                (Self::Draw, after_white)
            }
            _ => return None,
        };
        Some((result, text.len() - rest.len()))
    }

    pub(super) fn as_str(self) -> &'static str {
        match self {
            Self::WhiteWins => "1-0",
            Self::BlackWins => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
        }
    }
}

/// Parses one side's score as half points, and also returns the rest of the text.
fn half_points(text: &[u8]) -> Option<(u8, &[u8])> {
    let half = strip_any(text, &["1/2", "½", "0.5", "0,5"]).map(|rest| (1, rest));
    half.or_else(|| Some((2, text.strip_prefix(b"1")?))).or_else(|| Some((0, text.strip_prefix(b"0")?)))
}

fn strip_any<'a>(text: &'a [u8], prefixes: &[&str]) -> Option<&'a [u8]> {
    prefixes.iter().find_map(|prefix| text.strip_prefix(prefix.as_bytes()))
}

fn strip_space(text: &[u8]) -> &[u8] {
    text.strip_prefix(b" ").unwrap_or(text)
}

/// Whether text that could not be read has a result at its end.
pub(super) fn ends_with_result(text: &[u8]) -> bool {
    ["1-0", "0-1", "1/2-1/2", "½-½", "*"].iter().any(|result| text.ends_with(result.as_bytes()))
}

/// Whether a word is `0-0`, which is either castling or the result of a game that both sides lost.
pub(super) fn is_two_zeros(word: &[u8]) -> bool {
    word == b"0-0" || word == "0–0".as_bytes()
}

/// Whether `text` begins with the number of White's first move.
#[inline]
pub(super) fn is_first_move_number(text: &[u8]) -> bool {
    matches!(text, [b'1', b'.', rest @ ..] if !rest.trim_ascii_start().starts_with(b"."))
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> Self {
        match outcome.winner {
            Some(Color::White) => Self::WhiteWins,
            Some(Color::Black) => Self::BlackWins,
            None => Self::Draw,
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// The number of a glyph, written as `$14` or as annotators' signs.
pub(super) fn glyph(word: &[u8]) -> Option<u8> {
    Some(match str::from_utf8(word).ok()? {
        "!" => 1,
        "?" => 2,
        "‼" => 3,
        "⁇" => 4,
        "!?" | "⁉" => 5,
        "?!" | "⁈" => 6,
        "□" => 7,
        "=" => 10,
        "∞" | "~" => 13,
        "+=" | "+/=" | "⩲" => 14,
        "=+" | "=/+" | "⩱" => 15,
        "+/-" | "±" => 16,
        "-/+" | "∓" => 17,
        "+-" | "+−" | "+–" => 18,
        "-+" | "−+" | "–+" => 19,
        "+--" => 20,
        "--+" => 21,
        "⨀" | "⊙" => 22,
        "⟳" => 32,
        "↑" => 36,
        "→" => 40,
        "=/∞" | "=∞" | "∞=" => 44,
        "⇆" | "⇄" => 132,
        "⊕" | "⨁" => 138,
        "∆" | "Δ" => 140,
        "⌓" => 142,
        "N" | "TN" => 146,
        word if word.starts_with("!!") => 3,
        word if word.starts_with("??") => 4,
        word if word.starts_with("!?") => 5,
        word if word.starts_with("?!") => 6,
        word => return word.strip_prefix('$')?.parse().ok(),
    })
}

/// Whether a glyph is written before its move, as "with the idea" and "better is" are.
pub(super) fn is_prefix(glyph: u8) -> bool {
    (140..=145).contains(&glyph)
}

pub(super) fn is_null_move(word: &[u8]) -> bool {
    matches!(word, b"Z0" | b"z0" | b"0000" | b"@@@@")
        || (word.len() > 1 && word.iter().all(|&sign| sign == b'-'))
}

/// Whether a word could be a separator line between games, such as `-----`.
pub(super) fn is_rule(word: &[u8]) -> bool {
    word.len() > 2 && b"-=_".contains(&word[0]) && word.iter().all(|&sign| sign == word[0])
}

pub(super) fn is_dash(word: &[u8]) -> bool {
    ["-", "–", "—"].iter().any(|dash| word == dash.as_bytes())
}

/// Whether a word, such as `check` or `resigns`, only repeats what the moves and the result already say.
pub(super) fn is_remark(word: &[u8]) -> bool {
    const REMARKS: [&str; 13] =
        ["e.p.", "ep", "+", "++", "#", "†", "‡", "ch", "check", "mate", "checkmate", "stalemate", "resigns"];
    REMARKS.iter().any(|remark| word.eq_ignore_ascii_case(remark.as_bytes()))
}

/// Rewrites figurines, Unicode dashes and the slash of `e8/Q` as plain SAN. Returns `None` if the word needs no
/// rewriting.
pub(super) fn plain_move(word: &[u8]) -> Option<String> {
    let plain = str::from_utf8(word).ok()?.chars().filter_map(|sign| match sign {
        '♔' | '♚' => Some('K'),
        '♕' | '♛' => Some('Q'),
        '♖' | '♜' => Some('R'),
        '♗' | '♝' => Some('B'),
        '♘' | '♞' => Some('N'),
        '♙' | '♟' => None,
        '×' => Some('x'),
        '–' | '—' | '−' | '‑' => Some('-'),
        '/' => Some('='),
        other => Some(other),
    });
    (!word.is_ascii() || word.contains(&b'/')).then(|| plain.collect())
}
