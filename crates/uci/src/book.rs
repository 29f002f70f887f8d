//! Playing from a Polyglot book.

use std::collections::HashSet;

use fastrand::Rng;
use tabia_board::{Game, Move};
use tabia_formats::polyglot;

use crate::EngineOption;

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
        // Once any position has occurred twice, the opponent may be able to bring it about a third time.
        let mut seen = HashSet::from([after.key()]);
        let repeats = !game.reversible_boards().iter().all(|board| seen.insert(board.key()));
        // One more ply, the opponent's, would complete the fifty moves.
        let runs_out = after.halfmove_clock() >= 99;
        (!repeats && !runs_out).then_some(mv)
    }
}
