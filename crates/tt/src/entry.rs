//! One slot of the table, protected against torn writes by Hyatt and Mann's lockless hashing.

#[cfg(not(all(test, loom)))]
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

#[cfg(all(test, loom))]
use loom::sync::atomic::AtomicU64;

use crate::{Packed, Record};

/// Sixteen bytes that any number of threads may read and write at once.
///
/// The two words are `data`, a [`Packed`], and `signature`, which is `key ^ data`. When two writes race,
/// the entry can be left with a word of each. Then `signature ^ data` is neither key, so a torn entry
/// reads as a miss, and no lock or memory ordering is needed.
///
/// An entry whose words are both zero is empty, and matches no key. So one thing cannot be saved:
/// an all-zero record of age 0 under key 0.
#[derive(Debug, Default)]
#[repr(C, align(16))]
pub struct Entry {
    data: AtomicU64,
    signature: AtomicU64,
}

#[cfg(not(all(test, loom)))]
static_assertions::const_assert!(size_of::<Entry>() == 16 && align_of::<Entry>() == 16);
static_assertions::assert_impl_all!(Entry: Send, Sync);

impl Entry {
    /// An empty entry.
    #[cfg(not(all(test, loom)))]
    #[inline]
    pub const fn new() -> Self {
        Self { data: AtomicU64::new(0), signature: AtomicU64::new(0) }
    }

    /// Overwrites the entry. The age is kept modulo 32.
    ///
    /// ```
    /// use tabia_tt::{Entry, Record};
    ///
    /// let entry = Entry::new();
    /// entry.save(0xfeed, Record { depth: 9, ..Record::default() }, 0);
    /// assert_eq!(entry.probe(0xfeed).map(|hit| hit.depth()), Some(9));
    /// assert_eq!(entry.signature() ^ entry.data(), 0xfeed);
    /// ```
    #[inline]
    pub fn save(&self, key: u64, record: Record, age: u8) {
        let data = Packed::new(record, age).bits();
        self.data.store(data, Relaxed);
        self.signature.store(key ^ data, Relaxed);
    }

    #[inline]
    pub(crate) fn clear(&self) {
        self.data.store(0, Relaxed);
        self.signature.store(0, Relaxed);
    }

    /// The record saved under `key`, or `None` if the entry is empty, holds another key or is torn.
    #[inline]
    pub fn probe(&self, key: u64) -> Option<Packed> {
        let (data, signature) = (self.data(), self.signature());
        let whole = signature ^ data == key;
        let occupied = signature | data != 0;
        (whole & occupied).then_some(Packed(data))
    }

    /// The raw data word, not checked against any key.
    #[inline]
    pub fn data(&self) -> u64 {
        self.data.load(Relaxed)
    }

    /// The raw signature word, `key ^ data`, not checked against any key.
    #[inline]
    pub fn signature(&self) -> u64 {
        self.signature.load(Relaxed)
    }

    /// The entry's data, whatever its key. It may be torn, which does no harm when choosing an entry to replace.
    #[inline]
    pub(crate) fn occupant(&self) -> Option<Packed> {
        let data = self.data();
        (self.signature() | data != 0).then_some(Packed(data))
    }
}

/// Run with `RUSTFLAGS="--cfg loom" cargo test -p tabia-tt --lib`.
#[cfg(all(test, loom))]
mod model {
    use loom::sync::Arc;
    use loom::thread;

    use super::*;

    const KEYS: [u64; 2] = [0x9d39_247e_3377_6d41, 0x2af7_3980_05aa_a5c7];

    fn record_for(key: u64) -> Record {
        Record { best_move: key as u16, score: (key >> 16) as i16, ..Record::default() }
    }

    fn assert_unmixed(entry: &Entry, key: u64) {
        if let Some(hit) = entry.probe(key) {
            assert_eq!(Record::from(hit), record_for(key));
        }
    }

    #[test]
    fn no_interleaving_of_two_writers_shows_a_reader_a_mixed_entry() {
        loom::model(|| {
            let entry = Arc::new(Entry::default());
            let writers = KEYS.map(|key| {
                let entry = Arc::clone(&entry);
                thread::spawn(move || entry.save(key, record_for(key), 0))
            });
            assert_unmixed(&entry, KEYS[0]);
            for writer in writers {
                writer.join().unwrap();
            }
            // A race can leave the entry torn for good.
            for key in KEYS {
                assert_unmixed(&entry, key);
            }
        });
    }
}
