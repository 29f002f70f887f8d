//! The layout of a file. After its first five bytes come these sections, each with a part for every subtable:
//!
//! | Section | Holds | Starts at a multiple of |
//! |---|---|---|
//! | Pieces | The order of the pieces in the index | |
//! | Compression | Flags, then a constant, or the sizes, the Huffman code and the pairs | 2 |
//! | Distance maps | What DTZ values stand for | 2 |
//! | Sparse index | Where evenly spaced indices are in the blocks | 2 |
//! | Block lengths | How many values each block holds | 2 |
//! | Blocks | The coded symbols | 64, for each subtable |
//! | Checksum | Sixteen bytes for the whole file, which are verified separately | 64 |

use tabia_board::{Color, MaterialKey, Piece, PieceKind};

use super::blocks::Blocks;
use super::cursor::Cursor;
use super::distance::Distances;
use super::index::Indexer;
use super::leaders::PAWN_FILES;
use super::{ALIGNMENT, CHECKSUM_BYTES, Damage, Metric, Subtable, Table, Values, is_symmetric};
use crate::material;

/// The flags of the file.
const IS_ASYMMETRIC: u8 = 1;
const HAS_PAWNS: u8 = 2;
/// A flag of a subtable. The flags that only DTZ uses are defined beside [`Distances`].
const IS_CONSTANT: u8 = 0x80;

impl Table {
    /// Reads the header of a file that should hold this metric for this material, with either colours.
    pub(crate) fn parse(bytes: &[u8], metric: Metric, material: MaterialKey) -> Result<Self, Damage> {
        let mut cursor = Cursor::new(bytes);
        let (magic, flags) = (cursor.array()?, cursor.u8()?);
        if magic != metric.magic()
            || (flags & IS_ASYMMETRIC == 0) != is_symmetric(material) && metric == Metric::Wdl
            || (flags & HAS_PAWNS == 0) != (sides_with_pawns(material) == 0)
        {
            return Err(Damage::Header);
        }
        let sides = if metric == Metric::Wdl && !is_symmetric(material) { 2 } else { 1 };
        let (material, indexers) = read_pieces(&mut cursor, material, sides)?;
        let leading_pawn = indexers[0].leading_pawn();
        if indexers.iter().any(|indexer| indexer.leading_pawn() != leading_pawn) {
            return Err(Damage::Header);
        }
        cursor.align(2)?;
        let subtables = indexers.into_iter().map(|indexer| read_compression(&mut cursor, metric, indexer));
        let mut subtables = subtables.collect::<Result<Vec<_>, _>>()?;
        if metric == Metric::Dtz {
            subtables.iter_mut().try_for_each(|subtable| subtable.distances.read_maps(&mut cursor))?;
            cursor.align(2)?;
        }
        place_blocks(&mut cursor, &mut subtables)?;
        subtables.iter_mut().filter_map(blocks_of).try_for_each(|blocks| blocks.check_index(bytes))?;
        Ok(Self { material, leading_pawn, sides, subtables })
    }
}

fn sides_with_pawns(material: MaterialKey) -> usize {
    Color::ALL.into_iter().filter(|&side| material.count(side, PieceKind::Pawn) > 0).count()
}

/// Returns the material with the file's own colours, and each subtable's indexer.
fn read_pieces(
    cursor: &mut Cursor<'_>,
    named: MaterialKey,
    sides: usize,
) -> Result<(MaterialKey, Vec<Indexer>), Damage> {
    let (mut colourings, mut indexers) = (vec![named, named.mirrored()], Vec::new());
    for file in 0..if sides_with_pawns(named) == 0 { 1 } else { PAWN_FILES } {
        let places = cursor.slice(sides_with_pawns(named).max(1))?;
        let codes = cursor.slice(material::pieces(named))?;
        for side in 0..sides {
            // The two sides to move share each byte.
            let nibble = |byte: &u8| byte >> (4 * side) & 0xf;
            let pieces = codes.iter().map(nibble).map(piece).collect::<Result<Vec<_>, _>>()?;
            colourings.retain(|&material| pieces.iter().all(|&piece| has_as_many(material, &pieces, piece)));
            if colourings.is_empty() {
                return Err(Damage::Header);
            }
            let places: Vec<_> = places.iter().map(nibble).map(usize::from).collect();
            indexers.push(Indexer::new(&pieces, &places, file).ok_or(Damage::Header)?);
        }
    }
    Ok((colourings[0], indexers))
}

/// Pawn to king are 1 to 6, and 8 more for Black.
fn piece(code: u8) -> Result<Piece, Damage> {
    let kind = PieceKind::from_index(usize::from(code % 8).wrapping_sub(1)).ok_or(Damage::Header)?;
    Ok(Piece::new(if code < 8 { Color::White } else { Color::Black }, kind))
}

fn has_as_many(material: MaterialKey, pieces: &[Piece], piece: Piece) -> bool {
    pieces.iter().filter(|&&other| other == piece).count() == material.count(piece.color(), piece.kind())
}

fn read_compression(cursor: &mut Cursor<'_>, metric: Metric, indexer: Indexer) -> Result<Subtable, Damage> {
    let flags = cursor.u8()?;
    let values = match (flags & IS_CONSTANT != 0, metric) {
        (true, Metric::Wdl) => Values::Constant(cursor.u8()?.into()),
        (true, Metric::Dtz) => Values::Constant(0),
        (false, _) => Values::Compressed(Box::new(Blocks::read(cursor, indexer.size())?)),
    };
    cursor.align(2)?;
    Ok(Subtable { indexer, values, distances: Distances::new(flags) })
}

fn place_blocks(cursor: &mut Cursor<'_>, subtables: &mut [Subtable]) -> Result<(), Damage> {
    for place in [Blocks::place_sparse_index, Blocks::place_lengths, Blocks::place_data] {
        subtables.iter_mut().filter_map(blocks_of).try_for_each(|blocks| place(blocks, cursor))?;
    }
    cursor.align(ALIGNMENT)?;
    cursor.slice(CHECKSUM_BYTES)?;
    if cursor.remaining() == 0 { Ok(()) } else { Err(Damage::TooLong) }
}

fn blocks_of(subtable: &mut Subtable) -> Option<&mut Blocks> {
    match &mut subtable.values {
        Values::Constant(_) => None,
        Values::Compressed(blocks) => Some(blocks),
    }
}
