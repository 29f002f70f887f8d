//! The examples, in temporary files, of which one window at a time is in memory.
//!
//! The examples are shuffled twice. Each window's worth is shuffled as it is written, so a chunk of the file holds
//! positions of many games. During an epoch, each window is made of chunks from all over the file, and is shuffled
//! again.

use std::env;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use bytemuck::Zeroable;
use fastrand::Rng;

use super::example::Example;
use super::settings::Settings;
use crate::data::{Batch, Reader, Skipped};
use crate::job::{At, open_sized, random_for, stable_hash};
use crate::learning::{HELD_OUT_ONE_IN, MIN_POSITIONS, ThreadPool};
use crate::{JobError, Monitor};

/// The examples that are in memory together.
pub(super) const WINDOW: usize = 1 << 18;
/// The examples in one read: 16 KiB, which a solid-state disk delivers faster than training consumes it.
const CHUNK: usize = 512;
/// The longest run of consecutive records. Whole runs are held out, so that in unshuffled data few games are split
/// between the training and held-out sets.
const MAX_RUN: u64 = 4096;
/// How many runs are decoded in parallel.
const RUNS_TOGETHER: usize = 16;

pub(super) struct Examples {
    pub(super) training: Store,
    pub(super) held_out: Store,
    pub(super) skipped: Skipped,
    /// A hash of the whole input.
    pub(super) hash: u64,
}

impl Examples {
    /// Reads the records into the two stores. Returns `None` if the monitor stops it.
    pub(super) fn load(
        path: &Path,
        settings: &Settings,
        pool: &ThreadPool,
        monitor: &Monitor,
    ) -> Result<Option<Self>, JobError> {
        let folder = env::temp_dir();
        let (file, size) = open_sized(path, &folder, monitor)?;
        let mut reader = Reader::new(file);
        let records = reader.most_records(size).at(path)?;
        let run = (records / 200).clamp(1, MAX_RUN) as usize;
        let (mut training, mut held_out) =
            (Filling::new(settings.seed).at(&folder)?, Filling::new(0).at(&folder)?);
        let (mut skipped, mut hash, mut turns) = (Skipped::default(), 0, (0..HELD_OUT_ONE_IN).cycle());
        monitor.set(0, records, "records read");
        while !monitor.is_stopped() {
            let runs = std::iter::from_fn(|| reader.batch(run).transpose()).take(RUNS_TOGETHER);
            let mut runs = runs.collect::<Result<Vec<_>, _>>().at(path)?;
            if runs.is_empty() {
                break;
            }
            let unpacked = pool.each(&mut runs, |run| unpack(run, settings));
            for (run, (examples, left_out)) in runs.iter().zip(unpacked) {
                skipped.add_records(left_out);
                let kept = if turns.next() == Some(0) { &mut held_out } else { &mut training };
                kept.extend(&examples).at(&folder)?;
                hash = run.records().iter().fold(hash, |hash, record| stable_hash(hash, record.as_bytes()));
                monitor.advance(run.records().len() as u64);
            }
        }
        let (training, held_out) = (training.finish().at(&folder)?, held_out.finish().at(&folder)?);
        match training.len + held_out.len {
            _ if monitor.is_stopped() => Ok(None),
            0 => Err(JobError::NoPositions(path.to_owned(), skipped)),
            usable if usable < MIN_POSITIONS as u64 || held_out.len == 0 || training.len == 0 => {
                Err(JobError::Settings(format!(
                    "{}: {usable} usable positions are too few: at least {MIN_POSITIONS} are needed",
                    path.display()
                )))
            }
            _ => Ok(Some(Self { training, held_out, skipped, hash })),
        }
    }
}

fn unpack(run: &Batch, settings: &Settings) -> (Vec<Example>, Skipped) {
    let mut skipped = Skipped::default();
    let admitted = run.samples().filter_map(|read| settings.target.admit(read, &mut skipped));
    (admitted.map(|(sample, points)| Example::new(&sample, points)).collect(), skipped)
}

struct Filling {
    store: Store,
    window: Vec<Example>,
    random: Rng,
}

