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

impl GameResult {
    pub(super) fn parse(word: &[u8]) -> Option<Self> {
        match str::from_utf8(word).ok()? {
            "1-0" | "1–0" | "1:0" => Some(Self::WhiteWins),
            "0-1" | "0–1" | "0:1" => Some(Self::BlackWins),
            "1/2-1/2" | "1/2–1/2" | "1/2" | "½-½" | "½–½" | "½:½" => Some(Self::Draw),
            "*" => Some(Self::Unknown),
            _ => None,
        }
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
        "!?" => 5,
        "?!" => 6,
        "□" => 7,
        "=" => 10,
        "∞" | "~" => 13,
        "+=" | "+/=" | "⩲" => 14,
        "=+" | "=/+" | "⩱" => 15,
        "+/-" | "±" => 16,
        "-/+" | "∓" => 17,
        "+-" | "+−" => 18,
        "-+" | "−+" => 19,
        "N" => 146,
        word if word.starts_with("!!") => 3,
        word if word.starts_with("??") => 4,
        word if word.starts_with("!?") => 5,
        word if word.starts_with("?!") => 6,
        word => return word.strip_prefix('$')?.parse().ok(),
    })
}

pub(super) fn is_null_move(word: &[u8]) -> bool {
    matches!(word, b"--" | b"Z0" | b"z0" | b"0000" | b"@@@@")
}

/// A move with letters in place of figurines and dashes, if it has any.
pub(super) fn plain_move(word: &[u8]) -> Option<String> {
    let plain = str::from_utf8(word).ok()?.chars().filter_map(|sign| match sign {
        '♔' | '♚' => Some('K'),
        '♕' | '♛' => Some('Q'),
        '♖' | '♜' => Some('R'),
        '♗' | '♝' => Some('B'),
        '♘' | '♞' => Some('N'),
        '♙' | '♟' => None,
        '×' => Some('x'),
        '–' | '‑' => Some('-'),
        other => Some(other),
    });
    (!word.is_ascii()).then(|| plain.collect())
}
