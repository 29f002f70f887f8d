//! The hidden layer's sums for one position.

use std::fmt;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use tabia_board::{Color, Piece, Square};

use crate::inputs::View;
use crate::network::Network;
use crate::position::{Position, PositionError};
use crate::refresh::RefreshCache;
use crate::simd::{self, Block};
use crate::transformer::Change;
use crate::weights::Weights;

/// A network's hidden layer for one [`Position`], from both sides' views. It is for an engine with a board and a search
/// of its own, which keeps an accumulator for each ply and chooses when to update them.
///
/// An accumulator stores its network and its position, and handles king buckets and mirroring itself. So any
/// accumulator can be the parent in an update, and the score is the same. The more alike the two positions are, the
/// less work the update takes.
///
/// ```
/// use tabia_nnue::{Accumulator, Network, Piece, Position, RefreshCache, Square};
///
/// # let network = Network::from_bytes(&[0; 1542 * 16 + 2])?;
/// # let start = Position::from(&tabia_board::Board::start());
/// let mut cache = RefreshCache::new();
/// let root = Accumulator::new(&network, &start);
/// let mut child = root.clone();
///
/// // Either say what a move removes and adds,
/// child.apply(&root, &[(Piece::WhitePawn, Square::E2)], &[(Piece::WhitePawn, Square::E4)], &mut cache)?;
/// let (score, position) = (child.evaluate(), *child.position());
/// // or give the position after it.
/// child.update(&root, &position, &mut cache);
/// assert_eq!(child.evaluate(), score);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Accumulator {
    weights: Arc<Weights>,
    pub(crate) level: Level,
    position: Position,
    views: [View; 2],
    /// White's sums and then Black's.
    sums: Box<[Block]>,
}

impl Accumulator {
    /// The accumulator of a position. This allocates, so make a search's stack once, and then reuse it.
    pub fn new(network: &Network, position: &Position) -> Self {
        Self::on(simd::best(), network, position)
    }

    pub(crate) fn on(level: Level, network: &Network, position: &Position) -> Self {
        let (weights, views) = (network.weights.clone(), Default::default());
        let sums = vec![Block::default(); 2 * weights.transformer.len()].into();
        let mut accumulator = Self { weights, level, position: *position, views, sums };
        accumulator.refresh(position, &mut RefreshCache::new());
        accumulator
    }

    /// The position that the accumulator holds.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Recomputes the accumulator for any position, without a parent. It starts from the cached sums of the last
    /// position that was refreshed in the same king buckets, so an engine that keeps no stack can call only this.
    pub fn refresh(&mut self, position: &Position, cache: &mut RefreshCache) {
        self.position = *position;
        for side in Color::ALL {
            self.refresh_side(side, cache);
        }
    }

    #[inline(never)]
    fn refresh_side(&mut self, side: Color, cache: &mut RefreshCache) {
        let (weights, len) = (&*self.weights, self.weights.transformer.len());
        self.views[side.index()] = weights.transformer.view(&self.position, side);
        let sums = &mut self.sums[side.index() * len..][..len];
        dispatch!(self.level, simd => cache.refresh(simd, weights, (&self.position, side), sums));
    }

    /// Updates the accumulator to `position`, from the differences between that and the parent's position. The
    /// accumulator switches to the parent's network if its own is different.
    #[inline]
    pub fn update(&mut self, parent: &Self, position: &Position, cache: &mut RefreshCache) {
        if !Arc::ptr_eq(&self.weights, &parent.weights) {
            self.clone_from(parent);
        }
        self.position = *position;
        dispatch!(self.level, simd => self.update_with(simd, parent, cache));
    }

    /// Updates the accumulator to the position after a move from the parent's, given the pieces that the move removes
    /// and adds.
    ///
    /// # Errors
    /// As [`Position::after`]. The accumulator is then unchanged.
    #[inline]
    pub fn apply(
        &mut self,
        parent: &Self,
        removed: &[(Piece, Square)],
        added: &[(Piece, Square)],
        cache: &mut RefreshCache,
    ) -> Result<(), PositionError> {
        parent.position.after(removed, added).map(|position| self.update(parent, &position, cache))
    }

    #[inline(always)]
    fn update_with(&mut self, simd: impl Simd, parent: &Self, cache: &mut RefreshCache) {
        let change = match parent.weights.transformer.piece_squares {
            Some(_) => Change::between(&parent.position, &self.position),
            None => Some(Change::Null),
        };
        let is_updated = [
            self.update_side(simd, parent, Color::White, change, cache),
            self.update_side(simd, parent, Color::Black, change, cache),
        ];
        if parent.weights.transformer.other.is_some() {
            self.update_other_inputs(parent, is_updated, cache);
        }
    }

    /// Updates one side's sums for the piece-square inputs. Returns false if it had to refresh instead, which covers
    /// any other inputs too.
    #[inline(always)]
    fn update_side(
        &mut self,
        simd: impl Simd,
        parent: &Self,
        side: Color,
        change: Option<Change>,
        cache: &mut RefreshCache,
    ) -> bool {
        let transformer = &parent.weights.transformer;
        let (view, len) = (transformer.view(&self.position, side), transformer.len());
        let Some(change) = change.filter(|_| view == parent.views[side.index()]) else {
            self.refresh_side(side, cache);
            return false;
        };
        self.views[side.index()] = view;
        let sums = &mut self.sums[side.index() * len..][..len];
        transformer.update(simd, (side, view), change, &parent.sums[side.index() * len..], sums);
        true
    }

    #[inline(never)]
    fn update_other_inputs(&mut self, parent: &Self, is_needed: [bool; 2], cache: &mut RefreshCache) {
        let Some(other) = &parent.weights.transformer.other else { return };
        let is_known = other.changes(&parent.position, &self.position, &mut cache.changes_of_both);
        let len = self.sums.len() / 2;
        for side in Color::ALL.into_iter().filter(|side| is_needed[side.index()]) {
            if is_known[side.index()] {
                let (changes, sums) =
                    (&cache.changes_of_both[side.index()], &mut self.sums[side.index() * len..][..len]);
                dispatch!(self.level, simd => other.apply(simd, changes, sums));
            } else {
                self.refresh_side(side, cache);
            }
        }
    }

    /// The network's score in centipawns, for the side to move.
    #[inline]
    pub fn evaluate(&self) -> i32 {
        let (white, black) = self.sums.split_at(self.sums.len() / 2);
        let sums = if self.position.side_to_move() == Color::White { [white, black] } else { [black, white] };
        self.weights.head.centipawns(self.level, sums, self.position.occupied())
    }
}

impl Clone for Accumulator {
    fn clone(&self) -> Self {
        Self { weights: self.weights.clone(), sums: self.sums.clone(), ..*self }
    }

    /// Reuses the existing allocation.
    fn clone_from(&mut self, source: &Self) {
        // The reference count is shared between threads, so it is changed only when necessary.
        if !Arc::ptr_eq(&self.weights, &source.weights) {
            self.weights = source.weights.clone();
        }
        (self.level, self.position, self.views) = (source.level, source.position, source.views);
        self.sums.clone_from(&source.sums);
    }
}

impl fmt::Debug for Accumulator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Accumulator").field("position", &self.position).finish_non_exhaustive()
    }
}
