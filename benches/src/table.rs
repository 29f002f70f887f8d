//! Probes and stores at random keys, and the bare reads of memory that only a prefetched probe can beat.

use std::cell::Cell;
use std::hint::black_box;
use std::rc::Rc;

use memmap2::MmapMut;
use tabia_tt::{Bound, Record, Table};

use crate::Contestant;

const KEYS_PER_LAP: u64 = 20_000;
const LOOK_AHEAD: u64 = 32;
const LAPS: usize = 4;
const MEBIBYTE: usize = 1 << 20;
const CACHE_LINE: usize = 64;

/// Whether one access may start before the last has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Each key depends on what the last access read, as in a search: this measures latency.
    OneAtATime,
    /// The keys are known ahead, so the processor overlaps as many accesses as it has room for.
    Overlapped,
}

/// A table in memory, with an entry for every second one of the first keys.
pub fn filled(mebibytes: usize) -> Rc<Table> {
    let table = Table::new(mebibytes).expect("the machine has room for the table");
    table.clear(1);
    (0..key_count(mebibytes)).step_by(2).for_each(|index| table.store(key(index), record(index)));
    Rc::new(table)
}

/// Probes, of which about half hit.
pub fn probe(table: Rc<Table>, pace: Pace) -> Contestant {
    accesses("Tabia", table.mebibytes(), pace, move |key, _| table.probe(key).map_or(0, |hit| hit.bits()))
}

/// Overlapped probes, each of which was announced to [`Table::prefetch`] a little earlier.
pub fn prefetched_probe(table: Rc<Table>) -> Contestant {
    accesses("Tabia", table.mebibytes(), Pace::Overlapped, move |key, later_key| {
        table.prefetch(later_key);
        table.probe(key).map_or(0, |hit| hit.bits())
    })
}

/// Stores.
pub fn store(table: Rc<Table>) -> Contestant {
    accesses("Tabia", table.mebibytes(), Pace::Overlapped, move |key, _| {
        table.store(key, record(key));
        0
    })
}

/// Reads of one word from random cache lines of as much memory as a table has: on huge pages like a table's, or
/// on small ones.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn bare_read(mebibytes: usize, has_huge_pages: bool, pace: Pace) -> Contestant {
    let mut memory = MmapMut::map_anon(mebibytes * MEBIBYTE).expect("the machine has room for the memory");
    // As for the table, small pages serve if the system has no huge ones.
    #[cfg(target_os = "linux")]
    let _ =
        memory.advise(if has_huge_pages { memmap2::Advice::HugePage } else { memmap2::Advice::NoHugePage });
    memory.fill(1);
    accesses("a bare read", mebibytes, pace, move |key, _| {
        let (lines, _) = memory.as_chunks::<CACHE_LINE>();
        let line = &lines[((u128::from(key) * lines.len() as u128) >> 64) as usize];
        u64::from_ne_bytes(line.as_chunks().0[0])
    })
}

/// `access` is given a key, and the one that it will be given [`LOOK_AHEAD`] calls later.
fn accesses(
    name: &'static str,
    mebibytes: usize,
    pace: Pace,
    access: impl Fn(u64, u64) -> u64 + 'static,
) -> Contestant {
    // Contestants share a table, so they share this too: none may read what another has just brought in.
    thread_local!(static FIRST: Cell<u64> = const { Cell::new(0) });
    Contestant::new(name, [(); LAPS], move |()| {
        // Fresh keys on every lap, or their lines would still be in the cache.
        let first = (FIRST.get() + KEYS_PER_LAP) % (key_count(mebibytes) - KEYS_PER_LAP);
        FIRST.set(first);
        let keys = (first..first + KEYS_PER_LAP).map(|index| (key(index), key(index + LOOK_AHEAD)));
        // The processor cannot know that this is zero, so it has to wait for the last read.
        let zero = black_box(0);
        black_box(match pace {
            Pace::OneAtATime => keys.fold(0, |last, (key, later)| access(key ^ (last & zero), later)),
            Pace::Overlapped => keys.fold(0, |sum, (key, later)| sum ^ access(key, later)),
        });
        KEYS_PER_LAP
    })
}

/// Two for each cache line.
fn key_count(mebibytes: usize) -> u64 {
    (2 * mebibytes * MEBIBYTE / CACHE_LINE) as u64
}

#[inline]
fn key(index: u64) -> u64 {
    fastrand::Rng::with_seed(index).u64(..)
}

#[inline]
fn record(bits: u64) -> Record {
    Record { best_move: bits as u16, depth: bits as u8 % 32, bound: Bound::Lower, ..Record::default() }
}
