//! The table: from a key to its bucket.

use std::sync::Mutex;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::{fmt, thread};

use prefetch_index::prefetch_index;

use crate::bucket::{Bucket, ENTRIES_PER_BUCKET};
use crate::memory::{self, Buckets, MEBIBYTE};
use crate::record::AGES;
use crate::replacement::Stock;
use crate::{Packed, Record, Replacement, SizeError};

const DEFAULT_MEBIBYTES: usize = 16;
const BUCKETS_PER_MEBIBYTE: usize = MEBIBYTE / size_of::<Bucket>();

/// 2^64 over the golden ratio. Multiplying by it spreads keys that differ only in their low bits.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// A cache of [`Record`]s by key, which threads share by reference.
///
/// Each key maps to a bucket of four entries in one cache line. When the bucket is full, the entry with the least depth
/// is replaced. For this, an entry counts as four plies shallower for each search since it was stored.
pub struct Table {
    buckets: Buckets,
    age: AtomicU8,
}

static_assertions::assert_impl_all!(Table: Send, Sync);

impl Table {
    /// An empty table of any whole number of MiB, at 65,536 entries to the MiB.
    ///
    /// This is quick at any size, as the system supplies pages when they are first used.
    /// [`clear`](Self::clear) touches them all, so that no search has to wait for them.
    ///
    /// # Errors
    ///
    /// If the size is 0, is not below the memory of the machine or container, or cannot be allocated.
    /// Memory that other programs are using is not counted.
    pub fn new(mebibytes: usize) -> Result<Self, SizeError> {
        memory::check_fits(mebibytes)?;
        Ok(Self { buckets: Buckets::zeroed(mebibytes)?, age: 0.into() })
    }

    /// Replaces the table with an empty one of a new size.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new). The table then keeps its size and contents.
    pub fn resize(&mut self, mebibytes: usize) -> Result<(), SizeError> {
        *self = Self::new(mebibytes)?;
        Ok(())
    }

    /// The size in MiB.
    pub fn mebibytes(&self) -> usize {
        self.buckets.len() / BUCKETS_PER_MEBIBYTE
    }

    /// What is stored under `key`, unless it has been replaced.
    ///
    /// ```
    /// use tabia_tt::{Bound, Record, Table};
    ///
    /// let (table, key, depth, beta) = (Table::new(1)?, 0xfeed, 6, 50);
    /// table.store(key, Record { score: 80, depth: 8, bound: Bound::Lower, ..Record::default() });
    ///
    /// // A TT cutoff: the entry is deep enough, and says that the score is at least beta.
    /// let hit = table.probe(key).unwrap();
    /// assert!(hit.depth() >= depth && matches!(hit.bound(), Bound::Lower | Bound::Exact) && hit.score() >= beta);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn probe(&self, key: u64) -> Option<Packed> {
        self.bucket(key).probe(key)
    }

    /// Stores a record under `key`.
    ///
    /// Where the key is already there, a record with no move keeps the old move. An entry of the current
    /// search that is four or more plies deeper stays as it is, unless the new score is exact.
    ///
    /// ```
    /// use tabia_tt::{Bound, Record, Table};
    ///
    /// let table = Table::new(1)?;
    /// table.store(7, Record { best_move: 796, depth: 5, bound: Bound::Lower, ..Record::default() });
    /// table.store(7, Record { best_move: 0, depth: 6, bound: Bound::Upper, ..Record::default() });
    /// assert_eq!(table.probe(7).map(|hit| (hit.depth(), hit.best_move())), Some((6, 796)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn store(&self, key: u64, record: Record) {
        self.store_with(key, record, Stock);
    }

    /// Like [`store`](Self::store), with a custom replacement policy.
    #[inline(always)]
    pub fn store_with(&self, key: u64, record: Record, rules: impl Replacement) {
        self.bucket(key).store(key, record, self.age(), rules);
    }

    /// Starts bringing the bucket of `key` into the processor's cache. Call it as soon as the key is known.
    ///
    /// It does nothing on processors other than x86 and AArch64.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch_index(&*self.buckets, self.index(key));
    }

    /// Marks the start of a new search. Older entries can still be found, but are replaced sooner.
    ///
    /// ```
    /// use tabia_tt::{Bound, Record, Table};
    ///
    /// let table = Table::new(1)?;
    /// table.store(7, Record { depth: 5, bound: Bound::Exact, ..Record::default() });
    /// table.next_age();
    /// assert!(table.probe(7).is_some());
    /// assert_eq!(table.hashfull(), 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn next_age(&self) {
        self.age.store((self.age() + 1) % AGES, Relaxed);
    }

    /// Empties the table and resets its age, using up to `threads` threads including the caller's. A record that
    /// another thread stores meanwhile may or may not be kept.
    pub fn clear(&self, threads: usize) {
        self.age.store(0, Relaxed);
        // Each thread takes one huge page at a time, so that no two threads wait on the same page fault.
        let pages = self.buckets.chunks(2 * BUCKETS_PER_MEBIBYTE);
        let helpers = threads.min(pages.len()).saturating_sub(1);
        let pages = Mutex::new(pages);
        let next_page = || pages.lock().ok()?.next();
        let work = || {
            while let Some(page) = next_page() {
                page.iter().for_each(Bucket::clear);
            }
        };
        thread::scope(|scope| {
            for _ in 0..helpers {
                // A thread that cannot start leaves its share to the others.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
    }

    /// UCI's `hashfull`: how many entries per thousand the current search has written, estimated from a sample.
    pub fn hashfull(&self) -> u32 {
        let sample = self.buckets.iter().take(1000 / ENTRIES_PER_BUCKET);
        sample.map(|bucket| bucket.count_of_age(self.age()) as u32).sum()
    }

    /// The age given to new entries: the number of calls to [`next_age`](Self::next_age), modulo 32.
    #[inline]
    pub fn age(&self) -> u8 {
        self.age.load(Relaxed)
    }

    #[inline]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[self.index(key)]
    }

    /// Maps a key to a bucket index by multiply and shift, which needs no division and allows any table length.
    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        ((u128::from(key.wrapping_mul(SPREAD)) * self.buckets.len() as u128) >> 64) as usize
    }
}

impl Default for Table {
    /// A table of 16 MiB.
    ///
    /// # Panics
    ///
    /// If the allocation fails. [`Table::new`] returns an error instead.
    fn default() -> Self {
        let buckets = Buckets::zeroed(DEFAULT_MEBIBYTES).unwrap_or_else(|error| panic!("{error}"));
        Self { buckets, age: 0.into() }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("mebibytes", &self.mebibytes()).field("age", &self.age).finish()
    }
}
