//! The search's tunable parameters, each with its default and its range. Numbers that are not tunable stay beside the
//! code that uses them, and the time manager's parameters are declared in `tabia-engine`.

use std::collections::HashSet;

use tabia_engine::TimePlan;
use tabia_eval::{TunableMut, tunables};

/// One tunable number, as [`Searcher::all_tunables`](crate::Searcher::all_tunables) describes it.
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
    /// What it means: the doc comment of its declaration.
    pub description: &'static str,
}

/// Why a tunable could not be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TunableError {
    /// There is no tunable with this name.
    #[error("the search has no tunable called {0}")]
    Unknown(String),
    /// The value is outside the tunable's range.
    #[error("{name} takes {min} to {max}, not {1}", name = .0.name, min = .0.min, max = .0.max)]
    OutOfRange(Tunable, i32),
}

tunables! {
    /// The numbers that the tree reads.
    pub(crate) struct TreeTunables;

    /// The first iteration that opens with a narrow window.
    aspiration_depth = 4 in 2..=8;
    /// The centipawns that the window reaches on each side of the expected score.
    aspiration_window = 15 in 4..=60;
    /// In 16ths, how much the window grows each time that the score falls outside it.
    aspiration_growth = 12 in 4..=32;

    /// The greatest depth at which reverse futility pruning applies.
    reverse_futility_depth = 10 in 2..=14;
    /// The centipawns above beta that reverse futility pruning needs, before those for each ply.
    reverse_futility_base = 27 in -40..=100;
    /// The centipawns added to the reverse futility margin for each ply of depth.
    reverse_futility_margin = 52 in 20..=200;
    /// The centipawns added to the reverse futility margin, times the square of the depth.
    reverse_futility_growth = 8 in 0..=20;
    /// The centipawns off the reverse futility margin if the static score is improving.
    reverse_futility_improving = 55 in 0..=150;
    /// The centipawns off the reverse futility margin if the opponent's move lowered its own score.
    reverse_futility_worsening = 27 in 0..=50;
    /// The centipawns off the reverse futility margin if none of the mover's pieces is threatened.
    reverse_futility_safe = 32 in 0..=80;
    /// The centipawns below alpha, for each ply of depth, at which a node drops into quiescence.
    razoring_margin = 280 in 100..=800;
    /// The centipawns above beta that the static score needs for a null move, before those for each ply.
    null_move_margin = 74 in 0..=300;
    /// The centipawns off the null move margin for each ply of depth.
    null_move_depth_margin = 14 in 0..=50;
    /// The centipawns off the null move margin if the static score is improving.
    null_move_improving = 67 in 0..=150;
    /// The plies that the search after a null move always loses.
    null_move_reduction = 4 in 2..=6;
    /// The search after a null move loses another ply for each so many of depth.
    null_move_depth_divisor = 3 in 2..=8;
    /// The search after a null move loses another ply for each so many centipawns above beta, up to three.
    null_move_surplus_divisor = 76 in 50..=500;
    /// The least depth at which a null move's cutoff is checked by a search of real moves.
    null_move_verification_depth = 12 in 6..=24;
    /// The centipawns at the root from which the search expects a mate, and prunes less around the kings.
    lopsided_score = 400 in 100..=1000;
    /// A side with fewer legal moves than this may be in zugzwang.
    zugzwang_moves = 10 in 0..=20;
    /// The centipawns by which a capture must beat beta in ProbCut's shallow search.
    probcut_margin = 122 in 60..=400;
    /// The centipawns by which a shallow result from the table must beat beta to end a node.
    table_probcut_margin = 297 in 100..=800;
    /// The least depth at which a node with no move from the table loses a ply.
    internal_reduction_depth = 3 in 2..=8;

    /// The moves after which quiet ones are skipped, before those for the depth.
    late_move_base = 4 in 1..=10;
    /// In 16ths of a move, what is added to that count, times the square of the depth.
    late_move_factor = 20 in 8..=40;
    /// In 16,384ths, how much that count grows for each centipawn by which the static score is above alpha.
    late_move_lead = 45 in 0..=100;
    /// In 1024ths of a ply, how much deeper a quiet move is judged to be at a present or former PV node.
    pruning_principal = 1942 in 0..=4000;
    /// In 1024ths of a ply, how much deeper a quiet move is judged to be for each 1024 of its history.
    pruning_history = 124 in 0..=300;
    /// The greatest depth at which futility pruning applies.
    futility_depth = 8 in 2..=12;
    /// The centipawns below alpha at which quiet moves are skipped, before those for each ply.
    futility_base = 41 in 0..=300;
    /// The centipawns added to the futility margin of quiet moves for each ply of depth.
    futility_margin = 50 in 30..=250;
    /// The centipawns added to the futility margin of a quiet move for each 4096 of its history.
    futility_history = 11 in 0..=40;
    /// The centipawns below alpha, beyond its victim, at which a losing capture is skipped at depth 2.
    noisy_futility_base = 158 in 0..=500;
    /// The centipawns added to the futility margin of losing captures for each ply of depth.
    noisy_futility_margin = 83 in 20..=300;
    /// A quiet move is skipped if its history is this far below zero for each ply of depth.
    history_pruning_margin = 5471 in 500..=12000;
    /// The centipawns that a quiet move may lose in the exchange, times the square of the depth.
    see_quiet_margin = 21 in 5..=100;
    /// The centipawns that a capture may lose in the exchange for each ply of depth.
    see_noisy_margin = 131 in 30..=250;
    /// The centipawns short of its goal that a move must seem before the evaluator is asked for its ceiling.
    ceiling_margin = 100 in 0..=400;
    /// The centipawns by which a move's ceiling must miss alpha for it to be skipped at depth 2.
    extended_futility_margin = 200 in 0..=800;
    /// The centipawns by which a move's ceiling must miss alpha for it to lose a ply at depth 3.
    limited_razoring_margin = 600 in 200..=1500;
    /// The centipawns that delta pruning allows a capture to gain beyond its victim.
    quiescence_margin = 72 in 30..=400;
    /// The centipawns below alpha at which the evaluator may stop early.
    lazy_margin = 200 in 0..=1000;
    /// The ply of quiescence, counted from 1, from which a node tries one capture instead of two.
    quiescence_moves = 6 in 2..=8;

    /// The plies beyond the iteration's depth to which check extensions may take a line.
    check_extension_plies = 2 in -20..=20;
    /// The least depth at which the table's move is tested for being singular.
    singular_depth = 6 in 4..=12;
    /// In 16ths of a centipawn for each ply of depth, how far the other moves must fall short of a singular one.
    singular_margin = 29 in 4..=64;
    /// The centipawns below alpha at which a shallow cut node extends the table's move without a test.
    low_singular_margin = 15 in 0..=150;
    /// The further centipawns by which the other moves must fall short for a second ply of extension.
    double_extension_margin = 3 in 2..=100;
    /// The further centipawns by which the other moves must fall short for a third ply of extension.
    triple_extension_margin = 69 in 20..=300;

    /// In 1024ths of a ply, the reduction of every late move.
    reduction_base = 1126 in 0..=2000;
    /// In 1024ths of a ply, the reduction for each unit of ln(depth) times ln(move number).
    reduction_factor = 341 in 200..=800;
    /// In 1024ths of a ply, how much less a capture or a promotion is reduced.
    reduction_noisy = 1750 in 0..=2500;
    /// In 1024ths of a ply, how much less is reduced in a position that has been on the principal variation.
    reduction_principal = 1104 in 0..=2500;
    /// In 1024ths of a ply, how much less is reduced at a PV node.
    reduction_pv_node = 276 in 0..=2000;
    /// In 1024ths of a ply, how much less is reduced at the root.
    reduction_root = 709 in 0..=2000;
    /// In 1024ths of a ply, how much more is reduced where a cutoff is expected.
    reduction_cut_node = 1768 in 0..=2500;
    /// In 1024ths of a ply, how much more is reduced at a cut node that has no move from the table.
    reduction_no_table_move = 454 in 0..=2000;
    /// In 1024ths of a ply, how much more is reduced if the static score is not improving.
    reduction_not_improving = 1176 in 0..=2000;
    /// In 1024ths of a ply, how much less a check is reduced.
    reduction_check = 1495 in 0..=2000;
    /// In 1024ths of a ply, how much less a way out of check is reduced.
    reduction_evasion = 528 in 0..=2000;
    /// In 1024ths of a ply, how much less the killer move is reduced.
    reduction_killer = 672 in 0..=2000;
    /// In 1024ths of a ply, how much more is reduced if the table's move is a capture or a promotion.
    reduction_noisy_table_move = 334 in 0..=2000;
    /// In 1024ths of a ply, how much more is reduced at a former PV node whose stored score is at most alpha.
    reduction_table_low = 546 in 0..=2000;
    /// In 1024ths of a ply, how much less is reduced at a former PV node whose stored result is deep enough.
    reduction_table_deep = 141 in 0..=2000;
    /// In 1024ths of a ply, how much more is reduced at a PV node once a move has raised alpha; if negative, less.
    reduction_alpha_raised = -413 in -1000..=2000;
    /// In 1024ths of a ply, how much less a quiet move is reduced for each 1024 of its history.
    reduction_history = 60 in 20..=300;
    /// In 1024ths of a ply, how much less any other move is reduced for each 1024 of its history.
    reduction_noisy_history = 277 in 0..=500;
    /// In 4096ths of a ply, how much more a quiet move is reduced for each centipawn that its node is below alpha.
    reduction_deficit = 9 in 0..=60;
    /// In 1024ths of a ply, how much more is reduced once two replies have caused cutoffs.
    reduction_refuted = 1361 in 0..=2000;
    /// The centipawns of static score that a reduced move must lose for its search to lose another ply.
    hindsight_margin = 122 in 20..=300;
    /// The centipawns by which a reduced move must beat the best score, with two more a ply, to be searched a ply deeper.
    deeper_margin = 31 in 10..=150;

    /// The reward in the histories for the best move, for each ply of depth.
    history_bonus = 463 in 50..=600;
    /// In 64ths, how much the reward grows for each move that was tried in vain.
    history_bonus_failures = 5 in 0..=16;
    /// The punishment in the histories for a move that was tried in vain, for each ply of depth.
    history_malus = 302 in 50..=600;
    /// In 32nds, how fast a move's punishment shrinks with each move that failed before it.
    history_malus_lateness = 4 in 0..=16;
    /// The reward in the butterfly history for each centipawn by which a quiet move raises the static score.
    history_swing = 13 in 0..=30;
    /// The limit on the usual reward and punishment, which other tunables then scale.
    history_limit = 1586 in 500..=4000;
    /// In 16ths of the usual reward, what a move gets for a cutoff from the table.
    history_table_cutoff = 10 in 0..=24;
    /// In 16ths of the usual punishment, what one of a node's first two moves gets for being refuted.
    history_early_refuted = 8 in 0..=24;
    /// In 8ths of the usual reward, what a move gets when an expected cutoff against it does not come.
    history_previous_move = 22 in 0..=32;
    /// In 16ths of the usual reward, what a move gets when all replies fail low, as expected.
    history_previous_all = 4 in 0..=16;
    /// In 16ths of the usual reward, what a reduced move wins or loses by its second search.
    history_research = 0 in 0..=24;
    /// In 16ths, how much of the butterfly history is kept from one search to the next.
    history_kept = 10 in 4..=16;

    /// In half centipawns, the most that each of the four correction histories adds to a static score.
    correction_weight = 126 in 20..=250;
    /// In quarters, what a correction history learns for each centipawn of error and ply of depth.
    correction_rate = 19 in 4..=40;
    /// In 1024ths of a ply, how much less is reduced for each centipawn of correction.
    doubt_reduction = 7 in 0..=30;
    /// In 16ths, how much of the correction's size is added to the reverse futility margin.
    doubt_reverse_futility = 4 in 0..=32;
    /// In 16ths, how much of the correction's size is added to the futility margin.
    doubt_futility = 0 in 0..=32;
    /// In 1024ths, the change in a static score for each piece above twenty. If negative, leads grow as pieces go.
    material_scale = -8 in -16..=16;
}

/// The tunable margins, depths and factors of the search and of its time management, which are set by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tunables {
    pub(crate) tree: TreeTunables,
    pub(crate) time: TimePlan,
}

impl Tunables {
    pub(crate) fn lend(&mut self) -> Vec<TunableMut<'_>> {
        self.tree.lend().into_iter().chain(self.time.tunables()).collect()
    }

    /// Sets a tunable by its name, in any letter case.
    ///
    /// # Errors
    /// If there is no such name, or the value is outside its range.
    pub fn set(&mut self, name: &str, value: i32) -> Result<(), TunableError> {
        assign(self.lend(), name, value)
    }
}

impl Tunable {
    fn of(lent: &TunableMut<'_>) -> Self {
        let (min, max) = lent.range.clone().into_inner();
        Self { name: lent.name, value: *lent.value, min, max, description: lent.description }
    }
}

/// Describes each tunable. If two have the same name, only the first is kept.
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
