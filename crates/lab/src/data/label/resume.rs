//! Resuming a job, after checking that the input begins with what the earlier runs read.

use std::path::Path;

use super::note::{Counts, Digest, Note};
use super::{Label, Step};
use crate::data::source::Source;
use crate::data::teacher::Teacher;
use crate::data::{Record, Sample};
use crate::job::{At, History};
use crate::{JobError, Monitor};

/// Where the earlier runs have left the job.
#[derive(Default)]
pub(super) struct Earlier {
    pub(super) total: Counts,
    /// The earlier runs' last step, if their input ended inside it and the present input is longer. The whole step is
    /// done again, since a teacher's scores depend on where a step begins.
    pub(super) unfinished: Option<Step>,
}

impl Label {
    /// Reads `source` as far as `history` goes, and refuses an input that differs in that part.
    pub(super) fn catch_up(
        &self,
        history: &mut History,
        (source, input): (&mut Source, &Path),
        teacher: &mut Option<Teacher>,
        monitor: &Monitor,
    ) -> Result<Earlier, JobError> {
        let (mut earlier, mut in_doubt) = (Earlier::default(), None);
        while !monitor.is_stopped()
            && let Some(logged) = history.next_step()?
        {
            let note = Note::read(&logged.note).ok_or_else(|| history.damaged())?;
            let step = self.read_step(source).at(input)?.filter(|_| earlier.unfinished.is_none());
            let refusal = || another_input(history, &earlier.total, &note);
            let step = step.ok_or_else(refusal)?;
            let covered = self.covered(&note, &logged.bytes, &step.samples).ok_or_else(refusal)?;
            if covered < step.samples.len() {
                (earlier.unfinished, in_doubt) = (Some(step), None);
            } else {
                in_doubt = self.leaves_doubt(&note).then_some((step, logged.bytes, earlier.total));
                earlier.total.add(&note.counts);
            }
        }
        // An added or missing position shifts every later step, so it is enough to label the last step again and
        // compare.
        if let Some((step, records, before)) = in_doubt {
            let again = self.label(teacher, step, monitor)?;
            let is_same = positions(&again.records).eq(positions(&records));
            if !is_same && !monitor.is_stopped() {
                return Err(another_input(history, &before, &Note { counts: again.counts, input: None }));
            }
        }
        Ok(earlier)
    }

    /// How many of `samples` a logged step read, or `None` if it read different samples.
    fn covered(&self, note: &Note, records: &[u8], samples: &[Sample]) -> Option<usize> {
        match note.input {
            Some(digest) => {
                Some(samples.get(..digest.count as usize)?).filter(|read| Digest::of(read) == digest)
            }
            None if self.explores() => Some(samples),
            None => {
                samples.get(..note.counts.positions() as usize).filter(|read| self.come_from(records, read))
            }
        }
        .map(<[_]>::len)
    }

    /// Whether each record is one of the samples, in their order. A score that only the record or only the sample has
    /// is ignored, since it may be the teacher's or be due to a newer parsing rule.
    fn come_from(&self, records: &[u8], samples: &[Sample]) -> bool {
        let mut samples = samples.iter();
        records.as_chunks().0.iter().map(|&bytes| Record::from_bytes(bytes)).all(|record| {
            let Ok(Sample { score: kept, .. }) = record.decode() else { return false };
            samples.any(|sample| {
                let has_other_score = kept.zip(sample.score).is_some_and(|(kept, read)| kept != read);
                Record::from(&Sample { score: kept, ..*sample }) == record
                    && (self.teacher.is_some() || !has_other_score)
            })
        })
    }

    /// Whether only the teacher can verify a step's input: the step has no digest, and its records are the ends of
    /// variations or only some of the positions that it read.
    fn leaves_doubt(&self, Note { counts, input }: &Note) -> bool {
        // A fault need not happen again, so asking the teacher would prove nothing.
        let can_ask = input.is_none() && self.teacher.is_some() && counts.teacher_faults == 0;
        can_ask && (self.explores() || counts.written < counts.positions())
    }
}

fn positions(records: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    records.as_chunks().0.iter().map(|&bytes| Record::from_bytes(bytes).position().to_vec())
}

fn another_input(history: &History, before: &Counts, note: &Note) -> JobError {
    let or_else = if note.input.is_none() { ", or from one that this version reads differently" } else { "" };
    let place = match before.written {
        0 => "in their first batch of positions".to_owned(),
        count => format!("after {count} records"),
    };
    history.refusal(format!("it was made from another input{or_else} (the two differ {place})"))
}
