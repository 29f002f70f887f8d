//! The numbers of the search. Each is declared once, here, with its default and its range.

use std::collections::HashSet;

use tabia_eval::{TunableMut, tunables};

/// One tunable number, as [`Tunables::list`] describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tunable {
    /// Its name. Names may change from release to release.
    pub name: &'static str,
    /// Its present value.
    pub value: i32,
    /// The lowest value that it takes.
    pub min: i32,
    /// The highest value that it takes.
    pub max: i32,
}

/// Why a tunable could not be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TunableError {
    /// There is none with this name.
    #[error("the search has no tunable called {0}")]
    Unknown(String),
    /// This value is outside its range.
    #[error("{name} takes {min} to {max}, not {1}", name = .0.name, min = .0.min, max = .0.max)]
    OutOfRange(Tunable, i32),
}

// Margins are centipawns. Reductions are in 1024ths of a ply.
tunables! {
    /// The margins, depths and factors of the search, by name.
    pub struct Tunables;

    aspiration_depth = 4 in 2..=8;
    aspiration_window = 14 in 4..=60;

    reverse_futility_depth = 8 in 2..=14;
    reverse_futility_margin = 70 in 20..=200;
    razoring_margin = 280 in 100..=800;
    null_move_reduction = 4 in 2..=6;
    null_move_depth_divisor = 4 in 2..=8;
    null_move_surplus_divisor = 180 in 50..=500;
    null_move_verification_depth = 12 in 6..=24;
    lopsided_score = 400 in 100..=1000;
    zugzwang_moves = 10 in 0..=20;
    probcut_margin = 180 in 60..=400;
    internal_reduction_depth = 4 in 2..=8;

    late_move_base = 3 in 1..=10;
    futility_depth = 8 in 2..=12;
    futility_base = 90 in 0..=300;
    futility_margin = 90 in 30..=250;
    history_pruning_margin = 3500 in 500..=12000;
    see_quiet_margin = 22 in 5..=100;
    see_noisy_margin = 95 in 30..=250;
    ceiling_margin = 100 in 0..=400;
    extended_futility_margin = 200 in 0..=800;
    limited_razoring_margin = 600 in 200..=1500;
    quiescence_margin = 140 in 30..=400;
    lazy_margin = 200 in 0..=1000;
    quiescence_moves = 6 in 2..=8;

    check_extension_plies = 2 in -20..=20;
    singular_depth = 6 in 4..=12;
    singular_margin = 20 in 4..=64;
    double_extension_margin = 18 in 2..=100;

    reduction_base = 900 in 0..=2000;
    reduction_factor = 430 in 200..=800;
    reduction_noisy = 1000 in 0..=2500;
    reduction_principal = 1000 in 0..=2500;
    reduction_cut_node = 1300 in 0..=2500;
    reduction_not_improving = 600 in 0..=2000;
    reduction_check = 900 in 0..=2000;
    reduction_noisy_table_move = 700 in 0..=2000;
    reduction_history = 110 in 20..=300;
    reduction_refuted = 800 in 0..=2000;
    hindsight_margin = 100 in 20..=300;
    deeper_margin = 45 in 10..=150;

    history_bonus = 280 in 50..=600;
    history_malus = 260 in 50..=600;
    history_swing = 8 in 0..=30;
    history_limit = 2200 in 500..=4000;
    correction_weight = 100 in 20..=250;
}

impl Tunables {
    /// Every tunable, with its value and its range.
    pub fn list(&self) -> Vec<Tunable> {
        describe(self.clone().lend())
    }

    /// Sets one by its name, in any letter case.
    ///
    /// # Errors
    /// If there is no such name, or the value is outside its range.
    pub fn set(&mut self, name: &str, value: i32) -> Result<(), TunableError> {
        assign(self.lend(), name, value)
    }
}

impl Tunable {
    fn of(lent: &TunableMut<'_>) -> Self {
        Self { name: lent.name, value: *lent.value, min: *lent.range.start(), max: *lent.range.end() }
    }
}

/// Of two with one name, the first hides the second.
pub(crate) fn describe<'a>(lent: impl IntoIterator<Item = TunableMut<'a>>) -> Vec<Tunable> {
    let mut names = HashSet::new();
    lent.into_iter()
        .filter(|lent| names.insert(lent.name.to_ascii_lowercase()))
        .map(|lent| Tunable::of(&lent))
        .collect()
}

pub(crate) fn assign(lent: Vec<TunableMut<'_>>, name: &str, value: i32) -> Result<(), TunableError> {
    match lent.into_iter().find(|lent| lent.name.eq_ignore_ascii_case(name)) {
        Some(lent) if lent.range.contains(&value) => {
            *lent.value = value;
            Ok(())
        }
        Some(lent) => Err(TunableError::OutOfRange(Tunable::of(&lent), value)),
        None => Err(TunableError::Unknown(name.to_owned())),
    }
}
