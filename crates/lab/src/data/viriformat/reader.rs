//! Reading a file of games, and recovering after a damaged game.

use std::io::{self, Read};
use std::iter::FusedIterator;

use super::packing::{self, END, HEADER_SIZE, MOVE_SIZE};
use super::{Game, GameError, MAX_PLIES};
use crate::data::ReadError;

const BUFFER_SIZE: u64 = 1 << 16;

/// An iterator over the games of a file, with every move checked. It does its own buffering.
///
/// A damaged game gives one [`ReadError::Game`]. Reading then continues at the next valid header that is followed by a
/// legal move.
#[derive(Debug)]
pub struct Reader<R> {
    /// `None` once the input has ended or failed.
    input: Option<R>,
    buffer: Vec<u8>,
    /// How much of the buffer has been read, and how many bytes came before the buffer.
    used: usize,
    earlier_bytes: u64,
    index: u64,
    is_after_damage: bool,
}

impl<R: Read> Reader<R> {
    /// A reader at the first game of `input`.
    pub fn new(input: R) -> Self {
        Self {
            input: Some(input),
            buffer: Vec::new(),
            used: 0,
            earlier_bytes: 0,
            index: 0,
            is_after_damage: false,
        }
    }

    /// How many bytes of `head`, the start of a file, belong to valid games. The last game may be cut off by the end of
    /// `head`.
    pub(crate) fn sound_bytes(head: R) -> usize {
        let (mut reader, mut total) = (Self::new(head), 0);
        while let Ok(true) = reader.find_game() {
            let start = reader.offset();
            if let Ok(_) | Err(ReadError::Game { cause: GameError::Truncated, .. }) = reader.read_game() {
                total += (reader.offset() - start) as usize;
            }
        }
        total
    }

    fn offset(&self) -> u64 {
        self.earlier_bytes + self.used as u64
    }

    /// The next `COUNT` bytes, or `None` if fewer are left.
    #[inline]
    fn peek<const COUNT: usize>(&mut self) -> io::Result<Option<[u8; COUNT]>> {
        if self.buffer.len() - self.used < COUNT {
            self.refill()?;
        }
        Ok(self.buffer[self.used..].first_chunk().copied())
    }

    fn refill(&mut self) -> io::Result<()> {
        let Some(mut input) = self.input.take() else { return Ok(()) };
        self.buffer.drain(..self.used);
        (self.earlier_bytes, self.used) = (self.offset(), 0);
        let read = input.by_ref().take(BUFFER_SIZE).read_to_end(&mut self.buffer);
        if read.inspect_err(|_| self.buffer.clear())? as u64 == BUFFER_SIZE {
            self.input = Some(input);
        }
        Ok(())
    }

    /// Moves to the next game, if there is one. After damage a game may start at any byte, for example where a
    /// truncated file was concatenated with another.
    fn find_game(&mut self) -> io::Result<bool> {
        while self.is_after_damage {
            let Some([header @ .., a, b, c, d]) = self.peek::<{ HEADER_SIZE + MOVE_SIZE }>()? else {
                return Ok(false);
            };
            let (first_move, _) = packing::unpack_move([a, b, c, d]);
            self.is_after_damage =
                !packing::unpack_header(header).is_ok_and(|(start, _)| start.is_legal(first_move));
            self.used += usize::from(self.is_after_damage);
        }
        Ok(self.peek::<1>()?.is_some())
    }

    fn read_game(&mut self) -> Result<Game, ReadError> {
        let header = self.peek()?.ok_or_else(|| self.damage(GameError::Truncated))?;
        let (start, winner) = packing::unpack_header(header).map_err(|cause| self.damage(cause))?;
        self.used += HEADER_SIZE;
        let mut game = Game::new(start);
        game.set_winner(winner);
        for _ in 0..=MAX_PLIES {
            let bytes = self.peek()?.ok_or_else(|| self.damage(GameError::Truncated))?;
            if bytes == END {
                self.used += MOVE_SIZE;
                return Ok(game);
            }
            let (mv, score) = packing::unpack_move(bytes);
            game.push_for_white(mv, score).map_err(|_| self.damage(GameError::IllegalMove(mv)))?;
            self.used += MOVE_SIZE;
        }
        Err(self.damage(GameError::TooLong))
    }

    #[cold]
    fn damage(&mut self, cause: GameError) -> ReadError {
        self.is_after_damage = true;
        ReadError::Game { index: self.index, offset: self.offset(), cause }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Game, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let game = match self.find_game() {
            Ok(found) => found.then(|| self.read_game())?,
            Err(error) => Err(error.into()),
        };
        self.index += 1;
        Some(game)
    }
}

impl<R: Read> FusedIterator for Reader<R> {}
