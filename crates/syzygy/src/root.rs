//! Choosing among the root's moves by their distances, the fifty-move count and the positions already seen.

use std::cmp::Reverse;

use tabia_board::{Board, Game, Move};

use crate::inventory::Tables;
use crate::score::FIFTY_MOVES;
use crate::{ProbeError, WdlScore, probe};

/// What a move leads to, from the worst to the best. The numbers are plies to the next zeroing move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    Loss(i32),
    /// Lost, but for the fifty-move rule.
    BlessedLoss(i32),
    Draw,
    /// Won, but for the fifty-move rule. The opponent may yet go wrong.
    CursedWin(Reverse<i32>),
    /// Won, with no time to spare.
    UrgentWin(Reverse<i32>),
    /// All of these are alike, which leaves the search free to find the most natural.
    Win,
}

impl Prospect {
    fn score(self) -> WdlScore {
        match self {
            Self::Loss(_) => WdlScore::Loss,
            Self::BlessedLoss(_) => WdlScore::BlessedLoss,
            Self::Draw => WdlScore::Draw,
            Self::CursedWin(_) => WdlScore::CursedWin,
            Self::UrgentWin(_) | Self::Win => WdlScore::Win,
        }
    }
}

/// Keeps the moves with the best prospect, and returns its result. That is none if no move is legal.
pub(crate) fn filter_by_distance(
    tables: Tables<'_>,
    history: &History<'_>,
    moves: &mut Vec<Move>,
) -> Result<Option<WdlScore>, ProbeError> {
    let prospect = |mv| Ok(history.prospect(mv, probe::dtz_of_move(tables, history.board, mv)?));
    Ok(keep_best(history.board, moves, prospect)?.map(Prospect::score))
}

/// Keeps the moves with the best result, and returns it. With no distances, each is taken to be the least possible.
pub(crate) fn filter_by_result(
    tables: Tables<'_>,
    history: &History<'_>,
    moves: &mut Vec<Move>,
) -> Result<Option<WdlScore>, ProbeError> {
    let board = history.board;
    let (own, has_all_moves) = (probe::wdl(tables, board)?, moves.len() == board.count_moves());
    let score = |mv| Ok(history.prospect(mv, probe::least_dtz_of_move(tables, board, mv)?).score());
    // The count after a move starts a ply late, and that ply may be the one too many.
    Ok(keep_best(board, moves, score)?.map(|best| match (own, best) {
        (WdlScore::CursedWin, WdlScore::Win) => own,
        (WdlScore::BlessedLoss, WdlScore::Loss) if has_all_moves => own,
        _ => best,
    }))
}

/// Leaves `moves` alone unless every legal one can be ranked.
fn keep_best<Rank: Copy + Ord>(
    board: &Board,
    moves: &mut Vec<Move>,
    rank: impl Fn(Move) -> Result<Rank, ProbeError>,
) -> Result<Option<Rank>, ProbeError> {
    let legal = moves.iter().filter(|&&mv| board.is_legal(mv));
    let ranked = legal.map(|&mv| Ok((mv, rank(mv)?))).collect::<Result<Vec<_>, _>>()?;
    let best = ranked.iter().map(|&(_, rank)| rank).max();
    Ok(best.inspect(|&best| moves.retain(|&mv| ranked.contains(&(mv, best)))))
}

/// The game since its last capture or pawn move.
pub(crate) struct History<'a> {
    board: &'a Board,
    /// Sorted.
    keys: Vec<u64>,
    has_repeated: bool,
}

impl<'a> History<'a> {
    /// For a caller that knows only whether any position has occurred twice.
    pub(crate) fn unknown(board: &'a Board, has_repeated: bool) -> Self {
        Self { board, keys: Vec::new(), has_repeated }
    }

    pub(crate) fn of(game: &'a Game) -> Self {
        let board = game.board();
        let mut keys: Vec<_> = game.reversible_boards().iter().map(Board::key).collect();
        keys.sort_unstable();
        Self { board, has_repeated: keys.windows(2).any(|pair| pair[0] == pair[1]), keys }
    }

    /// `distance` is the mover's DTZ, with the move counted.
    fn prospect(&self, mv: Move, distance: i32) -> Prospect {
        let (after, plies) = (self.board.play_unchecked(mv), distance.abs());
        // While nobody has claimed the draw, there is still time for a zeroing move.
        let spare = FIFTY_MOVES - i32::from(self.board.halfmove_clock()).min(FIFTY_MOVES - 1) - plies;
        if distance == 0 || self.is_third_time(&after) {
            Prospect::Draw
        } else if distance < 0 {
            if spare < 0 { Prospect::BlessedLoss(plies) } else { Prospect::Loss(plies) }
        } else if after.legal_moves().iter().any(|&reply| self.is_third_time(&after.play_unchecked(reply))) {
            Prospect::Draw
        } else if spare < 0 {
            Prospect::CursedWin(Reverse(plies))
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
