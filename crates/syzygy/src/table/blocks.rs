//! A compressed subtable: blocks of a fixed number of bytes, each holding as many values as fitted.

use std::ops::Range;

use super::cursor::Cursor;
use super::huffman::{Code, Decoder, LOOK_AHEAD};
use super::pairs::Pairs;
use super::{ALIGNMENT, Damage};

/// An entry of the sparse index, which divides the indices into spans of equal size. It locates the middle value of one
/// span: its block in four bytes, and its offset in that block in two.
type SparseEntry = [u8; 6];
/// How many values a block holds, less one.
type Length = [u8; 2];

/// The limit on `block_bits` and `span_bits`. Real tables stay far below it.
const MOST_BITS: u8 = 31;
/// The index is not checked if there are more blocks than this, because that would read too much from disk during a
/// search.
const MOST_BLOCKS_CHECKED: usize = 1 << 16;

pub(super) struct Blocks {
    /// The base-2 logarithm of a block's size in bytes.
    block_bits: u8,
    /// The base-2 logarithm of the number of indices in a span.
    span_bits: u8,
    spans: u64,
    blocks: u64,
    /// Extra blocks that have a length but no data, so that the middle of the last span always falls in some block.
    padding_blocks: u64,
    sparse_index: Range<usize>,
    lengths: Range<usize>,
    data: Range<usize>,
    pairs: Pairs,
    decoder: Decoder,
}

impl Blocks {
    /// Reads the compression header for `size` values. The sparse index, the block lengths and the data come later in
    /// the file.
    pub(super) fn read(cursor: &mut Cursor<'_>, size: u64) -> Result<Self, Damage> {
        let [block_bits, span_bits, padding_blocks] = cursor.array()?;
        if block_bits > MOST_BITS || span_bits > MOST_BITS {
            return Err(Damage::Index);
        }
        let (blocks, code, pairs) = (cursor.u32()?, Code::read(cursor)?, Pairs::read(cursor)?);
        Ok(Self {
            block_bits,
            span_bits,
            spans: size.div_ceil(1 << span_bits),
            blocks: blocks.into(),
            padding_blocks: padding_blocks.into(),
            sparse_index: 0..0,
            lengths: 0..0,
            data: 0..0,
            decoder: Decoder::new(code, &pairs),
            pairs,
        })
    }

    pub(super) fn place_sparse_index(&mut self, cursor: &mut Cursor<'_>) -> Result<(), Damage> {
        self.sparse_index = cursor.section(self.spans * size_of::<SparseEntry>() as u64)?;
        Ok(())
    }

    pub(super) fn place_lengths(&mut self, cursor: &mut Cursor<'_>) -> Result<(), Damage> {
        self.lengths = cursor.section((self.blocks + self.padding_blocks) * size_of::<Length>() as u64)?;
        Ok(())
    }

    pub(super) fn place_data(&mut self, cursor: &mut Cursor<'_>) -> Result<(), Damage> {
        cursor.align(ALIGNMENT)?;
        self.data = cursor.section(self.blocks << self.block_bits)?;
        Ok(())
    }

    /// Checks the sparse index against the block lengths. They hold the same information, so this detects damage to
    /// either.
    pub(super) fn check_index(&self, bytes: &[u8]) -> Result<(), Damage> {
        let (entries, lengths) = self.directory(bytes);
        if lengths.len() > MOST_BLOCKS_CHECKED {
            return Ok(());
        }
        let (mut passed, mut start) = (0, 0);
        for (span, &entry) in (0..).zip(entries) {
            let (block, offset) = unpack(entry);
            start += lengths.get(passed..block).ok_or(Damage::Index)?.iter().map(values_in).sum::<i64>();
            passed = block;
            if start + offset != self.middle_of(span) {
                return Err(Damage::Index);
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn value(&self, bytes: &[u8], index: u64) -> Result<u16, Damage> {
        let (block, offset) = self.find(bytes, index).ok_or(Damage::Index)?;
        let start = self.data.start + (block << self.block_bits);
        // The decoder reads past the end of a block. After the last block, the file's checksum provides those bytes.
        let block = bytes.get(start..start + (1 << self.block_bits) + LOOK_AHEAD).ok_or(Damage::Index)?;
        let (symbol, offset) = self.decoder.find(block, &self.pairs, offset).ok_or(Damage::Block)?;
        self.pairs.value(bytes, symbol, offset).ok_or(Damage::Pairs)
    }

    /// The block that holds an index, and its offset there: found by a walk from the middle of its span.
    #[inline(always)]
    fn find(&self, bytes: &[u8], index: u64) -> Option<(usize, u32)> {
        let (entries, lengths) = self.directory(bytes);
        let span = index >> self.span_bits;
        let (mut block, mut offset) = unpack(*entries.get(span as usize)?);
        offset += index as i64 - self.middle_of(span);
        while offset < 0 {
            block = block.checked_sub(1)?;
            offset += values_in(lengths.get(block)?);
        }
        while offset >= values_in(lengths.get(block)?) {
            offset -= values_in(&lengths[block]);
            block += 1;
        }
        ((block as u64) < self.blocks).then_some((block, offset as u32))
    }

    #[inline(always)]
    fn directory<'a>(&self, bytes: &'a [u8]) -> (&'a [SparseEntry], &'a [Length]) {
        (bytes[self.sparse_index.clone()].as_chunks().0, bytes[self.lengths.clone()].as_chunks().0)
    }

    #[inline(always)]
    fn middle_of(&self, span: u64) -> i64 {
        ((2 * span + 1) << self.span_bits >> 1) as i64
    }
}

#[inline(always)]
fn unpack([block @ .., low, high]: SparseEntry) -> (usize, i64) {
    (u32::from_le_bytes(block) as usize, u16::from_le_bytes([low, high]).into())
}

#[inline(always)]
fn values_in(length: &Length) -> i64 {
    i64::from(u16::from_le_bytes(*length)) + 1
}
