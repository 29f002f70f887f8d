//! Opening books: a Polyglot book to play from, and EPD or PGN to draw openings from.

use std::collections::HashSet;

use fastrand::Rng;
use tabia_board::{Board, Game, Move};
use tabia_engine::StopHandle;
use tabia_formats::{AnyReader, Variant, polyglot};

use crate::link::Link;
use crate::{EngineOption, Refusal};

/// The book of the options `OwnBook` and `BookFile`.
#[derive(Debug, Default)]
pub(crate) struct OwnBook {
    is_on: bool,
    book: polyglot::Book,
}

impl OwnBook {
    pub(crate) fn options() -> [EngineOption<Self>; 2] {
        [
            EngineOption::check("OwnBook", false, |this: &mut Self, on| {
                this.is_on = on;
                Ok(())
            }),
            EngineOption::path("BookFile", |this: &mut Self, path| {
                this.book = path.map(polyglot::Book::load).transpose()?.unwrap_or_default();
                Ok(None)
            }),
        ]
    }

    /// The book's move, unless it leads towards a draw by rule. A book knows nothing of the game so far, so only a
    /// search can tell whether that draw is welcome.
    pub(crate) fn choose(&self, game: &Game, random: &mut Rng) -> Option<Move> {
        let mv = self.is_on.then(|| self.book.choose(game.board(), random.u64(..)))??;
        let after = game.board().play(mv).ok()?;
        // Once any position has stood twice, the opponent may be able to bring it about a third time.
        let mut seen = HashSet::from([after.key()]);
        let repeats = !game.reversible_boards().iter().all(|board| seen.insert(board.key()));
        // One more ply, the opponent's, would complete the fifty moves.
        let runs_out = after.halfmove_clock() >= 99;
        (!repeats && !runs_out).then_some(mv)
    }
}

/// Up to `count` of a book's positions, by reservoir sampling: books run to millions of lines.
pub(crate) fn sample(
    path: &str,
    count: usize,
    random: &mut Rng,
    stop: &StopHandle,
    link: &Link,
) -> Result<Vec<Board>, Refusal> {
    let (mut chosen, mut seen) = (Vec::new(), 0);
    let mut reader = AnyReader::open(path)?.variant(Variant::Unstated);
    while let Some(record) = reader.next() {
        if stop.is_stopped() {
            return Ok(Vec::new());
        }
        reader.warnings().iter().for_each(|warning| link.remark(format_args!("warning: {path}: {warning}")));
        match record {
            Err(error) if error.is_fatal() => return Err(error.into()),
            Err(error) => link.complain(format_args!("{path}: {error}")),
            Ok(record) if record.end().outcome().is_some() => {}
            Ok(record) => {
                seen += 1;
                if chosen.len() < count {
                    chosen.push(*record.end());
                } else if let Some(slot) = chosen.get_mut(random.u64(..seen) as usize) {
                    *slot = *record.end();
                }
            }
        }
    }
    if chosen.is_empty() { Err("the book has no position to play from".into()) } else { Ok(chosen) }
}
