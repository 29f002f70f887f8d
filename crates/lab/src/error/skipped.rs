//! Counts of what was skipped while reading a file.

use std::fmt;

use tabia_formats::Warning;

/// What was skipped while reading a file. `Display` gives one line for the user. If there is nothing to report, the
/// value equals `Skipped::default()`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// The lines, games or records that could not be read.
    pub bad: u64,
    /// The place and the cause of the first entry that could not be read.
    pub first_bad: Option<String>,
    /// The positions with a mate score.
    pub mate_scores: u64,
    /// The positions in which a move was played from an opening book.
    pub book_positions: u64,
    /// Warnings about what was dropped or guessed in the entries that were read: the first warning on each topic, with
    /// the number of warnings on that topic.
    pub warnings: Vec<(Warning, u64)>,
}

impl Skipped {
    pub(crate) fn note_bad(&mut self, fault: impl fmt::Display) {
        self.bad += 1;
        self.first_bad.get_or_insert_with(|| fault.to_string());
    }

    /// Adds the counts from a later batch of records.
    pub(crate) fn add_records(&mut self, later: Self) {
        self.bad += later.bad;
        self.first_bad = self.first_bad.take().or(later.first_bad);
        self.mate_scores += later.mate_scores;
    }

    pub(crate) fn note_warnings(&mut self, warnings: &[Warning]) {
        warnings.iter().for_each(|warning| self.note_warning(warning.topic(), || warning.clone()));
    }

    /// Every line of a large file may have the same flaw, so the message is made only for the first.
    pub(crate) fn note_warning(&mut self, topic: &str, warning: impl FnOnce() -> Warning) {
        match self.warnings.iter_mut().find(|(first, _)| first.topic() == topic) {
            Some((_, count)) => *count += 1,
            None => self.warnings.push((warning(), 1)),
        }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.first_bad.as_ref().map(|first| format!(" (the first: {first})")).unwrap_or_default();
        let counts = [
            (self.bad > 0 || *self == Self::default())
                .then(|| format!("{} unusable entries{first}", self.bad)),
            (self.mate_scores > 0).then(|| format!("{} mate scores", self.mate_scores)),
            (self.book_positions > 0).then(|| format!("{} book positions", self.book_positions)),
        ];
        let counts = Vec::from_iter(counts.into_iter().flatten()).join(" and ");
        let warnings = self.warnings.iter().map(|(first, count)| match count.saturating_sub(1) {
            0 => first.to_string(),
            more => format!("{first} (and {more} more like it)"),
        });
        let parts = (!counts.is_empty()).then(|| format!("skipped {counts}")).into_iter().chain(warnings);
        formatter.write_str(&Vec::from_iter(parts).join("; "))
    }
}
