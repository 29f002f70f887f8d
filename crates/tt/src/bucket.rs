//! A bucket: the entries that share a cache line, and the choice of which one to replace.

use std::hint::select_unpredictable;

use crate::record::AGES;
use crate::{Bound, Entry, Packed, Record, Replacement};

pub(crate) const ENTRIES_PER_BUCKET: usize = 4;

/// For replacement, an entry counts as this many plies shallower for each search since it was written.
const PLIES_PER_AGE: i32 = 4;

/// A new bound does not overwrite an entry for the same position that is at least this many plies deeper.
const MUCH_DEEPER: u8 = 4;

/// The entries in which a key may be stored. One read from memory brings them all.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Bucket([Entry; ENTRIES_PER_BUCKET]);

#[cfg(not(all(test, loom)))]
static_assertions::const_assert_eq!(size_of::<Bucket>(), 64);

impl Bucket {
    #[inline]
    pub(crate) fn probe(&self, key: u64) -> Option<Packed> {
        self.candidate(key).probe(key)
    }

    #[inline(always)]
    pub(crate) fn store(&self, key: u64, mut record: Record, age: u8, mut rules: impl Replacement) {
        let entry = self.candidate(key);
        let Some(old) = entry.probe(key) else {
            return self.least_valuable(age, rules).save(key, record, age);
        };
        let much_deeper = old.depth().saturating_sub(record.depth) >= MUCH_DEEPER;
        let stock = !much_deeper || old.age() != age || record.bound == Bound::Exact;
        if !rules.overwrites(old.into(), searches_since(old, age), record, stock) {
            return;
        }
        // A search that fails low finds no best move, and the old one is still worth trying first.
        if record.best_move == 0 {
            record.best_move = old.best_move();
        }
        entry.save(key, record, age);
    }

    #[inline]
    pub(crate) fn clear(&self) {
        self.0.iter().for_each(Entry::clear);
    }

    pub(crate) fn count_of_age(&self, age: u8) -> usize {
        self.0.iter().filter_map(Entry::occupant).filter(|occupant| occupant.age() == age).count()
    }

    /// The first entry that may hold `key`, or else the last entry. It does not branch, because the processor cannot
    /// predict which entry matches.
    ///
    /// Empty entries match key 0 here, but a bucket fills from the front, so they never come before a real entry.
    #[inline]
    fn candidate(&self, key: u64) -> &Entry {
        let [others @ .., last] = &self.0;
        others.iter().rfold(last, |found, entry| {
            select_unpredictable(entry.signature() ^ entry.data() == key, entry, found)
        })
    }

    #[inline]
    fn least_valuable(&self, age: u8, mut rules: impl Replacement) -> &Entry {
        let [first, others @ ..] = &self.0;
        let mut least = (first, worth(first, age, &mut rules));
        for entry in others {
            let worth = worth(entry, age, &mut rules);
            least = select_unpredictable(worth < least.1, (entry, worth), least);
        }
        least.0
    }
}

/// How valuable an entry is to keep. Deep entries save the most work, but old entries describe positions that the game
/// is unlikely to reach again.
#[inline]
fn worth(entry: &Entry, age: u8, rules: &mut impl Replacement) -> i32 {
    entry.occupant().map_or(i32::MIN, |occupant| {
        let searches_ago = searches_since(occupant, age);
        let stock = i32::from(occupant.depth()) - PLIES_PER_AGE * i32::from(searches_ago);
        rules.worth(occupant.into(), searches_ago, stock)
    })
}

#[inline]
fn searches_since(stored: Packed, age: u8) -> u8 {
    age.wrapping_sub(stored.age()) % AGES
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;
    use crate::replacement::Stock;

    /// A full bucket, with keys 1 to 4 at these depths and ages.
    fn bucket_of(entries: [(u8, u8); ENTRIES_PER_BUCKET]) -> Bucket {
        let bucket = Bucket::default();
        for (key, (depth, age)) in (1..).zip(entries) {
            bucket.store(key, Record { depth, ..Record::default() }, age, Stock);
        }
        bucket
    }

    fn keys_lost_to_a_newcomer(bucket: &Bucket, age: u8) -> Vec<u64> {
        bucket.store(5, Record::default(), age, Stock);
        (1..=5).filter(|&key| bucket.probe(key).is_none()).collect()
    }

    #[test]
    fn the_shallowest_entry_gives_way() {
        assert_eq!(keys_lost_to_a_newcomer(&bucket_of([(9, 0), (7, 0), (3, 0), (8, 0)]), 0), [3]);
    }

    #[test]
    fn an_old_entry_gives_way_before_a_slightly_shallower_new_one() {
        assert_eq!(keys_lost_to_a_newcomer(&bucket_of([(5, 6), (9, 4), (5, 6), (5, 6)]), 6), [2]);
    }

    #[test]
    fn other_rules_choose_another_entry_to_give_way() {
        struct KeepsShallow;
        impl Replacement for KeepsShallow {
            fn worth(&mut self, _: Record, _: u8, stock: i32) -> i32 {
                -stock
            }
        }
        let bucket = bucket_of([(7, 0), (9, 0), (3, 0), (8, 0)]);
        bucket.store(5, Record::default(), 0, KeepsShallow);
        assert_eq!(Vec::from_iter((1..=5).filter(|&key| bucket.probe(key).is_none())), [2]);
    }

    #[test]
    fn age_31_is_one_search_before_age_0() {
        assert_eq!(keys_lost_to_a_newcomer(&bucket_of([(9, 31), (6, 0), (6, 0), (4, 0)]), 0), [4]);
        assert_eq!(keys_lost_to_a_newcomer(&bucket_of([(7, 31), (6, 0), (6, 0), (4, 0)]), 0), [1]);
    }
}
