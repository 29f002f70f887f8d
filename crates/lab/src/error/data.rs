//! Why training data could not be read.

use std::io;

use tabia_board::{Move, PositionError};

/// The most moves that are read for one game, counting each side's. The rules end a game well before.
pub const MAX_PLIES: usize = 1 << 16;

/// Why 32 bytes are not a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// This many squares are occupied.
    #[error("it has {0} pieces, and there is room for 32")]
    PieceCount(usize),
    /// No piece has this code.
    #[error("{0} is not the code of a piece")]
    Piece(u8),
    /// No result has this code.
    #[error("{0} is not the code of a result")]
    Result(u8),
    /// The fields for the kings' squares do not agree with the pieces.
    #[error("the kings are not on the squares it gives for them")]
    KingSquares,
    /// The position is invalid.
    #[error(transparent)]
    Position(#[from] PositionError),
}

/// Why some bytes are not a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// The pieces or the result in the header are bad.
    #[error(transparent)]
    Header(#[from] RecordError),
    /// No en passant square has this code.
    #[error("{0} is not the code of an en passant square")]
    EnPassant(u8),
    /// This move is illegal.
    #[error("the move {0} is illegal")]
    IllegalMove(Move),
    /// The game goes on past [`MAX_PLIES`].
    #[error("it is longer than the limit of {MAX_PLIES} plies")]
    TooLong,
    /// The input ends inside the game.
    #[error("it is cut short")]
    Truncated,
}

/// Why training data could not be read. Records, games and bytes are counted from 0.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The input failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input ends inside the record with this index.
    #[error("record {0} is cut short: the length is not a multiple of 32 bytes")]
    Truncated(u64),
    /// The record with this index is not a sample.
    #[error("record {0} is damaged: {1}")]
    Damaged(u64, #[source] RecordError),
    /// A game in viriformat is damaged or cut short.
    #[error("game {index} is damaged at byte {offset}: {cause}")]
    #[non_exhaustive]
    Game {
        /// How many games came before it.
        index: u64,
        /// The byte offset of the damage in the input.
        offset: u64,
        /// What is wrong there.
        #[source]
        cause: GameError,
    },
}
