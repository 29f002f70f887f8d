//! The contract between a search and its evaluation.

use std::fmt;

use tabia_board::{Bitboard, Board, Move};

use crate::{Score, Stamp, Step, TunableMut};

/// A static evaluation of positions, for a search. Each search thread has its own evaluator.
///
/// Only [`evaluate`](Self::evaluate) is required; the other methods let an evaluator be incremental or lazy. A search
/// calls [`prepare`](Self::prepare) with its root, then [`push`](Self::push) and [`pop`](Self::pop) as it walks the
/// tree. Every push gets its pop, even when the search is stopped. The board passed to any other method is always the
/// position that those calls have reached.
///
/// A search caches scores under [`Board::key`], so they should not depend on the move counters.
pub trait Evaluator {
    /// The value of `board` in centipawns for the side to move. A search clamps it to [`Score::MAX_STATIC`].
    fn evaluate(&mut self, board: &Board) -> Score;

    /// Starts a search from `root`, forgetting any moves pushed so far.
    ///
    /// The search calls this once, on the first thread's evaluator. The other threads then get clones of that
    /// evaluator, unless it [keeps its copies](Self::keeps_copies). The returned stamp identifies the evaluation
    /// function, and must change whenever the score of any position does. After a small change it may stay
    /// [in its family](Stamp::in_family). The default suits an evaluation that never changes.
    #[inline]
    fn prepare(&mut self, root: &Board) -> Stamp {
        let _ = root;
        Stamp::default()
    }

    /// Called when the search makes a move.
    #[inline]
    fn push(&mut self, step: &Step<'_>) {
        let _ = step;
    }

    /// Called when the search takes back the last move.
    #[inline]
    fn pop(&mut self) {}

    /// Like [`evaluate`](Self::evaluate), but it may stop early with a bound once the score is known to be
    /// at most `alpha` or at least `beta`. Tabia's search calls it only if its flag `LAZY_EVALUATION` is switched on.
    #[inline]
    fn estimate(&mut self, board: &Board, alpha: Score, beta: Score) -> Estimate {
        let _ = (alpha, beta);
        Estimate::Exact(self.evaluate(board))
    }

    /// An upper bound on the static score after a legal move, from the mover's view. The default prunes nothing.
    /// Tabia's search calls it only if `FUTILITY`, `EXTENDED_FUTILITY` or `LIMITED_RAZORING` is switched on.
    #[inline]
    fn ceiling_after(&mut self, board: &Board, mv: Move) -> Score {
        let _ = (board, mv);
        Score::INFINITY
    }

    /// The squares on which a capture or a promotion may gain the mover much more than its material, for example by
    /// reaching a known draw or win. The search does not prune such a move by the value of the captured piece.
    ///
    /// The default is every square once six pieces or fewer are left, because evaluations have special knowledge of
    /// such endings, and no square before that.
    #[inline]
    fn critical_captures(&mut self, board: &Board) -> Bitboard {
        if board.occupied().len() <= 6 { Bitboard::FULL } else { Bitboard::EMPTY }
    }

    /// The percentage of these scores that suits a search's margins, which expect a pawn to be worth about 100. An
    /// evaluator whose pawn is worth 250 returns 40.
    ///
    /// Tabia's search asks after each [`prepare`](Self::prepare). It works with the scaled scores, which are also what
    /// a policy sees, and converts its results back. The stamp must change if this does.
    #[inline]
    fn search_scale(&mut self) -> u16 {
        100
    }

    /// Clears anything that the evaluator has learnt. It is called on each thread's evaluator when a new game begins.
    #[inline]
    fn new_game(&mut self) {}

    /// Whether each helper thread keeps its copy of the evaluator between searches, which suits an evaluator that
    /// learns or caches. Each copy is then [prepared](Self::prepare) on its own thread, and is cloned again only after
    /// the first thread's evaluator has been changed through the searcher.
    #[inline]
    fn keeps_copies(&self) -> bool {
        false
    }

    /// The evaluator's tunable parameters, as [`tunables!`](crate::tunables) declares them. Each becomes a line in the
    /// output of the `spsa` command, and a hidden UCI option that `uci all` lists. The search clears its cached scores
    /// when one is set, so the stamp need not cover them.
    fn tunables(&mut self) -> Vec<TunableMut<'_>> {
        Vec::new()
    }
}

/// The answer of [`Evaluator::estimate`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Estimate {
    /// What [`Evaluator::evaluate`] would give.
    Exact(Score),
    /// The score is no higher than this, which is at most alpha.
    AtMost(Score),
    /// The score is no lower than this, which is at least beta.
    AtLeast(Score),
}

macro_rules! forward_every_hook {
    ($pointer:ty) => {
        impl<E: Evaluator + ?Sized> Evaluator for $pointer {
            #[inline]
            fn evaluate(&mut self, board: &Board) -> Score {
                (**self).evaluate(board)
            }

            #[inline]
            fn prepare(&mut self, root: &Board) -> Stamp {
                (**self).prepare(root)
            }

            #[inline]
            fn push(&mut self, step: &Step<'_>) {
                (**self).push(step);
            }

            #[inline]
            fn pop(&mut self) {
                (**self).pop();
            }

            #[inline]
            fn estimate(&mut self, board: &Board, alpha: Score, beta: Score) -> Estimate {
                (**self).estimate(board, alpha, beta)
            }

            #[inline]
            fn ceiling_after(&mut self, board: &Board, mv: Move) -> Score {
                (**self).ceiling_after(board, mv)
            }

            #[inline]
            fn critical_captures(&mut self, board: &Board) -> Bitboard {
                (**self).critical_captures(board)
            }

            fn search_scale(&mut self) -> u16 {
                (**self).search_scale()
            }

            fn new_game(&mut self) {
                (**self).new_game();
            }

            fn keeps_copies(&self) -> bool {
                (**self).keeps_copies()
            }

            fn tunables(&mut self) -> Vec<TunableMut<'_>> {
                (**self).tunables()
            }
        }
    };
}

forward_every_hook!(Box<E>);
forward_every_hook!(&mut E);

/// An evaluator that calls a function, which gives centipawns for the side to move.
///
/// ```
/// use tabia_board::Board;
/// use tabia_eval::{Evaluator, Score, from_fn};
///
/// let mut mobility = from_fn(|board: &Board| Score::new(5 * board.count_moves() as i32));
/// assert_eq!(mobility.evaluate(&Board::start()), Score::new(100));
/// ```
pub const fn from_fn<F: FnMut(&Board) -> Score>(function: F) -> FromFn<F> {
    FromFn(function)
}

/// The evaluator made by [`from_fn`].
#[derive(Clone, Copy)]
pub struct FromFn<F>(F);

impl<F: FnMut(&Board) -> Score> Evaluator for FromFn<F> {
    #[inline]
    fn evaluate(&mut self, board: &Board) -> Score {
        self.0(board)
    }
}

impl<F> fmt::Debug for FromFn<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("FromFn").finish_non_exhaustive()
    }
}
