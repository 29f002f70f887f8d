//! The standard oracle.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tabia_board::{Board, Color, PerSide, Piece, PieceKind, Square};
use tabia_eval::Stamp;

use super::choice::Chosen;
use super::class::Class;
use super::race::NoRace;
use super::tables::Parameters;
use super::{StandardPlugins, centrality, endings};
use crate::{EvalMachine, Name, Oracle, Part, PieceSquareTable, Weight};

pub(crate) const MAX_EVAL_SCORE: i32 = 1000;
pub(crate) const MAX_POSN_SCORE: i32 = 500;
/// A race can be worth a queen, while there is little else to score.
const PAWN_ENDING_MAX_EVAL_SCORE: i32 = 1400;
const PAWN_ENDING_MAX_POSN_SCORE: i32 = 400;
/// What a bare king gets for each step away from an edge, where it could be mated.
const BARE_KING_CENTRALITY: Weight = Weight::new(15, 15);

/// The oracle that programs the standard plug-ins.
///
/// It starts from weights that suit any root (`base.*`), and then
///
/// - adds the weights of the root's classes, such as kings on opposite wings or a rook ending (`class.*`);
/// - computes the piece-square tables from where the kings, the pawns and the pieces stand (`root.*`);
/// - leaves out terms that the material makes irrelevant (`choice.*`), and adds specialist terms for some endings
///   (`specialist.*`);
/// - fits the [bounds](EvalMachine::bounds) to the root, if a weights file sets `narrowing.*`.
///
/// All its machines belong to one [family](EvalMachine::join_family).
#[derive(Clone, Debug)]
pub struct StandardOracle {
    parameters: Arc<Parameters>,
    is_frozen: bool,
    memory: Arc<Memory>,
}

/// Values that are computed from the parameters on first use, and then cached.
#[derive(Debug, Default)]
struct Memory {
    family: OnceLock<Stamp>,
    /// Keyed by White's classes, which determine Black's, and by the chosen terms.
    machines: Mutex<HashMap<(Vec<Class>, Chosen), EvalMachine>>,
}

impl StandardOracle {
    /// Creates an oracle that ignores the root, and always programs a machine with the base weights alone.
    pub fn frozen() -> Self {
        Self { is_frozen: true, ..Self::default() }
    }

    /// The machine for all roots of these classes.
    fn machine(&self, classes: &PerSide<Vec<Class>>, chosen: Chosen) -> EvalMachine {
        let mut machines = self.memory.machines.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (classes[Color::White].clone(), chosen);
        machines.entry(key).or_insert_with(|| self.build(classes, chosen)).clone()
    }

    fn build(&self, classes: &PerSide<Vec<Class>>, chosen: Chosen) -> EvalMachine {
        let tables = PerSide::from_fn(|side| self.parameters.combined(&classes[side], chosen));
        let entry = |piece: Piece, square: Square| {
            tables[piece.color()].squares.get(piece.kind(), square.relative_to(piece.color()))
        };
        let (plugins, classes) = (StandardPlugins::new(&tables), &classes[Color::White]);
        let (max_eval_score, max_posn_score) = match classes.contains(&Class::PawnEnding) {
            true => (PAWN_ENDING_MAX_EVAL_SCORE, PAWN_ENDING_MAX_POSN_SCORE),
            false => (MAX_EVAL_SCORE, MAX_POSN_SCORE),
        };
        EvalMachine {
            material_balance: plugins.material.clone(),
            analyze_pawns: plugins.pawns.clone(),
            analyze_king: plugins.king.clone(),
            analyze_race: if chosen.races { plugins.race.clone() } else { Arc::new(NoRace) },
            analyze_posn: plugins.posn.clone(),
            extra_posn: Vec::new(),
            piece_on_square_table: Arc::new(PieceSquareTable::from_fn(entry)),
            max_eval_score: PerSide([max_eval_score; 2]),
            max_posn_score: PerSide([max_posn_score; 2]),
            draw_scaling: self.parameters.scaling.clone(),
            recognizers: endings::recognizers(),
            reasons: classes
                .iter()
                .map(|class| class.reason())
                .chain(chosen.reasons())
                .map(Into::into)
                .collect(),
            network: None,
            standard: Arc::new(plugins),
            fitted: None,
            family: None,
        }
    }

    fn program_frozen(&self) -> EvalMachine {
        let mut machine = self.machine(&PerSide::default(), Chosen::ALL);
        machine.reasons.push("The oracle is frozen: the same weights serve every root.".into());
        machine
    }
}

/// The standard machine with the base weights, which suit any root. It is the machine that [`StandardOracle::frozen`]
/// programs.
impl Default for EvalMachine {
    fn default() -> Self {
        StandardOracle::frozen().program(&Board::start())
    }
}

impl Oracle for StandardOracle {
    fn program(&self, root: &Board) -> EvalMachine {
        if self.is_frozen {
            return self.program_frozen();
        }
        let parameters = &*self.parameters;
        let mut machine =
            self.machine(&PerSide::from_fn(|side| Class::of(root, side)), parameters.choice.of(root));
        let table = Arc::make_mut(&mut machine.piece_on_square_table);
        parameters.root.add_to(table, root);
        machine.reasons.push(squares_reason(root).into());
        for side in Color::ALL.into_iter().filter(|&side| !root.by_side(side).several()) {
            drive_to_edge(table, side);
            let reason = format!("{side} has a bare king: its square table drives it to the edge.");
            machine.reasons.push(reason.into());
        }
        if let Some(narrowing) = parameters.narrowing.get() {
            machine.fit_bounds(narrowing.fitted(&machine, root));
        }
        machine.join_family(*self.memory.family.get_or_init(|| parameters.stamp().unwrap_or_default()));
        machine
    }
}

fn squares_reason(root: &Board) -> String {
    let [white, black] = Color::ALL.map(|side| root.king(side));
    let pawns = root.by_kind(PieceKind::Pawn).len();
    format!("The square tables are computed for kings on {white} and {black}, {pawns} pawns and the pieces.")
}

fn drive_to_edge(table: &mut PieceSquareTable, side: Color) {
    for square in Square::ALL {
        let from_back_ranks = square.rank().index().min(square.flip_rank().rank().index());
        table[(Piece::new(side, PieceKind::King), square)] +=
            BARE_KING_CENTRALITY * (centrality(square) + from_back_ranks);
    }
}

impl Part for StandardOracle {
    fn visit(&self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &[Weight])) {
        Parameters::visit(&self.parameters, name, visitor);
    }

    fn visit_mut(&mut self, name: &Name<'_>, visitor: &mut dyn FnMut(&Name<'_>, &mut [Weight])) {
        self.memory = Arc::default();
        Arc::make_mut(&mut self.parameters).visit_mut(name, visitor);
    }
}

impl Default for StandardOracle {
    fn default() -> Self {
        Self { parameters: Arc::clone(Parameters::built_in()), is_frozen: false, memory: Arc::default() }
    }
}
