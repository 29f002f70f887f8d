//! A policy that answers at random, and checks what it is shown.

use fastrand::Rng;
use tabia_board::Move;
use tabia_eval::Score;
use tabia_search::policy::*;
use tabia_search::{Heuristics, ScoreBound};

#[derive(Clone)]
pub(super) struct Random {
    random: Rng,
    /// For each hook, how many answers in 256 are not the stock one.
    rates: [u8; 23],
    /// Whether its numbers are always the largest, always the smallest, or mixed.
    extreme: Option<i32>,
}

impl Random {
    pub(super) fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let rates = std::array::from_fn(|_| random.choice([0, 0, 8, 64, 255]).unwrap());
        Self { extreme: random.choice([None, None, Some(i32::MAX), Some(i32::MIN)]).unwrap(), rates, random }
    }

    fn errs(&mut self, hook: usize) -> bool {
        self.random.u8(..) < self.rates[hook]
    }

    fn number(&mut self) -> i32 {
        let numbers = [self.random.i32(-3..=3), self.random.i32(-9000..=9000), i32::MIN, i32::MAX];
        self.extreme.or(self.random.choice(numbers)).unwrap()
    }

    fn score(&mut self) -> Score {
        let scores = [Score::new(self.random.i32(0..900)), Score::mate_in(3), Score::INFINITY];
        let score = self.random.choice(scores).unwrap();
        if self.random.bool() { score } else { -score }
    }

    fn number_or(&mut self, hook: usize, stock: i32) -> i32 {
        if self.errs(hook) { self.number() } else { stock }
    }

    fn window(&mut self, hook: usize, mut window: Aspiration) -> Aspiration {
        if self.errs(hook) {
            (window.alpha, window.beta, window.reduction) = (self.score(), self.score(), self.number());
        }
        window
    }

    fn skips(&mut self, hook: usize, stock: Skip) -> Skip {
        if self.errs(hook) { Skip::from_bits_retain(self.random.u8(..)) } else { stock }
    }
}

impl Policy for Random {
    fn order(&mut self, node: &NodeView<'_>, mv: Move, stock: i32) -> i32 {
        let view = node.view_move(mv).expect("the move is legal");
        let [first, second, fourth] = view.continuation_history();
        let parts =
            view.butterfly_history() + first + second + (fourth >> 1) + ((view.pawn_history() * 3) >> 2);
        assert!(!view.is_quiet() || view.history() == parts);
        self.number_or(0, stock)
    }

    fn tt_cutoff(&mut self, _: &NodeView<'_>, _: TtEntry, stock: bool) -> bool {
        stock != self.errs(1)
    }

    fn correct(&mut self, node: &NodeView<'_>, stock: Score) -> Score {
        assert!(!node.board().in_check());
        if self.errs(2) { self.score() } else { stock }
    }

    fn prune_node(node: &NodeView<'_>, search: &mut Pruning<'_, Self>) -> Option<Score> {
        assert!(node.ply() > 0 && node.depth() > 0 && node.alpha() < node.beta());
        let policy = search.policy();
        if !policy.errs(3) {
            return None;
        }
        let (beta, number, bits) = (policy.score(), policy.number(), policy.random.u64(..));
        match policy.random.u8(..8) {
            0 => search.forbid(Heuristics::from_bits_retain(bits)),
            1 => search.reduce_depth(number),
            2 => return search.search_null_move(beta, number),
            3 => return search.search_node(beta, number).filter(|_| bits % 2 == 0),
            4 => return search.ordered_moves().last().and_then(|&mv| search.search_move(mv, beta, number)),
            // The opponent's last move is seldom legal.
            5 => return search.search_move(node.previous(1)?.mv, beta, number),
            6 => search.restore_depth(number),
            _ => return Some(beta),
        }
        None
    }

    fn skip(&mut self, node: &NodeView<'_>, _: &MoveView<'_>, stock: Skip) -> Skip {
        assert!(node.ply() > 0 && node.depth() > 0);
        self.skips(4, stock)
    }

    fn skip_in_quiescence(&mut self, node: &NodeView<'_>, _: &MoveView<'_>, stock: Skip) -> Skip {
        assert!(node.depth() <= 0);
        self.skips(5, stock)
    }

