//! Importing positions, and having a UCI engine (the *teacher*) score them.

mod note;
mod resume;

use std::io;
use std::num::{NonZeroU8, NonZeroU32};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use tabia_board::{Board, MoveSet};
use tabia_eval::Score;

use self::note::{Counts, Digest, Note};
use super::sample::{centipawns, is_quiet};
use super::source::Source;
use super::teacher::Teacher;
use super::{Record, Sample, SideResult, Skipped};
use crate::job::{self, At, Existing, History, Output};
use crate::play::{EngineCommand, Pace};
use crate::{JobError, Monitor};

/// The positions in one step, which is the unit of work for a thread. The teacher starts a new game at each step, so
/// its scores do not depend on the number of threads.
const TAUGHT_STEP: usize = 64;
const IMPORTED_STEP: usize = 1 << 12;

/// The SEE threshold, in centipawns, that separates winning material from trading one minor piece for another.
const WINNING_EXCHANGE: i32 = 50;

/// Converts a file of positions into training records. The scores come from the input itself, or from a UCI engine,
/// called the *teacher*.
///
/// The input may be records, PGN (of which the quiet positions are taken), or lines as
/// [`TextReader`](super::TextReader) reads them. With a teacher it may also be bare FEN or EPD.
#[derive(Clone, Debug)]
pub struct Label {
    teacher: Option<(EngineCommand, Pace)>,
    threads: usize,
    quiet_only: bool,
    variations: Option<NonZeroU8>,
    every: NonZeroU32,
    move_timeout: Duration,
}

/// What a [`Label`] did, in this run and in the earlier runs that it resumed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LabelSummary {
    /// The positions in the output.
    pub positions: u64,
    /// How many of the output's positions were written by earlier runs.
    pub resumed_positions: u64,
    /// How many of the output's positions have a score and no result.
    pub without_result: u64,
    /// The positions left out because they were not quiet, or had no legal move.
    pub not_quiet: u64,
    /// The positions left out because the teacher failed on them.
    pub teacher_faults: u64,
    /// What else was left out, such as unreadable entries and mate scores.
    pub skipped: Skipped,
}

impl Label {
    /// A job that keeps the scores that the input has, if any.
    pub fn import() -> Self {
        Self {
            teacher: None,
            threads: 1,
            quiet_only: false,
            variations: None,
            every: NonZeroU32::MIN,
            move_timeout: Duration::from_secs(60),
        }
    }

    /// A job that has a UCI engine score every position.
    pub fn with_teacher(teacher: EngineCommand, pace: Pace) -> Self {
        Self { teacher: Some((teacher, pace)), ..Self::import() }
    }

    /// Sets how many teacher processes run in parallel.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Leaves out positions in check, and those where the teacher's best move captures or promotes.
    #[must_use]
    pub fn quiet_only(self, quiet_only: bool) -> Self {
        Self { quiet_only, ..self }
    }

    /// Asks the teacher for this many variations, through its `MultiPV` option, and keeps the quiet position at the end
    /// of each in place of the input position. These records have a score and no result.
    ///
    /// At depth 1 this gives many times more positions a second, and they include the blunders that a search meets.
    /// Without a teacher the setting is ignored.
    #[must_use]
    pub fn variations(self, variations: NonZeroU8) -> Self {
        Self { variations: Some(variations), ..self }
    }

    /// Keeps only the first of every `every` positions. The positions of one game are much alike, so a teacher's time
    /// is better spent on more games.
    #[must_use]
    pub fn every(self, every: NonZeroU32) -> Self {
        Self { every, ..self }
    }

    /// Sets how long the teacher may take over a position. The default is 60 s.
    #[must_use]
    pub fn move_timeout(self, move_timeout: Duration) -> Self {
        Self { move_timeout, ..self }
    }

