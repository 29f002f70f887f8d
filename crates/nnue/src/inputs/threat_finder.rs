//! Finding which piece attacks or defends which.

use tabia_board::{Bitboard, Color, PieceKind, Square, attacks};

use crate::position::Position;

/// A piece as one number: its kind, plus 6 if it is Black's.
pub(super) type Man = usize;

/// A position, ready to have its threats found.
pub(super) struct Finder<'a> {
    position: &'a Position,
    occupied: Bitboard,
    diagonal: Bitboard,
    straight: Bitboard,
    /// For each bit of a kind's index, the squares whose pieces have that bit set.
    kind_bits: [Bitboard; 3],
}

impl<'a> Finder<'a> {
    #[inline(always)]
    pub(super) fn new(position: &'a Position) -> Self {
        let [_, knights, bishops, rooks, queens, kings] = PieceKind::ALL.map(|kind| position.by_kind(kind));
        Self {
            position,
            occupied: position.occupied(),
            diagonal: bishops | queens,
            straight: rooks | queens,
            kind_bits: [knights | rooks | kings, bishops | rooks, queens | kings],
        }
    }

    #[inline(always)]
    fn man(&self, square: Square) -> Man {
        let bit = |set: Bitboard| (set.0 >> square.index() & 1) as usize;
        let [ones, twos, fours] = self.kind_bits;
        bit(ones)
            + 2 * bit(twos)
            + 4 * bit(fours)
            + PieceKind::COUNT * bit(self.position.by_side(Color::Black))
    }

    /// Calls `take` with the attacker, the target and the target's square of every threat.
    #[inline(always)]
    pub(super) fn all(&self, mut take: impl FnMut(Man, Man, Square)) {
        for side in Color::ALL {
            let pushed = self.position.pieces(side, PieceKind::Pawn).forward(side);
            for targets in [pushed.east(), pushed.west()] {
                for to in targets & self.occupied {
                    take(PieceKind::COUNT * side.index(), self.man(to), to);
                }
            }
        }
        for from in self.occupied - self.position.by_kind(PieceKind::Pawn) {
            let attacker = self.man(from);
            for to in self.reach(from, attacker, self.lines(from)) {
                take(attacker, self.man(to), to);
            }
        }
    }

    /// Calls `take` for each threat that begins on a `changed` square, ends on one or passes over one. No other threat
    /// can differ between two positions.
    #[inline(always)]
    pub(super) fn touching(&self, changed: Bitboard, mut take: impl FnMut(Man, Man, Square)) {
        let position = self.position;
        for square in changed & self.occupied {
            let (man, lines) = (self.man(square), self.lines(square));
            for to in self.reach(square, man, lines) {
                take(man, self.man(to), to);
            }
            let attackers = self.sliders(lines)
                | attacks::pawn(Color::White, square) & position.pieces(Color::Black, PieceKind::Pawn)
                | attacks::pawn(Color::Black, square) & position.pieces(Color::White, PieceKind::Pawn)
                | attacks::knight(square) & position.by_kind(PieceKind::Knight)
                | attacks::king(square) & position.by_kind(PieceKind::King);
            for from in attackers - changed {
                take(self.man(from), man, square);
            }
        }
        for square in changed - self.occupied {
            let lines = self.lines(square);
            for from in self.sliders(lines) - changed {
                let beyond = ((lines[0] | lines[1]) & attacks::line(from, square)).without(from) - changed;
                // A threat that passes over several changed squares is reported only at the first of them.
                if let Some(to) =
                    beyond.first().filter(|_| (attacks::between(from, square) & changed).is_empty())
                {
                    take(self.man(from), self.man(to), to);
                }
            }
        }
    }

    /// The pieces that a bishop and a rook would attack from a square.
    #[inline(always)]
    fn lines(&self, square: Square) -> [Bitboard; 2] {
        [
            attacks::bishop(square, self.occupied) & self.occupied,
            attacks::rook(square, self.occupied) & self.occupied,
        ]
    }

    /// The sliders among a square's `lines` that attack the square.
    #[inline(always)]
    fn sliders(&self, [diagonal, straight]: [Bitboard; 2]) -> Bitboard {
        diagonal & self.diagonal | straight & self.straight
    }

    /// The pieces that the piece on `from` attacks. The attacks of every kind are computed, as a branch on the kind
    /// would be mispredicted.
    #[inline(always)]
    fn reach(&self, from: Square, man: Man, [diagonal, straight]: [Bitboard; 2]) -> Bitboard {
        let (side, kind) = (Color::ALL[usize::from(man >= PieceKind::COUNT)], man % PieceKind::COUNT);
        let (pawn, knight, king) = (attacks::pawn(side, from), attacks::knight(from), attacks::king(from));
        [pawn, knight, diagonal, straight, diagonal | straight, king][kind] & self.occupied
    }
}
