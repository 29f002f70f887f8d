//! Reading the records and tracing them, a million at a time.

use std::io::Read;
use std::sync::{Mutex, PoisonError};

use tabia_eval_machine::Oracle;

use super::dataset::{Dataset, MIN_SHARDS_PER_BATCH, count};
use super::model::Curve;
use super::parameters::Pair;
use super::roots::{self, Leaf};
use super::store::{Kept, Store};
use super::tracer::Tracer;
use super::{TuneError, Tuner, Tuning};
use crate::Monitor;
use crate::data::{Batch, Reader, Skipped};
use crate::job::memory;
use crate::learning::{HELD_OUT_ONE_IN, MIN_POSITIONS, ThreadPool};

/// The records that one thread takes at a time, and how many such pieces are read together.
const PIECE: usize = 1 << 15;
const PIECES: usize = 32;
/// The memory that a thread needs to trace a piece.
const THREAD_MEMORY: u64 = 16 << 20;

/// The most positions in a shard. A small data set gets small shards, so that an epoch still has enough steps.
const MAX_SHARD: usize = 512;
const MIN_SHARDS: usize = 64 * MIN_SHARDS_PER_BATCH;

/// The state that all tracing threads share.
struct Loader<'a> {
    tuner: &'a Tuner,
    oracle: &'a dyn Oracle,
    parameters: &'a [Pair],
    monitor: &'a Monitor,
    shard_size: usize,
    store: Store,
    curves: Mutex<Vec<Curve>>,
}

/// The shards traced from some records, with counts of the records used and skipped.
#[derive(Default)]
struct Traced {
    training: Vec<Kept>,
    held_out: Vec<Kept>,
    admitted: u64,
    skipped: Skipped,
}

/// Traces every record, and writes the counts into `tuning`. Returns `None` if the monitor stops it.
pub(super) fn dataset(
    tuner: &Tuner,
    oracle: &dyn Oracle,
    parameters: &[Pair],
    data: impl Read,
    monitor: &Monitor,
    tuning: &mut Tuning,
) -> Result<Option<Dataset>, TuneError> {
    // The smallest batch has no work for more threads than this.
    let threads = tuner.threads.min(MIN_SHARDS_PER_BATCH);
    let (pool, mut reader) = (ThreadPool::new(threads).map_err(TuneError::Thread)?, Reader::new(data));
    let expected = reader.most_records(tuner.data_bytes)?;
    let mut pieces = read(&mut reader, threads)?;
    let size = |pieces: &[Batch]| pieces.iter().map(|piece| piece.records().len()).sum::<usize>();
    let spare = memory::available(1 << 46).saturating_sub(threads as u64 * THREAD_MEMORY);
    let loader = Loader {
        tuner,
        oracle,
        parameters,
        monitor,
        shard_size: (size(&pieces) / MIN_SHARDS).clamp(1, MAX_SHARD),
        store: Store::new(tuner.memory_bytes.map_or(spare / 2, |bytes| bytes.min(spare / 4 * 3))),
        curves: Mutex::default(),
    };

    let (mut all, mut records) = (Traced::default(), 0);
    while !pieces.is_empty() {
        monitor.set(records, expected.max(records + size(&pieces) as u64), "records traced");
        records += size(&pieces) as u64;
        for traced in pool.share(&mut pieces, |pieces| loader.trace(pieces)) {
            all.add(traced?);
        }
        if monitor.is_stopped() {
            return Ok(None);
        }
        pieces.clear();
        pieces = read(&mut reader, threads)?;
    }

    let Traced { training, held_out, admitted, skipped } = all;
    let (usable, (in_memory, on_disk)) = ((count(&training) + count(&held_out)) as u64, loader.store.bytes());
    if usable < MIN_POSITIONS as u64 || training.is_empty() || held_out.is_empty() {
        return Err(TuneError::TooLittleData { records, usable, skipped });
    }
    (tuning.parameters, tuning.positions, tuning.recognized) = (parameters.len(), usable, admitted - usable);
    (tuning.skipped, tuning.memory_bytes, tuning.disk_bytes) = (skipped, in_memory as usize, on_disk);
    let curves = loader.curves.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(Some(Dataset::new(tuner, [training, held_out], loader.store, curves, pool)))
}

fn read(reader: &mut Reader<impl Read>, threads: usize) -> Result<Vec<Batch>, TuneError> {
    let mut pieces = Vec::new();
    while pieces.len() < PIECES
        && let Some(piece) = reader.batch(PIECE)?
    {
        pieces.push(piece);
        memory::check(threads.min(pieces.len()) as u64 * THREAD_MEMORY, || "tracing positions".to_owned())?;
    }
    Ok(pieces)
}

impl Loader<'_> {
    fn trace(&self, pieces: &[Batch]) -> Result<Traced, TuneError> {
        let (mut tracer, mut traced) =
            (Tracer::new(self.oracle, self.parameters, &self.curves), Traced::default());
        for piece in pieces {
            let admitted =
                piece.samples().filter_map(|read| self.tuner.target.admit(read, &mut traced.skipped));
            let leaves = admitted.map(|(sample, points)| (sample.board, points));
            // Limit the length of a run, so that even a tiny data set has runs left to train on after one is held out.
            let longest = (piece.records().len() / HELD_OUT_ONE_IN).clamp(1, MAX_SHARD);
            let mut runs = roots::runs(leaves, self.tuner.reach, longest);
            traced.admitted += runs.iter().map(|run| run.len() as u64).sum::<u64>();
            let held_out = hold_out(&mut runs);
            fastrand::Rng::with_seed(0).shuffle(&mut runs);
            self.keep(&runs, &mut tracer, &mut traced.training)?;
            self.keep(&held_out, &mut tracer, &mut traced.held_out)?;
            self.monitor.advance(piece.records().len() as u64);
        }
        Ok(traced)
    }

    fn keep(
        &self,
        runs: &[Vec<Leaf>],
        tracer: &mut Tracer<'_>,
        shards: &mut Vec<Kept>,
    ) -> Result<(), TuneError> {
        for (run, number) in runs.iter().zip(1..).take_while(|_| !self.monitor.is_stopped()) {
            tracer.trace(run)?;
            if tracer.positions() >= self.shard_size || (number == runs.len() && tracer.positions() > 0) {
                shards.push(self.store.keep(&tracer.take_shard()).map_err(TuneError::TemporaryFile)?);
            }
        }
        Ok(())
    }
}

/// Removes and returns one run in twenty. The runs are taken in blocks, so that in data in game order few games are
/// split between the two sets. There is more than one block, as a single game may consist only of recognised endings.
fn hold_out(runs: &mut Vec<Vec<Leaf>>) -> Vec<Vec<Leaf>> {
    let together = (runs.len() / (2 * HELD_OUT_ONE_IN)).max(1);
    let mut places = (0..HELD_OUT_ONE_IN * together).cycle().take(2 * HELD_OUT_ONE_IN * together);
    runs.extract_if(.., |_| places.next().is_some_and(|place| place < together)).collect()
}

impl Traced {
    fn add(&mut self, later: Self) {
        self.training.extend(later.training);
        self.held_out.extend(later.held_out);
        self.admitted += later.admitted;
        self.skipped.add_records(later.skipped);
    }
}
