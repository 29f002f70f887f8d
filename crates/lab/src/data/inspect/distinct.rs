//! Counting distinct hashes in a fixed amount of memory.
//!
//! While the hashes fit, all are kept and the count is exact. After that only the hashes below a threshold are kept,
//! and their count is scaled up by the fraction of hashes that the threshold admits.

/// 8 MiB of hashes.
const CAPACITY: usize = 1 << 20;

#[derive(Clone)]
pub(super) struct Distinct {
    hashes: Vec<u64>,
    /// A hash is kept if it has at least this many leading zero bits.
    zeros: u32,
}

impl Default for Distinct {
    fn default() -> Self {
        // Touching the whole buffer now makes the memory in use the same for any input.
        let mut hashes = vec![u64::MAX; CAPACITY];
        hashes.clear();
        Self { hashes, zeros: 0 }
    }
}

impl Distinct {
    pub(super) fn add(&mut self, hash: u64) {
        if hash.leading_zeros() >= self.zeros {
            self.hashes.push(hash);
        }
        if self.hashes.len() == CAPACITY {
            self.remove_repeats();
            while self.hashes.len() > CAPACITY / 2 {
                self.zeros += 1;
                self.hashes.retain(|hash| hash.leading_zeros() >= self.zeros);
            }
        }
    }

    /// The count, and twice its standard error, which is 0 if it is exact.
    pub(super) fn count(&mut self) -> (u64, u64) {
        self.remove_repeats();
        let (kept, weight) = (self.hashes.len() as f64, f64::from(self.zeros).exp2());
        ((kept * weight) as u64, (2.0 * (kept * weight * (weight - 1.0)).sqrt()) as u64)
    }

    fn remove_repeats(&mut self) {
        self.hashes.sort_unstable();
        self.hashes.dedup();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_of(distinct: u64, each: u64) -> (u64, u64) {
        let mut counter = Distinct::default();
        (0..distinct * each)
            .for_each(|index| counter.add(fastrand::Rng::with_seed(index % distinct).u64(..)));
        assert_eq!(counter.hashes.capacity(), CAPACITY);
        counter.count()
    }

    #[test]
    fn few_hashes_are_counted_exactly_however_often_they_come() {
        assert_eq!(count_of(1000, 1100), (1000, 0));
    }

    #[test]
    fn many_are_counted_within_the_stated_error() {
        let (count, error) = count_of(1_200_000, 2);
        assert!(count.abs_diff(1_200_000) <= error && (1..6000).contains(&error), "{count} ± {error}");
    }
}