    fn extend(&mut self, _: &NodeView<'_>, _: &MoveView<'_>, stock: i32) -> i32 {
        self.number_or(6, stock)
    }

    fn reduce(&mut self, node: &NodeView<'_>, mv: &MoveView<'_>, stock: i32) -> i32 {
        assert!((1..=mv.index()).contains(&mv.searched_before()) && node.depth() >= 2);
        self.number_or(7, stock)
    }

    fn aspiration_window(&mut self, _: &RootView<'_>, stock: Aspiration) -> Aspiration {
        self.window(8, stock)
    }

    fn widen_window(&mut self, _: &RootView<'_>, failed: &FailedWindow, stock: Aspiration) -> Aspiration {
        assert!(failed.score <= failed.window.alpha || failed.score >= failed.window.beta);
        if self.errs(9) { failed.window } else { self.window(8, stock) }
    }

    fn draw_score(&mut self, _: &NodeView<'_>, stock: Score) -> Score {
        if self.errs(10) { self.score() } else { stock }
    }

    fn is_improving(&mut self, node: &NodeView<'_>, stock: bool) -> bool {
        assert!(node.static_score().is_some());
        stock != self.errs(11)
    }

    fn margin(&mut self, _: &NodeView<'_>, _: Margin, stock: i32) -> i32 {
        self.number_or(12, stock)
    }

    fn move_margin(&mut self, _: &NodeView<'_>, _: &MoveView<'_>, _: MoveMargin, stock: i32) -> i32 {
        self.number_or(13, stock)
    }

    fn least_reduction(&mut self, _: &NodeView<'_>, _: &MoveView<'_>, stock: i32) -> i32 {
        self.number_or(14, stock)
    }

    fn research_depth(
        &mut self,
        node: &NodeView<'_>,
        mv: &MoveView<'_>,
        score: Score,
        _: Score,
        stock: i32,
    ) -> i32 {
        assert!(score > node.alpha() && node.board().is_legal(mv.mv()));
        self.number_or(15, stock)
    }

    fn node_cutoff(&mut self, _: &NodeView<'_>, _: Heuristics, stock: Option<Score>) -> Option<Score> {
        if self.errs(22) { self.random.bool().then(|| self.score()) } else { stock }
    }

    fn fail_high_score(&mut self, node: &NodeView<'_>, score: Score, stock: Score) -> Score {
        assert!(score >= node.beta() && !score.is_decisive());
        if self.errs(16) { self.score() } else { stock }
    }

    fn history_bonus(&mut self, _: &NodeView<'_>, _: HistoryUpdate, stock: i32) -> i32 {
        self.number_or(17, stock)
    }

    fn correction_bonus(&mut self, _: &NodeView<'_>, _: &NodeResult<'_>, stock: i32) -> i32 {
        self.number_or(18, stock)
    }

    fn tt_store(&mut self, node: &NodeView<'_>, stock: Option<TtResult>) -> Option<TtResult> {
        let Some(mut result) = stock.filter(|_| self.errs(19)) else { return stock };
        match self.random.u8(..5) {
            0 => result.score = self.score(),
            1 => {
                result.bound =
                    self.random.choice([ScoreBound::Exact, ScoreBound::Lower, ScoreBound::Upper])?
            }
            2 => result.depth = self.number(),
            3 => result.best_move = node.previous(2).map(|played| played.mv),
            _ => return None,
        }
        Some(result)
    }

    fn tt_overwrite(&mut self, _: TtSlot, _: TtSlot, stock: bool) -> bool {
        stock != self.errs(20)
    }

    fn tt_worth(&mut self, _: TtSlot, stock: i32) -> i32 {
        self.number_or(21, stock)
    }

    fn learn(&mut self, node: &NodeView<'_>, result: &NodeResult<'_>) {
        let mut moves = result.failed_moves().iter().copied().chain(result.best_move());
        assert!(moves.all(|mv| node.board().is_legal(mv)));
        assert!(node.previous(1).is_none_or(|last| last.piece.color() != node.board().side_to_move()));
    }
}
