//! Running a machine for one thread: the caches, the running sums and the lazy exits.

mod critical;

use std::sync::Arc;
use std::{fmt, slice};

use prefetch_index::prefetch_index;
use tabia_board::{Bitboard, Board, Color, MaterialKey, Move, PerSide};
use tabia_eval::{Estimate, Evaluator, Score, Stamp, Step};

use crate::cache::Cache;
use crate::formula::{Formula, UNBOUNDED};
use crate::piece_square::SquareValues;
use crate::scaling::{Layout, Scale};
use crate::{Bounds, EvalMachine, Explanation, Oracle, PawnFacts, Phase, Reads, StandardOracle, Tapered};
use critical::CriticalMaterials;

/// The [`Evaluator`] that asks an oracle for a machine before each search, and runs it. Outside a search,
/// call [`prepare`](Evaluator::prepare) to choose the root: until then it is the start position.
///
/// It does all the caching, so plug-ins need none, and it drops what it has cached whenever that may have changed.
pub struct MachineEvaluator {
    oracle: Arc<dyn Oracle>,
    program: Arc<Program>,
    /// Counts the changes of parts that have no stamp.
    revision: u64,
    /// What the last search's stamp was in the family of, unless a new game has begun since.
    family: Option<Stamp>,
    caches: Caches,
    /// The key and the piece-square sum of each position on the current line.
    sums: Vec<(u64, Tapered)>,
}

/// A machine, and what is worked out once for it.
struct Program {
    machine: EvalMachine,
    stamp: Stamp,
    /// Of the parts whose results are cached.
    cached_stamp: Stamp,
    bounds: Bounds,
    squares: SquareValues,
    material_reads: Reads,
    pawn_reads: Reads,
    king_reads: Reads,
}

struct Caches {
    endings: Cache<Ending, { 1 << 11 }>,
    material: Cache<Tapered, { 1 << 11 }>,
    pawns: Cache<Pawns, { 1 << 13 }>,
    kings: Cache<Tapered, { 1 << 14 }>,
    /// What the pawns add to the draw scaling, by the leader.
    winnable: Cache<PerSide<Tapered>, { 1 << 11 }>,
    critical: CriticalMaterials,
}

/// White's lead by the pawn plug-in, and its facts.
#[derive(Clone)]
#[repr(C)]
struct Pawns(Tapered, PawnFacts);

impl Default for Pawns {
    fn default() -> Self {
        Self(Tapered::ZERO, PawnFacts::new(&Board::start()))
    }
}

/// What the material alone decides.
#[derive(Clone, Copy, Default)]
struct Ending {
    phase: Phase,
    has_recognizer: bool,
    /// By layout, then by the leader.
    scale: [PerSide<Scale>; Layout::COUNT],
}

impl MachineEvaluator {
    /// An evaluator programmed by this oracle. A plain [`EvalMachine`] will do for one.
    pub fn new(oracle: impl Oracle) -> Self {
        Self {
            program: Arc::new(Program::new(oracle.program(&Board::start()))),
            oracle: Arc::new(oracle),
            revision: 0,
            family: None,
            caches: Caches::new(),
            sums: Vec::with_capacity(256),
        }
    }

    /// The machine in use.
    pub fn machine(&self) -> &EvalMachine {
        &self.program.machine
    }

    /// What the oracle chooses with `board` as the root, and each term of the score that it then has.
    pub fn explain(&self, board: &Board) -> Explanation {
        self.oracle.program(board).explain(board)
    }

