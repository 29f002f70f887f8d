//! The canonical Huffman code of a block's symbols. Longer codes are lower numbers, and stand for lower symbols.
//!
//! A probe spends most of its time decoding symbols only to skip them, half a block on average. So a table of
//! [`Stride`]s, indexed by the next few bits, gives the length of the next code and skips several short codes at once.

use super::Damage;
use super::cursor::Cursor;
use super::pairs::Pairs;

const LONGEST_CODE: usize = 32;
/// How many bits index the table of strides.
const PREFIX_BITS: u32 = 10;

/// The codes of one length.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The lowest code of this length, aligned to the top bits. Anything lower is a longer code.
    lowest: u64,
    /// The symbol of the lowest code.
    first_symbol: usize,
}

pub(super) struct Code {
    shortest: u8,
    /// By length.
    levels: [Level; LONGEST_CODE + 1],
}

impl Code {
    pub(super) fn read(cursor: &mut Cursor<'_>) -> Result<Self, Damage> {
        let [longest, shortest] = cursor.array()?;
        if shortest == 0 || shortest > longest || usize::from(longest) > LONGEST_CODE {
            return Err(Damage::Code);
        }
        let mut levels = [Level::default(); _];
        for length in shortest..=longest {
            levels[usize::from(length)].first_symbol = cursor.u16()?.into();
        }
        // The longest codes start at zero, and each level starts where the next longer one ends.
        let mut lowest = 0;
        for length in (usize::from(shortest)..usize::from(longest)).rev() {
            let longer = levels[length].first_symbol.checked_sub(levels[length + 1].first_symbol);
            let end = lowest + longer.ok_or(Damage::Code)? as u64;
            lowest = end / 2;
            if !end.is_multiple_of(2) || lowest >> length != 0 {
                return Err(Damage::Code);
            }
            levels[length].lowest = lowest << (64 - length);
        }
        Ok(Self { shortest, levels })
    }

    /// The symbol at the top of `bits`, and its code's length, which is known to be no less than `length`.
    #[inline(always)]
    fn decode(&self, bits: u64, length: u8) -> (usize, u32) {
        let mut length = usize::from(length);
        while bits < self.levels[length].lowest {
            length += 1;
        }
        let Level { lowest, first_symbol } = self.levels[length];
        (first_symbol.wrapping_add(((bits - lowest) >> (64 - length)) as usize), length as u32)
    }
}

/// What the next `PREFIX_BITS` bits reveal about the codes that they begin.
#[derive(Clone, Copy)]
struct Stride {
    /// A lower bound on the length of the first code, which is nearly always exact.
    first_length: u8,
    /// The total length of the later codes that lie wholly in the prefix, and the number of values that they stand for.
    more_bits: u8,
    more_values: u16,
}

impl Stride {
    fn new(prefix: u64, code: &Code, pairs: &Pairs) -> Self {
        // Pad the prefix with ones, which gives the shortest code that can begin with it.
        let bits = !(!prefix << (64 - PREFIX_BITS));
        let (_, first_length) = code.decode(bits, code.shortest);
        let (mut used, mut more_values) = (first_length, 0);
        while used < PREFIX_BITS {
            let (symbol, length) = code.decode(bits << used, code.shortest);
            let Some(run) = pairs.run(symbol).filter(|_| used + length <= PREFIX_BITS) else { break };
            (used, more_values) = (used + length, more_values + run as u16);
        }
        Self { first_length: first_length as u8, more_bits: (used - first_length) as u8, more_values }
    }
}

pub(super) struct Decoder {
    code: Code,
    strides: [Stride; 1 << PREFIX_BITS],
}

impl Decoder {
    pub(super) fn new(code: Code, pairs: &Pairs) -> Self {
        Self { strides: std::array::from_fn(|prefix| Stride::new(prefix as u64, &code, pairs)), code }
    }

    /// The symbol that covers the value at `offset` in a block, and that value's offset in the symbol's run.
    /// `block` must go on for [`LOOK_AHEAD`] bytes past its end.
    #[inline(always)]
    pub(super) fn find(&self, block: &[u8], pairs: &Pairs, mut offset: u32) -> Option<(usize, u32)> {
        let mut reader = BitReader { bytes: block, position: 0, bits: 0, count: 0 };
        loop {
            let bits = reader.peek()?;
            let stride = self.strides[(bits >> (64 - PREFIX_BITS)) as usize];
            let (symbol, length) = self.code.decode(bits, stride.first_length);
            let Some(rest) = offset.checked_sub(pairs.run(symbol)? + u32::from(stride.more_values)) else {
                break;
            };
            offset = rest;
            reader.skip(length + u32::from(stride.more_bits));
        }
        // The value is within this stride, so decode one symbol at a time.
        loop {
            let bits = reader.peek()?;
            let stride = self.strides[(bits >> (64 - PREFIX_BITS)) as usize];
            let (symbol, length) = self.code.decode(bits, stride.first_length);
            let Some(rest) = offset.checked_sub(pairs.run(symbol)?) else { return Some((symbol, offset)) };
            offset = rest;
            reader.skip(length);
        }
    }
}

/// How far past its last code a [`BitReader`] may look.
pub(super) const LOOK_AHEAD: usize = 16;

/// Reads bits from the top of each byte down.
struct BitReader<'a> {
    bytes: &'a [u8],
    /// The first byte that is not counted in `count`.
    position: usize,
    /// The bit buffer, whose top `count` bits are the next to be read.
    bits: u64,
    count: u32,
}

impl BitReader<'_> {
    /// The next 56 bits or more. It refills the buffer on every call, because a branch here would be unpredictable.
    #[inline(always)]
    fn peek(&mut self) -> Option<u64> {
        self.bits |= u64::from_be_bytes(*self.bytes.get(self.position..)?.first_chunk()?) >> self.count;
        self.position += (63 - self.count as usize) / 8;
        self.count |= 56;
        Some(self.bits)
    }

    #[inline(always)]
    fn skip(&mut self, bits: u32) {
        self.bits <<= bits;
        self.count -= bits;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_may_have_32_bits_and_no_more() {
        let read = |length| Code::read(&mut Cursor::new(&[length, length, 0, 0]));
        assert_eq!(read(32).unwrap().decode(5 << 32, 32), (5, 32));
        assert_eq!(read(33).err(), Some(Damage::Code));
    }
}
