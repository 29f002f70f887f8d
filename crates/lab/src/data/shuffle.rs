//! Shuffling records and removing duplicates, in bounded memory.
//!
//! If the records do not fit in memory, they are partitioned into temporary files (buckets) by a hash of their
//! position. Equal positions land in the same bucket and the partition is random, so each bucket can then be
//! deduplicated and shuffled on its own.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use tabia_formats::Input;

use super::{Reader, Record, Sample, SideResult};
use crate::job::{At, memory, open_sized, stable_hash};
use crate::{JobError, Monitor, Output};

/// Few enough for the usual limit on open files, even when a bucket has to be split again.
const MAX_BUCKETS: u64 = 64;

/// Records read at a time.
const BATCH: usize = 1 << 12;

/// The memory needed for each record, including scratch space for sorting.
const BYTES_HELD: usize = 2 * Record::SIZE;

/// Shuffles files of records into one, keeping only the first record of each position.
#[derive(Clone, Debug)]
pub struct Shuffle {
    seed: u64,
    /// The most records to hold in memory.
    capacity: usize,
    for_bullet: Option<Labels>,
}

/// The labels that a trainer will learn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Labels {
    /// A blend of the score and the result.
    Both,
    /// The score alone.
    Scores,
    /// The result alone.
    Results,
}

impl Labels {
    /// Fills in a sample's missing label, or returns `None` if the trainer needs that label. The invented label agrees
    /// with the real one, so that it does little harm even if the trainer gives it some weight.
    fn complete(self, Sample { board, score, result }: Sample) -> Option<Sample> {
        /// The centipawns of a lead that usually wins.
        const WINNING: i16 = 200;
        let (score, result) = match (self, score, result) {
            (_, Some(score), Some(result)) => (score, result),
            (Self::Scores, Some(score @ WINNING..), None) => (score, SideResult::Win),
            (Self::Scores, Some(score), None) if score <= -WINNING => (score, SideResult::Loss),
            (Self::Scores, Some(score), None) => (score, SideResult::Draw),
            (Self::Results, None, Some(result)) => ((8.0 * (result.points() - 0.5)) as i16 * WINNING, result),
            _ => return None,
        };
        Some(Sample::new(board, Some(score), Some(result)))
    }
}

/// What a [`Shuffle`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShuffleSummary {
    /// The records written.
    pub written: u64,
    /// The records dropped because their position had come before.
    pub duplicates: u64,
    /// The records that lack a label. When shuffling [for bullet](Shuffle::for_bullet), this counts the records left
    /// out for that reason. Otherwise it counts the records read that lack a score or a result.
    pub incomplete: u64,
}

impl Default for Shuffle {
    fn default() -> Self {
        Self { seed: 0, capacity: 0, for_bullet: None }.memory_bytes(512 << 20)
    }
}

impl Shuffle {
    /// A shuffle with seed 0 in 512 MiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the seed. The same seed, memory and input give the same output.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets about how much memory to use. The rest goes to temporary files beside the output.
    #[must_use]
    pub fn memory_bytes(self, bytes: usize) -> Self {
        Self { capacity: (bytes / BYTES_HELD).max(64), ..self }
    }

    /// Makes the output safe for the bullet trainer, which would take our markers for a missing score or result as real
    /// values. Records that lack one of `labels` are left out, so the output must not be one of the inputs.
    #[must_use]
    pub fn for_bullet(self, labels: Labels) -> Self {
        Self { for_bullet: Some(labels), ..self }
    }

