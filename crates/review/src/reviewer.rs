//! Searching each position of a game.

use std::ops::ControlFlow;
use std::{fmt, iter, mem};

use tabia_board::{Board, Game, Move};
use tabia_eval::Score;
use tabia_eval_machine::MachineEvaluator;
use tabia_formats::pgn::{self, GameResult};
use tabia_search::{Analyser, Limits, Line, Searcher, StandardPolicy, StopHandle};

use crate::{Mark, Review, ReviewedMove, chances, terms};

/// The most plies of history that a search is given. Under the fifty-move rule, earlier positions cannot matter.
const MOST_HISTORY: usize = 100;
/// The score that the standard start position is given, as on Lichess.
const START_SCORE: Score = Score::new(15);

/// A reviewer that uses Tabia's search, with any evaluator and any policy. Its methods are documented on
/// [`ReviewerOf`].
pub type Reviewer<E, P = StandardPolicy> = ReviewerOf<Searcher<E, P>>;

/// Reviews games with one searcher. The searcher is cleared before each game, so under a depth or node limit a game's
/// review is always the same.
pub struct ReviewerOf<S> {
    searcher: S,
    limits: Limits,
    machine: MachineEvaluator,
}

impl<S: Analyser> ReviewerOf<S> {
    /// A reviewer that searches each position under these limits.
    pub fn new(searcher: S, limits: Limits) -> Self {
        Self { searcher, limits, machine: MachineEvaluator::default() }
    }

    /// Explains mistakes with the terms of `machine`, in place of the standard evaluation's.
    #[must_use]
    pub fn explained_by(self, machine: MachineEvaluator) -> Self {
        Self { machine, ..self }
    }