    /// Scores stage by stage, the cheapest first, and stops as soon as `settles` accepts the bounds so far.
    #[inline(always)]
    fn run(
        &mut self,
        board: &Board,
        squares: Tapered,
        settles: impl Fn(Range) -> Option<Estimate>,
    ) -> Estimate {
        let (Program { machine, .. }, caches, us) = (&*self.program, &mut self.caches, board.side_to_move());
        let Ending { phase, has_recognizer, .. } = *caches.ending(machine, board);
        if has_recognizer && let Some((_, score)) = machine.recognize(board) {
            return Estimate::Exact(if us == Color::White { score } else { -score });
        }
        let for_mover = |net: Tapered| (net * us.sign()).at(phase);
        let (material, scale) = (caches.material(&self.program, board), caches.scale(machine, board));
        let formula = Formula::new(&self.program.bounds, us, for_mover(material), scale);
        let (lowest, highest) = (formula.score(-UNBOUNDED, 0), formula.score(UNBOUNDED, 0));
        if let Some(estimate) = settles(Range { lowest, highest, is_last: false }) {
            return estimate;
        }

        let Pawns(pawns, facts) = caches.pawns.get(self.program.pawn_reads.key(board), || {
            let (scores, facts) = machine.analyze_pawns.analyze_pawns(board);
            Pawns(net(scores), facts)
        });
        let kings = caches.kings.get(self.program.king_reads.key(board), || {
            net(PerSide::from_fn(|side| machine.analyze_king.analyze_king(side, board, facts)))
        });
        let races = net(PerSide::from_fn(|side| machine.analyze_race.analyze_race(side, board, facts)));
        let structure = for_mover(squares + *pawns + *kings + races).into();
        let (lowest, highest) = (formula.score(structure, -UNBOUNDED), formula.score(structure, UNBOUNDED));
        if let Some(estimate) = settles(Range { lowest, highest, is_last: true }) {
            return estimate;
        }

        let position =
            machine.posn_plugins().map(|plugin| net(plugin.analyze_posn_of_both(board, facts))).sum();
        Estimate::Exact(formula.score(structure, for_mover(position).into()))
    }

    /// Starts loading what the larger caches hold for a board, if the plug-ins read what they usually do.
    #[inline(always)]
    fn prefetch(&self, board: &Board) {
        let Pawns(score, facts) = self.caches.pawns.slot(board.pawn_key());
        prefetch(score);
        prefetch(&facts.half_open_files);
        prefetch(self.caches.winnable.slot(board.pawn_key()));
        prefetch(self.caches.kings.slot(Reads::PAWNS_AND_KINGS.mix(board)));
    }

    /// The running sum if `board` is where the pushes have led, so that any other board is scored rightly too.
    #[inline(always)]
    fn squares(&self, board: &Board) -> Tapered {
        match self.sums.last() {
            Some(&(key, sum)) if key == board.key() => sum,
            _ => self.program.squares.sum(board),
        }
    }

    #[inline(always)]
    fn squares_after(&self, step: &Step<'_>) -> Tapered {
        self.squares(step.before()) + self.program.squares.change(step)
    }
}

/// What the stages so far show of a score.
struct Range {
    lowest: Score,
    highest: Score,
    /// Whether only the positional plug-ins are left.
    is_last: bool,
}

#[inline(always)]
fn prefetch<T>(value: &T) {
    prefetch_index(slice::from_ref(value), 0);
}

#[inline(always)]
fn net(scores: PerSide<Tapered>) -> Tapered {
    scores[Color::White] - scores[Color::Black]
}

impl Evaluator for MachineEvaluator {
    fn evaluate(&mut self, board: &Board) -> Score {
        let (Estimate::Exact(score) | Estimate::AtMost(score) | Estimate::AtLeast(score)) =
            self.run(board, self.squares(board), |_| None);
        score
    }

    fn prepare(&mut self, root: &Board) -> Stamp {
        let program = Program::new(self.oracle.program(root));
        let has_new_part = !program.machine.shares_unstamped_parts_with(self.machine());
        if has_new_part || program.cached_stamp != self.program.cached_stamp {
            self.caches.clear();
        }
        self.revision += u64::from(has_new_part);
        let stamp = program.stamp.with_number(self.revision);
        let is_close = !has_new_part && program.stamp == self.program.stamp
            || program.machine.is_close_to(self.machine());
        let family = *self.family.insert(self.family.filter(|_| is_close).unwrap_or(stamp));
        self.program = Arc::new(program);
        self.sums.clear();
        self.sums.push((root.key(), self.squares(root)));
        stamp.in_family(family)
    }

    fn new_game(&mut self) {
        self.family = None;
    }

    #[inline(always)]
    fn push(&mut self, step: &Step<'_>) {
        self.prefetch(step.after());
        self.sums.push((step.after().key(), self.squares_after(step)));
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.sums.pop();
    }

    fn estimate(&mut self, board: &Board, alpha: Score, beta: Score) -> Estimate {
        self.run(board, self.squares(board), |Range { lowest, highest, .. }| {
            if lowest >= beta {
                Some(Estimate::AtLeast(lowest))
            } else {
                (highest <= alpha).then_some(Estimate::AtMost(highest))
            }
        })
    }

