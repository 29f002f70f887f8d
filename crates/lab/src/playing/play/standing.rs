//! The score of a match.

use std::collections::HashSet;
use std::fmt;

use super::Fault;
use crate::stats::side_result::SideResult;
use crate::stats::{Pentanomial, Sprt, Verdict};

/// How a match stands, from the first entrant's view. Printing it gives one line.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The pairs played.
    pub pairs: u64,
    /// How many pairs were played by earlier runs.
    pub resumed_pairs: u64,
    /// How many pairs began from an opening that had been used before.
    pub repeated_openings: u64,
    /// How many pairs repeated an earlier pair move for move.
    pub repeated_pairs: u64,
    /// The results that Elo and the SPRT are computed from. Pairs that repeated an earlier pair are left out, since
    /// they add no evidence.
    pub pentanomial: Pentanomial,
    /// The games won.
    pub wins: u64,
    /// The games drawn.
    pub draws: u64,
    /// The games lost.
    pub losses: u64,
    /// The games that each entrant ended by a crash, a hang, an illegal move or running out of time.
    pub faults: [u64; 2],
    /// The faults in the latest pair.
    pub latest_faults: Vec<GameFault>,
    /// The test that the match runs, if any.
    pub sprt: Option<Sprt>,
}

impl Standing {
    /// The hypothesis that the test has accepted, if there is a test and it has ended.
    pub fn verdict(&self) -> Option<Verdict> {
        self.sprt?.verdict(&self.pentanomial)
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pairs, wins, draws, losses, pentanomial, .. } = self;
        write!(formatter, "{pairs} pairs: +{wins} ={draws} -{losses}")?;
        if let Some(elo) = pentanomial.elo() {
            write!(formatter, ", Elo {elo}")?;
        }
        if let Some(elo) = pentanomial.normalized_elo() {
            write!(formatter, ", nElo {elo}")?;
        }
        if let Some(sprt) = self.sprt {
            let (lower, upper) = sprt.bounds();
            write!(formatter, ", LLR {:.2} ({lower:.2}, {upper:.2}) for {sprt}", sprt.llr(pentanomial))?;
        }
        Ok(())
    }
}

/// A fault that ended a game. Printing it gives a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameFault {
    /// The game's `Round` tag.
    pub round: String,
    /// The name of the entrant at fault.
    pub entrant: String,
    /// How the entrant failed.
    pub fault: Fault,
}

impl fmt::Display for GameFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "game {}: {} {}", self.round, self.entrant, self.fault)
    }
}

/// What scoring needs to know about a pair. The resume file stores it as a line of numbers.
pub(super) struct Pair {
    pub(super) results: [SideResult; 2],
    pub(super) faults: [u64; 2],
    pub(super) opening_key: u64,
    pub(super) moves_hash: u64,
}

impl Pair {
    pub(super) fn note(&self) -> String {
        let Self { results: [first, second], faults: [ours, theirs], opening_key, moves_hash } = *self;
        format!("{} {} {ours} {theirs} {opening_key} {moves_hash}", first as u8, second as u8)
    }

    pub(super) fn from_note(note: &str) -> Option<Self> {
        let numbers: Vec<u64> = note.split(' ').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let [first @ ..=2, second @ ..=2, ours @ ..=2, theirs @ ..=2, opening_key, moves_hash] = numbers[..]
        else {
            return None;
        };
        let results = [first, second].map(|code| SideResult::ALL[code as usize]);
        Some(Self { results, faults: [ours, theirs], opening_key, moves_hash })
    }
}

/// A standing, with the hashes needed to detect repeated openings and pairs.
#[derive(Default)]
pub(super) struct Scorer {
    pub(super) standing: Standing,
    /// How many of the latest pairs in a row were repeats.
    pub(super) stale_pairs: usize,
    openings: HashSet<u64>,
    pairs: HashSet<u64>,
}

impl Scorer {
    pub(super) fn record(&mut self, pair: &Pair) {
        let standing = &mut self.standing;
        standing.pairs += 1;
        standing.repeated_openings += u64::from(!self.openings.insert(pair.opening_key));
        if self.pairs.insert(pair.moves_hash) {
            standing.pentanomial.record(pair.results);
            self.stale_pairs = 0;
        } else {
            standing.repeated_pairs += 1;
            self.stale_pairs += 1;
        }
        for result in pair.results {
            *match result {
                SideResult::Win => &mut standing.wins,
                SideResult::Draw => &mut standing.draws,
                SideResult::Loss => &mut standing.losses,
            } += 1;
        }
        standing.faults = [0, 1].map(|entrant| standing.faults[entrant] + pair.faults[entrant]);
    }
}
