//! Writing a game in the standard's export format.

use std::{fmt, io};

use memchr::{memmem, memrchr};
use tabia_board::{Board, Color};

use super::Game;
use super::cursor::Cursor;
use super::game::Token;
use super::tag::Variant;

const LINE_WIDTH: usize = 79;

/// The tags that every game has, in this order before `Result`, with what stands for "unknown".
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];

impl Game {
    /// Writes the game and a blank line in one `write_all`, so a file of games is this again and again.
    ///
    /// Text stays text: a control character in a tag or comment becomes a space, and a `}` in a comment a `)`.
    /// Variations that are still open are closed.
    ///
    /// # Errors
    /// If `output` fails.
    pub fn write_to(&self, mut output: impl io::Write) -> io::Result<()> {
        output.write_all(&self.to_bytes())
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut page = Page::default();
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
        // Black's move has a number only where something parts it from White's.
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

/// Text that is being filled into lines.
#[derive(Default)]
struct Page {
    text: Vec<u8>,
    line_start: usize,
}

impl Page {
    fn end_line(&mut self) {
        self.text.push(b'\n');
        self.line_start = self.text.len();
    }

    fn tag(&mut self, name: &[u8], value: &[u8]) {
        self.text.extend([b"[", name, b" \""].concat());
        for &byte in value {
            if matches!(byte, b'"' | b'\\') {
                self.text.push(b'\\');
            }
            self.text.push(if byte.is_ascii_control() { b' ' } else { byte });
        }
        self.text.extend(b"\"]");
        self.end_line();
    }

    fn word(&mut self, word: &[u8]) {
        let column = self.text.len() - self.line_start;
        // At the start of a line, readers take `[` for a tag and `%` for an escape, even inside a comment.
        let may_start_line = !matches!(word, [b'[' | b'%', ..]);
        if column > 0 && column + 1 + word.len() > LINE_WIDTH && may_start_line {
            self.end_line();
        } else if column > 0 {
            self.text.push(b' ');
        }
        self.text.extend_from_slice(word);
    }

    fn numbered_move(&mut self, board: &Board, san: &str, follows_move: bool) {
        match board.side_to_move() {
            Color::White => self.word(format!("{}. {san}", board.move_number()).as_bytes()),
            Color::Black if follows_move => self.word(san.as_bytes()),
            Color::Black => self.word(format!("{}... {san}", board.move_number()).as_bytes()),
        }
    }

    /// PGN has no escape for a closing brace.
    fn comment(&mut self, text: &[u8]) {
        let harmless = |&byte: &u8| match byte {
            b'}' => b')',
            _ if byte.is_ascii_control() => b' ',
            _ => byte,
        };
        let text: Vec<u8> = text.iter().map(harmless).collect();
        let braced = [b"{", text.trim_ascii(), b"}"].concat();
        let mut words = braced.split(|&byte| byte == b' ').filter(|word| !word.is_empty());
        // Over several lines, a second opening brace could pass for the sign that the first was never closed.
        if text.contains(&b'{') {
            return self.word(&words.collect::<Vec<_>>().join(&b' '));
        }
        while let Some(word) = words.next() {
            // Programs look for a command such as `[%clk 0:01:00]` on one line.
            let mut whole = word.to_vec();
            let mut in_command = is_in_command_after(word, false);
            while in_command && let Some(word) = words.next() {
                whole.push(b' ');
                whole.extend_from_slice(word);
                in_command = is_in_command_after(word, true);
            }
            self.word(&whole);
        }
    }
}

/// Whether a `[%...]` command is open after a word of a comment.
fn is_in_command_after(word: &[u8], was_open: bool) -> bool {
    match (memmem::rfind(word, b"[%"), memrchr(b']', word)) {
        (None, None) => was_open,
        (opening, closing) => opening > closing,
    }
}
