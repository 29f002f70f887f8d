//! Piece-square tables that are computed from the root.
//!
//! Kings and pawns move seldom, and say most about where the pieces belong. So each king and pawn adds a tuned table to
//! every piece's square values. Most other pieces also stay where they are in any one line of the search, so each adds
//! a smaller table. That makes about forty tables a side, which is far too slow at a leaf but cheap once per search.

use tabia_board::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use tabia_board::{Bitboard, Board, Color, Piece, PieceKind, Square, attacks};

use super::rows::Rows;
use super::{OFFSETS, advance, centrality, offset, pawn_square};
use crate::{PawnFacts, PieceSquareTable, Weight, part};

/// For pawn to king.
type ByKind<const LENGTH: usize> = Rows<[Weight; LENGTH], { PieceKind::COUNT }>;
type BySquare = ByKind<64>;
/// By where a square lies from a piece.
type ByOffset = ByKind<OFFSETS>;
/// By two yes-or-no traits of a square, then by its rank and its distance from the edge.
type ByTraits = ByKind<{ 4 * 32 }>;

part! {
    /// Squares are seen from the side that owns the piece. In each pair of tables, the first is for that side's own
    /// men, and the second for the enemy's.
    #[derive(Clone, Debug, Default)]
    pub(super) struct RootSquares {
        /// By the king's region, with the board mirrored to put the king on the a- to d-files.
        kings: Rows<Rows<BySquare, 12>, 2>,
        near_king: Rows<ByOffset, 2>,
        /// By the pawn's square, with the board mirrored to put the pawn on the a- to d-files.
        pawns: Rows<Rows<BySquare, 24>, 2>,
        near_passed: Rows<ByOffset, 2>,
        /// A pawn on a half-open file that no other can come to defend.
        near_weak: Rows<ByOffset, 2>,
        /// A blocked pawn that defends another, and that no pawn defends.
        near_chain_base: Rows<ByOffset, 2>,
        near_lever: ByOffset,
        near_locked: ByOffset,
        /// By whether each side has no pawn on the square's file.
        open_files: ByTraits,
        /// By whether each side's pawns can never attack the square.
        holes: ByTraits,
        /// By whether each side has a bishop of the square's colour.
        bishops: ByTraits,
        /// For a knight, a bishop, a rook and a queen.
        near_piece: Rows<Rows<ByOffset, 4>, 2>,
    }
}

/// The table of weights that one piece, pawn or trait adds, and each square's index into that table.
struct Layer<'a> {
    by_kind: [&'a [Weight]; PieceKind::COUNT],
    indices: [u8; Square::COUNT],
}

impl<'a> Layer<'a> {
    fn new<const LENGTH: usize>(table: &'a ByKind<LENGTH>, index: impl Fn(Square) -> usize) -> Self {
        Self {
            by_kind: std::array::from_fn(|kind| &table[kind][..]),
            indices: Square::ALL.map(|square| index(square) as u8),
        }
    }

    #[inline(always)]
    fn get(&self, kind: PieceKind, square: Square) -> Weight {
        self.by_kind[kind.index()][usize::from(self.indices[square.index()])]
    }
}

impl RootSquares {
    pub(super) fn add_to(&self, table: &mut PieceSquareTable, root: &Board) {
        let facts = PawnFacts::new(root);
        for side in Color::ALL {
            let layers = self.layers(side, root, &facts);
            for kind in PieceKind::ALL {
                for square in Square::ALL {
                    let entry = &mut table[(Piece::new(side, kind), square)];
                    let added = layers.iter().map(|layer| layer.get(kind, square));
                    *entry = std::iter::once(*entry).chain(added).sum();
                }
            }
        }
    }

    fn layers(&self, side: Color, root: &Board, facts: &PawnFacts) -> Vec<Layer<'_>> {
        let turned = |table, by: Square| {
            let flip = if by.file().index() < 4 { 0 } else { 7 };
            Layer::new(table, |square| square.relative_to(side).index() ^ flip)
        };
        let near = |table, centre: Square| Layer::new(table, |square| offset(side, centre, square));
        let by_traits = |table, [ours, theirs]: [Bitboard; 2]| {
            Layer::new(table, |square| {
                let traits = 2 * usize::from(ours.contains(square)) + usize::from(theirs.contains(square));
                32 * traits + 4 * advance(side, square) + centrality(square)
            })
        };

        let (owners, mut layers) = ([side, !side], Vec::with_capacity(64));
        for (whose, owner) in owners.into_iter().enumerate() {
            let (king, pawns) = (root.king(owner), root.pieces(owner, Pawn));
            layers.push(turned(&self.kings[whose][region(owner, king)], king));
            layers.push(near(&self.near_king[whose], king));
            let square_of = |pawn| pawn_square(owner, pawn);
            layers.extend(pawns.into_iter().map(|pawn| turned(&self.pawns[whose][square_of(pawn)], pawn)));
            let bases = pawns & attacks::pawns(!owner, pawns) & !facts.attacks[owner];
            for (table, pawns) in [
                (&self.near_passed[whose], facts.passed[owner]),
                (&self.near_weak[whose], pawns & !facts.attack_span[owner] & facts.half_open_files[!owner]),
                (&self.near_chain_base[whose], bases & root.pieces(!owner, Pawn).forward(!owner)),
            ] {
                layers.extend(pawns.into_iter().map(|pawn| near(table, pawn)));
            }
            for (table, kind) in self.near_piece[whose].iter().zip([Knight, Bishop, Rook, Queen]) {
                layers.extend(root.pieces(owner, kind).into_iter().map(|piece| near(table, piece)));
            }
        }
        let (ours, theirs) = (root.pieces(side, Pawn), root.pieces(!side, Pawn));
        layers.extend((ours & facts.attacks[!side]).into_iter().map(|pawn| near(&self.near_lever, pawn)));
        layers.extend((ours & theirs.forward(!side)).into_iter().map(|pawn| near(&self.near_locked, pawn)));
        layers.push(by_traits(&self.open_files, owners.map(|owner| facts.half_open_files[owner])));
        layers.push(by_traits(&self.holes, owners.map(|owner| !facts.attack_span[owner])));
        layers.push(by_traits(&self.bishops, owners.map(|owner| colours(root.pieces(owner, Bishop)))));
        layers
    }
}

/// Each square of the first two ranks is a region, and the rest of the half board makes four more.
fn region(side: Color, king: Square) -> usize {
    match advance(side, king) {
        rank @ 0..2 => 4 * rank + centrality(king),
        2..4 => 8 + centrality(king) / 2,
        _ => 10 + centrality(king) / 2,
    }
}

/// The squares that are of the same colour as any of these.
fn colours(squares: Bitboard) -> Bitboard {
    let met = [Bitboard::DARK, Bitboard::LIGHT].into_iter().filter(|&colour| (colour & squares).any());
    met.fold(Bitboard::EMPTY, |all, colour| all | colour)
}
