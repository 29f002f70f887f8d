//! Reading a file's header from front to back.

use std::ops::Range;

use super::Damage;

pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// Skips `length` bytes, and returns their range in the file.
    pub(super) fn section(&mut self, length: u64) -> Result<Range<usize>, Damage> {
        if length > self.remaining() as u64 {
            return Err(Damage::TooShort);
        }
        let start = self.position;
        self.position += length as usize;
        Ok(start..self.position)
    }

    pub(super) fn slice(&mut self, length: usize) -> Result<&'a [u8], Damage> {
        Ok(&self.bytes[self.section(length as u64)?])
    }

    pub(super) fn array<const LENGTH: usize>(&mut self) -> Result<[u8; LENGTH], Damage> {
        self.slice(LENGTH)?.try_into().map_err(|_| Damage::TooShort)
    }

    pub(super) fn u8(&mut self) -> Result<u8, Damage> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn u16(&mut self) -> Result<u16, Damage> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Result<u32, Damage> {
        self.array().map(u32::from_le_bytes)
    }

    pub(super) fn align(&mut self, multiple: usize) -> Result<(), Damage> {
        self.slice(self.position.next_multiple_of(multiple) - self.position).map(drop)
    }

    /// The whole file.
    pub(super) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    pub(super) fn remaining(&self) -> usize {
        self.bytes.len() - self.position
    }
}
