//! Legal move generation. One generator finds sets of moves; a sink lists them or only counts them.

use core::mem::MaybeUninit;

use super::list::Slots;
use super::sink::{Count, Masked, Pieces, Sink, Visit};
use crate::dispatch::{Path, on_best_path};
use crate::{Bitboard, Board, Color, Move, MoveKind, MoveList, PieceKind, Rank, Square, attacks};

/// Which of the legal moves to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveSet {
    /// Every legal move.
    All,
    /// Captures and promotions.
    Noisy,
    /// Moves that neither capture nor promote, including castling.
    Quiet,
}

impl Board {
    /// Every legal move.
    ///
    /// ```
    /// use tabia_board::Board;
    ///
    /// let board: Board = "7k/8/6K1/8/8/8/8/R7 w - - 0 1".parse()?;
    /// let mate = board.legal_moves().into_iter().find(|&mv| board.play_unchecked(mv).is_checkmate());
    /// assert_eq!(board.san(mate.unwrap()), "Ra8#");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        self.moves(MoveSet::All)
    }

    /// The legal moves of one set.
    ///
    /// ```
    /// use tabia_board::{Board, MoveSet};
    ///
    /// let board: Board = "4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1".parse()?;
    /// assert_eq!(board.moves(MoveSet::Noisy)[..], [board.parse_san("exd5")?]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn moves(&self, set: MoveSet) -> MoveList {
        // This lets the list be built directly in the caller's variable. A list initialised here would be copied whole
        // on return.
        let mut list = MaybeUninit::uninit();
        self.fill(set, &mut list);
        // SAFETY: `fill` has written a list.
        unsafe { list.assume_init() }
    }

    /// Calls `visit` with each legal move of one set. Use it to fill a list of your own, such as one with scores.
    ///
    /// ```
    /// use tabia_board::{Board, MoveSet};
    ///
    /// let board: Board = "4k3/8/8/3p1r2/4P3/8/8/4K3 w - - 0 1".parse()?;
    /// let mut scored = Vec::new();
    /// board.for_each_move(MoveSet::Noisy, |mv| scored.push((board.see(mv), mv)));
    /// scored.sort_by_key(|&(gain, _)| -gain);
    /// assert_eq!(scored[0], (500, board.parse_san("exf5")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn for_each_move(&self, set: MoveSet, visit: impl FnMut(Move)) {
        // Each set has its own closure, so that when `set` is a constant the compiler drops the code for the other
        // sets, even inside the run-time dispatch.
        macro_rules! visit {
            ($set:expr) => {
                on_best_path(
                    #[inline(always)]
                    move |path| self.generate(path, self.side_to_move, $set, &mut Visit(visit)),
                )
            };
        }
        match set {
            MoveSet::All => visit!(MoveSet::All),
            MoveSet::Noisy => visit!(MoveSet::Noisy),
            MoveSet::Quiet => visit!(MoveSet::Quiet),
        }
    }

    /// The legal moves of one set that go from one of `origins` to one of `targets`. A move's target is its
    /// [`to`](Move::to): the rook's square for castling, and the empty one for en passant.
    ///
    /// ```
    /// use tabia_board::{Bitboard, Board, MoveSet, PieceKind, Square};
    ///
    /// let board = Board::start();
    /// assert_eq!(board.masked_moves(MoveSet::All, board.by_kind(PieceKind::Knight), Bitboard::FULL).len(), 4);
    /// assert_eq!(board.masked_moves(MoveSet::Quiet, Bitboard::FULL, Square::F3.bitboard()).len(), 2);
    /// ```
    #[inline]
    pub fn masked_moves(&self, set: MoveSet, origins: Bitboard, targets: Bitboard) -> MoveList {
        let mut list = MoveList::new();
        self.for_each_masked_move(set, origins, targets, |mv| list.push(mv));
        list
    }

    /// Calls `visit` with each of the [`masked_moves`](Self::masked_moves).
    #[inline(always)]
    pub fn for_each_masked_move(
        &self,
        set: MoveSet,
        origins: Bitboard,
        targets: Bitboard,
        visit: impl FnMut(Move),
    ) {
        on_best_path(
            #[inline(always)]
            move |path| {
                self.generate(
                    path,
                    self.side_to_move,
                    set,
                    &mut Masked { sink: Visit(visit), origins, targets },
                )
            },
        );
    }

    /// The number of legal moves, without listing them.
    pub fn count_moves(&self) -> usize {
        on_best_path(
            #[inline(always)]
            |path| match self.side_to_move {
                Color::White => self.count_moves_of(path, Color::White),
                Color::Black => self.count_moves_of(path, Color::Black),
            },
        )
    }

    fn fill(&self, set: MoveSet, list: &mut MaybeUninit<MoveList>) {
        let list = list.write(MoveList::default());
        #[cfg(target_arch = "x86_64")]
        if Path::best().has_avx512() {
            // SAFETY: the processor has the instructions.
            return unsafe { super::avx512::fill(self, set, list) };
        }
        on_best_path(
            #[inline(always)]
            |path| {
                Slots::fill(
                    list,
                    #[inline(always)]
                    |mut slots| {
                        self.generate_any(path, set, &mut slots);
                        slots
                    },
                )
            },
        );
    }

    /// Calls a copy of the generator that is specialised for `set`.
    #[inline(always)]
    pub(super) fn generate_any(&self, path: Path, set: MoveSet, sink: &mut impl Sink) {
        match set {
            MoveSet::All => self.generate(path, self.side_to_move, MoveSet::All, sink),
            MoveSet::Noisy => self.generate(path, self.side_to_move, MoveSet::Noisy, sink),
            MoveSet::Quiet => self.generate(path, self.side_to_move, MoveSet::Quiet, sink),
        }
    }

    #[inline(always)]
    pub(super) fn count_moves_of(&self, path: Path, us: Color) -> usize {
        let mut count = Count(0);
        self.generate(path, us, MoveSet::All, &mut count);
        count.0
    }

    #[inline(always)]
    fn generate(&self, path: Path, us: Color, set: MoveSet, sink: &mut impl Sink) {
        let king = self.king(us);
        let wanted = match set {
            MoveSet::All => !self.by_side(us),
            MoveSet::Noisy => self.by_side(!us),
            MoveSet::Quiet => !self.occupied(),
        };
        let answers = self.check_answers(king);
        self.generate_pawns(us, king, set, answers, sink);
        self.generate_pieces(path, us, king, wanted & answers, sink);
        if sink.wants(king) {
            self.generate_king(path, us, king, set, wanted, sink);
        }
    }

    #[inline(always)]
    fn generate_pawns(&self, us: Color, king: Square, set: MoveSet, answers: Bitboard, sink: &mut impl Sink) {
        let (pawns, empty) = (self.pieces(us, PieceKind::Pawn), !self.occupied());
        let (forward, last_rank) = (us.forward(), Rank::Eighth.relative_to(us).bitboard());
        // A pinned pawn may still move along the line of its pin.
        let advanced = |line: Bitboard| (pawns & (!self.pinned | line)).forward(us);
        let single = advanced(king.file().bitboard()) & empty;
        if set != MoveSet::Noisy {
            let double = single.forward(us) & empty & Rank::Fourth.relative_to(us).bitboard();
            sink.pawns(single & answers & !last_rank, forward);
            sink.pawns(double & answers, 2 * forward);
        }
        if set == MoveSet::Quiet {
            return;
        }
        let (east_line, west_line) = match us {
            Color::White => (attacks::diagonal(king), attacks::antidiagonal(king)),
            Color::Black => (attacks::antidiagonal(king), attacks::diagonal(king)),
        };
        let victims = self.by_side(!us) & answers;
        let (east, west) = (advanced(east_line).east() & victims, advanced(west_line).west() & victims);
        sink.pawns(east & !last_rank, forward + 1);
        sink.pawns(west & !last_rank, forward - 1);
        if ((single | east | west) & last_rank).any() {
            sink.promotions(single & answers & last_rank, forward);
            sink.promotions(east & last_rank, forward + 1);
            sink.promotions(west & last_rank, forward - 1);
        }
        if let Some(to) = self.en_passant {
            for from in attacks::pawn(!us, to) & pawns {
                if self.en_passant_is_safe(from, to) {
                    sink.special(Move::new(from, to, MoveKind::EnPassant));
                }
            }
        }
    }

    #[inline(always)]
    fn generate_pieces(&self, path: Path, us: Color, king: Square, targets: Bitboard, sink: &mut impl Sink) {
        sink.pieces(path, Pieces { board: self, squares: self.by_side(us) & !self.pinned }, targets);
        if self.pinned.is_empty() {
            return;
        }
        let along_their_pins = self.diagonal_sliders() & attacks::bishop_rays(king)
            | self.straight_sliders() & attacks::rook_rays(king);
        for from in along_their_pins & self.pinned {
            sink.piece(from, attacks::queen(from, self.occupied()) & attacks::line(king, from) & targets);
        }
    }

    #[inline(always)]
    fn generate_king(
        &self,
        path: Path,
        us: Color,
        king: Square,
        set: MoveSet,
        wanted: Bitboard,
        sink: &mut impl Sink,
    ) {
        let steps = attacks::king(king) & wanted;
        let mut rooks = Bitboard::EMPTY;
        if set != MoveSet::Noisy {
            for rook in self.castling_rooks & self.by_side(us) {
                rooks |= if self.castling_is_clear(king, rook) { rook.bitboard() } else { Bitboard::EMPTY };
            }
        }
        if (steps | rooks).is_empty() {
            return;
        }
        let mut attacked = self.attacked_on(path, !us);
        // A checking slider also attacks the squares behind the king, once the king has moved.
        for checker in self.checkers & (self.diagonal_sliders() | self.straight_sliders()) {
            attacked |= attacks::line(king, checker) ^ checker.bitboard();
        }
        sink.piece(king, steps & !attacked);
        for rook in rooks {
            if self.castling_is_safe(king, rook, attacked) {
                sink.special(Move::new(king, rook, MoveKind::Castling));
            }
        }
    }
}
