//! The rules written slowly and plainly, a square at a time, to hold the fast code against.

use std::collections::BTreeSet;

use tabia_board::{Bitboard, Board, Color, Move, MoveKind, Piece, PieceKind, Rank, Square};

const STRAIGHT: [(i8, i8); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const DIAGONAL: [(i8, i8); 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
const LEAPS: [(i8, i8); 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

pub(crate) fn attacks(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    let forward = piece.color().sign() as i8;
    let (steps, range): (&[&[(i8, i8)]], _) = match piece.kind() {
        PieceKind::Pawn => (&[&[(1, forward), (-1, forward)]], 1),
        PieceKind::Knight => (&[&LEAPS], 1),
        PieceKind::Bishop => (&[&DIAGONAL], 7),
        PieceKind::Rook => (&[&STRAIGHT], 7),
        PieceKind::Queen => (&[&STRAIGHT, &DIAGONAL], 7),
        PieceKind::King => (&[&STRAIGHT, &DIAGONAL], 1),
    };
    let mut reached = Bitboard::EMPTY;
    for &(files, ranks) in steps.iter().copied().flatten() {
        for to in (1..=range).map_while(|distance| from.offset(files * distance, ranks * distance)) {
            reached |= to.bitboard();
            if occupied.contains(to) {
                break;
            }
        }
    }
    reached
}

/// Those of `side`'s pieces among `occupied` that attack `square`.
pub(crate) fn attackers(board: &Board, side: Color, square: Square, occupied: Bitboard) -> Bitboard {
    let reaches = |&from: &Square| attacks(board.piece_on(from).unwrap(), from, occupied).contains(square);
    (board.by_side(side) & occupied).into_iter().filter(reaches).collect()
}

/// The pieces whose removal would let one more enemy at the king.
pub(crate) fn pinned(board: &Board, side: Color) -> Bitboard {
    let checkers = |occupied| attackers(board, !side, board.king(side), occupied);
    let now = checkers(board.occupied());
    board.by_side(side).into_iter().filter(|at| checkers(board.occupied() ^ at.bitboard()) != now).collect()
}

pub(crate) fn legal_moves(board: &Board) -> BTreeSet<Move> {
    let us = board.side_to_move();
    let mut moves: BTreeSet<_> = board.by_side(us).into_iter().flat_map(|at| moves_from(board, at)).collect();
    moves.retain(|&mv| leaves_the_king_safe(board, mv));
    let rooks = (board.castling_rooks() & board.by_side(us)).into_iter();
    let castlings = rooks.map(|rook| Move::new(board.king(us), rook, MoveKind::Castling));
    moves.extend(castlings.filter(|&mv| may_castle(board, mv)));
    moves
}

fn moves_from(board: &Board, from: Square) -> Vec<Move> {
    let (piece, us) = (board.piece_on(from).unwrap(), board.side_to_move());
    let seen = attacks(piece, from, board.occupied()) & !board.by_side(us);
    if piece.kind() != PieceKind::Pawn {
        return seen.into_iter().map(|to| Move::new(from, to, MoveKind::Normal)).collect();
    }
    let range = if from.rank() == Rank::Second.relative_to(us) { 2 } else { 1 };
    let ahead = (1..=range).filter_map(|ranks| from.offset(0, ranks * us.sign() as i8));
    let passing = board.pseudo_legal_en_passant().filter(|&to| seen.contains(to));
    let mut moves = Vec::from_iter(passing.map(|to| Move::new(from, to, MoveKind::EnPassant)));
    for to in ahead.take_while(|&to| board.piece_on(to).is_none()).chain(seen & board.occupied()) {
        if to.rank() == Rank::Eighth.relative_to(us) {
            moves.extend(
                PieceKind::ALL[1..5].iter().map(|&kind| Move::new(from, to, MoveKind::Promotion(kind))),
            );
        } else {
            moves.push(Move::new(from, to, MoveKind::Normal));
        }
    }
    moves
}

fn leaves_the_king_safe(board: &Board, mv: Move) -> bool {
    let us = board.side_to_move();
    let king = if mv.from() == board.king(us) { mv.to() } else { board.king(us) };
    let mut occupied = board.occupied() ^ mv.from().bitboard() | mv.to().bitboard();
    if mv.kind() == MoveKind::EnPassant {
        occupied ^= Square::new(mv.to().file(), mv.from().rank()).bitboard();
    }
    (attackers(board, !us, king, occupied) & !mv.to().bitboard()).is_empty()
}

fn may_castle(board: &Board, mv: Move) -> bool {
    let span = |a: Square, b: Square| Square::ALL[a.min(b).index()..=a.max(b).index()].iter().copied();
    let (king, rook, king_to) = (mv.from(), mv.to(), mv.destination());
    let rook_to = Square::new(mv.castling_wing().unwrap().rook_file(), king.rank());
    let others = board.occupied() ^ king.bitboard() ^ rook.bitboard();
    let is_safe = |square, occupied| attackers(board, !board.side_to_move(), square, occupied).is_empty();
    !span(king, king_to).chain(span(rook, rook_to)).any(|square| others.contains(square))
        && span(king, king_to).all(|square| is_safe(square, board.occupied()))
        && is_safe(king_to, others | rook_to.bitboard())
}
