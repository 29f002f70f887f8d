//! One thread's walk of the game tree. [`pvs`] has the outline; the other modules are its steps.

mod assess;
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
mod variation;

use std::sync::atomic::Ordering::Relaxed;

use tabia_board::zobrist::NonPawnKeys;
use tabia_board::{Board, Move};
use tabia_eval::{Evaluator, Score, Step};
use tabia_tt::Table;

use crate::correction::{Corrections, Features};
use crate::event::Listener;
use crate::node::Node;
use crate::ordering::{Context, History, MoveStack, PieceTo, QuietSlot};
use crate::policy::{NodeView, PlayedMove};
use crate::root_moves::RootMoves;
use crate::tunables::TreeTunables;
use crate::worker::{Shared, Worker};
use crate::{Heuristics, Policy, TimeManager};
use draws::Repetitions;
use variation::Variations;

/// No line is followed further than this, which bounds the recursion.
const MAX_PLY: usize = 126;
/// A ply taken modulo this is unchanged, and needs no bounds check.
const PLIES: usize = MAX_PLY.next_power_of_two();
/// Frames before the root and after the last ply, so that looking either way needs no test.
const LOOK_BACK: usize = 5;
const LOOK_AHEAD: usize = 2;
/// The nodes between two looks at the clock and the other threads.
const POLL_INTERVAL: u64 = 512;

/// The state of one thread during one search.
pub(crate) struct Tree<'a, E, P> {
    pub(crate) shared: &'a Shared<'a>,
    pub(crate) tunables: TreeTunables,
    pub(crate) root_moves: RootMoves,
    /// Only the leading thread keeps the time.
    pub(crate) time: Option<TimeManager>,
    /// Once this is set, every score that comes back is meaningless.
    pub(crate) stopped: bool,
    pub(crate) selective_depth: usize,
    /// That of the best line, over the iterations so far.
    pub(crate) average_score: Option<Score>,
    pub(crate) listener: &'a mut Listener<'a>,
    evaluator: &'a mut E,
    policy: &'a mut P,
    history: &'a mut History,
    corrections: &'a mut Corrections,
    table: &'a Table,
    /// Mixed into every key of the table, so that another evaluation's entries are never found.
    salt: u64,
    /// Those of this iteration.
    pub(crate) heuristics: Heuristics,
    tablebase_pieces: usize,
    ply: usize,
    frames: [Frame; LOOK_BACK + PLIES + LOOK_AHEAD],
    /// The last moves of the game, then those of the current line.
    played: [Option<PlayedMove>; NodeView::MAX_PREVIOUS + PLIES],
    move_stack: MoveStack,
    variations: Variations,
    repetitions: Repetitions,
    root_depth: i32,
    /// No null move is tried before this ply, while one is being verified.
    null_move_ply: usize,
    /// The longest mate that has been looked for among all moves.
    mate_moves_searched: usize,
    nodes: u64,
    published_nodes: u64,
    next_poll: u64,
}

