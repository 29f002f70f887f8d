//! A shard holds a few hundred positions, each stored as the way its score depends on the weights. All scores are from
//! White's view.
//!
//! The weights are numbered in this order: two unit weights, whose multiples express any constant; the oracle's
//! parameters; and the shard's own *long sums* of parameters, such as the piece-square entries that an oracle computed
//! for a root.

use std::io::{self, Read};

use bytemuck::{Pod, Zeroable};
use tabia_eval_machine::trace::Stage;

use super::parameters::Pair;

pub(super) const UNITS: [Pair; 2] = [[1.0, 0.0], [0.0, 1.0]];

#[derive(Clone, Default)]
pub(super) struct Shard {
    pub(super) roots: Vec<Root>,
    /// The positions, grouped by root. `sums` and `tokens` follow the same order.
    pub(super) positions: Vec<Position>,
    pub(super) sums: Vec<Sum>,
    pub(super) tokens: Vec<u8>,
    /// Where each long sum ends among the sources.
    pub(super) long_sums: Vec<u32>,
    pub(super) sources: Vec<u32>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Root {
    pub(super) positions: u16,
    /// The machine's bounds. Each array holds White's bound and then Black's.
    pub(super) max_eval: [i16; 2],
    pub(super) max_posn: [i16; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Position {
    pub(super) target: f32,
    pub(super) sums: u8,
    pub(super) phase: u8,
    /// If this is not 0, the position's sums are stored as differences from the sums this many places earlier.
    /// Neighbouring positions share most of their terms, so the differences are far shorter than the sums.
    pub(super) back: u16,
}

/// A sum of weights, and what it is for.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sum {
    /// A [`Slot`].
    pub(super) slot: u8,
    /// The index of the curve that is applied to the sum, or [`LINEAR`] for none.
    pub(super) curve: u8,
}

pub(super) const LINEAR: u8 = u8::MAX;

/// Where a sum goes in the machine's formula. A stage's linear terms are all in White's slot, with their signs. A curve
/// must be applied before the sign, so Black's curved terms have their own slot, which is subtracted.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Material,
    Structure,
    Position,
    BlackMaterial,
    BlackStructure,
    BlackPosition,
    Scale,
    BlackScale,
}

impl Slot {
    pub(super) const COUNT: usize = 8;

    pub(super) fn of(stage: Stage, is_whites: bool) -> Self {
        let (white, black) = match stage {
            Stage::Material => (Self::Material, Self::BlackMaterial),
            Stage::Structure => (Self::Structure, Self::BlackStructure),
            Stage::Position => (Self::Position, Self::BlackPosition),
        };
        if is_whites { white } else { black }
    }
}

/// The bytes in each part of a shard.
pub(super) type Sizes = [usize; 6];

impl Shard {
    pub(super) fn parts(&self) -> [&[u8]; 6] {
        use bytemuck::cast_slice as bytes;
        let Self { roots, positions, sums, tokens, long_sums, sources } = self;
        [bytes(roots), bytes(positions), bytes(sums), tokens, bytes(long_sums), bytes(sources)]
    }

    /// Reads parts that were written one after another.
    pub(super) fn read(input: &mut impl Read, sizes: Sizes) -> io::Result<Self> {
        fn part<T: Pod>(input: &mut impl Read, size: usize) -> io::Result<Vec<T>> {
            let mut items = vec![T::zeroed(); size / size_of::<T>()];
            input.read_exact(bytemuck::cast_slice_mut(&mut items))?;
            Ok(items)
        }
        Ok(Self {
            roots: part(input, sizes[0])?,
            positions: part(input, sizes[1])?,
            sums: part(input, sizes[2])?,
            tokens: part(input, sizes[3])?,
            long_sums: part(input, sizes[4])?,
            sources: part(input, sizes[5])?,
        })
    }
}
