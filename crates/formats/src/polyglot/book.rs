//! A book in memory, and looking a position up in it.

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tabia_board::{Board, Move};

use super::book_move::BookMove;
use super::key::key;
use crate::Input;

/// The largest book that is read: 2 GiB.
pub const MAX_BOOK_BYTES: u64 = 2 << 30;

/// Key, move, weight and learning value, each big-endian.
type Record = [u8; 16];

/// Why a file cannot be used as a book.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// The path of the file, and the error that it caused. [`Book::load`] wraps every error in this variant.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, #[source] Box<Self>),
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The path is that of a folder, a device or a pipe.
    #[error("a book must be an ordinary file")]
    NotAFile,
    /// The file is larger than [`MAX_BOOK_BYTES`].
    #[error("the book is larger than the limit of {} GiB", MAX_BOOK_BYTES >> 30)]
    TooLarge,
    /// The file has this many bytes, which is not a whole number of records.
    #[error(
        "{0} bytes are not a whole number of 16-byte records: the file is cut short, or is no Polyglot book"
    )]
    Length(usize),
    /// The record with this number, from 1, has a lower key than the one before it.
    #[error("record {0} is out of order: the file is damaged, or is no Polyglot book")]
    Unsorted(usize),
}

/// A book's move for a position, with its weight. The move is a Tabia `Move`, or has a type of
/// [your own](Book::entries_by_key).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry<M = Move> {
    mv: M,
    weight: u16,
    learn: u32,
}

impl<M: Copy> Entry<M> {
    /// The move, which is legal in the position.
    pub const fn mv(self) -> M {
        self.mv
    }

    /// How often to play the move, relative to the weights of the position's other moves. A move of weight 0 is never
    /// chosen.
    pub const fn weight(self) -> u16 {
        self.weight
    }

    /// The learning value, in which some programs record the move's results. Most books have 0.
    pub const fn learn(self) -> u32 {
        self.learn
    }
}

/// An opening book, held in memory.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Book {
    bytes: Vec<u8>,
}

impl Book {
    /// Reads a whole book from a file, which may be [compressed](Input) if the feature `archives` is on.
    ///
    /// # Errors
    /// A [`BookError::File`], if the file cannot be read or is too large, or as for [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, BookError> {
        Self::read(path.as_ref()).map_err(|cause| BookError::File(path.as_ref().to_owned(), Box::new(cause)))
    }

    fn read(path: &Path) -> Result<Self, BookError> {
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(BookError::NotAFile);
        }
        if metadata.len() > MAX_BOOK_BYTES {
            return Err(BookError::TooLarge);
        }
        let mut bytes = Vec::new();
        if Input::open(path)?.take(MAX_BOOK_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BOOK_BYTES {
            return Err(BookError::TooLarge);
        }
        Self::from_bytes(bytes)
    }

    /// Takes the contents of a book file.
    ///
    /// ```
    /// use tabia_board::Board;
    /// use tabia_formats::polyglot;
    ///
    /// // An entry is a key, a move, a weight and four bytes for learning.
    /// let board = Board::start();
    /// let bytes = [&polyglot::key(&board).to_be_bytes()[..], &[0x03, 0x1c], &[0, 1], &[0; 4]].concat();
    /// let book = polyglot::Book::from_bytes(bytes)?;
    /// assert_eq!(book.choose(&board, 0), Some(board.parse_san("e4")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the bytes are not a whole number of records, or the records are not sorted by key.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, BookError> {
        let book = Self { bytes: bytes.into() };
        if !book.bytes.len().is_multiple_of(size_of::<Record>()) {
            return Err(BookError::Length(book.bytes.len()));
        }
        match book.records().windows(2).position(|pair| key_of(&pair[0]) > key_of(&pair[1])) {
            Some(index) => Err(BookError::Unsorted(index + 2)),
            None => Ok(book),
        }
    }

    /// The moves for a position, in the book's order. Any that is illegal there is left out.
    pub fn entries(&self, board: &Board) -> impl Iterator<Item = Entry> + use<'_> {
        let board = *board;
        self.entries_by_key(key(&board), move |mv| mv.on(&board))
    }

    /// Picks one of the position's moves. If `random` is a uniform random number, each move's probability is
    /// proportional to its weight. Returns `None` if no move has a weight above 0.
    pub fn choose(&self, board: &Board, random: u64) -> Option<Move> {
        self.choose_by_key(key(board), random, |mv| mv.on(board))
    }

    /// Like [`entries`](Self::entries), for an engine with its own board type. The key may come from a
    /// [`Position`](super::Position). `find_legal` converts a book move to the engine's move type, or returns `None` if
    /// it is illegal.
    ///
    /// ```
    /// use tabia_formats::polyglot::Book;
    ///
    /// let book = Book::from_bytes([&7_u64.to_be_bytes()[..], &[0x03, 0x1c], &[0, 5], &[0; 4]].concat())?;
    /// let my_moves = [(6, 21), (12, 28)];
    /// let mut entries = book.entries_by_key(7, |mv| my_moves.into_iter().find(|&mine| mine == (mv.from, mv.to)));
    /// assert_eq!(entries.next().map(|entry| (entry.mv(), entry.weight())), Some(((12, 28), 5)));
    /// # Ok::<(), tabia_formats::polyglot::BookError>(())
    /// ```
    pub fn entries_by_key<M, F: FnMut(BookMove) -> Option<M>>(
        &self,
        key: u64,
        mut find_legal: F,
    ) -> impl Iterator<Item = Entry<M>> + use<'_, M, F> {
        let first = self.records().partition_point(|record| key_of(record) < key);
        let ours = self.records()[first..].iter().take_while(move |record| key_of(record) == key);
        ours.filter_map(move |&record| {
            let fields = u128::from_be_bytes(record);
            let mv = find_legal(BookMove::from_bits((fields >> 48) as u16)?)?;
            Some(Entry { mv, weight: (fields >> 32) as u16, learn: fields as u32 })
        })
    }

    /// As [`choose`](Self::choose), with the arguments of [`entries_by_key`](Self::entries_by_key).
    pub fn choose_by_key<M>(
        &self,
        key: u64,
        random: u64,
        mut find_legal: impl FnMut(BookMove) -> Option<M>,
    ) -> Option<M> {
        let total = self.entries_by_key(key, &mut find_legal).map(|entry| u64::from(entry.weight)).sum();
        let (ticket, mut passed) = (random.checked_rem(total)?, 0);
        let chosen = self.entries_by_key(key, find_legal).find(|entry| {
            passed += u64::from(entry.weight);
            passed > ticket
        });
        chosen.map(|entry| entry.mv)
    }

    /// The contents of its file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// How many moves it has, over all its positions.
    pub fn len(&self) -> usize {
        self.records().len()
    }

    /// Whether it has no move.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Builds a book from tuples of key, move and weight, which must be sorted by key.
    pub(super) fn from_sorted(entries: impl Iterator<Item = (u64, u16, u16)>) -> Self {
        let record = |(key, mv, weight)| {
            (u128::from(key) << 64 | u128::from(mv) << 48 | u128::from(weight) << 32).to_be_bytes()
        };
        Self { bytes: entries.flat_map(record).collect() }
    }

    fn records(&self) -> &[Record] {
        self.bytes.as_chunks().0
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Book").field("records", &self.records().len()).finish()
    }
}

fn key_of(record: &Record) -> u64 {
    (u128::from_be_bytes(*record) >> 64) as u64
}
