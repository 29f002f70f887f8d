//! A position as the trainer keeps it.

use bytemuck::{Pod, Zeroable};
use tabia_board::{Bitboard, Color, Square};
use tabia_nnue::Position;

use crate::data::Sample;

/// A position with White to move, and the points that it should predict.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Example {
    occupied: u64,
    /// Four bits for each occupied square: the kind of piece, and 6 more if it is Black's.
    pieces: [u8; 16],
    pub(super) points: f32,
    /// Each side's king square, counted from that side's own first rank.
    kings: [u8; 2],
    /// 7 if left and right are exchanged, and otherwise 0.
    flip: u8,
    pub(super) men: u8,
}

impl Example {
    pub(super) fn new(Sample { board, .. }: &Sample, points: f32) -> Self {
        let mut pieces = 0;
        for (place, piece) in board.occupied().into_iter().filter_map(|on| board.piece_on(on)).enumerate() {
            let code = piece.kind().index() + if piece.color() == Color::White { 0 } else { 6 };
            pieces |= (code as u128) << (4 * place);
        }
        let kings = Color::ALL.map(|side| board.king(side).relative_to(side) as u8);
        let (occupied, men) = (board.occupied().0, board.occupied().len() as u8);
        Self { occupied, pieces: pieces.to_le_bytes(), points, kings, flip: 0, men }
    }

    pub(super) fn with_files_flipped(self, is_flipped: bool) -> Self {
        Self { flip: if is_flipped { 7 } else { 0 }, ..self }
    }

    /// Unpacks the position. It is `None` only if the temporary file was damaged.
    pub(super) fn position(&self) -> Option<Position> {
        let (mut sides, mut kinds, mut codes) = ([0; 2], [0; 6], u128::from_le_bytes(self.pieces));
        for square in Bitboard(self.occupied) {
            let (code, bit) = ((codes & 15) as usize, 1 << (square as u8 ^ self.flip));
            sides[usize::from(code >= 6)] |= bit;
            kinds[code % 6] |= bit;
            codes >>= 4;
        }
        Position::new(sides, kinds, Color::White).ok()
    }

    /// The square of a side's king, as that side sees it. Side 0 is the mover.
    #[inline(always)]
    pub(super) fn king(&self, side: usize) -> Square {
        Square::ALL[usize::from(self.kings[side] ^ self.flip) % Square::COUNT]
    }

    /// Writes the active piece-squares of a side into `features`. `flip` is 7 if that side's king square makes the
    /// inputs mirrored, and otherwise 0.
    #[inline(always)]
    pub(super) fn features(&self, side: usize, flip: u8, features: &mut [u16; 32]) {
        let turn = u16::from(flip ^ self.flip) ^ if side == 0 { 0 } else { 56 };
        // All 32 at once and without a branch, so that this is a few vector instructions.
        for (pair, codes) in features.as_chunks_mut::<2>().0.iter_mut().zip(self.pieces) {
            *pair = [u16::from(codes & 15), u16::from(codes >> 4)];
        }
        for feature in features.iter_mut() {
            let code = *feature + 6 * side as u16;
            *feature = (64 * code.min(code.wrapping_sub(12))) ^ turn;
        }
        for (feature, square) in features.iter_mut().zip(Bitboard(self.occupied)) {
            *feature ^= square as u16;
        }
    }
}
