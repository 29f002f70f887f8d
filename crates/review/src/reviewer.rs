//! Searching each position of a game.

use std::ops::ControlFlow;
use std::{fmt, iter, mem};

use tabia_board::{Board, Game, Move};
use tabia_eval::Score;
use tabia_eval_machine::MachineEvaluator;
use tabia_formats::pgn::{self, GameResult};
use tabia_search::{Analyser, Limits, Line, Searcher, StandardPolicy, StopHandle};

use crate::{Mark, Review, ReviewedMove, chances, terms};

/// The fifty-move rule ends a search's interest in earlier positions.
const MOST_HISTORY: usize = 100;
const MOST_TERMS: usize = 3;

/// The reviewer that has Tabia's search, with any evaluator and any policy. [`ReviewerOf`] has its methods.
pub type Reviewer<E, P = StandardPolicy> = ReviewerOf<Searcher<E, P>>;

/// Reviews games with one searcher. Each game starts from a cleared one, so under a depth or node limit its review is
/// always the same.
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

    /// Names this machine's terms at a mistake, and not the standard one's.
    #[must_use]
    pub fn explained_by(self, machine: MachineEvaluator) -> Self {
        Self { machine, ..self }
    }

    /// Changes the limits, as for the next request of a service, which needs a stop handle of its own.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// Reviews the main line. A game that was played is one too, by `pgn::Game::from`.
    ///
    /// To cancel it from another thread, put a [`StopHandle`] in the limits. It then ends at once, with no review.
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

    /// As [`review`](Self::review), and calls `on_progress` after each move with how many are done and how many there
    /// are. If that breaks, there is no review. This needs no second thread, so it suits a web page.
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
        // From the end, so that the table brings what the game showed to the moves that led there.
        let mut after = self.best_line(&boards, &moves, may_be_drawn);
        for ply in (0..moves.len()).rev() {
            if self.is_stopped() {
                return None;
            }
            let best = self.best_line(&boards[..=ply], &moves[..ply], false);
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

    /// For the last of `boards`, which `moves` lead to.
    fn best_line(&mut self, boards: &[Board], moves: &[Option<Move>], claims_draw: bool) -> Line {
        let history = moves.iter().rev().take(MOST_HISTORY).take_while(|mv| mv.is_some()).count();
        let first = moves.len() - history;
        let mut game = Game::new(boards[first]);
        let played = moves[first..].iter().flatten().try_for_each(|&mv| game.play(mv));
        debug_assert!(played.is_ok(), "a PGN game's moves are legal");
        if claims_draw && game.outcome().is_some_and(|outcome| outcome.winner.is_none()) {
            return Line::default();
        }
        self.searcher.analyse(&game, &self.limits).lines.into_iter().next().unwrap_or_default()
    }

    /// `best` is the mover's line before the move, and `reply` the other side's after it.
    fn judge(&mut self, ply: usize, board: Board, played: Move, best: &Line, reply: &Line) -> ReviewedMove {
        let is_best = best.moves.first() == Some(&played);
        let loss = if is_best { 0.0 } else { chances::loss(best.score, -reply.score) };
        let mark = Mark::of(loss);
        let better_line = if mark.is_some() { best.moves.clone() } else { Vec::new() };
        let mut terms = Vec::new();
        if mark >= Some(Mark::Mistake) {
            let line: Vec<_> = iter::once(played).chain(reply.moves.iter().copied()).collect();
            terms = terms::changes(&mut self.machine, &board, &line, &better_line);
            // What a side gained on its way to being mated, or instead of mating, explains nothing.
            terms.retain(|term| term.centipawns < 0 || !(best.score.is_win() || reply.score.is_win()));
            terms.truncate(MOST_TERMS);
        }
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

impl<S> fmt::Debug for ReviewerOf<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Reviewer").field("limits", &self.limits).finish_non_exhaustive()
    }
}
