//! History heuristics: which moves have caused cutoffs before.

use bytemuck::Zeroable;
use tabia_board::{Bitboard, Board, Move, Piece, PieceKind, Square};

/// A running score in which recent results count most, and which never leaves its range.
#[derive(Clone, Copy, Default, Zeroable)]
pub(crate) struct HistoryScore(i16);

impl HistoryScore {
    pub(crate) const LIMIT: i32 = 1 << 14;

    #[inline]
    pub(crate) fn get(self) -> i32 {
        self.0.into()
    }

    #[inline]
    pub(crate) fn scale(&mut self, numerator: i32, denominator: i32) {
        self.0 = (self.get() * numerator / denominator) as i16;
    }

    #[inline]
    pub(crate) fn update(&mut self, bonus: i32) {
        self.0 = (self.get() + bonus - self.get() * bonus.abs() / Self::LIMIT) as i16;
    }
}

/// Allocates a zeroed table directly on the heap, because it is too large to build on the stack.
pub(crate) fn zeroed<T: Zeroable>() -> Box<T> {
    bytemuck::zeroed_box()
}

/// A move reduced to its piece and its destination square, which is how the continuation history indexes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct PieceTo(u16);

impl PieceTo {
    /// The null move, or a move from before the root.
    pub(crate) const NONE: Self = Self((Piece::COUNT * Square::COUNT) as u16);
    /// Includes a whole row for "no piece", so that indexing needs neither a branch nor a bounds check.
    pub(crate) const COUNT: usize = (Piece::COUNT + 1) * Square::COUNT;

    #[inline]
    pub(crate) fn of(board: &Board, mv: Move) -> Self {
        let piece = board.piece_on(mv.from()).map_or(Piece::COUNT, Piece::index);
        Self((piece * Square::COUNT + mv.to().index()) as u16)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// What a quiet move's history depends on, beyond the move.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    /// The squares that the opponent attacks.
    pub(crate) threats: Bitboard,
    /// The moves one, two and four plies ago.
    pub(crate) previous: [PieceTo; 3],
}

impl Context {
    pub(crate) const NONE: Self = Self { threats: Bitboard::EMPTY, previous: [PieceTo::NONE; 3] };
}

/// A quiet move's index in the butterfly history: its side, its two squares, and whether each square is attacked.
#[derive(Clone, Copy)]
pub(crate) struct QuietSlot(u16);

impl QuietSlot {
    const COUNT: usize = 1 << 15;

    #[inline(always)]
    pub(crate) fn of(board: &Board, context: &Context, mv: Move) -> Self {
        let attacked = |square| usize::from(context.threats.contains(square));
        // One piece's moves lie side by side, so scoring them touches few cache lines.
        let origin = board.side_to_move().index() << 7 | mv.from().index() << 1 | attacked(mv.from());
        Self((origin << 7 | attacked(mv.to()) << 6 | mv.to().index()) as u16)
    }
}

pub(crate) struct History(Box<Tables>);

/// The number of rows in the pawn history. Pawn structures that share a row mix their scores, but a search meets few.
const PAWN_STRUCTURES: usize = 256;

#[derive(Zeroable)]
struct Tables {
    /// The butterfly history: by the move's origin and destination.
    quiet: [HistoryScore; QuietSlot::COUNT],
    /// The continuation history: by an earlier move, then by this one.
    continuation: [[HistoryScore; PieceTo::COUNT]; PieceTo::COUNT],
    /// The capture history: by move, then by the captured piece and whether it is defended.
    noisy: [[HistoryScore; 2 * PieceKind::COUNT]; PieceTo::COUNT],
    /// The pawn history: by the pawns' key, then by the move.
    pawn: [[HistoryScore; PieceTo::COUNT]; PAWN_STRUCTURES],
}

impl History {
    pub(crate) fn new() -> Self {
        Self(zeroed())
    }

    /// Scales the butterfly history to `kept` sixteenths, because it was learnt in the search of another position.
    pub(crate) fn fade(&mut self, kept: i32) {
        // Without wide SIMD instructions this loop takes longer than a search of a hundred nodes.
        tabia_board::tuned(
            #[inline(always)]
            || {
                for score in &mut self.0.quiet {
                    score.scale(kept, 16);
                }
            },
        );
    }

    pub(crate) fn clear(&mut self) {
        bytemuck::write_zeroes(&mut *self.0);
    }

