//! What the resume file keeps of each step, as a line of numbers.

use crate::data::Sample;
use crate::job::stable_hash;

/// How many positions were written, and how many were left out for each reason.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub(super) written: u64,
    pub(super) without_result: u64,
    pub(super) not_quiet: u64,
    pub(super) teacher_faults: u64,
    pub(super) mate_scores: u64,
}

impl Counts {
    pub(super) fn add(&mut self, other: &Self) {
        self.written += other.written;
        self.without_result += other.without_result;
        self.not_quiet += other.not_quiet;
        self.teacher_faults += other.teacher_faults;
        self.mate_scores += other.mate_scores;
    }

    /// The total number of positions, kept or not.
    pub(super) fn positions(&self) -> u64 {
        self.written + self.not_quiet + self.teacher_faults + self.mate_scores
    }
}

/// A fingerprint of some samples. It hashes their contents and not the input's bytes, so it works for a pipe as for a
/// file.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Digest {
    pub(super) count: u64,
    hash: u64,
}

impl Digest {
    pub(super) fn of(samples: &[Sample]) -> Self {
        let hash = samples.iter().fold(0, |hash, Sample { board, score, result }| {
            let ([a, b], [c, d]) =
                (score.unwrap_or(i16::MIN).to_le_bytes(), board.halfmove_clock().to_le_bytes());
            let result = result.map_or(u8::MAX, |result| result as u8);
            stable_hash(hash ^ board.key(), &[a, b, c, d, result])
        });
        Self { count: samples.len() as u64, hash }
    }
}

pub(super) struct Note {
    pub(super) counts: Counts,
    /// The digest of the step's input. Version 1 of the resume file has none.
    pub(super) input: Option<Digest>,
}

impl Note {
    pub(super) fn write(counts: &Counts, Digest { count, hash }: Digest) -> String {
        let Counts { written, without_result, not_quiet, teacher_faults, mate_scores } = counts;
        format!("{written} {without_result} {not_quiet} {teacher_faults} {mate_scores} {count} {hash}")
    }

    pub(super) fn read(text: &str) -> Option<Self> {
        let numbers: Vec<u64> = text.split(' ').map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let (counts, rest) = numbers.split_first_chunk()?;
        let [written, without_result, not_quiet, teacher_faults, mate_scores] = *counts;
        let input = match *rest {
            [] => None,
            [count, hash] => Some(Digest { count, hash }),
            _ => return None,
        };
        let is_plausible = counts.iter().all(|&count| u16::try_from(count).is_ok());
        let counts = Counts { written, without_result, not_quiet, teacher_faults, mate_scores };
        is_plausible.then_some(Self { counts, input })
    }
}
