//! For tuners: which parameters a [`Weight`](crate::Weight) was made from.
//!
//! A weight can record up to four parameters inline. A longer sum, such as a piece-square entry that an oracle adds up
//! from forty tables, is written to the thread's [`Tape`], and the weight records where. A tape exists only while a
//! tuner traces, so play never uses one.
//!
//! A tuner numbers an oracle's weights, and reads the numbers back from the terms of a [trace](crate::trace):
//!
//! ```
//! use tabia_eval_machine::Weight;
//! use tabia_eval_machine::tape::Origin;
//!
//! let term: Weight = Weight::new(10, 20).as_parameter(7) * 3;
//! let Origin::Few([source, ..]) = term.origin() else { panic!() };
//! assert_eq!((source.parameter(), source.factor()), (7, 3));
//! ```

use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

const FACTOR_BITS: u32 = 14;
/// `LOST` and `TAPED` are reserved numbers, which no real parameter has.
const LOST: u32 = u32::MAX >> FACTOR_BITS;
const TAPED: u32 = LOST - 1;
/// The limit on a tape's length. Without it, doubling a sum repeatedly would exhaust memory.
const MAX_TAPE: usize = 1 << 24;

/// The largest number of parameters that a tuner can number.
pub const MAX_PARAMETERS: usize = TAPED as usize;

/// A parameter's number and the factor that multiplies it, packed into a `u32` that a tuner can store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Source(pub u32);

impl Source {
    /// The parameter's number.
    #[inline(always)]
    pub const fn parameter(self) -> u32 {
        self.0 >> FACTOR_BITS
    }

    /// The factor that multiplies the parameter. It is zero in an unused slot.
    #[inline(always)]
    pub const fn factor(self) -> i32 {
        (self.0 << (32 - FACTOR_BITS)) as i32 >> (32 - FACTOR_BITS)
    }

    #[inline(always)]
    const fn new(parameter: u32, factor: i32) -> Self {
        Self(parameter << FACTOR_BITS | factor as u32 & ((1 << FACTOR_BITS) - 1))
    }

    #[inline(always)]
    fn times(self, factor: i64) -> Option<Self> {
        let product = i64::from(self.factor()).saturating_mul(factor);
        (product.unsigned_abs() < 1 << (FACTOR_BITS - 1)).then(|| Self::new(self.parameter(), product as i32))
    }
}

/// What a weight was made from.
#[derive(Clone, Copy, Debug)]
pub enum Origin {
    /// A sum of up to four sources. The list ends at the first source whose factor is zero.
    Few([Source; 4]),
    /// A sum on the tape, and the factor that multiplies it.
    Many(Sum, i32),
    /// The origin is unknown, because a factor was too large or a long sum was made with no tape.
    Lost,
}

/// The location of a sum on a tape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sum {
    start: u32,
    length: u32,
    tape: u32,
}

/// An [`Origin`] in 16 bytes. The first source's parameter number says which variant it is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sources([Source; 4]);

impl Sources {
    pub(crate) const NONE: Self = Self([Source(0); 4]);
    const LOST: Self = Self::parameter(LOST);

    pub(crate) const fn parameter(number: u32) -> Self {
        Self([Source::new(number, 1), Source(0), Source(0), Source(0)])
    }

    #[inline(always)]
    pub(crate) fn is_none(&self) -> bool {
        self.0[0].0 == 0
    }

    #[inline(always)]
    pub(crate) fn origin(self) -> Origin {
        let [first, Source(start), Source(length), Source(tape)] = self.0;
        match first.parameter() {
            LOST => Origin::Lost,
            TAPED => Origin::Many(Sum { start, length, tape }, first.factor()),
            _ => Origin::Few(self.0),
        }
    }

    /// This has no side effects, so the compiler can remove it from a plug-in that reads only the value.
    #[inline(always)]
    pub(crate) fn times(self, factor: i64) -> Self {
        if factor == 0 || self.is_none() {
            return Self::NONE;
        }
        let [first, second, third, fourth] = self.0;
        let rest =
            |source: Source| if first.parameter() == TAPED { Some(source) } else { source.times(factor) };
        match (first.times(factor), rest(second), rest(third), rest(fourth)) {
            (Some(first), Some(second), Some(third), Some(fourth)) => Self([first, second, third, fourth]),
            _ => Self::LOST,
        }
    }

