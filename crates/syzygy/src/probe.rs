//! Turning the values that the tables store into true results and distances.
//!
//! To compress better, a table stores an arbitrary value wherever a short search gives the answer. A WDL table does so
//! where a capture is best, and a DTZ table where a zeroing move (a capture or a pawn move) wins. A DTZ table also
//! stores only one side to move, and neither kind accounts for en passant. So a probe runs those short searches.

use tabia_board::{Board, Move, MoveKind, MoveSet, PieceKind};

use crate::inventory::Tables;
use crate::{ProbeError, WdlScore, material};

/// A position's result, and whether a capture settles its DTZ as well.
#[derive(Clone, Copy)]
struct Resolved {
    score: WdlScore,
    capture_is_best: bool,
}

/// Whether any table could hold the position.
#[inline]
pub(crate) fn check(board: &Board) -> Result<(), ProbeError> {
    match board.occupied().len() {
        pieces if pieces > material::MAX_PIECES => Err(ProbeError::TooManyPieces { pieces }),
        _ if board.castling_rooks().any() => Err(ProbeError::Castling),
        _ => Ok(()),
    }
}

pub(crate) fn wdl(tables: Tables<'_>, board: &Board) -> Result<WdlScore, ProbeError> {
    Ok(resolve(tables, board)?.score)
}

fn resolve(tables: Tables<'_>, board: &Board) -> Result<Resolved, ProbeError> {
    let ordinary = search_captures(tables, board, WdlScore::Loss, WdlScore::Win)?;
    if board.en_passant().is_none() {
        return Ok(ordinary);
    }
    let (moves, mut score) = (board.legal_moves(), WdlScore::Loss);
    for &mv in moves.iter().filter(|&&mv| is_en_passant(mv)) {
        score = score.max(-wdl(tables, &board.play_unchecked(mv))?);
    }
    // If en passant is the only legal move, the table has stored the position as a stalemate.
    let is_forced = moves.iter().all(|&mv| is_en_passant(mv));
    let is_best = score > ordinary.score || score == ordinary.score && score > WdlScore::Draw;
    Ok(if is_forced || is_best { Resolved { score, capture_is_best: true } } else { ordinary })
}

/// An alpha-beta search of all captures except en passant, in which the stored value stands for all other moves. It
/// terminates because each capture removes a piece.
fn search_captures(
    tables: Tables<'_>,
    board: &Board,
    mut alpha: WdlScore,
    beta: WdlScore,
) -> Result<Resolved, ProbeError> {
    for &mv in board.moves(MoveSet::Noisy).iter().filter(|mv| board.piece_on(mv.to()).is_some()) {
        alpha = alpha.max(-search_captures(tables, &board.play_unchecked(mv), -beta, -alpha)?.score);
        if alpha >= beta {
            return Ok(Resolved { score: alpha, capture_is_best: true });
        }
    }
    let stored = tables.stored_wdl(board)?;
    Ok(Resolved { score: alpha.max(stored), capture_is_best: alpha >= stored && alpha > WdlScore::Draw })
}

pub(crate) fn dtz(tables: Tables<'_>, board: &Board) -> Result<i32, ProbeError> {
    resolved_dtz(tables, board, resolve(tables, board)?)
}

fn resolved_dtz(tables: Tables<'_>, board: &Board, resolved: Resolved) -> Result<i32, ProbeError> {
    let Resolved { score, capture_is_best } = resolved;
    if score == WdlScore::Draw || capture_is_best || pawn_advance_wins(tables, board, score)? {
        return Ok(score.least_dtz());
    }
    tables.stored_dtz(board, score)?.map_or_else(|| search_one_ply(tables, board, score), Ok)
}

fn pawn_advance_wins(tables: Tables<'_>, board: &Board, score: WdlScore) -> Result<bool, ProbeError> {
    let pawns = board.pieces(board.side_to_move(), PieceKind::Pawn);
    if score < WdlScore::Draw || pawns.is_empty() {
        return Ok(false);
    }
    for &mv in
        board.legal_moves().iter().filter(|&&mv| pawns.contains(mv.from()) && board.captured(mv).is_none())
    {
        if -wdl(tables, &board.play_unchecked(mv))? == score {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The DTZ when the table stores only the other side to move, found by a one-ply search. Zeroing moves are skipped,
/// because here none wins and none delays a loss. The other moves leave the pawns in place, so they lead to the side to
/// move that this same subtable does store.
fn search_one_ply(tables: Tables<'_>, board: &Board, score: WdlScore) -> Result<i32, ProbeError> {
    let mut best = (score < WdlScore::Draw).then_some(score.least_dtz());
    for &mv in board.legal_moves().iter().filter(|&&mv| !is_zeroing(board, mv)) {
        let after = board.play_unchecked(mv);
        let reply = resolve(tables, &after)?;
        // A move that gives away some of the result cannot be the best, so its distance is not looked up.
        if -reply.score >= score && reply.score.signum() == -score.signum() {
            let dtz = counting_the_move(&after, resolved_dtz(tables, &after, reply)?);
            best = Some(best.map_or(dtz, |best| best.min(dtz)));
        }
    }
    best.ok_or_else(|| ProbeError::Inconsistent { material: material::as_named(board.material_key()) })
}

/// The mover's DTZ if it plays `mv`, counting that move.
pub(crate) fn dtz_of_move(tables: Tables<'_>, board: &Board, mv: Move) -> Result<i32, ProbeError> {
    let after = board.play_unchecked(mv);
    if is_zeroing(board, mv) {
        Ok((-wdl(tables, &after)?).least_dtz())
    } else {
        Ok(counting_the_move(&after, dtz(tables, &after)?))
    }
}

/// The nearest to zero that [`dtz_of_move`] could be, by the WDL tables alone.
pub(crate) fn least_dtz_of_move(tables: Tables<'_>, board: &Board, mv: Move) -> Result<i32, ProbeError> {
    let after = board.play_unchecked(mv);
    let dtz = wdl(tables, &after)?.least_dtz();
    Ok(if is_zeroing(board, mv) { -dtz } else { counting_the_move(&after, dtz) })
}

/// Converts the opponent's DTZ after a non-zeroing move to the mover's DTZ. Mate ends the count, as a zeroing move
/// does.
fn counting_the_move(after: &Board, dtz: i32) -> i32 {
    if after.is_checkmate() { 1 } else { -(dtz + dtz.signum()) }
}

fn is_zeroing(board: &Board, mv: Move) -> bool {
    board.by_kind(PieceKind::Pawn).contains(mv.from()) || board.captured(mv).is_some()
}

fn is_en_passant(mv: Move) -> bool {
    mv.kind() == MoveKind::EnPassant
}
