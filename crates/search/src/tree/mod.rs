//! One thread's walk of the game tree. [`pvs`] has the outline; the other modules are its steps.

mod aspiration;
mod assess;
mod deepening;
mod draws;
mod extend;
mod hooks;
mod king_danger;
mod learn;
mod mate_search;
mod moves;
mod probe;
mod prune_move;
mod prune_node;
mod pvs;
mod quiescence;
mod reduce;
mod root_hooks;
mod subtree;
mod variation;

use std::sync::atomic::Ordering::Relaxed;

use tabia_board::{Board, Move};
use tabia_eval::{Evaluator, Score, Step};

use crate::correction::{Corrections, Features};
use crate::event::Listener;
use crate::frame::{Frame, Frames, LOOK_BACK, MoveRecord, PLIES, first_frames};
use crate::node::{Node, Window};
use crate::ordering::{Context, History, MoveStack, PieceTo};
use crate::root_moves::RootMoves;
use crate::scale::Scale;
use crate::table_keys::TableKeys;
use crate::tunables::TreeTunables;
use crate::worker::{Shared, Worker};
use crate::{Heuristics, Policy, TimeManager};
use draws::Repetitions;
use pvs::NodeType;
use variation::Variations;

/// How many nodes a thread searches between two checks of the clock, the node limit and the stop flag.
const POLL_INTERVAL: u64 = 512;

/// The state of one thread during one search.
pub(crate) struct Tree<'a, E, P> {
    shared: &'a Shared<'a>,
    tunables: TreeTunables,
    root_moves: RootMoves,
    /// Only the first thread has a time manager. It stops the helper threads when it finishes.
    time: Option<TimeManager>,
    /// Once this is set, every score that comes back is meaningless.
    stopped: bool,
    selective_depth: usize,
    /// A running average of the best line's score over the iterations so far.
    average_score: Option<Score>,
    listener: &'a mut Listener<'a>,
    evaluator: &'a mut E,
    policy: &'a mut P,
    history: &'a mut History,
    corrections: &'a mut Corrections,
    keys: TableKeys<'a>,
    scale: Scale,
    heuristics: Heuristics,
    /// Whether this iteration prunes less around checks and cornered kings, to find a mate: see [`king_danger`].
    is_mate_expected: bool,
    tablebase_pieces: usize,
    ply: usize,
    frames: Frames,
    move_stack: MoveStack,
    variations: Variations,
    repetitions: Repetitions,
    /// The depth of the current iteration, or 0 before the first.
    iteration: u32,
    /// The depth at which the root is being searched. After a fail high it may be less than the iteration's depth.
    root_depth: i32,
    /// While a null move cutoff is being verified, no null move is tried before this ply. Otherwise it is 0.
    null_move_ply: usize,
    /// The length, in moves, of the longest mate that the exhaustive mate search has looked for.
    mate_moves_searched: usize,
    nodes: u64,
    published_nodes: u64,
    next_poll: u64,
}

impl<'a, E: Evaluator, P: Policy> Tree<'a, E, P> {
    pub(crate) fn new(
        worker: &'a mut Worker<E, P>,
        shared: &'a Shared<'a>,
        time: Option<TimeManager>,
        listener: &'a mut Listener<'a>,
    ) -> Self {
        let Worker { evaluator, policy, history, corrections } = worker;
        let root = shared.root;
        history.fade(shared.tunables.history_kept);
        corrections.adopt(shared.family);
        Self {
            shared,
            tunables: shared.tunables.clone(),
            root_moves: RootMoves::new(
                &root.moves,
                shared.scale.to_search(evaluator.evaluate(root.game.board())),
            ),
            time,
            stopped: false,
            selective_depth: 0,
            average_score: None,
            listener,
            evaluator,
            policy,
            history,
            corrections,
            keys: TableKeys { table: shared.table, salt: shared.family.bits() },
            scale: shared.scale,
            heuristics: shared.heuristics,
            is_mate_expected: shared.heuristics.contains(Heuristics::KING_DANGER),
            tablebase_pieces: root.tablebase.map_or(0, |tablebase| tablebase.max_pieces()),
            ply: 0,
            frames: first_frames(root.game),
            move_stack: MoveStack::new(),
            variations: Variations::new(),
            repetitions: Repetitions::new(root.game),
            iteration: 0,
            root_depth: 0,
            null_move_ply: 0,
            mate_moves_searched: 0,
            nodes: 0,
            published_nodes: 0,
            next_poll: POLL_INTERVAL.min(root.node_limit),
        }
    }

