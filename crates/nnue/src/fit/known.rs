//! Quiet positions of known value.
//!
//! They are 4,096 training records in random order, drawn evenly from those under 600 centipawns that version 0.1.1
//! gave for `tabia datagen --positions 60000 --nodes 100 --evaluator nnue --seed 7`.

use tabia_board::{Bitboard, Color};

use crate::position::Position;

pub(super) const COUNT: usize = 4096;
const RECORDS: &[u8; 32 * COUNT] = include_bytes!("../../networks/known-positions.bin");

/// The positions, each with White to move, and their scores in centipawns.
pub(super) fn positions() -> impl Iterator<Item = (Position, f64)> {
    RECORDS.as_chunks().0.iter().filter_map(read)
}

fn read(record: &[u8; 32]) -> Option<(Position, f64)> {
    let (occupied, rest) = record.split_first_chunk()?;
    let (codes, rest) = rest.split_first_chunk()?;
    let (mut sides, mut kinds) = ([0; 2], [0; 6]);
    for (place, square) in Bitboard(u64::from_le_bytes(*occupied)).into_iter().enumerate() {
        let code = (u128::from_le_bytes(*codes) >> (4 * place)) as usize;
        sides[code >> 3 & 1] |= 1 << square.index();
        kinds[code & 7] |= 1 << square.index();
    }
    Some((Position::new(sides, kinds, Color::White).ok()?, i16::from_le_bytes(*rest.first_chunk()?).into()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_record_is_read() {
        assert_eq!(super::positions().filter(|(_, score)| score.abs() < 600.0).count(), super::COUNT);
    }
}
