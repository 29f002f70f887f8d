//! The numbers of the search. Each is declared once, here, with its default and its range.

use std::collections::HashSet;

use tabia_engine::TimePlan;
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
    /// The numbers that the tree reads.
    pub(crate) struct TreeTunables;

    aspiration_depth = 4 in 2..=8;
    aspiration_window = 13 in 4..=60;

    reverse_futility_depth = 8 in 2..=14;
    reverse_futility_base = -2 in -40..=100;
    reverse_futility_margin = 80 in 20..=200;
    reverse_futility_improving = 59 in 0..=150;
    reverse_futility_worsening = 13 in 0..=50;
    reverse_futility_safe = 20 in 0..=80;
    razoring_margin = 242 in 100..=800;
    null_move_margin = 102 in 0..=300;
    null_move_reduction = 4 in 2..=6;
    null_move_depth_divisor = 4 in 2..=8;
    null_move_surplus_divisor = 180 in 50..=500;
    null_move_verification_depth = 12 in 6..=24;
    lopsided_score = 400 in 100..=1000;
    zugzwang_moves = 10 in 0..=20;
    probcut_margin = 180 in 60..=400;
    table_probcut_margin = 350 in 100..=800;
    internal_reduction_depth = 4 in 2..=8;

    late_move_base = 3 in 1..=10;
    futility_depth = 8 in 2..=12;
    futility_base = 83 in 0..=300;
    futility_margin = 63 in 30..=250;
    noisy_futility_base = 245 in 0..=500;
    noisy_futility_margin = 118 in 20..=300;
    history_pruning_margin = 4893 in 500..=12000;
    see_quiet_margin = 26 in 5..=100;
    see_noisy_margin = 98 in 30..=250;
    ceiling_margin = 100 in 0..=400;
    extended_futility_margin = 200 in 0..=800;
    limited_razoring_margin = 600 in 200..=1500;
    quiescence_margin = 129 in 30..=400;
    lazy_margin = 200 in 0..=1000;
    quiescence_moves = 6 in 2..=8;

    check_extension_plies = 1 in -20..=20;
    singular_depth = 6 in 4..=12;
    singular_margin = 20 in 4..=64;
    low_singular_margin = 34 in 0..=150;
    double_extension_margin = 20 in 2..=100;
    triple_extension_margin = 90 in 20..=300;

    reduction_base = 861 in 0..=2000;
    reduction_factor = 483 in 200..=800;
    reduction_noisy = 944 in 0..=2500;
    reduction_principal = 935 in 0..=2500;
    reduction_pv_node = 343 in 0..=2000;
    reduction_cut_node = 1314 in 0..=2500;
    reduction_not_improving = 723 in 0..=2000;
    reduction_check = 879 in 0..=2000;
    reduction_killer = 421 in 0..=2000;
    reduction_noisy_table_move = 603 in 0..=2000;
    reduction_table_low = 396 in 0..=2000;
    reduction_table_deep = 400 in 0..=2000;
    reduction_alpha_raised = 400 in 0..=2000;
    reduction_history = 105 in 20..=300;
    reduction_refuted = 843 in 0..=2000;
    hindsight_margin = 83 in 20..=300;
    deeper_margin = 33 in 10..=150;

    history_bonus = 295 in 50..=600;
    history_malus = 226 in 50..=600;
    history_swing = 10 in 0..=30;
    history_limit = 2406 in 500..=4000;
    history_table_cutoff = 10 in 0..=24;
    history_early_refuted = 6 in 0..=24;
    history_previous_move = 12 in 0..=32;
    history_previous_all = 3 in 0..=16;
    history_research = 5 in 0..=24;
    history_kept = 13 in 4..=16;

    correction_weight = 94 in 20..=250;
    doubt_reduction = 6 in 0..=30;
    doubt_reverse_futility = 9 in 0..=32;
    doubt_futility = 3 in 0..=32;
    material_scale = -3 in -16..=16;
}

/// The margins, depths and factors of the search and of its time plan, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tunables {
    pub(crate) tree: TreeTunables,
    pub(crate) time: TimePlan,
}

impl Tunables {
    pub(crate) fn lend(&mut self) -> Vec<TunableMut<'_>> {
        self.tree.lend().into_iter().chain(self.time.tunables()).collect()
    }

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
