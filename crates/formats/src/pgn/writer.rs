//! Writing a game in the standard's export format.

use std::{fmt, io};

use tabia_board::Board;

use super::Game;
use super::cursor::Cursor;
use super::page::Page;
use super::token::Token;
use crate::Variant;

/// The tags that every game has, in this order before `Result`, with what stands for "unknown".
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];

impl Game {
    /// Writes the game and a blank line in one `write_all`. To write a file of games, call this for each game.
    ///
    /// Tags and comments cannot break the syntax: a control character becomes a space, and a `}` in a comment becomes
    /// `)`. Variations that are still open are closed. A game that was read in Latin-1 or another legacy encoding is
    /// written in that encoding if all its text can be; otherwise it is written in UTF-8.
    ///
    /// # Errors
    /// If `output` fails.
    pub fn write_to(&self, mut output: impl io::Write) -> io::Result<()> {
        let text = self.to_string();
        let (bytes, _, has_misfits) = self.encoding.encode(&text);
        output.write_all(if has_misfits { text.as_bytes() } else { &bytes })
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut page = Page::new(b"\n");
        self.write_tags(&mut page);
        page.end_line();
        self.write_movetext(&mut page);
        page.end_line();
        page.end_line();
        page.text
    }

    fn write_tags(&self, page: &mut Page) {
        for (name, unknown) in ROSTER {
            page.tag(name.as_bytes(), self.tag_bytes(name).unwrap_or(unknown.as_bytes()));
        }
        page.tag(b"Result", self.result().as_str().as_bytes());
        let mut written = Vec::from(ROSTER.map(|(name, _)| name));
        written.extend(["Result", "SetUp", "FEN"]);
        if self.is_chess960() && self.variant() != Some(Variant::Chess960) {
            page.tag(b"Variant", b"Chess960");
            written.push("Variant");
        }
        if self.is_chess960() || *self.start() != Board::start() {
            page.tag(b"SetUp", b"1");
            page.tag(b"FEN", self.start().to_string().as_bytes());
        }
        for tag in &self.tags {
            let name = self.bytes(&tag.name);
            if !written.iter().any(|other| name.eq_ignore_ascii_case(other.as_bytes())) {
                page.tag(name, self.bytes(&tag.value));
            }
        }
    }

    fn write_movetext(&self, page: &mut Page) {
        let mut cursor = Cursor::new(*self.start());
        // Black's move needs a number only if it does not directly follow White's.
        let mut follows_move = false;
        for token in &self.tokens {
            let board = cursor.board();
            match *token {
                Token::Move(mv) => page.numbered_move(board, &board.san(mv), follows_move),
                Token::NullMove => page.numbered_move(board, "--", follows_move),
                Token::Glyph(glyph) => {
                    page.word(format!("${glyph}").as_bytes());
                    continue;
                }
                Token::Comment(ref text) => page.comment(self.bytes(text)),
                Token::StartVariation => page.word(b"("),
                Token::EndVariation => page.word(b")"),
            }
            let replayed = cursor.follow(token);
            debug_assert!(replayed.is_ok(), "each token was checked when it was added");
            follows_move = matches!(token, Token::Move(_) | Token::NullMove);
        }
        (0..cursor.depth()).for_each(|_| page.word(b")"));
        page.word(self.result().as_str().as_bytes());
    }
}

impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&String::from_utf8_lossy(&self.to_bytes()))
    }
}
