//! All the weights of the standard oracle.

use std::sync::{Arc, LazyLock};

use tabia_board::{PieceKind, Square};

use super::choice::{Choice, Chosen};
use super::class::Class;
use super::king::KingTable;
use super::material::MaterialTable;
use super::narrowing::Narrowing;
use super::optional::Optional;
use super::pawns::PawnTable;
use super::posn::PosnTable;
use super::race::RaceTable;
use super::root_squares::RootSquares;
use super::specialists::{Specialist, Specialists};
use crate::{DrawScaling, Name, Part, Weight, part};

part! {
    /// The base weights, which are a complete evaluation by themselves, and the adjustments that depend on the root.
    #[derive(Clone, Debug, Default)]
    pub(super) struct Parameters {
        pub(super) base: Tables,
        pub(super) scaling: DrawScaling,
        class: Classes,
        pub(super) root: RootSquares,
        pub(super) choice: Choice,
        specialist: Specialists,
        pub(super) narrowing: Optional<Narrowing>,
    }
}

part! {
    #[derive(Clone, Debug, Default)]
    struct Classes {
        short_against_short: Box<Tables>,
        short_against_long: Box<Tables>,
        long_against_short: Box<Tables>,
        long_against_long: Box<Tables>,
        closed_centre: Box<Tables>,
        ending: Box<Tables>,
        pawn_ending: Box<Tables>,
        queenless: Box<Tables>,
        rook_ending: Box<Tables>,
        minor_ending: Box<Tables>,
        queen_ending: Box<Tables>,
        opposite_bishops: Box<Tables>,
    }
}

part! {
    /// One side's weights.
    #[derive(Clone, Debug, Default)]
    pub(super) struct Tables {
        pub(super) material: MaterialTable,
        pub(super) squares: Squares,
        pub(super) pawns: PawnTable,
        pub(super) king: KingTable,
        pub(super) race: RaceTable,
        pub(super) posn: PosnTable,
    }
}

/// By rank from the side's own, then by file.
type Grid = [[Weight; 8]; 8];

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct Squares {
        pawn: Grid,
        knight: Grid,
        bishop: Grid,
        rook: Grid,
        queen: Grid,
        king: Grid,
    }
}

impl Parameters {
    /// The weights that ship with the crate, read once.
    pub(super) fn built_in() -> &'static Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Parameters>> = LazyLock::new(|| {
            let mut parameters = Parameters::default();
            let mut weights = weights_in_order(include_str!("../../weights/standard.weights"));
            parameters.visit_mut(&Name::ROOT, &mut |_, table| {
                table.fill_with(|| weights.next().unwrap_or_default())
            });
            parameters.into()
        });
        &BUILT_IN
    }

    /// The base with the additions of these classes, and with only the chosen terms.
    pub(super) fn combined(&self, classes: &[Class], chosen: Chosen) -> Tables {
        let mut tables = self.base.clone();
        for class in classes {
            tables.add(match class {
                Class::ShortAgainstShort => &self.class.short_against_short,
                Class::ShortAgainstLong => &self.class.short_against_long,
                Class::LongAgainstShort => &self.class.long_against_short,
                Class::LongAgainstLong => &self.class.long_against_long,
                Class::ClosedCentre => &self.class.closed_centre,
                Class::Ending => &self.class.ending,
                Class::PawnEnding => &self.class.pawn_ending,
                Class::Queenless => &self.class.queenless,
                Class::RookEnding => &self.class.rook_ending,
                Class::MinorEnding => &self.class.minor_ending,
                Class::QueenEnding => &self.class.queen_ending,
                Class::OppositeBishops => &self.class.opposite_bishops,
            });
        }
        tables.race.specialist = match classes.last() {
            Some(Class::PawnEnding) => Specialist::PawnEnding(self.specialist.pawn_ending.clone().into()),
            Some(Class::RookEnding) => Specialist::RookEnding(self.specialist.rook_ending.clone().into()),
            Some(Class::OppositeBishops) => {
                Specialist::OppositeBishops(self.specialist.opposite_bishops.clone().into())
            }
            _ => Specialist::None,
        };
        tables.posn.king_attack.is_left_out.0 = !chosen.king_attack;
        if !chosen.races {
            tables.race = RaceTable::default();
        }
        tables
    }
}

/// The weights of a file, without their names. Matching the names would take milliseconds at every start, so a test
/// checks instead that the built-in file has every table, in order, as the tuner writes it.
fn weights_in_order(text: &str) -> impl Iterator<Item = Weight> {
    let mut rest = text.as_bytes();
    std::iter::from_fn(move || {
        rest = &rest[rest.iter().position(|&byte| byte == b'(')? + 1..];
        let middlegame = take_number(&mut rest)?;
        rest = rest.get(", ".len()..)?;
        Some(Weight::new(middlegame, take_number(&mut rest)?))
    })
}

/// Reads a number from the front of `text`. It does not branch on the sign, which the processor cannot predict.
fn take_number(text: &mut &[u8]) -> Option<i32> {
    let (is_negative, mut size) = (*text.first()? == b'-', 0);
    *text = &text[usize::from(is_negative)..];
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        (size, *text) = (10 * size + i32::from(digit - b'0'), rest);
    }
    Some(size * (1 - 2 * i32::from(is_negative)))
}

impl Tables {
    fn add(&mut self, other: &Self) {
        let mut additions = Vec::with_capacity(size_of::<Self>() / size_of::<Weight>());
        other.visit(&Name::ROOT, &mut |_, weights| additions.extend_from_slice(weights));
        let mut additions = additions.into_iter();
        self.visit_mut(&Name::ROOT, &mut |_, weights| {
            weights.iter_mut().zip(&mut additions).for_each(|(weight, addition)| *weight += addition);
        });
    }
}

impl Squares {
    /// `square` is as White sees it.
    pub(super) fn get(&self, kind: PieceKind, square: Square) -> Weight {
        let grids = [&self.pawn, &self.knight, &self.bishop, &self.rook, &self.queen, &self.king];
        grids[kind.index()][square.rank().index()][square.file().index()]
    }
}