    /// Shuffles `inputs` into `output`. The output may be one of the inputs, and is replaced only at the end. Returns
    /// `None` if the job was stopped, in which case it has changed nothing.
    ///
    /// # Errors
    /// If a file cannot be read or written, the existing output is compressed or holds whole games, a record is
    /// damaged, or the job needs the memory that was set and it is not available.
    pub fn run(
        &self,
        inputs: &[impl AsRef<Path>],
        output: impl AsRef<Path>,
        monitor: &Monitor,
    ) -> Result<Option<ShuffleSummary>, JobError> {
        let (output, mut total) = (reserve(inputs, output.as_ref(), self.for_bullet.is_some())?, 0);
        let folder = &output.destination().scratch_folder();
        let mut copies = Vec::new();
        for input in inputs.iter().map(AsRef::as_ref) {
            let (mut file, size) = open_sized(input, folder, monitor)?;
            total += Reader::new(&file).most_records(size).at(input)?;
            file.rewind().at(input)?;
            // Keep only temporary copies open. Plain files are reopened later, as there may be more than the limit on
            // open files.
            let is_copy = !input.is_file() || Input::open(input).at(input)?.is_packed();
            copies.push(is_copy.then_some(file));
        }
        let held = total.min(self.capacity as u64);
        memory::check(held * BYTES_HELD as u64, || format!("shuffling {held} records at a time"))?;
        // Each record counts once going in and once coming out.
        monitor.set(0, 2 * total, "records in and out");
        let (mut read, mut written, mut incomplete) = (0, 0, 0);
        let result = output.write_with(|file| {
            let random = fastrand::Rng::with_seed(self.seed);
            let Self { capacity, for_bullet, .. } = *self;
            let mut run =
                Run { capacity, for_bullet, folder, random, monitor, file, written: 0, incomplete: 0 };
            let mut pile = run.pile(total)?;
            for (input, copy) in inputs.iter().map(AsRef::as_ref).zip(copies) {
                read += run.load(input, copy.map_or_else(|| File::open(input), Ok).at(input)?, &mut pile)?;
            }
            if read == 0 && run.incomplete > 0 {
                let reason =
                    "no record has the labels for bullet: ask for scores alone, or for results alone";
                return Err(JobError::Settings(reason.into()).into());
            }
            run.emit(pile)?;
            (written, incomplete) = (run.written, run.incomplete);
            Ok(())
        });
        match result {
            Ok(()) => Ok(Some(ShuffleSummary { written, duplicates: read - written, incomplete })),
            Err(Abort::Stopped) => Ok(None),
            Err(Abort::Input(error)) => Err(error),
            Err(Abort::Output(error)) => Err(error).at(output.path()),
        }
    }
}

/// Reserves the output. It may replace a file of records, even an input, but not a file of games, which could not be
/// rebuilt from records.
fn reserve(inputs: &[impl AsRef<Path>], path: &Path, is_lossy: bool) -> Result<Output, JobError> {
    let kept = Vec::from_iter(inputs.iter().map(AsRef::as_ref).filter(|_| is_lossy));
    let output = Output::reserve(path, &kept)?;
    if !output.is_file() {
        // A pipe or a device is written while the inputs are still being read, so it must not be one of them.
        return Output::reserve(path, &Vec::from_iter(inputs.iter().map(AsRef::as_ref)));
    }
    let Ok(earlier) = Input::open(path) else { return Ok(output) };
    if earlier.is_packed() || Reader::new(earlier).has_games().unwrap_or(false) {
        let reason = "it is packed or holds whole games, and a shuffle would replace it with loose records";
        return Err(JobError::Settings(format!("{}: {reason}; choose another name", path.display())));
    }
    Ok(output)
}

#[derive(Debug, thiserror::Error)]
enum Abort {
    #[error("stopped")]
    Stopped,
    #[error(transparent)]
    Input(#[from] JobError),
    #[error(transparent)]
    Output(#[from] io::Error),
}

/// Records on their way to the output.
enum Pile {
    Memory(Vec<Record>),
    Buckets { salt: u64, files: Vec<BufWriter<File>> },
}

impl Pile {
    fn add(&mut self, records: &[Record]) -> io::Result<()> {
        match self {
            Self::Memory(held) => held.extend_from_slice(records),
            Self::Buckets { salt, files } => {
                for record in records {
                    let bucket = stable_hash(*salt, record.position()) % files.len() as u64;
                    files[bucket as usize].write_all(record.as_bytes())?;
                }
            }
        }
        Ok(())
    }
}

struct Run<'a> {
    capacity: usize,
    for_bullet: Option<Labels>,
    folder: &'a Path,
    random: fastrand::Rng,
    monitor: &'a Monitor,
    file: &'a mut dyn Write,
    written: u64,
    incomplete: u64,
}

impl Run<'_> {
    fn advance(&self, records: usize) -> Result<(), Abort> {
        self.monitor.advance(records as u64);
        if self.monitor.is_stopped() { Err(Abort::Stopped) } else { Ok(()) }
    }

