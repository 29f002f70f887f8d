//! A search of every move for a short mate, which no pruning can hide. It evaluates nothing, so it is cheap.

use tabia_board::{Board, Move};
use tabia_eval::{Evaluator, Score};

use super::Tree;
use super::king_danger::mate_in_one;
use crate::{Heuristics, Line, Policy};

/// For a mate in one, two and three moves: the nodes of ordinary search beside which looking for it costs
/// about a hundredth of the time. A mate in four would need millions.
const DUE_AFTER_NODES: [u64; 3] = [16_000, 16_000, 48_000];

/// The last defence that held, by the attacker's moves left. It will probably hold against the next try too.
type Killers = [Option<Move>; DUE_AFTER_NODES.len()];

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    /// Looks for each length of mate once, the shortest first, when it is due or the limits ask for it.
    pub(super) fn search_short_mates(&mut self) {
        while let Some(&due) = DUE_AFTER_NODES.get(self.mate_moves_searched) {
            let moves = self.mate_moves_searched + 1;
            // Once the game is won, the time is better spent on this than on another iteration.
            let is_won = self.root_moves.lines().next().is_some_and(|line| line.score.is_win());
            let due = if is_won { DUE_AFTER_NODES[0] } else { due };
            let is_due = self.uses(Heuristics::MATE_SEARCH) && self.nodes >= due;
            if self.root_moves.is_proven() || !(is_due || moves <= self.shared.root.mate_moves) {
                return;
            }
            self.mate_moves_searched = moves;
            let root = self.shared.root;
            let line = self.mating_line(root.game.board(), &Vec::from_iter(root.best_tier()), moves);
            if let (Some(line), false) = (line, self.stopped) {
                self.root_moves.prove(Line::new(Score::mate_in(line.len()), line));
            }
        }
    }

    /// A mate in `moves` by one of `keys`, where there is no shorter one, against the longest defence.
    fn mating_line(&mut self, board: &Board, keys: &[Move], moves: usize) -> Option<Vec<Move>> {
        let killers = &mut Killers::default();
        let key = *keys.iter().find(|&&key| self.is_key(board, key, moves, killers))?;
        let rest = self.after(board, key, |tree, board| {
            let holds_longest = |tree: &mut Self, board: &Board| {
                let is_shorter = moves > 2 && tree.can_mate(board, moves - 2, &mut Killers::default());
                (!is_shorter).then(|| tree.mating_line(board, &board.legal_moves(), moves - 1))?
            };
            let mut defences = board.legal_moves().into_iter();
            defences.find_map(|mv| Some([vec![mv], tree.after(board, mv, holds_longest)?].concat()))
        });
        Some([vec![key], rest.unwrap_or_default()].concat())
    }

    fn can_mate(&mut self, board: &Board, moves: usize, killers: &mut Killers) -> bool {
        match moves {
            1 => mate_in_one(board).is_some(),
            _ => board.legal_moves().into_iter().any(|mv| self.is_key(board, mv, moves, killers)),
        }
    }

    /// Whether `key` mates in `moves` or fewer, itself included.
    fn is_key(&mut self, board: &Board, key: Move, moves: usize, killers: &mut Killers) -> bool {
        self.after(board, key, |tree, board| {
            let defences = board.legal_moves();
            if moves == 1 || defences.is_empty() {
                return defences.is_empty() && board.in_check();
            }
            let killer = killers[moves - 1].filter(|killer| defences.contains(killer));
            let mut in_order =
                killer.into_iter().chain(defences.into_iter().filter(|&mv| Some(mv) != killer));
            let defence = in_order
                .find(|&mv| !tree.after(board, mv, |tree, board| tree.can_mate(board, moves - 1, killers)));
            killers[moves - 1] = defence.or(killer);
            defence.is_none()
        })
    }

    /// What `ask` says after a move. If that draws, or the search has to stop, the answer is the default: no mate.
    fn after<T: Default>(&mut self, board: &Board, mv: Move, ask: impl FnOnce(&mut Self, &Board) -> T) -> T {
        let child = &board.play_unchecked(mv);
        self.descend(board, Some(mv), child, |tree| {
            if tree.is_draw(child) { T::default() } else { ask(tree, child) }
        })
    }
}
