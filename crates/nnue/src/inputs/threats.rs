//! Threat inputs: which piece attacks or defends which.

use tabia_board::{Bitboard, Color, Piece, PieceKind, Square, attacks, tuned};

use super::contract::{Changes, Inputs};
use super::piece_squares::Mirror;
use crate::position::Position;

/// The [`Inputs`] that the word `threats` adds to a [`Layout`](crate::Layout): one for each man that attacks or defends
/// another, pinned or not. The default has no mirroring.
///
/// A feature is `64 × (12 × attacker + target) + the target's square`, where a piece is its kind, and 6 more if it is
/// the other side's. The attacker's square is left out. That makes 9,216 features, which are few enough to learn
/// from the data that a processor can manage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threats {
    pub(crate) mirror: Mirror,
}

impl Default for Threats {
    fn default() -> Self {
        Self { mirror: Mirror::Never }
    }
}

/// A position as one side sees it.
#[derive(Clone, Copy)]
struct Seen<'a> {
    position: &'a Position,
    side: Color,
    /// What turns a square to that side's view, by exclusive or.
    turn: usize,
}

impl Threats {
    pub(crate) const COUNT: usize = 12 * 12 * Square::COUNT;

    #[inline(always)]
    fn seen<'a>(&self, position: &'a Position, side: Color) -> Seen<'a> {
        let flip = if self.mirror.flips(position.king(side)) { 7 } else { 0 };
        Seen { position, side, turn: Square::A1.relative_to(side).index() ^ flip }
    }
}

impl Seen<'_> {
    /// The men that the one on a square attacks or defends.
    #[inline(always)]
    fn targets(self, from: Square) -> Bitboard {
        let occupied = self.position.occupied();
        let attacked = |piece: Piece| attacks::of(piece, from, occupied) & occupied;
        self.position.piece_on(from).map_or(Bitboard(0), attacked)
    }

    /// The men that attack any of some squares.
    #[inline(always)]
    fn attackers(self, squares: Bitboard) -> Bitboard {
        let (position, occupied) = (self.position, self.position.occupied());
        let queens = position.by_kind(PieceKind::Queen);
        let mut attackers = Bitboard(0);
        for side in Color::ALL {
            attackers |= attacks::pawns(!side, squares) & position.pieces(side, PieceKind::Pawn);
        }
        for square in squares {
            attackers |= attacks::knight(square) & position.by_kind(PieceKind::Knight)
                | attacks::king(square) & position.by_kind(PieceKind::King)
                | attacks::bishop(square, occupied) & (position.by_kind(PieceKind::Bishop) | queens)
                | attacks::rook(square, occupied) & (position.by_kind(PieceKind::Rook) | queens);
        }
        attackers
    }

    #[inline(always)]
    fn list(self, from: Square, targets: Bitboard, features: &mut Vec<usize>) {
        let others = self.position.by_side(!self.side);
        let piece = |square| 6 * usize::from(others.contains(square)) + self.position.kind_index(square);
        for to in targets {
            features.push(64 * (12 * piece(from) + piece(to)) + (to.index() ^ self.turn));
        }
    }

    /// Lists all the threats of the men on some squares.
    #[inline(always)]
    fn list_all(self, squares: Bitboard, features: &mut Vec<usize>) {
        for from in squares & self.position.occupied() {
            self.list(from, self.targets(from), features);
        }
    }
}

impl Inputs for Threats {
    fn name(&self) -> &str {
        "threats"
    }

    fn count(&self) -> usize {
        Self::COUNT
    }

    fn active(&self, position: &Position, side: Color, features: &mut Vec<usize>) {
        tuned(
            #[inline(always)]
            || self.seen(position, side).list_all(position.occupied(), features),
        );
    }

    fn changes(&self, before: &Position, after: &Position, side: Color, changes: &mut Changes) -> bool {
        let (changed, before, after) =
            (before.differences(after), self.seen(before, side), self.seen(after, side));
        if before.turn != after.turn {
            return false;
        }
        tuned(
            #[inline(always)]
            || {
                before.list_all(changed, &mut changes.removed);
                after.list_all(changed, &mut changes.added);
                // A man that stays has other targets only if it reaches a changed square, and then it reaches the
                // nearest such square in both positions.
                for from in before.attackers(changed) & !changed {
                    let (old, new) = (before.targets(from), after.targets(from));
                    before.list(from, old & (changed | !new), &mut changes.removed);
                    after.list(from, new & (changed | !old), &mut changes.added);
                }
            },
        );
        true
    }
}
