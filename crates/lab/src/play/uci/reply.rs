//! What an engine says, cut down to what a client waits for.

use tabia_eval::Score;

/// More options than this are not remembered, so that an engine cannot fill our memory.
const MAX_OPTIONS: usize = 1 << 14;

/// UCI has no way to refuse an option. This is how engines built on Tabia do it.
const COMPLAINT: &str = "info string error:";

pub(super) enum Reply {
    /// `uciok`, with the names of the options before it.
    Greeting(Vec<String>),
    /// `readyok`, with the first complaint since the last one.
    Ready(Option<String>),
    /// `bestmove`, with the last word on the best line before it.
    BestMove(String, Assessment),
}

#[derive(Default)]
pub(super) struct Assessment {
    pub(super) score: Option<Score>,
    pub(super) depth: Option<u32>,
}

/// Gathers the lines that lead up to each reply.
#[derive(Default)]
pub(super) struct Listener {
    options: Vec<String>,
    complaint: Option<String>,
    assessment: Assessment,
}

impl Listener {
    pub(super) fn hear(&mut self, line: &str) -> Option<Reply> {
        let mut words = line.split_ascii_whitespace();
        match words.next()? {
            "info" if line.starts_with(COMPLAINT) => {
                self.complaint
                    .get_or_insert_with(|| line[COMPLAINT.len()..].trim().replace(char::is_control, " "));
            }
            "info" => self.assessment = assess(words)?,
            "option" if self.options.len() < MAX_OPTIONS => {
                self.options
                    .push(words.skip(1).take_while(|&word| word != "type").collect::<Vec<_>>().join(" "));
            }
            "uciok" => return Some(Reply::Greeting(std::mem::take(&mut self.options))),
            "readyok" => {
                self.assessment = Assessment::default();
                return Some(Reply::Ready(self.complaint.take()));
            }
            "bestmove" => {
                let text = words.next().unwrap_or_default().chars().take(16).collect();
                return Some(Reply::BestMove(text, std::mem::take(&mut self.assessment)));
            }
            _ => {}
        }
        None
    }
}

/// The score and depth of an `info` line, if it scores the best line.
fn assess<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Assessment> {
    let mut found = Assessment::default();
    while let Some(word) = words.next() {
        match word {
            "depth" => found.depth = words.next()?.parse().ok(),
            "cp" => found.score = Some(Score::new(words.next()?.parse().ok()?)),
            "mate" => found.score = Some(mate_score(words.next()?.parse().ok()?)),
            "multipv" if words.next()? != "1" => return None,
            "pv" | "string" => break,
            _ => {}
        }
    }
    found.score.map(|_| found)
}

fn mate_score(moves: i16) -> Score {
    let plies = 2 * usize::from(moves.unsigned_abs());
    if moves > 0 { Score::mate_in(plies - 1) } else { Score::mated_in(plies) }
}
