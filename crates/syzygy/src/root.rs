//! Choosing among the root's moves by their distances, the fifty-move count and the positions already seen.

use std::cmp::Reverse;

use tabia_board::{Board, Game, Move};
use tabia_search::Wdl;

const FIFTY_MOVES: i32 = 100;

/// Plies to the next capture, pawn move or mate: positive where the side to move wins, 0 for a draw.
pub(crate) struct Distances {
    pub(crate) root: i32,
    /// For each legal move, counting the move itself.
    pub(crate) moves: Vec<(Move, i32)>,
}

/// What a move leads to, from the worst to the best. The numbers are plies to the next zeroing move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    Loss(i32),
    /// Lost, but for the fifty-move rule.
    Reprieve(i32),
    Draw,
    /// Won, but for the fifty-move rule. The opponent may yet go wrong.
    LateWin(Reverse<i32>),
    /// Won, with no time to spare.
    UrgentWin(Reverse<i32>),
    /// All of these are alike, which leaves the search free to find the most natural.
    Win,
}

impl Prospect {
    fn result(self) -> Wdl {
        match self {
            Self::Loss(_) => Wdl::Loss,
            Self::Reprieve(_) | Self::Draw | Self::LateWin(_) => Wdl::Draw,
            Self::UrgentWin(_) | Self::Win => Wdl::Win,
        }
    }
}

/// Keeps the moves with the best prospect, and returns its result.
pub(crate) fn keep_best(game: &Game, moves: &mut Vec<Move>, distances: &[(Move, i32)]) -> Option<Wdl> {
    let history = History::of(game);
    let offered = distances.iter().filter(|(mv, _)| moves.contains(mv));
    let prospects: Vec<_> = offered.map(|&(mv, distance)| (mv, history.prospect(mv, distance))).collect();
    let best = prospects.iter().map(|&(_, prospect)| prospect).max()?;
    moves.retain(|&mv| prospects.contains(&(mv, best)));
    Some(best.result())
}

/// The game since its last capture or pawn move.
struct History<'a> {
    board: &'a Board,
    /// Sorted.
    keys: Vec<u64>,
    has_repeated: bool,
}

impl<'a> History<'a> {
    fn of(game: &'a Game) -> Self {
        let board = game.board();
        let mut keys: Vec<_> = game.reversible_boards().iter().map(Board::key).collect();
        keys.sort_unstable();
        Self { board, has_repeated: keys.windows(2).any(|pair| pair[0] == pair[1]), keys }
    }

    fn prospect(&self, mv: Move, distance: i32) -> Prospect {
        let (after, plies) = (self.board.play_unchecked(mv), distance.abs());
        // While nobody has claimed the draw, there is still time for a zeroing move.
        let spare = FIFTY_MOVES - i32::from(self.board.halfmove_clock()).min(FIFTY_MOVES - 1) - plies;
        if distance == 0 || self.is_third_time(&after) {
            Prospect::Draw
        } else if distance < 0 {
            if spare < 0 { Prospect::Reprieve(plies) } else { Prospect::Loss(plies) }
        } else if after.legal_moves().iter().any(|&reply| self.is_third_time(&after.play_unchecked(reply))) {
            Prospect::Draw
        } else if spare < 0 {
            Prospect::LateWin(Reverse(plies))
        } else if spare == 0 || self.has_repeated {
            // A rounded distance may be a ply short; and a distance that always falls cannot repeat again.
            Prospect::UrgentWin(Reverse(plies))
        } else {
            Prospect::Win
        }
    }

    fn is_third_time(&self, board: &Board) -> bool {
        let first = self.keys.partition_point(|&key| key < board.key());
        self.keys.get(first + 1) == Some(&board.key())
    }
}
