//! Numbers that can be set by name, so that a tuner can move them.

use std::ops::RangeInclusive;

/// A mutable reference to one tunable parameter of an evaluator or a search policy, with its name and range.
/// [`tunables!`](crate::tunables) creates these.
#[derive(Debug)]
#[non_exhaustive]
pub struct TunableMut<'a> {
    /// Its name, which is also that of its UCI option.
    pub name: &'static str,
    /// The parameter's current value.
    pub value: &'a mut i32,
    /// The values that are allowed.
    pub range: RangeInclusive<i32>,
    /// What it means, for the engine's listing of its tunables. It may be empty.
    pub description: &'static str,
}

impl<'a> TunableMut<'a> {
    /// A tunable with this name and range, and no description.
    pub const fn new(name: &'static str, value: &'a mut i32, range: RangeInclusive<i32>) -> Self {
        Self { name, value, range, description: "" }
    }

    /// Sets the description.
    #[must_use]
    pub const fn description(mut self, description: &'static str) -> Self {
        self.description = description;
        self
    }
}

/// Declares a struct of tunable numbers, one a line, each with its default and its range.
///
/// The struct has an `i32` field for each number, implements `Clone` and `Default`, and has a method `lend` that
/// returns mutable references to all of them. Return its result from
/// [`Evaluator::tunables`](crate::Evaluator::tunables), or from a policy's hook of the same name. Each number then
/// becomes a line in the output of the `spsa` command, and a hidden UCI option that `uci all` lists. The engine's
/// command `tunables` shows each with its doc comment.
///
/// ```
/// use tabia_board::Board;
/// use tabia_eval::{Evaluator, Score, TunableMut, tunables};
///
/// tunables! {
///     struct Mobility;
///     /// The centipawns that each legal move is worth.
///     move_value = 4 in 0..=20;
///     tempo = 10 in -10..=40;
/// }
///
/// impl Evaluator for Mobility {
///     fn evaluate(&mut self, board: &Board) -> Score {
///         Score::new(self.move_value * board.count_moves() as i32 + self.tempo)
///     }
///
///     fn tunables(&mut self) -> Vec<TunableMut<'_>> {
///         self.lend()
///     }
/// }
///
/// assert_eq!(Mobility::default().evaluate(&Board::start()), Score::new(90));
/// assert_eq!(Mobility::default().tunables()[0].description, "The centipawns that each legal move is worth.");
/// ```
///
/// A default outside its range does not compile:
///
/// ```compile_fail
/// tabia_eval::tunables! { struct Numbers; margin = 500 in 0..=200; }
/// ```
#[macro_export]
macro_rules! tunables {
    (@text doc = $text:expr) => { $text };
    (@text $($other:tt)*) => { "" };
    (
        $(#[$attribute:meta])* $visibility:vis struct $struct:ident;
        $($(#[$($doc:tt)*])* $name:ident = $default:literal in $min:literal..=$max:literal;)*
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        $visibility struct $struct {
            $($(#[$($doc)*])* pub(crate) $name: i32,)*
        }

        $(const _: () = assert!(
            matches!($default, $min..=$max),
            concat!("the default of ", stringify!($name), " is outside its range"),
        );)*

        impl ::core::default::Default for $struct {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl $struct {
            pub(crate) fn lend(&mut self) -> ::std::vec::Vec<$crate::TunableMut<'_>> {
                ::std::vec![$(
                    $crate::TunableMut::new(stringify!($name), &mut self.$name, $min..=$max)
                        .description(concat!($($crate::tunables!(@text $($doc)*)),*).trim()),
                )*]
            }
        }
    };
}
