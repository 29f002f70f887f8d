//! The work of an author's own engine: captures alone, and a plain alpha-beta search that any board can run.
//!
//! Moves are searched in an order that does not depend on the library, so every board walks the same tree.

use std::hint::black_box;

use arrayvec::ArrayVec;
use tabia_board::{Board, Move, MoveSet, PieceKind, tuned};

use crate::{Contestant, sample, search};

const DEPTH: u8 = 5;
const MATE: i32 = 30_000;

/// What the search needs of a library. Squares count from a1 to h8, and kinds from the pawn to the king.
pub trait Position: Clone + 'static {
    /// What the table calls the library.
    const NAME: &'static str;
    /// The library's own move.
    type Move: Copy;

    /// The position of a sound FEN.
    fn parse(fen: &str) -> Self;
    /// Visits each legal move, or at least each that captures on its own square.
    fn for_each_move(&self, only_captures: bool, visit: impl FnMut(Self::Move));
    /// A move's squares, and the kind that it promotes to.
    fn describe(mv: Self::Move) -> (usize, usize, Option<usize>);
    /// The kind of piece on a square.
    fn kind_on(&self, square: usize) -> Option<usize>;
    /// Whether the mover is in check.
    fn in_check(&self) -> bool;
    /// What `search` says of the position after a move.
    fn after(&mut self, mv: Self::Move, search: impl FnOnce(&mut Self) -> i32) -> i32;

    /// Runs a hot function in the way that the library advises.
    #[inline(always)]
    fn run(body: impl FnOnce() -> i32) -> i32 {
        body()
    }
}

/// Positions of the sample games, each with its captures generated.
pub fn captures<P: Position>() -> Contestant {
    Contestant::new(P::NAME, sample::laps(|board, _| P::parse(&board.to_string())), |positions| {
        for position in positions {
            position.for_each_move(true, |mv| _ = black_box(mv));
        }
        positions.len() as u64
    })
}

/// Nodes of a search with quiescence. There is no castling, as each library writes that move in its own way.
pub fn search<P: Position>() -> Contestant {
    let without_castling = |board: Board| {
        let fen = board.to_string();
        let fields = Vec::from_iter(fen.split(' '));
        P::parse(&format!("{} {} - - 0 1", fields[0], fields[1]))
    };
    Contestant::new(P::NAME, search::positions().into_iter().map(without_castling), |position| {
        let mut nodes = 0;
        black_box(alpha_beta(&mut position.clone(), 0, [-MATE, MATE], DEPTH, &mut nodes));
        nodes
    })
}

/// `score` is what the mover has gained since the root.
fn alpha_beta<P: Position>(
    position: &mut P,
    score: i32,
    [alpha, beta]: [i32; 2],
    depth: u8,
    nodes: &mut u64,
) -> i32 {
    *nodes += 1;
    let mut best = if depth == 0 { score } else { -MATE };
    if best >= beta {
        return best;
    }
    P::run(
        #[inline(always)]
        || {
            let mut moves = ArrayVec::<_, 256>::new();
            position.for_each_move(
                depth == 0,
                #[inline(always)]
                |mv| moves.extend(weigh(position, mv, depth == 0).map(|(key, gain)| (key, gain, mv))),
            );
            if moves.is_empty() && depth > 0 && !position.in_check() {
                return 0;
            }
            while let Some(first) =
                (0..moves.len()).max_by_key(|&index| moves[index].0).filter(|_| best < beta)
            {
                let ((_, gain, mv), window) = (moves.swap_remove(first), [-beta, -alpha.max(best)]);
                let reply =
                    |child: &mut P| alpha_beta(child, -score - gain, window, depth.saturating_sub(1), nodes);
                best = best.max(-position.after(mv, reply));
            }
            best
        },
    )
}

/// A move's place in the order, which no other shares, and what it gains in material and nearness to the centre.
#[inline(always)]
fn weigh<P: Position>(position: &P, mv: P::Move, only_captures: bool) -> Option<(i32, i32)> {
    let centrality =
        |square: usize| [0, 2, 4, 6, 6, 4, 2, 0][square % 8] + [0, 2, 4, 6, 6, 4, 2, 0][square / 8 % 8];
    let (from, to, promotion) = P::describe(mv);
    let victim = position.kind_on(to);
    if only_captures && victim.is_none() {
        return None;
    }
    let value = |kind: Option<usize>| kind.map_or(0, |kind| PieceKind::ALL[kind].exchange_value());
    let gain = value(victim) + value(promotion) + centrality(to) - centrality(from);
    Some((gain << 15 | (promotion.unwrap_or(0) << 12 | from << 6 | to) as i32, gain))
}

impl Position for Board {
    const NAME: &'static str = "Tabia";
    type Move = Move;

    fn parse(fen: &str) -> Self {
        sample::board(fen)
    }

    #[inline(always)]
    fn for_each_move(&self, only_captures: bool, visit: impl FnMut(Move)) {
        self.for_each_move(if only_captures { MoveSet::Noisy } else { MoveSet::All }, visit);
    }

    #[inline(always)]
    fn describe(mv: Move) -> (usize, usize, Option<usize>) {
        (mv.from().index(), mv.to().index(), mv.promotion().map(|kind| kind.index()))
    }

    #[inline(always)]
    fn kind_on(&self, square: usize) -> Option<usize> {
        Some(self.kind_on(tabia_board::Square::from_index(square)?)?.index())
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        self.in_check()
    }

    #[inline(always)]
    fn after(&mut self, mv: Move, search: impl FnOnce(&mut Self) -> i32) -> i32 {
        search(&mut self.play_unchecked(mv))
    }

    #[inline(always)]
    fn run(body: impl FnOnce() -> i32) -> i32 {
        tuned(body)
    }
}