    /// Adds this thread's new nodes to the count shared by all threads, and returns the total.
    fn publish_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.published_nodes, self.nodes);
        self.shared.counters.nodes.fetch_add(new, Relaxed) + new
    }

    /// Makes a move (`None` is the null move), runs `search` on the new position, and takes the move back. If the
    /// search has already had to stop, it returns `T::default()`. Only this function pushes and pops the evaluator's
    /// state, so every push has its pop.
    #[inline(always)]
    fn descend<T: Default>(
        &mut self,
        board: &Board,
        mv: Option<Move>,
        child: &Board,
        search: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if self.nodes >= self.next_poll && self.poll() {
            return T::default();
        }
        self.nodes += 1;
        let frame = self.frame_mut(0);
        frame.played = mv.map_or_else(MoveRecord::default, |mv| MoveRecord::of(board, mv));
        frame.piece_to = mv.map_or(PieceTo::NONE, |mv| PieceTo::of(board, mv));
        let since_null = if mv.is_some() { frame.since_null.saturating_add(1) } else { 0 };
        let keys = mv.map_or(frame.non_pawn_keys, |mv| frame.non_pawn_keys.after(board, mv));
        let features = Features::of(child, keys, [self.frame(0).piece_to, self.frame(1).piece_to]);
        self.corrections.prefetch(features);
        self.evaluator.push(&Step::new(board, mv, child));
        self.ply += 1;
        let frame = self.frame_mut(0);
        (frame.since_null, frame.features, frame.non_pawn_keys) = (since_null, features, keys);
        self.repetitions.record(self.ply, child);
        let result = search(self);
        self.ply -= 1;
        self.evaluator.pop();
        self.frame_mut(0).quiet_slot = None;
        result
    }

    /// Whether the search has to stop.
    #[cold]
    fn poll(&mut self) -> bool {
        let nodes = self.publish_nodes();
        let remaining = self.shared.root.node_limit.saturating_sub(nodes);
        self.stopped = self.stopped
            || self.time.as_mut().is_some_and(|time| time.must_stop(nodes))
            || remaining == 0
            || self.shared.counters.stop.load(Relaxed);
        self.next_poll = if self.stopped { 0 } else { self.nodes + remaining.min(POLL_INTERVAL) };
        self.stopped
    }

    #[inline]
    fn uses(&self, heuristic: Heuristics) -> bool {
        self.heuristics.contains(heuristic)
    }

    /// A node at the current ply, of which nothing is known yet.
    #[inline]
    fn node<'b, N: NodeType>(&self, board: &'b Board, window: Window, depth: i32) -> Node<'b> {
        Node::new(board, window, depth, self.ply, N::IS_PV, self.heuristics)
    }

    /// The frame of the node `back` plies nearer to the root: 0 is the current node's, and 1 is its parent's.
    #[inline]
    fn frame(&self, back: usize) -> &Frame {
        &self.frames[self.ply % PLIES + LOOK_BACK - back]
    }

    #[inline]
    fn frame_mut(&mut self, back: usize) -> &mut Frame {
        &mut self.frames[self.ply % PLIES + LOOK_BACK - back]
    }

    /// The frame that is `plies` further from the root than the current node's.
    #[inline]
    fn frame_ahead(&mut self, plies: usize) -> &mut Frame {
        &mut self.frames[self.ply % PLIES + LOOK_BACK + plies]
    }

    /// The history context of the node `back` plies nearer to the root: the moves that led to it, with no threats.
    #[inline]
    fn context(&self, back: usize) -> Context {
        let piece_to = |plies: usize| self.frame(back + plies).piece_to;
        Context { previous: [piece_to(1), piece_to(2), piece_to(4)], ..Context::NONE }
    }

    #[inline(always)]
    fn context_with_threats(&self, board: &Board) -> Context {
        Context { threats: board.attacked_by(!board.side_to_move()), ..self.context(0) }
    }
}