    fn ceiling_after(&mut self, board: &Board, mv: Move) -> Score {
        let after = board.play_unchecked(mv);
        let squares = self.squares_after(&Step::new(board, Some(mv), &after));
        let (Estimate::Exact(floor) | Estimate::AtMost(floor) | Estimate::AtLeast(floor)) =
            self.run(&after, squares, |range| range.is_last.then_some(Estimate::AtLeast(range.lowest)));
        -floor
    }

    #[inline(always)]
    fn critical_captures(&mut self, board: &Board) -> Bitboard {
        if self.caches.critical.contains(&self.program.machine, board.material_key()) {
            self.find_critical_captures(board)
        } else {
            Bitboard::EMPTY
        }
    }
}

impl Program {
    fn new(machine: EvalMachine) -> Self {
        let pawn_reads = machine.analyze_pawns.reads();
        let (cached_stamp, stamp) = machine.partial_stamps();
        Self {
            stamp,
            cached_stamp,
            bounds: machine.bounds(),
            squares: SquareValues::new(&machine.piece_on_square_table),
            material_reads: machine.material_balance.reads(),
            pawn_reads,
            // Through the facts, the king plug-in sees whatever the pawn plug-in does.
            king_reads: machine.analyze_king.reads() | pawn_reads,
            machine,
        }
    }
}

impl Caches {
    fn new() -> Self {
        Self {
            endings: Cache::new(),
            material: Cache::new(),
            pawns: Cache::new(),
            kings: Cache::new(),
            winnable: Cache::new(),
            critical: CriticalMaterials::new(),
        }
    }

    fn clear(&mut self) {
        self.endings.clear();
        self.material.clear();
        self.pawns.clear();
        self.kings.clear();
        self.winnable.clear();
        self.critical.clear();
    }

    #[inline(always)]
    fn ending(&mut self, machine: &EvalMachine, board: &Board) -> &Ending {
        let material = board.material_key();
        self.endings.get(Some(material.bits()), || Ending::new(machine, material))
    }

    /// White's lead in material.
    #[inline(always)]
    fn material(&mut self, program: &Program, board: &Board) -> Tapered {
        *self.material.get(program.material_reads.key(board), || {
            net(PerSide::from_fn(|side| program.machine.material_balance.material_balance(side, board)))
        })
    }

    /// The factor of the draw scaling, by the leader.
    #[inline(always)]
    fn scale(&mut self, machine: &EvalMachine, board: &Board) -> PerSide<i64> {
        let by_material = self.ending(machine, board).scale[Layout::of(board).0];
        let by_pawns = self.winnable.get(Some(board.pawn_key()), || machine.draw_scaling.by_pawns(board));
        PerSide::from_fn(|leader| by_material[leader].factor(by_pawns[leader]))
    }
}

impl Ending {
    #[cold]
    fn new(machine: &EvalMachine, material: MaterialKey) -> Self {
        Self {
            phase: Phase::of(material),
            has_recognizer: machine.covers(material),
            scale: std::array::from_fn(|layout| {
                PerSide::from_fn(|leader| machine.draw_scaling.by_material(leader, material, Layout(layout)))
            }),
        }
    }
}

/// An evaluator with the standard oracle.
impl Default for MachineEvaluator {
    fn default() -> Self {
        Self::new(StandardOracle::default())
    }
}

impl Clone for MachineEvaluator {
    fn clone(&self) -> Self {
        let (oracle, program) = (Arc::clone(&self.oracle), Arc::clone(&self.program));
        Self {
            oracle,
            program,
            revision: self.revision,
            family: self.family,
            caches: Caches::new(),
            sums: self.sums.clone(),
        }
    }

    /// A helper thread follows the first one this way before each search, and keeps its own caches if it can.
    fn clone_from(&mut self, source: &Self) {
        if self.program.cached_stamp != source.program.cached_stamp
            || !source.machine().shares_unstamped_parts_with(self.machine())
        {
            self.caches.clear();
        }
        (self.oracle, self.program) = (Arc::clone(&source.oracle), Arc::clone(&source.program));
        (self.revision, self.family) = (source.revision, source.family);
        self.sums.clone_from(&source.sums);
    }
}

impl fmt::Debug for MachineEvaluator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("MachineEvaluator")
            .field("oracle", &self.oracle.name())
            .field("machine", self.machine())
            .finish_non_exhaustive()
    }
}