    /// A function that scores a node's quiet moves. The table rows that they all use are looked up only once.
    #[inline(always)]
    pub(crate) fn quiet(&self, board: &Board, context: &Context) -> impl Fn(Move) -> i32 {
        let (tables, context) = (&*self.0, *context);
        let [first, second, fourth] = context.previous;
        let after = |previous: PieceTo| &tables.continuation[previous.index()];
        let (first, second, fourth) = (after(first), after(second), after(fourth));
        let pawn = &tables.pawn[pawn_structure(board)];
        #[inline(always)]
        move |mv| {
            let (QuietSlot(slot), piece_to) =
                (QuietSlot::of(board, &context, mv), PieceTo::of(board, mv).index());
            let continuations =
                first[piece_to].get() + second[piece_to].get() + (fourth[piece_to].get() >> 1);
            tables.quiet[usize::from(slot) % QuietSlot::COUNT].get()
                + continuations
                + ((pawn[piece_to].get() * 3) >> 2)
        }
    }

    #[inline(always)]
    pub(crate) fn of(&self, board: &Board, context: &Context, mv: Move) -> i32 {
        if board.is_noisy(mv) { self.noisy(board, context, mv) } else { self.quiet(board, context)(mv) }
    }

    #[inline]
    pub(crate) fn butterfly(&self, board: &Board, context: &Context, mv: Move) -> i32 {
        self.0.quiet[usize::from(QuietSlot::of(board, context, mv).0) % QuietSlot::COUNT].get()
    }

    #[inline]
    pub(crate) fn continuations(&self, board: &Board, context: &Context, mv: Move) -> [i32; 3] {
        context
            .previous
            .map(|previous| self.0.continuation[previous.index()][PieceTo::of(board, mv).index()].get())
    }

    #[inline]
    pub(crate) fn pawn(&self, board: &Board, mv: Move) -> i32 {
        self.0.pawn[pawn_structure(board)][PieceTo::of(board, mv).index()].get()
    }

    #[inline(always)]
    pub(crate) fn update(&mut self, board: &Board, context: &Context, mv: Move, bonus: i32) {
        if board.is_noisy(mv) {
            self.update_noisy(board, context, mv, bonus);
        } else {
            self.update_quiet(board, context, mv, bonus);
        }
    }

    #[inline(always)]
    fn update_quiet(&mut self, board: &Board, context: &Context, mv: Move, bonus: i32) {
        self.update_slot(QuietSlot::of(board, context, mv), bonus);
        self.update_continuations(context, PieceTo::of(board, mv), bonus);
        self.0.pawn[pawn_structure(board)][PieceTo::of(board, mv).index()].update(bonus);
    }

    /// Updates the butterfly history. It knows the least of the position, so it learns and forgets the fastest.
    #[inline]
    pub(crate) fn update_slot(&mut self, QuietSlot(slot): QuietSlot, bonus: i32) {
        let bonus = (bonus * 3 / 2).clamp(-HistoryScore::LIMIT, HistoryScore::LIMIT);
        self.0.quiet[usize::from(slot) % QuietSlot::COUNT].update(bonus);
    }

    #[inline(always)]
    pub(crate) fn update_continuations(&mut self, context: &Context, piece_to: PieceTo, bonus: i32) {
        for previous in context.previous {
            if previous != PieceTo::NONE {
                self.0.continuation[previous.index()][piece_to.index()].update(bonus);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn noisy(&self, board: &Board, context: &Context, mv: Move) -> i32 {
        self.0.noisy[PieceTo::of(board, mv).index()][victim_index(board, context, mv)].get()
    }

    #[inline(always)]
    fn update_noisy(&mut self, board: &Board, context: &Context, mv: Move, bonus: i32) {
        self.0.noisy[PieceTo::of(board, mv).index()][victim_index(board, context, mv)].update(bonus);
    }
}

#[inline]
fn pawn_structure(board: &Board) -> usize {
    board.pawn_key() as usize % PAWN_STRUCTURES
}

/// No king is ever captured, so the king's index is used for a promotion that captures nothing.
#[inline(always)]
fn victim_index(board: &Board, context: &Context, mv: Move) -> usize {
    2 * board.captured(mv).unwrap_or(PieceKind::King).index() + usize::from(context.threats.contains(mv.to()))
}
