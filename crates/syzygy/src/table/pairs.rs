//! Recursive pairing (Re-Pair): a symbol is one value, or two other symbols in a row.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::Damage;
use super::cursor::Cursor;

/// Two numbers of twelve bits: the left and the right symbol, or a value and [`NO_SYMBOL`].
type Pair = [u8; 3];

const NO_SYMBOL: usize = 0xfff;
/// The most values that a symbol stands for, and so also a bound on how deep pairs nest.
const LONGEST_RUN: u16 = 256;

pub(super) struct Pairs {
    section: Range<usize>,
    /// How many values each symbol stands for.
    runs: Vec<u16>,
}

impl Pairs {
    pub(super) fn read(cursor: &mut Cursor<'_>) -> Result<Self, Damage> {
        let symbols = usize::from(cursor.u16()?);
        let section = cursor.section((symbols * size_of::<Pair>()) as u64)?;
        let (pairs, mut runs) = (cursor.bytes()[section.clone()].as_chunks().0, vec![0; symbols]);
        for symbol in 0..symbols {
            measure(pairs, &mut runs, symbol, LONGEST_RUN)?;
        }
        Ok(Self { section, runs })
    }

    /// How many values a symbol stands for, if there is such a symbol.
    #[inline(always)]
    pub(super) fn run(&self, symbol: usize) -> Option<u32> {
        self.runs.get(symbol).map(|&run| run.into())
    }

    /// The value at `offset` in a symbol's run.
    #[inline(always)]
    pub(super) fn value(&self, bytes: &[u8], mut symbol: usize, mut offset: u32) -> Option<u16> {
        let (pairs, _) = bytes.get(self.section.clone())?.as_chunks();
        for _ in 0..LONGEST_RUN {
            let (left, right) = halves(*pairs.get(symbol)?);
            if right == NO_SYMBOL {
                return Some(left as u16);
            }
            let run = self.run(left)?;
            (symbol, offset) =
                select_unpredictable(offset < run, (left, offset), (right, offset.wrapping_sub(run)));
        }
        None
    }
}

#[inline(always)]
fn halves([low, middle, high]: Pair) -> (usize, usize) {
    let bits = u32::from_le_bytes([low, middle, high, 0]) as usize;
    (bits & 0xfff, bits >> 12)
}

/// Computes how many values a symbol stands for, and caches that in `runs`. A symbol that contains itself exhausts
/// `depth`, which is an error.
fn measure(pairs: &[Pair], runs: &mut [u16], symbol: usize, depth: u16) -> Result<u16, Damage> {
    let (left, right) = halves(*pairs.get(symbol).filter(|_| depth > 0).ok_or(Damage::Pairs)?);
    if runs[symbol] == 0 {
        runs[symbol] = match right {
            NO_SYMBOL => 1,
            _ => measure(pairs, runs, left, depth - 1)? + measure(pairs, runs, right, depth - 1)?,
        };
    }
    if runs[symbol] <= LONGEST_RUN { Ok(runs[symbol]) } else { Err(Damage::Pairs) }
}
