//! A plug-in that can stand in any of the five places, and counts its calls.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use tabia_board::{Board, Color, PerSide};
use tabia_eval_machine::{AnalyzeKing, AnalyzePawns, AnalyzePosn, AnalyzeRace, MaterialBalance};
use tabia_eval_machine::{EvalMachine, Part, PawnFacts, Reads, Stamp, Tapered};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Material,
    Pawns,
    King,
    Race,
    Posn,
}

pub(crate) const PLACES: [Place; 5] = [Place::Material, Place::Pawns, Place::King, Place::Race, Place::Posn];
pub(crate) const CACHED_PLACES: [Place; 3] = [Place::Material, Place::Pawns, Place::King];

type Scoring = dyn Fn(Color, &Board) -> i32 + Send + Sync;

#[derive(Clone)]
pub(crate) struct Probe {
    score: Arc<Scoring>,
    reads: Reads,
    stamp: Option<Stamp>,
    calls: Arc<AtomicUsize>,
}

impl Probe {
    pub(crate) fn new(reads: Reads, score: impl Fn(Color, &Board) -> i32 + Send + Sync + 'static) -> Self {
        Self { score: Arc::new(score), reads, stamp: None, calls: Arc::default() }
    }

    /// So many centipawns for White in any position.
    pub(crate) fn bonus(centipawns: i32) -> Self {
        Self::new(Reads::empty(), move |side, _| if side == Color::White { centipawns } else { 0 })
    }

    pub(crate) fn stamped(self, stamp: Option<Stamp>) -> Self {
        Self { stamp, ..self }
    }

    /// Whether it has been called since this was last asked.
    pub(crate) fn was_called(&self) -> bool {
        self.calls.swap(0, Relaxed) > 0
    }

    /// A blank machine with a new instance of this plug-in in one place.
    pub(crate) fn at(&self, place: Place) -> EvalMachine {
        let (mut machine, plugin) = (blank(), Arc::new(self.clone()));
        match place {
            Place::Material => machine.material_balance = plugin,
            Place::Pawns => machine.analyze_pawns = plugin,
            Place::King => machine.analyze_king = plugin,
            Place::Race => machine.analyze_race = plugin,
            Place::Posn => machine.analyze_posn = plugin,
        }
        machine
    }

    fn call(&self, side: Color, board: &Board) -> Tapered {
        self.calls.fetch_add(1, Relaxed);
        let score = (self.score)(side, board);
        Tapered::new(score, score)
    }
}

/// A machine that scores every position as level, with bounds of 1000 and 500.
pub(crate) fn blank() -> EvalMachine {
    let nothing = Arc::new(Probe::bonus(0).stamped(Some(Stamp::default().with_name("nothing"))));
    let mut machine = EvalMachine::default();
    machine.material_balance = nothing.clone();
    machine.analyze_pawns = nothing.clone();
    machine.analyze_king = nothing.clone();
    machine.analyze_race = nothing.clone();
    machine.analyze_posn = nothing;
    machine.extra_posn.clear();
    machine.recognizers.clear();
    machine.piece_on_square_table = Arc::default();
    machine.draw_scaling = Default::default();
    (machine.max_eval_score, machine.max_posn_score) = (PerSide([1000; 2]), PerSide([500; 2]));
    machine
}

pub(crate) fn board(fen: &str) -> Board {
    fen.parse().unwrap()
}

impl Part for Probe {
    fn stamp(&self) -> Option<Stamp> {
        self.stamp
    }
}

impl MaterialBalance for Probe {
    fn material_balance(&self, side: Color, board: &Board) -> Tapered {
        self.call(side, board)
    }

    fn reads(&self) -> Reads {
        self.reads
    }
}

impl AnalyzePawns for Probe {
    fn analyze_pawns(&self, board: &Board) -> (PerSide<Tapered>, PawnFacts) {
        (PerSide::from_fn(|side| self.call(side, board)), PawnFacts::new(board))
    }

    fn reads(&self) -> Reads {
        self.reads
    }
}

impl AnalyzeKing for Probe {
    fn analyze_king(&self, side: Color, board: &Board, _: &PawnFacts) -> Tapered {
        self.call(side, board)
    }

    fn reads(&self) -> Reads {
        self.reads
    }
}

impl AnalyzeRace for Probe {
    fn analyze_race(&self, side: Color, board: &Board, _: &PawnFacts) -> Tapered {
        self.call(side, board)
    }
}

impl AnalyzePosn for Probe {
    fn analyze_posn(&self, side: Color, board: &Board, _: &PawnFacts) -> Tapered {
        self.call(side, board)
    }
}
