//! Answering `go`: whatever happens, with exactly one `bestmove`.

use std::fmt::{Display, Write};
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use tabia_board::Move;
use tabia_engine::{Limits, Line, Report};
use tabia_eval::Score;

use crate::go::Go;
use crate::info::{NO_MOVE, Narrator};
use crate::link::Link;
use crate::reporter::{Audience, Remarks};
use crate::text::quoted;
use crate::{Engine, Refusal, Reporter, Server, perft};

/// In a game, the `info` lines of this first period are buffered and sent together, because each write wakes the client
/// and slows a short search.
const GATHERING: Duration = Duration::from_millis(5);
/// How long a search runs before `currmove` is sent. Any sooner, and the moves would go by too fast to read.
const CURRENT_MOVE_DELAY: Duration = Duration::from_secs(1);

impl<E: Engine> Server<E> {
    pub(crate) fn go(&mut self, go: &Go, link: &Link) {
        link.begin(&go.handle);
        if let Some(fault) = &go.fault {
            self.refuse(fault, link);
        }
        let answer = match go.perft {
            Some(depth) => (self.position.game()).and_then(|game| {
                perft::divide(game.board(), depth, self.settings.notation, &go.handle, link)
            }),
            None => self.think(go, link),
        };
        let answer = answer.unwrap_or_else(|fault| {
            self.refuse(fault, link);
            if go.perft.is_some() { "" } else { NO_MOVE }.to_owned()
        });
        link.inbox.finish(Some(&go.handle), || go.must_wait());
        link.send(&answer);
    }

    /// Returns the lines that are still to be sent, with `bestmove` last.
    fn think(&mut self, go: &Go, link: &Link) -> Result<String, Refusal> {
        let (game, settings) = (self.position.game()?, &self.settings);
        let (board, limits) = (game.board(), go.limits(game.board(), settings));
        if let Some(text) = go.search_moves.iter().find(|text| board.parse_uci(text).is_err()) {
            link.complain(format_args!("searchmoves: {} is not a legal move", quoted(text)));
        }
        let wdl_model = self.wdl_model.as_deref().filter(|_| settings.show_wdl);
        let mut commentary = Commentary {
            narrator: Narrator { game, notation: settings.notation, wdl_model },
            link,
            start: Instant::now(),
            gathering: if go.is_analysis() || go.ponder { Duration::ZERO } else { GATHERING },
            unsent: String::new(),
            last: Report::default(),
        };
        let may_use_book = settings.multi_pv == 1 && !go.is_analysis();
        let book_move = may_use_book.then(|| settings.book_move(game, &mut self.random)).flatten();
        if let Some(report) = Report::game_over(board) {
            commentary.tell(&report);
        } else if let Some(mv) = book_move {
            link.remark("book move");
            commentary.tell(&unsearched(mv));
        } else {
            let skill = settings.skill(&mut self.random);
            let mut search = |limits: &Limits, reporter: &mut Reporter<'_>| match &mut self.search {
                Some(search) => search(&mut self.engine, game, limits, reporter),
                None => self.engine.search(game, limits, reporter),
            };
            commentary.follow(&limits, |reporter| {
                if skill.is_full_strength() {
                    return search(&limits, reporter);
                }
                // The client is told only of the line that is played, not of better ones that it never asked for.
                let mut remarks = Remarks(reporter);
                skill.play(board, &limits, |limits| search(limits, &mut Reporter(Some(&mut remarks))))
            });
        }
        if go.ponder {
            // Clients discard the `info` lines that come before `ponderhit`, which may be all of them, so the last
            // report is sent again.
            commentary.unsent =
                commentary.narrator.info(&commentary.last, commentary.start.elapsed()).to_string();
        }
        Ok(commentary.unsent + &commentary.narrator.best_move(commentary.last.principal_variation()))
    }
}

/// The output of one search: the buffered `info` lines and the last report.
struct Commentary<'a> {
    narrator: Narrator<'a>,
    link: &'a Link,
    start: Instant,
    gathering: Duration,
    unsent: String,
    last: Report,
}

impl Commentary<'_> {
    /// Runs the search, and makes sure that the last report has a legal move.
    fn follow(&mut self, limits: &Limits, search: impl FnOnce(&mut Reporter<'_>) -> Report) {
        let game = self.narrator.game;
        match guarded(|| search(&mut Reporter(Some(self)))) {
            Ok(report) if !self.has_move(&report) => self.link.complain("the search gave no legal move"),
            Ok(report) if report.lines != self.last.lines => self.tell(&report),
            Ok(_) => {}
            Err(fault) => self.link.complain(fault),
        }
        if self.last.lines.is_empty() {
            self.tell(&unsearched(limits.moves(game.board())[0]));
        }
    }

    fn has_move(&self, report: &Report) -> bool {
        report.best_move().is_some_and(|mv| self.narrator.game.board().is_legal(mv))
    }

    fn tell(&mut self, report: &Report) {
        let elapsed = self.start.elapsed();
        // Writing to a string cannot fail.
        let _ = write!(self.unsent, "{}", self.narrator.info(report, elapsed));
        self.last.clone_from(report);
        if elapsed >= self.gathering {
            self.link.send(&self.unsent);
            self.unsent.clear();
        }
    }
}

impl Audience for Commentary<'_> {
    fn report(&mut self, report: &Report) {
        if self.has_move(report) {
            self.tell(report);
        }
    }

    fn current_move(&mut self, depth: u32, mv: Move, number: u32) {
        if self.start.elapsed() >= CURRENT_MOVE_DELAY && self.narrator.game.board().is_legal(mv) {
            let mv = mv.uci(self.narrator.notation);
            self.link.say(format_args!("info depth {depth} currmove {mv} currmovenumber {number}"));
        }
    }

    fn remark(&mut self, text: &dyn Display) {
        self.link.send(&mem::take(&mut self.unsent));
        self.link.remark(text);
    }
}

/// A report for a move that was not searched. Match runners want a scored line before every move.
fn unsearched(mv: Move) -> Report {
    Report::new(0, vec![Line::new(Score::DRAW, vec![mv])])
}

/// Runs the engine's code, and turns a panic into an error message.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Refusal> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|cause| {
        let text = cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref().copied());
        format!("the engine panicked: {}", text.unwrap_or("no message")).into()
    })
}
