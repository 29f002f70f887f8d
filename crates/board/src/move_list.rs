//! A list of moves on the stack.

use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;

use crate::Move;

/// The moves of one position, stored on the stack. It dereferences to a slice for reading, sorting and swapping, and
/// has the editing methods of a `Vec`.
///
/// ```
/// use tabia_board::{Board, MoveList, Rank};
///
/// let board = Board::start();
/// let mut moves: MoveList = board.legal_moves().into_iter().filter(|mv| mv.to().rank() == Rank::Fourth).collect();
/// moves.insert(0, board.parse_san("Nf3")?);
/// assert_eq!((moves.len(), moves[0].to_string()), (9, "g1f3".into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
/// If the list grows past [`CAPACITY`](Self::CAPACITY), or an index is out of range.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MoveList(ArrayVec<Move, { MoveList::CAPACITY }>);

impl MoveList {
    /// An upper bound on the moves of any position: fifteen queens with 27 each, and a king with eight steps and two
    /// castling moves.
    pub const CAPACITY: usize = 15 * 27 + 10;

    /// An empty list.
    #[inline]
    pub const fn new() -> Self {
        Self(ArrayVec::new_const())
    }

    /// Adds a move at the end.
    #[inline]
    pub fn push(&mut self, mv: Move) {
        self.0.push(mv);
    }

    /// Removes and returns the last move.
    #[inline]
    pub fn pop(&mut self) -> Option<Move> {
        self.0.pop()
    }

    /// Inserts a move at `index`, and shifts the later moves back.
    #[inline]
    pub fn insert(&mut self, index: usize, mv: Move) {
        self.0.insert(index, mv);
    }

    /// Removes and returns the move at `index`, and keeps the others in order.
    #[inline]
    pub fn remove(&mut self, index: usize) -> Move {
        self.0.remove(index)
    }

    /// Removes and returns the move at `index` in constant time, by putting the last move in its place.
    #[inline]
    pub fn swap_remove(&mut self, index: usize) -> Move {
        self.0.swap_remove(index)
    }

    /// Keeps no more than the first `length` moves.
    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    /// Removes every move.
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Keeps the moves for which `keep` is true, in order.
    ///
    /// ```
    /// use tabia_board::{Board, PieceKind};
    ///
    /// let board = Board::start();
    /// let mut moves = board.legal_moves();
    /// moves.retain(|mv| board.moved_piece(mv).kind() == PieceKind::Knight);
    /// assert_eq!(moves.len(), 4);
    /// ```
    pub fn retain(&mut self, mut keep: impl FnMut(Move) -> bool) {
        self.0.retain(|mv| keep(*mv));
    }
}

impl MoveList {
    /// Empties the list, and returns its whole buffer for writing.
    #[inline]
    pub(crate) fn slots(&mut self) -> &mut [MaybeUninit<Move>; Self::CAPACITY] {
        self.0.clear();
        // SAFETY: the buffer has room for `CAPACITY` moves, and the list is empty, so nothing reads the slots.
        unsafe { &mut *self.0.as_mut_ptr().cast() }
    }

    /// # Safety
    /// Moves must have been written to the first `length` [slots](Self::slots).
    #[inline]
    pub(crate) unsafe fn set_len(&mut self, length: usize) {
        // SAFETY: the caller guarantees that the first `length` slots are initialised.
        unsafe { self.0.set_len(length) }
    }
}

impl Extend<Move> for MoveList {
    #[inline]
    fn extend<I: IntoIterator<Item = Move>>(&mut self, moves: I) {
        self.0.extend(moves);
    }
}

impl FromIterator<Move> for MoveList {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self(moves.into_iter().collect())
    }
}

impl Deref for MoveList {
    type Target = [Move];

    #[inline]
    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl DerefMut for MoveList {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.0
    }
}

impl IntoIterator for MoveList {
    type Item = Move;
    type IntoIter = MoveListIntoIter;

    #[inline]
    fn into_iter(self) -> MoveListIntoIter {
        MoveListIntoIter(self.0.into_iter())
    }
}

impl<'a> IntoIterator for &'a MoveList {
    type Item = &'a Move;
    type IntoIter = core::slice::Iter<'a, Move>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

/// The moves of a [`MoveList`], by value.
#[derive(Clone, Debug)]
pub struct MoveListIntoIter(arrayvec::IntoIter<Move, { MoveList::CAPACITY }>);

impl Iterator for MoveListIntoIter {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        self.0.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl DoubleEndedIterator for MoveListIntoIter {
    #[inline]
    fn next_back(&mut self) -> Option<Move> {
        self.0.next_back()
    }
}

impl ExactSizeIterator for MoveListIntoIter {}
impl core::iter::FusedIterator for MoveListIntoIter {}