    /// Writes records to `output`, in the input's order. The monitor counts bytes of input.
    ///
    /// Running the same job again resumes it, using the file `OUTPUT.resume`. The input, a file or a pipe, must begin
    /// with the positions that were read before, and may have more.
    ///
    /// # Errors
    /// If a file cannot be read or written, the input holds no position, the output was not made by this job, or the
    /// teacher cannot be started or keeps failing.
    pub fn run(
        &self,
        input: impl AsRef<Path>,
        output: impl AsRef<Path>,
        monitor: &Monitor,
    ) -> Result<LabelSummary, JobError> {
        let input = input.as_ref();
        let mut source = Source::open(input, self.teacher.is_none()).at(input)?;
        let size = input.metadata().at(input)?.len();
        let mut teachers = job::workers(self.threads, || self.hire(monitor))?;
        // Without a teacher the single reader is the bottleneck, and more workers would only hold more steps in memory.
        teachers.truncate(if self.teacher.is_some() { self.threads } else { 2 });
        let mut history =
            History::open(Output::reserve(output, &[input])?, &self.settings(), Existing::Refuse)?;
        let earlier = self.catch_up(&mut history, (&mut source, input), &mut teachers[0], monitor)?;
        let (mut total, resumed_positions) = (earlier.total, earlier.total.written);
        if !monitor.is_stopped() {
            let mut journal = if earlier.unfinished.is_some() {
                history.redo_last(monitor)
            } else {
                history.go_on(monitor)
            }?;
            monitor.set(source.bytes_read(), size, "bytes");
            let unread = std::iter::from_fn(|| self.read_step(&mut source).at(input).transpose());
            let steps = earlier.unfinished.map(Ok).into_iter().chain(unread);
            let work = |teacher: &mut _, step: Result<_, _>, halt: &Monitor| self.label(teacher, step?, halt);
            job::in_order(teachers, steps, monitor, work, |done| {
                journal.commit(&done.records, &Note::write(&done.counts, done.input))?;
                total.add(&done.counts);
                monitor.set(done.input_offset, size, "bytes");
                // Only the last step may be short, so stop here even if the file has grown since its end was reached.
                let is_last = done.input.count < self.step_length() as u64;
                Ok(if is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
        }
        let Counts { written: positions, without_result, not_quiet, teacher_faults, mate_scores } = total;
        let mut skipped = source.skipped().clone();
        skipped.mate_scores += mate_scores;
        if positions == 0 && !monitor.is_stopped() {
            return Err(JobError::NoPositions(input.to_owned(), skipped));
        }
        Ok(LabelSummary { positions, resumed_positions, without_result, not_quiet, teacher_faults, skipped })
    }

    fn settings(&self) -> [String; 3] {
        let teacher =
            self.teacher.as_ref().map(|(command, pace)| format!("teacher {} at {pace}", command.identity()));
        [
            teacher.unwrap_or("no teacher".into()),
            format!("quiet only {}", self.quiet_only),
            format!("variations {}", self.variations.map_or(0, NonZeroU8::get)),
        ]
    }

    /// Whether the records are the ends of variations, and not the positions that were read.
    fn explores(&self) -> bool {
        self.teacher.is_some() && self.variations.is_some()
    }

    fn step_length(&self) -> usize {
        if self.teacher.is_some() { TAUGHT_STEP } else { IMPORTED_STEP }
    }

    fn hire(&self, monitor: &Monitor) -> Result<Option<Teacher>, JobError> {
        let Some((command, pace)) = self.teacher.clone() else { return Ok(None) };
        let command = self.variations.iter().fold(command, |command, count| command.option("MultiPV", count));
        Teacher::start(command, pace, self.move_timeout, monitor).map(Some)
    }

    fn read_step(&self, source: &mut Source) -> io::Result<Option<Step>> {
        let (mut samples, every) = (Vec::new(), u64::from(self.every.get()));
        for index in 0..self.step_length() as u64 * every {
            let Some(sample) = source.next()? else { break };
            samples.extend(index.is_multiple_of(every).then_some(sample));
        }
        Ok((!samples.is_empty()).then(|| Step { samples, input_offset: source.bytes_read() }))
    }

    fn label(&self, teacher: &mut Option<Teacher>, step: Step, halt: &Monitor) -> Result<Labelled, JobError> {
        let (input, input_offset) = (Digest::of(&step.samples), step.input_offset);
        let mut done = Labelled { records: Vec::new(), counts: Counts::default(), input, input_offset };
        teacher.iter_mut().for_each(Teacher::forget);
        for sample in step.samples.into_iter().take_while(|_| !halt.is_stopped()) {
            let board = sample.board;
            if (self.quiet_only && board.in_check()) || (teacher.is_some() && board.count_moves() == 0) {
                done.counts.not_quiet += 1;
                continue;
            }
            let is_answered = match teacher {
                None => {
                    done.keep(sample);
                    continue;
                }
                Some(teacher) if self.variations.is_some() => teacher.explore(&board, halt)?.map(|ends| {
                    ends.into_iter().for_each(|(end, score)| done.judge(end, score, None, is_settled(&end)));
                }),
                Some(teacher) => teacher.assess(&board, halt)?.map(|(best, score)| {
                    done.judge(board, score, sample.result, !self.quiet_only || is_quiet(&board, best));
                }),
            };
            done.counts.teacher_faults += u64::from(is_answered.is_none());
        }
        Ok(done)
    }
}

/// Whether the end of a variation is quiet. A variation may be cut short before a capture that its score already
/// counts.
fn is_settled(board: &Board) -> bool {
    !board.in_check()
        && board.count_moves() > 0
        && !board.moves(MoveSet::Noisy).iter().any(|&mv| board.see_at_least(mv, WINNING_EXCHANGE))
}

struct Step {
    samples: Vec<Sample>,
    input_offset: u64,
}

struct Labelled {
    records: Vec<u8>,
    counts: Counts,
    input: Digest,
    input_offset: u64,
}

impl Labelled {
    fn judge(&mut self, board: Board, score: Score, result: Option<SideResult>, is_quiet: bool) {
        match centipawns(score.centipawns().into()) {
            None => self.counts.mate_scores += 1,
            Some(_) if !is_quiet => self.counts.not_quiet += 1,
            score => self.keep(Sample { board, score, result }),
        }
    }

    fn keep(&mut self, sample: Sample) {
        self.counts.written += 1;
        self.counts.without_result += u64::from(sample.result.is_none());
        self.records.extend_from_slice(Record::from(&sample).as_bytes());
    }
}
