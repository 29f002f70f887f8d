//! Running a machine for one thread: the running sums, the stages and the lazy exits.

mod caches;
mod critical;
mod critical_materials;

use std::fmt;
use std::sync::Arc;

use tabia_board::{Bitboard, Board, Color, Move, PerSide};
use tabia_eval::{Estimate, Evaluator, Score, Stamp, Step};

use crate::formula::{Formula, UNBOUNDED};
use crate::machine::AnyEvaluator;
use crate::piece_square::SquareValues;
use crate::{Bounds, EvalMachine, Explanation, Oracle, Reads, StandardOracle, Tapered};
use caches::{Caches, Ending, Pawns, net};

/// The [`Evaluator`] that asks an oracle for a machine before each search, and runs it. Outside a search,
/// call [`prepare`](Evaluator::prepare) to choose the root: until then it is the start position.
///
/// The evaluator does all the caching, so plug-ins need none. It clears its caches whenever a new machine could make
/// them stale.
pub struct MachineEvaluator {
    oracle: Arc<dyn Oracle>,
    program: Arc<Program>,
    /// Counts how often a part with no stamp has been replaced, so that the evaluator's stamp changes each time.
    revision: u64,
    /// The family of the last search's stamp, or `None` if a new game has begun since.
    family: Option<Stamp>,
    caches: Caches,
    /// The key and the piece-square sum of each position on the current line.
    sums: Vec<(u64, Tapered)>,
    /// This thread's copy of the machine's network, and the stamp that it last gave.
    network: Option<Box<dyn AnyEvaluator>>,
    network_stamp: Option<Stamp>,
}

/// A machine, with the values that are precomputed from it.
struct Program {
    machine: EvalMachine,
    stamp: Stamp,
    /// The stamp of only those parts whose results are cached.
    cached_stamp: Stamp,
    /// False if only a network and the recognisers score. The plug-ins and the running sums are then skipped.
    has_terms: bool,
    bounds: Bounds,
    squares: SquareValues,
    material_reads: Reads,
    pawn_reads: Reads,
    king_reads: Reads,
}