    /// An empty pile with room for `count` records.
    fn pile(&mut self, count: u64) -> io::Result<Pile> {
        if count <= self.capacity as u64 {
            return Ok(Pile::Memory(Vec::with_capacity(count as usize)));
        }
        let buckets = 0..(2 * count / self.capacity as u64).min(MAX_BUCKETS);
        let files = buckets.map(|_| tempfile::tempfile_in(self.folder).map(BufWriter::new));
        Ok(Pile::Buckets { files: files.collect::<io::Result<_>>()?, salt: self.random.u64(..) })
    }

    /// Checks an input's records and adds them to the pile. Returns how many it added.
    fn load(&mut self, input: &Path, file: File, pile: &mut Pile) -> Result<u64, Abort> {
        let (mut reader, mut count) = (Reader::new(file), 0);
        // A stop truncates the temporary copy of a pipe. Check for a stop first, so that it is not reported as damage.
        self.advance(0)?;
        while let Some(batch) = reader.batch(BATCH).at(input)? {
            let mut kept = Vec::with_capacity(batch.records().len());
            for (&record, sample) in batch.records().iter().zip(batch.samples()) {
                let sample = sample.at(input)?;
                if Labels::Both.complete(sample).is_some() {
                    kept.push(record);
                } else if let Some(completed) = self.for_bullet.and_then(|labels| labels.complete(sample)) {
                    kept.push(Record::from(&completed));
                } else {
                    self.incomplete += 1;
                    kept.extend(self.for_bullet.is_none().then_some(record));
                }
            }
            pile.add(&kept)?;
            count += kept.len() as u64;
            self.advance(batch.records().len())?;
        }
        Ok(count)
    }

    fn emit(&mut self, pile: Pile) -> Result<(), Abort> {
        match pile {
            Pile::Memory(mut records) => {
                self.advance(remove_duplicates(&mut records))?;
                for last in (1..records.len()).rev() {
                    records.swap(last, self.random.u64(..=last as u64) as usize);
                }
                records.iter().try_for_each(|record| self.file.write_all(record.as_bytes()))?;
                self.written += records.len() as u64;
                self.advance(records.len())
            }
            Pile::Buckets { files, .. } => files.into_iter().try_for_each(|file| {
                let pile = self.reload(file.into_inner().map_err(io::IntoInnerError::into_error)?)?;
                self.emit(pile)
            }),
        }
    }

    /// Reads a bucket back into memory or, if it is too large, into smaller buckets.
    fn reload(&mut self, mut bucket: File) -> Result<Pile, Abort> {
        let mut pile = self.pile(bucket.stream_position()? / Record::SIZE as u64)?;
        bucket.rewind()?;
        let mut reader = Reader::new(bucket);
        while let Some(batch) = reader.batch(BATCH).map_err(io::Error::other)? {
            let mut records = batch.into_records();
            // Copies of one position always hash to the same bucket, so remove them here or splitting might never end.
            if let Pile::Buckets { .. } = pile {
                self.advance(remove_duplicates(&mut records))?;
            }
            pile.add(&records)?;
        }
        Ok(pile)
    }
}

/// Keeps the first record of each position, and returns how many others there were.
fn remove_duplicates(records: &mut Vec<Record>) -> usize {
    let count = records.len();
    records.sort_by(|left, right| left.position().cmp(right.position()));
    records.dedup_by(|later, first| later.position() == first.position());
    count - records.len()
}
