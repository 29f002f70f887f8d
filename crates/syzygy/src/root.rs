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
    /// Won, with time to spare. All such moves rank equally, which leaves the search free to choose the most natural.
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

/// Keeps the moves with the best prospect, and returns its result, or `None` if no move is legal.
pub(crate) fn filter_by_distance(
    tables: Tables<'_>,
    history: &History<'_>,
    moves: &mut Vec<Move>,
) -> Result<Option<WdlScore>, ProbeError> {
    let prospect = |mv| Ok(history.prospect(mv, probe::dtz_of_move(tables, history.board, mv)?));
    Ok(keep_best(history.board, moves, prospect)?.map(Prospect::score))
}

/// Keeps the moves with the best result, and returns that result. It uses no DTZ table, so it assumes that each
/// distance is the least possible.
pub(crate) fn filter_by_result(
    tables: Tables<'_>,
    history: &History<'_>,
    moves: &mut Vec<Move>,
) -> Result<Option<WdlScore>, ProbeError> {
    let board = history.board;
    let (own, has_all_moves) = (probe::wdl(tables, board)?, moves.len() == board.count_moves());
    let score = |mv| Ok(history.prospect(mv, probe::least_dtz_of_move(tables, board, mv)?).score());
    // The WDL value after a move counts the fifty moves from one ply later. That ply can decide the result, so the
    // root's own value takes priority.
    Ok(keep_best(board, moves, score)?.map(|best| match (own, best) {
        (WdlScore::CursedWin, WdlScore::Win) => own,
        (WdlScore::BlessedLoss, WdlScore::Loss) if has_all_moves => own,
        _ => best,
    }))
}

/// Keeps the moves of the highest rank. It leaves `moves` unchanged if any legal one cannot be ranked.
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
    /// The keys of the positions, sorted.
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
            // Prefer the shortest distance, because a rounded distance may be one ply too low, and a distance that
            // falls on every move rules out another repetition.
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
