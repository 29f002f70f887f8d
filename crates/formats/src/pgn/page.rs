//! Writing tags, moves and comments with line wrapping.

use memchr::{memmem, memrchr, memrchr2};
use tabia_board::{Board, Color};

const LINE_WIDTH: usize = 79;

/// An output buffer that wraps its lines.
pub(super) struct Page {
    pub(super) text: Vec<u8>,
    line_start: usize,
    line_end: &'static [u8],
}

impl Page {
    pub(super) fn new(line_end: &'static [u8]) -> Self {
        Self { text: Vec::new(), line_start: 0, line_end }
    }

    /// Adds text as it is, with its own line ends.
    pub(super) fn copy(&mut self, text: &[u8]) {
        if let Some(last) = memrchr2(b'\n', b'\r', text) {
            self.line_start = self.text.len() + last + 1;
        }
        self.text.extend_from_slice(text);
    }

    pub(super) fn end_line(&mut self) {
        self.text.extend_from_slice(self.line_end);
        self.line_start = self.text.len();
    }

    pub(super) fn tag(&mut self, name: &[u8], value: &[u8]) {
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

    pub(super) fn word(&mut self, word: &[u8]) {
        let column = self.text.len() - self.line_start;
        // At the start of a line, readers take `[` for a tag and `%` for an escape, even inside a comment.
        let may_start_line = !matches!(word, [b'[' | b'%', ..]);
        if column > 0 && column + 1 + word.len() > LINE_WIDTH && may_start_line {
            self.end_line();
        } else if column > 0 && !self.text.ends_with(b" ") {
            self.text.push(b' ');
        }
        self.text.extend_from_slice(word);
    }

    pub(super) fn numbered_move(&mut self, board: &Board, san: &str, follows_move: bool) {
        match board.side_to_move() {
            Color::White => self.word(format!("{}. {san}", board.move_number()).as_bytes()),
            Color::Black if follows_move => self.word(san.as_bytes()),
            Color::Black => self.word(format!("{}... {san}", board.move_number()).as_bytes()),
        }
    }

    /// Writes a comment in braces. PGN has no escape for a closing brace, so `}` becomes `)`.
    pub(super) fn comment(&mut self, text: &[u8]) {
        let harmless = |&byte: &u8| match byte {
            b'}' => b')',
            _ if byte.is_ascii_control() => b' ',
            _ => byte,
        };
        let text: Vec<u8> = text.iter().map(harmless).collect();
        let braced = [b"{", text.trim_ascii(), b"}"].concat();
        let mut words = braced.split(|&byte| byte == b' ').filter(|word| !word.is_empty());
        // Keep a comment that contains `{` on one line. If it were wrapped, a reader could conclude that the first
        // brace was never closed.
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
