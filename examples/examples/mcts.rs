//! A small Monte Carlo tree search (MCTS) as a complete UCI engine, on Tabia's board, evaluator, time manager and
//! protocol. It picks moves by PUCT, and scores a leaf by the evaluator and its best capture.
//!
//! `cargo run --release --example mcts`

use std::ops::Range;

use tabia::engine::{EngineBuilder, StockEvaluator};
use tabia::uci::{Engine, Line, Reporter, TimeManager};
use tabia::{Board, Evaluator, Game, Limits, Move, Report, Score, board::MoveSet};

const EXPLORATION: f32 = 1.0;
/// The advantage, in centipawns, at which the odds of winning are e (about 2.72) to 1.
const SCALE: f32 = 200.0;
/// The limit on the tree's size, about 400 MB. A full tree grows no further, and its leaves are visited again.
const MAX_NODES: usize = 10_000_000;

/// A position, stored as the move that leads to it. Its value is the chance of winning for the side that moved.
struct Node {
    mv: Option<Move>,
    prior: f32,
    visits: u32,
    total: f64,
    children: Range<usize>,
}

impl Node {
    fn new(mv: Option<Move>, prior: f32) -> Self {
        Self { mv, prior, visits: 0, total: 0.0, children: 0..0 }
    }

    fn value(&self) -> Option<f32> {
        (self.visits > 0).then(|| (self.total / f64::from(self.visits)) as f32)
    }
}

struct Mcts {
    evaluator: StockEvaluator,
    tree: Vec<Node>,
}

impl Mcts {
    /// Runs one playout from a node down to a leaf, and returns the chance that the node's side to move wins.
    fn simulate(&mut self, index: usize, game: &mut Game) -> f32 {
        let board = *game.board();
        let is_drawn = game.repetitions() > 1 || board.halfmove_clock() >= 100 || board.outcome().is_some();
        let chance = if board.is_checkmate() {
            0.0
        } else if index > 0 && is_drawn {
            0.5
        } else {
            if self.tree[index].children.is_empty() && self.tree[index].visits > 0 {
                self.expand(index, &board, &board.legal_moves());
            }
            match self
                .select(index)
                .filter(|&child| self.tree[child].mv.is_some_and(|mv| game.play(mv).is_ok()))
            {
                Some(child) => {
                    let chance = 1.0 - self.simulate(child, game);
                    game.undo();
                    chance
                }
                None => self.evaluate(&board),
            }
        };
        let node = &mut self.tree[index];
        (node.visits, node.total) = (node.visits.saturating_add(1), node.total + f64::from(1.0 - chance));
        chance
    }

    /// Adds a node's children. Moves that win material or give check get a higher prior probability.
    fn expand(&mut self, index: usize, board: &Board, moves: &[Move]) {
        if self.tree.len() < MAX_NODES {
            let weight =
                |mv| (board.see(mv).clamp(-300, 300) as f32 / SCALE + f32::from(board.gives_check(mv))).exp();
            let (first, sum) = (self.tree.len(), moves.iter().map(|&mv| weight(mv)).sum::<f32>());
            self.tree.extend(moves.iter().map(|&mv| Node::new(Some(mv), weight(mv) / sum)));
            self.tree[index].children = first..self.tree.len();
        }
    }

    fn select(&self, index: usize) -> Option<usize> {
        let parent = &self.tree[index];
        let (unvisited, reach) =
            (1.0 - parent.value().unwrap_or(0.5), EXPLORATION * (parent.visits as f32).sqrt());
        let urgency = |child: usize| {
            let child = &self.tree[child];
            child.value().unwrap_or(unvisited) + reach * child.prior / (1.0 + child.visits as f32)
        };
        parent.children.clone().max_by(|&one, &other| urgency(one).total_cmp(&urgency(other)))
    }

    fn evaluate(&mut self, board: &Board) -> f32 {
        let gain = board.moves(MoveSet::Noisy).iter().map(|&mv| board.see(mv)).fold(0, i32::max);
        let centipawns = self.evaluator.evaluate(board).centipawns() + gain;
        1.0 / (1.0 + (-centipawns as f32 / SCALE).exp())
    }

    /// The most visited moves, from the root on.
    fn best_line(&self) -> Line {
        let best_child =
            |node: &Node| self.tree[node.children.clone()].iter().max_by_key(|child| child.visits);
        let nodes: Vec<_> =
            std::iter::successors(best_child(&self.tree[0]), |node| best_child(node)).collect();
        let chance = nodes.first().and_then(|node| node.value()).unwrap_or(0.5).clamp(0.001, 0.999);
        let score = Score::new((SCALE * (chance / (1.0 - chance)).ln()) as i32);
        Line::new(score, nodes.iter().filter_map(|node| node.mv).collect())
    }
}

impl Engine for Mcts {
    fn search(&mut self, game: &Game, limits: &Limits, reporter: &mut Reporter<'_>) -> Report {
        let (mut time, mut game) = (TimeManager::start(limits).without_depth(), game.clone());
        self.evaluator.prepare(game.board());
        self.tree.clear();
        self.tree.push(Node::new(None, 1.0));
        self.expand(0, game.board(), &limits.moves(game.board()));
        let mut playouts: u64 = 0;
        loop {
            self.simulate(0, &mut game);
            playouts += 1;
            if playouts.is_multiple_of(32) || limits.nodes.is_some_and(|nodes| playouts >= nodes) {
                // Clients and `bench` want a depth, so each doubling of the playouts counts as a ply.
                let mut report = Report::new(playouts.ilog2(), vec![self.best_line()]);
                report.nodes = playouts;
                let goes_on = time.should_deepen(&report);
                report.stop_reason = time.stop_reason();
                if !goes_on || playouts.is_power_of_two() {
                    reporter.report(&report);
                }
                if !goes_on {
                    return report;
                }
            }
        }
    }

    fn bench_depth(&self) -> u32 {
        14
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let make = |evaluator| Mcts { evaluator, tree: Vec::new() };
    let server = EngineBuilder::new("MCTS", "Your name").search(make, |mcts| &mut mcts.evaluator).build()?;
    Ok(server.without_option("MultiPV").run_process()?)
}
