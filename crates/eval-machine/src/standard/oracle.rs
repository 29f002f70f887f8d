//! The standard oracle.

use std::sync::{Arc, OnceLock};

use tabia_board::{Board, Color, PerSide, Piece, PieceKind, Square};

use super::class::Class;
use super::tables::{Parameters, Tables};
use super::{StandardKing, StandardMaterial, StandardPawns, StandardPosn, StandardRace, centrality, endings};
use crate::{EvalMachine, Name, Oracle, Part, PieceSquareTable, Weight};

const MAX_EVAL_SCORE: i32 = 1000;
const MAX_POSN_SCORE: i32 = 500;
/// A race can be worth a queen, while there is little else to score.
const PAWN_ENDING_MAX_EVAL_SCORE: i32 = 1400;
const PAWN_ENDING_MAX_POSN_SCORE: i32 = 400;
/// What a bare king gets for each step away from an edge, where it could be mated.
const BARE_KING_CENTRALITY: Weight = Weight::new(15, 15);

/// The oracle that programs the standard plug-ins.
///
/// It sorts the root, for each side, by the wings that the kings are on, by a closed centre, and by
/// whether it is an ending or a pawn ending. Each class adds tuned weights of its own (`class.*`) to
/// every table of a base (`base.*`). A bare king is driven to the edge.
#[derive(Clone, Debug)]
pub struct StandardOracle {
    parameters: Arc<Parameters>,
    is_frozen: bool,
    /// The machine for each set of classes, made when it is first needed.
    machines: Arc<Machines>,
}

type Machines = [OnceLock<Box<EvalMachine>>; 1 << Class::COUNT];

fn no_machines() -> Arc<Machines> {
    Arc::new([const { OnceLock::new() }; _])
}

impl StandardOracle {
    /// The oracle that does not look at the root, and always programs the base alone.
    pub fn frozen() -> Self {
        Self { is_frozen: true, ..Self::default() }
    }

    fn machine(&self, tables: &PerSide<Tables>) -> EvalMachine {
        let entry = |piece: Piece, square: Square| {
            tables[piece.color()].squares.get(piece.kind(), square.relative_to(piece.color()))
        };
        EvalMachine {
            material_balance: Arc::new(StandardMaterial {
                tables: PerSide::from_fn(|side| tables[side].material.clone()),
            }),
            analyze_pawns: Arc::new(StandardPawns {
                tables: PerSide::from_fn(|side| tables[side].pawns.clone()),
            }),
            analyze_king: Arc::new(StandardKing {
                tables: PerSide::from_fn(|side| tables[side].king.clone()),
            }),
            analyze_race: Arc::new(StandardRace {
                tables: PerSide::from_fn(|side| tables[side].race.clone()),
            }),
            analyze_posn: Arc::new(StandardPosn {
                tables: PerSide::from_fn(|side| tables[side].posn.clone()),
            }),
            extra_posn: Vec::new(),
            piece_on_square_table: Arc::new(PieceSquareTable::from_fn(entry)),
            max_eval_score: PerSide([MAX_EVAL_SCORE; 2]),
            max_posn_score: PerSide([MAX_POSN_SCORE; 2]),
            draw_scaling: self.parameters.scaling.clone(),
            recognizers: endings::recognizers(),
            reasons: Vec::new(),
        }
    }
}

impl Oracle for StandardOracle {
    fn program(&self, root: &Board) -> EvalMachine {
        let classes = |side| Class::of(root, side).filter(|_| !self.is_frozen);
        // Black's classes follow from White's.
        let slot = &self.machines[classes(Color::White).map(|class| 1 << class as usize).sum::<usize>()];
        let mut machine = EvalMachine::clone(slot.get_or_init(|| {
            Box::new(self.machine(&PerSide::from_fn(|side| self.parameters.combined(classes(side)))))
        }));
        if self.is_frozen {
            machine.reasons.push("The oracle is frozen: the same weights serve every root.".into());
            return machine;
        }
        machine.reasons.extend(classes(Color::White).map(|class| class.reason().into()));
        if classes(Color::White).any(|class| class == Class::PawnEnding) {
            machine.max_eval_score = PerSide([PAWN_ENDING_MAX_EVAL_SCORE; 2]);
            machine.max_posn_score = PerSide([PAWN_ENDING_MAX_POSN_SCORE; 2]);
        }
        for side in Color::ALL.into_iter().filter(|&side| !root.by_side(side).several()) {
            drive_to_edge(Arc::make_mut(&mut machine.piece_on_square_table), side);
            machine
                .reasons
                .push(format!("{side} has a bare king: its square table drives it to the edge.").into());
        }
        machine
    }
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
        self.machines = no_machines();
        Arc::make_mut(&mut self.parameters).visit_mut(name, visitor);
    }
}

impl Default for StandardOracle {
    fn default() -> Self {
        Self { parameters: Arc::clone(Parameters::built_in()), is_frozen: false, machines: no_machines() }
    }
}
