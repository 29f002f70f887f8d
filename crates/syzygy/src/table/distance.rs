//! What a DTZ subtable's values stand for.

use tabia_board::Color;

use super::Damage;
use super::cursor::Cursor;
use crate::WdlScore;

const BLACK_TO_MOVE: u8 = 1;
const HAS_MAPS: u8 = 2;
const WINS_IN_PLIES: u8 = 4;
const LOSSES_IN_PLIES: u8 = 8;
const HAS_WIDE_MAPS: u8 = 16;

pub(super) struct Distances {
    flags: u8,
    /// Maps from a stored value to a distance, with the most common distance first. There is one map each for wins,
    /// losses, cursed wins and blessed losses.
    maps: [Vec<u16>; 4],
}

impl Distances {
    pub(super) fn new(flags: u8) -> Self {
        Self { flags, maps: Default::default() }
    }

    pub(super) fn read_maps(&mut self, cursor: &mut Cursor<'_>) -> Result<(), Damage> {
        if !self.has(HAS_MAPS) {
            return Ok(());
        }
        let is_wide = self.has(HAS_WIDE_MAPS);
        cursor.align(if is_wide { 2 } else { 1 })?;
        let mut number = || if is_wide { cursor.u16() } else { cursor.u8().map(u16::from) };
        for map in &mut self.maps {
            *map = (0..number()?).map(|_| number()).collect::<Result<_, _>>()?;
        }
        Ok(())
    }

    /// The one side to move that is stored.
    pub(super) fn side_to_move(&self) -> Color {
        if self.has(BLACK_TO_MOVE) { Color::Black } else { Color::White }
    }

    pub(super) fn dtz(&self, value: u16, score: WdlScore) -> Result<i32, Damage> {
        let (map, is_in_plies) = match score {
            WdlScore::Win => (&self.maps[0], self.has(WINS_IN_PLIES)),
            WdlScore::Loss => (&self.maps[1], self.has(LOSSES_IN_PLIES)),
            WdlScore::CursedWin => (&self.maps[2], false),
            WdlScore::BlessedLoss => (&self.maps[3], false),
            WdlScore::Draw => return Ok(0),
        };
        let distance =
            if self.has(HAS_MAPS) { *map.get(usize::from(value)).ok_or(Damage::Distance)? } else { value };
        let plies = i32::from(distance) * if is_in_plies { 1 } else { 2 };
        Ok(score.least_dtz() + score.signum() * plies)
    }

    fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}