impl MachineEvaluator {
    /// Creates an evaluator that gets its machines from `oracle`. A plain [`EvalMachine`] also works as an oracle.
    pub fn new(oracle: impl Oracle) -> Self {
        let program = Arc::new(Program::new(oracle.program(&Board::start())));
        let mut network = program.machine.network.as_ref().map(|network| network.copy());
        Self {
            network_stamp: network.as_mut().map(|network| network.prepare(&Board::start())),
            network,
            program,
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

    /// Explains the score of `board` term by term, using the machine that the oracle programs with `board` as the root.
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
        let mut material = Tapered::ZERO;
        if let Some(network) = &mut self.network {
            let score = network.evaluate(board).centipawns();
            if !self.program.has_terms {
                return Estimate::Exact(Score::new(score));
            }
            material = Tapered::new(score, score) * us.sign();
        }
        material += caches.material(machine, self.program.material_reads, board);
        let formula =
            Formula::new(&self.program.bounds, us, for_mover(material), caches.scale(machine, board));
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

    /// Copies `machine`'s network for this thread, unless it is the network already in use, and prepares the copy.
    /// Returns whether the network's stamp has changed.
    fn prepare_network(&mut self, machine: &EvalMachine, root: &Board) -> bool {
        let address = |machine: &EvalMachine| machine.network.as_ref().map(Arc::as_ptr);
        if address(machine) != address(self.machine()) {
            self.network = machine.network.as_ref().map(|network| network.copy());
        }
        let stamp = self.network.as_mut().map(|network| network.prepare(root));
        std::mem::replace(&mut self.network_stamp, stamp) != stamp
    }

    /// The piece-square sum of `board`: the running sum if the pushed moves led to `board`, and otherwise computed from
    /// scratch.
    #[inline(always)]
    fn squares(&self, board: &Board) -> Tapered {
        match self.sums.last() {
            Some(&(key, sum)) if key == board.key() => sum,
            _ if self.program.has_terms => self.program.squares.sum(board),
            _ => Tapered::ZERO,
        }
    }

    #[inline(always)]
    fn squares_after(&self, step: &Step<'_>) -> Tapered {
        self.squares(step.before()) + self.program.squares.change(step)
    }
}

/// The bounds on a score after the stages that have run so far.
struct Range {
    lowest: Score,
    highest: Score,
    /// Whether only the positional plug-ins are left.
    is_last: bool,
}

impl Evaluator for MachineEvaluator {
    fn evaluate(&mut self, board: &Board) -> Score {
        let (Estimate::Exact(score) | Estimate::AtMost(score) | Estimate::AtLeast(score)) =
            self.run(board, self.squares(board), |_| None);
        score
    }

    fn prepare(&mut self, root: &Board) -> Stamp {
        let program = Program::new(self.oracle.program(root));
        let has_new_network = self.prepare_network(&program.machine, root);
        let has_new_part = has_new_network || !program.machine.shares_unstamped_parts_with(self.machine());
        if has_new_part || program.cached_stamp != self.program.cached_stamp {
            self.caches.clear();
        }
        self.revision += u64::from(has_new_part);
        let stamp = program.stamp.with_number(self.revision);
        let stamp = self.network_stamp.map_or(stamp, |network| stamp.with_number(network.bits()));
        let is_close = !has_new_part && program.stamp == self.program.stamp
            || !has_new_network && program.machine.is_close_to(self.machine());
        let family = *self.family.insert(self.family.filter(|_| is_close).unwrap_or(stamp));
        self.program = Arc::new(program);
        self.sums.clear();
        self.sums.push((root.key(), self.squares(root)));
        stamp.in_family(family)
    }

    fn search_scale(&mut self) -> u16 {
        self.network.as_mut().map_or(100, |network| network.search_scale())
    }

    fn new_game(&mut self) {
        self.family = None;
        self.network.iter_mut().for_each(|network| network.new_game());
    }

    #[inline(always)]
    fn push(&mut self, step: &Step<'_>) {
        if let Some(network) = &mut self.network {
            network.push(step);
            if !self.program.has_terms {
                return;
            }
        }
        self.caches.prefetch(step.after());
        self.sums.push((step.after().key(), self.squares_after(step)));
    }

    #[inline(always)]
    fn pop(&mut self) {
        if let Some(network) = &mut self.network {
            network.pop();
        }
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
        // A network has no bound, so its ceiling would cost as much as its score.
        if self.network.is_some() {
            return Score::INFINITY;
        }
        let after = board.play_unchecked(mv);
        let squares = self.squares_after(&Step::new(board, Some(mv), &after));
        let (Estimate::Exact(floor) | Estimate::AtMost(floor) | Estimate::AtLeast(floor)) =
            self.run(&after, squares, |range| range.is_last.then_some(Estimate::AtLeast(range.lowest)));
        -floor
    }

    #[inline(always)]
    fn critical_captures(&mut self, board: &Board) -> Bitboard {
        let is_possible = self.caches.critical.contains(&self.program.machine, board.material_key());
        match (&mut self.network, is_possible) {
            (None, false) => Bitboard::EMPTY,
            (None, true) => self.find_critical_captures(board),
            (Some(network), false) => network.critical_captures(board),
            // Finding the critical captures would mean evaluating positions that were never pushed to the network, so
            // all captures count as critical.
            (Some(_), true) => Bitboard::FULL,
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
            has_terms: machine.has_terms(),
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
            network: self.network.as_deref().map(AnyEvaluator::copy),
            network_stamp: self.network_stamp,
        }
    }

    /// A helper thread copies the main thread's evaluator this way before each search. It keeps its own caches if they
    /// are still valid.
    fn clone_from(&mut self, source: &Self) {
        if self.program.cached_stamp != source.program.cached_stamp
            || !source.machine().shares_unstamped_parts_with(self.machine())
        {
            self.caches.clear();
        }
        (self.oracle, self.program) = (Arc::clone(&source.oracle), Arc::clone(&source.program));
        (self.revision, self.family) = (source.revision, source.family);
        self.sums.clone_from(&source.sums);
        let both = self.network.as_deref_mut().zip(source.network.as_deref());
        if !both.is_some_and(|(own, source)| own.copy_from(source)) {
            self.network = source.network.as_deref().map(AnyEvaluator::copy);
        }
        self.network_stamp = source.network_stamp;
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