    /// Changes the search limits, for example to give each request of a service its own stop handle.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// Reviews a game's main line. To review a `tabia_board::Game`, convert it with `pgn::Game::from`.
    ///
    /// To cancel the review from another thread, put a [`StopHandle`] in the limits. Stopping the handle makes this
    /// return `None` at once.
    ///
    /// ```
    /// use tabia_formats::pgn::Reader;
    /// use tabia_review::Reviewer;
    /// use tabia_search::{Limits, Searcher, StopHandle};
    ///
    /// let game = Reader::new(&b"1. e4 e5 *"[..]).next().unwrap()?;
    /// let handle = StopHandle::new();
    /// let mut reviewer = Reviewer::new(Searcher::default(), Limits::new().stop_handle(handle.clone()));
    /// std::thread::scope(|scope| {
    ///     scope.spawn(|| handle.stop());
    ///     assert_eq!(reviewer.review(&game), None);
    /// });
    /// reviewer.set_limits(Limits::new().nodes(1_000));
    /// assert_eq!(reviewer.review(&game).unwrap().moves.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(&mut self, game: &pgn::Game) -> Option<Review> {
        self.review_with_progress(game, |_, _| ControlFlow::Continue(()))
    }

    /// Reviews a game as [`review`](Self::review) does, and calls `on_progress` after each move with the number of
    /// moves done and the total. If `on_progress` returns `Break`, this returns `None`. It needs no second thread, so
    /// it suits a web page.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use tabia_formats::pgn::Reader;
    /// use tabia_review::Reviewer;
    /// use tabia_search::{Limits, Searcher};
    ///
    /// let game = Reader::new(&b"1. e4 e5 2. Nf3 *"[..]).next().unwrap()?;
    /// let mut reviewer = Reviewer::new(Searcher::default(), Limits::new().nodes(1_000));
    /// let mut shown = Vec::new();
    /// let review = reviewer.review_with_progress(&game, |done, total| {
    ///     shown.push(format!("{done}/{total}"));
    ///     if done < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    /// });
    /// assert_eq!(shown, ["1/3", "2/3"]);
    /// assert_eq!(review, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review_with_progress(
        &mut self,
        game: &pgn::Game,
        mut on_progress: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> Option<Review> {
        let (boards, moves): (Vec<_>, Vec<_>) = (game.positions().collect(), game.main_line().collect());
        if moves.is_empty() {
            return Some(Review::new(Vec::new()));
        }
        self.searcher.clear();
        let mut reviewed = Vec::new();
        let may_be_drawn = matches!(game.result(), GameResult::Draw | GameResult::Unknown);
        // The moves are searched from last to first, so that the transposition table carries the results of later
        // positions back to the earlier ones.
        let end = history(&boards, &moves);
        let is_drawn = may_be_drawn && end.outcome().is_some_and(|outcome| outcome.winner.is_none());
        let mut after = if is_drawn { Line::default() } else { self.search(&end, None) };
        for ply in (0..moves.len()).rev() {
            if self.is_stopped() {
                return None;
            }
            let game = history(&boards[..=ply], &moves[..ply]);
            let best = self.best_line(&game, moves[ply], &after);
            reviewed.extend(moves[ply].map(|played| self.judge(ply, boards[ply], played, &best, &after)));
            after = best;
            on_progress(moves.len() - ply, moves.len()).continue_value()?;
        }
        reviewed.reverse();
        // The last search may have been cut short.
        (!self.is_stopped()).then(|| Review::new(reviewed))
    }

    fn is_stopped(&self) -> bool {
        self.limits.stop_handle.as_ref().is_some_and(StopHandle::is_stopped)
    }

    /// The mover's best line at the end of `game`. `reply` is the other side's after the move that was played.
    fn best_line(&mut self, game: &Game, played: Option<Move>, reply: &Line) -> Line {
        let mut best = self.search(game, None);
        if game.moves().is_empty() && *game.board() == Board::start() {
            best.score = START_SCORE;
        }
        let is_doubtful =
            |mv: &Move| best.moves.first() == Some(mv) && Mark::of(best.score, -reply.score).is_some();
        let Some(played) = played.filter(is_doubtful) else { return best };
        // The search's own choice has turned out worse than it thought. It is a mistake only if another move is better.
        let others: Vec<_> = game.board().legal_moves().into_iter().filter(|&mv| mv != played).collect();
        let other = (!others.is_empty()).then(|| self.search(game, Some(others)));
        let own = line_after(played, reply);
        other.filter(|other| other.score > own.score).unwrap_or(own)
    }

    fn search(&mut self, game: &Game, only: Option<Vec<Move>>) -> Line {
        let limits = only.into_iter().fold(self.limits.clone(), Limits::root_moves);
        self.searcher.analyse(game, &limits).lines.into_iter().next().unwrap_or_default()
    }

    /// `best` is the mover's line before the move, and `reply` the other side's after it.
    fn judge(&mut self, ply: usize, board: Board, played: Move, best: &Line, reply: &Line) -> ReviewedMove {
        let (loss, mark) = (chances::loss(best.score, -reply.score), Mark::of(best.score, -reply.score));
        let (better_line, terms) = match mark {
            Some(_) => (
                best.moves.clone(),
                terms::reasons(&mut self.machine, &board, &line_after(played, reply), best),
            ),
            None => (Vec::new(), Vec::new()),
        };
        let for_white = |score: Score| score * board.side_to_move().sign();
        let name =
            |board: &mut Board, &mv| Some(mem::replace(board, board.play(mv).ok()?).san(mv).to_string());
        ReviewedMove {
            ply,
            board,
            mv: played,
            san: board.san(played).to_string(),
            best_score: for_white(best.score),
            score: for_white(-reply.score),
            loss,
            mark,
            better_san: better_line.iter().scan(board, name).collect(),
            better_line,
            terms,
        }
    }
}

/// The game that ends in the last of `boards`, which `moves` lead to, as far back as a search looks.
fn history(boards: &[Board], moves: &[Option<Move>]) -> Game {
    let first = moves.len() - moves.iter().rev().take(MOST_HISTORY).take_while(|mv| mv.is_some()).count();
    let mut game = Game::new(boards[first]);
    let played = moves[first..].iter().flatten().try_for_each(|&mv| game.play(mv));
    debug_assert!(played.is_ok(), "a PGN game's moves are legal");
    game
}

/// The mover's line that consists of `played` and then the opponent's `reply`.
fn line_after(played: Move, reply: &Line) -> Line {
    let mut line = Line::default();
    line.moves = iter::once(played).chain(reply.moves.iter().copied()).collect();
    // A proven result is one ply further off.
    line.score = Score::from_table((-reply.score).to_table(0), 1);
    line
}

impl<S> fmt::Debug for ReviewerOf<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Reviewer").field("limits", &self.limits).finish_non_exhaustive()
    }
}