impl Filling {
    fn new(seed: u64) -> io::Result<Self> {
        let store = Store { file: tempfile::tempfile()?, len: 0 };
        Ok(Self { store, window: Vec::with_capacity(WINDOW), random: random_for(seed, u64::MAX) })
    }

    fn extend(&mut self, examples: &[Example]) -> io::Result<()> {
        if self.window.len() + examples.len() > WINDOW {
            self.random.shuffle(&mut self.window);
            self.flush()?;
        }
        self.window.extend(examples);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.store.file.write_all(bytemuck::cast_slice(&self.window))?;
        self.store.len += self.window.len() as u64;
        self.window.clear();
        Ok(())
    }

    fn finish(mut self) -> io::Result<Store> {
        if self.store.len > 0 {
            self.random.shuffle(&mut self.window);
        }
        self.flush().map(|()| self.store)
    }
}

pub(super) struct Store {
    file: File,
    pub(super) len: u64,
}

/// One order of a store's examples. It depends only on the seed and the epoch, so a resumed run gets the same batches.
pub(super) struct Order {
    pub(super) seed: u64,
    pub(super) pass: u64,
    pub(super) flip_files: bool,
}

impl Store {
    pub(super) fn windows(&self) -> u64 {
        self.len.div_ceil(WINDOW as u64)
    }

    /// Fills `window` with the examples of window number `number`.
    pub(super) fn read(&self, order: &Order, number: u64, window: &mut Vec<Example>) -> io::Result<()> {
        let first = number * WINDOW as u64;
        window.resize((self.len - first).min(WINDOW as u64) as usize, Example::zeroed());
        let place_of = self.chunk_order(order);
        for (chunk, number) in window.chunks_mut(CHUNK).zip(first / CHUNK as u64..) {
            (&self.file).seek(SeekFrom::Start(place_of(number) * size_of::<[Example; CHUNK]>() as u64))?;
            (&self.file).read_exact(bytemuck::cast_slice_mut(chunk))?;
        }
        if order.flip_files {
            for (example, turn) in window.iter_mut().zip(order.pass..) {
                *example = example.with_files_flipped(turn % 2 == 1);
            }
        }
        random_for(order.seed, order.pass + (number << 32)).shuffle(window);
        Ok(())
    }

    /// Permutes the full chunks by a stride that is coprime with their count, which needs no memory. A short final
    /// chunk stays last.
    fn chunk_order(&self, order: &Order) -> impl Fn(u64) -> u64 + use<> {
        let count = if self.windows() > 1 { self.len / CHUNK as u64 } else { 0 };
        let mut random = random_for(!order.seed, order.pass);
        let (start, mut stride) = (random.u64(..=count), random.u64(..=count));
        while count > 0 && greatest_common_divisor(stride, count) != 1 {
            stride += 1;
        }
        move |number| match number < count {
            true => {
                ((u128::from(number) * u128::from(stride) + u128::from(start)) % u128::from(count)) as u64
            }
            false => number,
        }
    }
}

fn greatest_common_divisor(left: u64, right: u64) -> u64 {
    if right == 0 { left } else { greatest_common_divisor(right, left % right) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_meets_each_example_once_and_a_batch_draws_on_the_whole_input() {
        let count = 3 * WINDOW + 700;
        let mut filling = Filling::new(1).unwrap();
        for number in 0..count {
            let mut example = Example::zeroed();
            example.points = number as f32;
            filling.extend(&[example]).unwrap();
        }
        let (store, mut window) = (filling.finish().unwrap(), Vec::new());
        let passes = [1, 2].map(|pass| {
            let mut met = Vec::new();
            for number in 0..store.windows() {
                store.read(&Order { seed: 1, pass, flip_files: false }, number, &mut window).unwrap();
                met.extend(window.iter().map(|example| example.points as usize));
            }
            met
        });
        assert!(passes[0] != passes[1]);
        for mut met in passes {
            for tenth in 0..10 {
                let share = met[..8192].iter().filter(|&number| number * 10 / count == tenth).count();
                assert!((600..1040).contains(&share), "{tenth}: {share}");
            }
            met.sort_unstable();
            assert!(met.into_iter().eq(0..count));
        }
    }
}
