//! Mate search: tries every move in search of a short mate, which the main search's pruning could hide. It never calls
//! the evaluator, so it is cheap.

use tabia_board::{Board, Move};
use tabia_eval::{Evaluator, Score};

use super::Tree;
use super::king_danger::mate_in_one;
use crate::{Heuristics, Line, Policy};

/// How many nodes the main search runs before looking for a mate in one, two and three moves. By then the mate search
/// costs about a hundredth of the time. For a mate in four the figure would be millions.
const DUE_AFTER_NODES: [u64; 3] = [16_000, 16_000, 48_000];

/// The last defence that avoided mate, indexed by the attacker's moves left. It is tried first, as it will probably
/// refute the next attempt too.
type Killers = [Option<Move>; DUE_AFTER_NODES.len()];

impl<E: Evaluator, P: Policy> Tree<'_, E, P> {
    /// Looks for a mate of each length once, the shortest first, when enough nodes have been searched, a win is
    /// proved, or the limits ask for a mate.
    pub(super) fn search_short_mates(&mut self) {
        while let Some(&due) = DUE_AFTER_NODES.get(self.mate_moves_searched) {
            let moves = self.mate_moves_searched + 1;
            // Once a win is proved, this is far cheaper than the main search's own hunt for a shorter mate.
            let is_won = self.root_moves.lines().next().is_some_and(|line| line.score.is_win());
            let is_due = self.uses(Heuristics::MATE_SEARCH) && (is_won || self.nodes >= due);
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

    /// The line of a mate in `moves` that begins with one of `keys`, against the defence that lasts longest. There must
    /// be no shorter mate. A key, as in chess problems, is the first move of a mate.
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

    /// Whether playing `key` forces mate in `moves` moves or fewer, counting `key` as the first.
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

    /// Makes a move and returns the result of `ask` on the new position. If the move draws, or the search has to stop,
    /// it returns `T::default()`, which means no mate.
    fn after<T: Default>(&mut self, board: &Board, mv: Move, ask: impl FnOnce(&mut Self, &Board) -> T) -> T {
        let child = &board.play_unchecked(mv);
        self.descend(board, Some(mv), child, |tree| {
            if tree.is_draw(child) { T::default() } else { ask(tree, child) }
        })
    }
}