    #[inline(always)]
    pub(crate) fn single(&self) -> Option<Source> {
        let [first, second, ..] = self.0;
        (first.0 != 0 && second.0 == 0 && first.parameter() < TAPED).then_some(first)
    }

    #[inline(never)]
    pub(crate) fn plus(self, other: Self) -> Self {
        match other.origin() {
            Origin::Few(sources) => self.plus_each(used(&sources)),
            origin => self.on_tape(|recording| recording.write(origin)),
        }
    }

    pub(crate) fn plus_each(mut self, sources: &[Source]) -> Self {
        if let Origin::Few(ours) = self.origin()
            && let Some(places) = self.0[used(&ours).len()..].get_mut(..sources.len())
        {
            places.copy_from_slice(sources);
            return self;
        }
        self.on_tape(|recording| recording.write_each(sources))
    }

    /// Writes a sum to the tape: these sources, followed by whatever `more` writes.
    fn on_tape(self, more: impl FnOnce(&mut Recording) -> Option<()>) -> Self {
        let record = |recording: &mut Recording| {
            let mut start = recording.sources.len();
            match self.origin() {
                // The last sum on the tape can be extended in place.
                Origin::Many(sum, 1) if recording.range(sum)?.end == start => start = sum.start as usize,
                origin => recording.write(origin)?,
            }
            more(recording)?;
            let length = (recording.sources.len() - start) as u32;
            Some(Self([
                Source::new(TAPED, 1),
                Source(start as u32),
                Source(length),
                Source(recording.number),
            ]))
        };
        RECORDING.with_borrow_mut(|recording| record(recording.as_mut()?)).unwrap_or(Self::LOST)
    }
}

#[inline(always)]
fn used(sources: &[Source; 4]) -> &[Source] {
    &sources[..sources.iter().take_while(|source| source.factor() != 0).count()]
}

thread_local! {
    static RECORDING: RefCell<Option<Recording>> = const { RefCell::new(None) };
}

struct Recording {
    number: u32,
    sources: Vec<Source>,
}

impl Recording {
    fn write(&mut self, origin: Origin) -> Option<()> {
        match origin {
            Origin::Few(sources) => self.write_each(used(&sources)),
            Origin::Many(sum, factor) => self
                .range(sum)?
                .try_for_each(|index| self.write_each(&[self.sources[index].times(factor.into())?])),
            Origin::Lost => None,
        }
    }

    fn write_each(&mut self, sources: &[Source]) -> Option<()> {
        (self.sources.len() < MAX_TAPE).then(|| self.sources.extend_from_slice(sources))
    }

    fn range(&self, sum: Sum) -> Option<std::ops::Range<usize>> {
        (sum.tape == self.number).then_some(sum.start as usize..(sum.start + sum.length) as usize)
    }
}

/// A guard that records this thread's long sums of weights until it is dropped.
#[derive(Debug)]
pub struct Tape(PhantomData<*const ()>);

impl Tape {
    /// Starts an empty tape, replacing any tape that the thread already has.
    pub fn start() -> Self {
        // The number serves only to detect a sum that belongs to another tape.
        static NUMBER: AtomicU32 = AtomicU32::new(0);
        RECORDING.set(Some(Recording { number: NUMBER.fetch_add(1, Relaxed), sources: Vec::new() }));
        Self(PhantomData)
    }

    /// Calls `visit` with the sources of a sum. Returns `None` if the sum is on another tape.
    pub fn read<T>(&self, sum: Sum, visit: impl FnOnce(&[Source]) -> T) -> Option<T> {
        RECORDING.with_borrow(|recording| {
            let recording = recording.as_ref()?;
            Some(visit(recording.sources.get(recording.range(sum)?)?))
        })
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        RECORDING.set(None);
    }
}