/// What the nodes below a node need to know of it.
#[derive(Clone, Copy)]
struct Frame {
    /// The move being searched.
    piece_to: PieceTo,
    /// Where the history of that move is, if it is a quiet one of the main search.
    quiet_slot: Option<QuietSlot>,
    /// The plies by which it is being reduced.
    reduction: i32,
    /// The cutoffs at this ply since the node two above was entered.
    cutoffs: u32,
    /// None in check.
    static_score: Option<Score>,
    /// The last quiet move that caused a cutoff at this ply.
    killer: Option<Move>,
    /// The plies since the last null move, or more.
    since_null: u16,
    /// Where the corrections of the position are.
    features: Features,
    non_pawn_keys: NonPawnKeys,
    /// How many moves came before the one being searched.
    move_index: i32,
    /// Whether the position is, or has been, on the principal variation.
    was_pv: bool,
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
        let non_pawn_keys = NonPawnKeys::of(root.game.board());
        let frame = Frame {
            piece_to: PieceTo::NONE,
            quiet_slot: None,
            reduction: 0,
            cutoffs: 0,
            static_score: None,
            killer: None,
            since_null: u16::MAX,
            features: Features::of(root.game.board(), non_pawn_keys, [PieceTo::NONE; 2]),
            non_pawn_keys,
            move_index: 0,
            was_pv: false,
        };
        history.fade(shared.tunables.history_kept);
        corrections.adopt(shared.family);
        Self {
            shared,
            tunables: shared.tunables.clone(),
            root_moves: RootMoves::new(&root.moves, assess::as_static(evaluator.evaluate(root.game.board()))),
            time,
            stopped: false,
            selective_depth: 0,
            average_score: None,
            listener,
            evaluator,
            policy,
            history,
            corrections,
            table: shared.table,
            salt: shared.family.bits(),
            heuristics: shared.heuristics,
            tablebase_pieces: root.tablebase.map_or(0, |tablebase| tablebase.max_pieces()),
            ply: 0,
            frames: [frame; _],
            played: std::array::from_fn(|index| {
                let ply = (root.game.moves().len() + index).checked_sub(NodeView::MAX_PREVIOUS)?;
                PlayedMove::new(root.game.boards().get(ply)?, *root.game.moves().get(ply)?)
            }),
            move_stack: MoveStack::new(),
            variations: Variations::new(),
            repetitions: Repetitions::new(root.game),
            root_depth: 0,
            null_move_ply: 0,
            mate_moves_searched: 0,
            nodes: 0,
            published_nodes: 0,
            next_poll: POLL_INTERVAL.min(root.node_limit),
        }
    }

    /// Adds this thread's new nodes to the count of all threads, and returns that.
    pub(crate) fn publish_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.published_nodes, self.nodes);
        self.shared.counters.nodes.fetch_add(new, Relaxed) + new
    }

    /// Makes a move (none is the null move), runs `search` on the result, and takes the move back.
    /// If the search has to stop, the result is the default. Nothing else pushes or pops, so the two stay in balance.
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
        if !P::IS_STANDARD {
            self.played[NodeView::MAX_PREVIOUS + self.ply % PLIES] =
                mv.and_then(|mv| PlayedMove::new(board, mv));
        }
        let frame = self.frame_mut(0);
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

    #[inline(always)]
    fn uses(&self, heuristic: Heuristics) -> bool {
        self.heuristics.contains(heuristic)
    }

    /// Whether a rule is in use, and the policy has not forbidden it at this node.
    #[inline(always)]
    fn uses_at(&self, node: &Node<'_>, rule: Heuristics) -> bool {
        self.uses(rule) && (P::IS_STANDARD || !node.forbidden.contains(rule))
    }

    /// The frame so many plies above the current node.
    #[inline(always)]
    fn frame(&self, back: usize) -> &Frame {
        &self.frames[self.ply % PLIES + LOOK_BACK - back]
    }

    #[inline(always)]
    fn frame_mut(&mut self, back: usize) -> &mut Frame {
        &mut self.frames[self.ply % PLIES + LOOK_BACK - back]
    }

    /// The frame so many plies below the current node.
    #[inline(always)]
    fn frame_ahead(&mut self, plies: usize) -> &mut Frame {
        &mut self.frames[self.ply % PLIES + LOOK_BACK + plies]
    }

    /// The moves before the node that is so many plies above the current one, without its threats.
    #[inline(always)]
    fn context(&self, back: usize) -> Context {
        let piece_to = |plies: usize| self.frame(back + plies).piece_to;
        Context { previous: [piece_to(1), piece_to(2), piece_to(4)], ..Context::NONE }
    }

    #[inline(always)]
    fn context_with_threats(&self, board: &Board) -> Context {
        Context { threats: board.attacked_by(!board.side_to_move()), ..self.context(0) }
    }
}
