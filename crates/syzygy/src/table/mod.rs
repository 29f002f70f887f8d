//! One file of the Syzygy format: a value for each position of one material.
//!
//! A file has a subtable for each side to move that it stores, and with pawns, for each file a to d of the leading
//! pawn. To read a position's value,
//!
//! 1. [`index`] turns its squares into an index in its subtable;
//! 2. [`blocks`] finds the block that holds that index;
//! 3. [`huffman`] decodes the block's symbols up to the one that covers it;
//! 4. [`pairs`] expands that symbol to the value;
//! 5. and for DTZ, [`distance`] turns the value into plies.
//!
//! [`header`] finds those parts in the file. No byte is trusted: each read is checked, and each loop is bounded.

mod blocks;
mod combinations;
mod cursor;
mod distance;
mod header;
mod huffman;
mod index;
mod leaders;
mod pairs;
mod view;

use tabia_board::{Board, Color, MaterialKey, Piece, tuned};

use crate::WdlScore;
use blocks::Blocks;
use distance::Distances;
use index::Indexer;
use view::View;

/// A file is a multiple of this many bytes, and then a checksum.
pub(crate) const ALIGNMENT: usize = 64;
pub(crate) const CHECKSUM_BYTES: usize = 16;

/// What a table's values measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Metric {
    Wdl,
    Dtz,
}

impl Metric {
    pub(crate) const fn magic(self) -> [u8; 4] {
        match self {
            Self::Wdl => [0x71, 0xe8, 0x23, 0x5d],
            Self::Dtz => [0xd7, 0x66, 0x0c, 0xa5],
        }
    }
}

/// The kinds of corruption that can be detected in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Damage {
    #[error("it is shorter than its header says")]
    TooShort,
    #[error("it is longer than its header says")]
    TooLong,
    #[error("it fails its checksum")]
    Checksum,
    #[error("its header does not fit its name")]
    Header,
    #[error("its Huffman code is impossible")]
    Code,
    #[error("a symbol has no proper expansion")]
    Pairs,
    #[error("its index does not fit its blocks")]
    Index,
    #[error("a block does not decode")]
    Block,
    #[error("a value is out of range")]
    Value,
    #[error("it has no distance for a result that the WDL tables give, unless they are wrong")]
    Distance,
}

/// The parsed layout of a file. It does not own the file's bytes, which are passed to each call.
pub(crate) struct Table {
    /// The material with the colours that the file uses, which need not be those of its name.
    material: MaterialKey,
    /// The pawns whose file chooses the subtable.
    leading_pawn: Option<Piece>,
    /// The number of subtables for each file of the leading pawn: one, or two with White to move first.
    sides: usize,
    subtables: Vec<Subtable>,
}

struct Subtable {
    indexer: Indexer,
    values: Values,
    /// Used only by DTZ tables.
    distances: Distances,
}

enum Values {
    Constant(u16),
    Compressed(Box<Blocks>),
}

impl Table {
    /// What a WDL table stores. It may be too low where a capture is best, and knows nothing of en passant.
    pub(crate) fn wdl(&self, bytes: &[u8], board: &Board) -> Result<WdlScore, Damage> {
        let (subtable, view) = self.locate(board);
        WdlScore::ALL.get(usize::from(subtable.value(bytes, view)?)).copied().ok_or(Damage::Value)
    }

    /// What a DTZ table stores for a position that is not drawn, and has this `score`. It means nothing where a
    /// zeroing move wins, and is `None` if the table stores only the other side to move.
    pub(crate) fn dtz(&self, bytes: &[u8], board: &Board, score: WdlScore) -> Result<Option<i32>, Damage> {
        let (subtable, view) = self.locate(board);
        if view.side_to_move() != subtable.distances.side_to_move() && !is_symmetric(self.material) {
            return Ok(None);
        }
        subtable.distances.dtz(subtable.value(bytes, view)?, score).map(Some)
    }

    #[inline(always)]
    fn locate<'a>(&self, board: &'a Board) -> (&Subtable, View<'a>) {
        let white = if is_symmetric(self.material) {
            board.side_to_move()
        } else if board.material_key() == self.material {
            Color::White
        } else {
            Color::Black
        };
        let view = View { board, white };
        let file = self.leading_pawn.map_or(0, |pawn| leaders::pawn_file(view.squares(pawn)));
        let side = if self.sides == 2 { view.side_to_move().index() } else { 0 };
        (&self.subtables[file * self.sides + side], view)
    }
}

impl Subtable {
    #[inline(always)]
    fn value(&self, bytes: &[u8], view: View<'_>) -> Result<u16, Damage> {
        match &self.values {
            Values::Constant(value) => Ok(*value),
            Values::Compressed(blocks) => tuned(
                #[inline(always)]
                || blocks.value(bytes, self.indexer.index(view)),
            ),
        }
    }
}

/// Whether both sides have the same material. Then only White to move is stored.
fn is_symmetric(material: MaterialKey) -> bool {
    material == material.mirrored()
}
