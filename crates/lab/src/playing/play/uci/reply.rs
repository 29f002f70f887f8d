//! What an engine says, cut down to what a client waits for.

use tabia_eval::Score;

use super::declared::Declared;
use crate::play::parameter::Parameter;

/// More options than this are not remembered, so that an engine cannot fill our memory.
const MAX_OPTIONS: usize = 1 << 14;

/// The most variations that are remembered. No position has more moves.
const MAX_VARIATIONS: usize = 256;

/// No search of fewer nodes than this is taken to have ignored its limit.
pub(super) const MANY_NODES: u64 = 1 << 20;

const REMARK: &str = "info string ";

/// The prefix with which engines built on Tabia reject an option, since UCI has no way to do that.
const COMPLAINT: &str = "info string error:";

pub(super) enum Reply {
    /// `uciok`, with the options before it.
    Greeting(Vec<Declared>),
    /// `readyok`, with what came since the last one.
    Ready(Remarks),
    /// `bestmove`, with the last report on each variation before it, the best first.
    BestMove(String, Vec<Assessment>),
    /// A search has reached this many nodes. It is sent only when the count has doubled, so that the client seldom
    /// wakes.
    Nodes(u64),
}

#[derive(Default)]
pub(super) struct Remarks {
    /// The first error that the engine reported.
    pub(super) complaint: Option<String>,
    /// The answer to `spsa`.
    pub(super) parameters: Vec<Parameter>,
}

#[derive(Default)]
pub(super) struct Assessment {
    pub(super) score: Option<Score>,
    pub(super) depth: Option<u32>,
    /// The words after `pv`.
    pub(super) moves: String,
}

/// Gathers the lines that lead up to each reply.
#[derive(Default)]
pub(super) struct Listener {
    options: Vec<Declared>,
    remarks: Remarks,
    variations: Vec<Assessment>,
    told_nodes: u64,
}

impl Listener {
    pub(super) fn hear(&mut self, line: &str) -> Option<Reply> {
        let mut words = line.split_ascii_whitespace();
        match words.next()? {
            "info" if line.starts_with(COMPLAINT) => {
                self.remarks
                    .complaint
                    .get_or_insert_with(|| line[COMPLAINT.len()..].trim().replace(char::is_control, " "));
            }
            "info" if line.starts_with(REMARK) => self.note_parameter(&line[REMARK.len()..]),
            "info" => {
                if let Some((rank, assessment)) = assess(words.clone()) {
                    self.variations.resize_with(self.variations.len().max(rank), Assessment::default);
                    self.variations[rank - 1] = assessment;
                }
                let nodes: u64 = words.skip_while(|&word| word != "nodes").nth(1)?.parse().ok()?;
                if nodes >= self.told_nodes.saturating_mul(2).max(MANY_NODES) {
                    self.told_nodes = nodes;
                    return Some(Reply::Nodes(nodes));
                }
            }
            "option" if self.options.len() < MAX_OPTIONS => self.options.push(Declared::read(words.skip(1))),
            "uciok" => return Some(Reply::Greeting(std::mem::take(&mut self.options))),
            "readyok" => {
                self.variations.clear();
                return Some(Reply::Ready(std::mem::take(&mut self.remarks)));
            }
            "bestmove" => {
                self.told_nodes = 0;
                let text = words.next().unwrap_or_default().chars().take(16).collect();
                return Some(Reply::BestMove(text, std::mem::take(&mut self.variations)));
            }
            _ => self.note_parameter(line),
        }
        None
    }

    fn note_parameter(&mut self, line: &str) {
        if self.remarks.parameters.len() < MAX_OPTIONS {
            self.remarks.parameters.extend(line.parse::<Parameter>());
        }
    }
}

/// Which variation an `info` line scores, counted from 1, and what it says of it.
fn assess<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<(usize, Assessment)> {
    let (mut rank, mut found) = (1, Assessment::default());
    while let Some(word) = words.next() {
        match word {
            "depth" => found.depth = words.next()?.parse().ok(),
            "cp" => found.score = Some(Score::new(words.next()?.parse().ok()?)),
            "mate" => found.score = Some(mate_score(words.next()?.parse().ok()?)),
            "multipv" => {
                rank = words.next()?.parse().ok().filter(|rank| (1..=MAX_VARIATIONS).contains(rank))?
            }
            "pv" => found.moves = words.by_ref().flat_map(|word| [word, " "]).collect(),
            "string" => break,
            _ => {}
        }
    }
    found.score.map(|_| (rank, found))
}

fn mate_score(moves: i16) -> Score {
    let plies = 2 * usize::from(moves.unsigned_abs());
    if moves > 0 { Score::mate_in(plies - 1) } else { Score::mated_in(plies) }
}
