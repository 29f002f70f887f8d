//! A flag for each search technique, to switch it on or off.

bitflags::bitflags! {
    /// The techniques that the search uses. With none of them, the search returns the minimax value of the static
    /// scores at the full depth, and only draws by rule end a line early.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Heuristics: u64 {
        /// Play out captures and promotions at the leaves.
        #[doc(alias("qsearch"))]
        const QUIESCENCE = 1;
        /// In quiescence, skip moves that lose material or cannot reach alpha.
        #[doc(alias("delta pruning"))]
        const QUIESCENCE_PRUNING = 1 << 1;
        /// Let the evaluator stop early when a score is far outside the window.
        const LAZY_EVALUATION = 1 << 2;
        /// Take scores from the transposition table, and not only moves.
        #[doc(alias("TT cutoff", "hash cutoff"))]
        const TABLE_CUTOFFS = 1 << 3;
        /// Correct static scores by how wrong they have been in similar positions.
        #[doc(alias("corrhist"))]
        const CORRECTION_HISTORY = 1 << 4;
        /// Shrink static scores as the fifty-move draw comes nearer, and scale them by the number of pieces left.
        const CLOCK_DAMPING = 1 << 5;
        /// Cut off a shallow node whose static score is far above beta.
        #[doc(alias("RFP", "static null move pruning"))]
        const REVERSE_FUTILITY = 1 << 6;
        /// Drop into quiescence at a shallow node whose static score is far below alpha.
        const RAZORING = 1 << 7;
        /// Cut off a node that reaches beta in a shallow search even if the side to move passes.
        #[doc(alias("NMP"))]
        const NULL_MOVE = 1 << 8;
        /// Cut off a node where a capture beats beta by a wide margin in a shallow search.
        const PROBCUT = 1 << 9;
        /// Search a node less deeply if the transposition table has no move for it.
        #[doc(alias("IIR", "IID"))]
        const INTERNAL_REDUCTIONS = 1 << 10;
        /// Skip late quiet moves at shallow depths.
        #[doc(alias("LMP", "move count pruning"))]
        const LATE_MOVE_PRUNING = 1 << 11;
        /// Skip quiet moves and losing captures when the static score is a margin below alpha.
        #[doc(alias("FP", "futility pruning"))]
        const MARGIN_FUTILITY = 1 << 12;
        /// Skip quiet moves that have often failed.
        const HISTORY_PRUNING = 1 << 13;
        /// Skip moves that lose too much material in the exchange.
        const SEE_PRUNING = 1 << 14;
        /// At depth 1, skip a move if the evaluator's upper bound on the score after it is at most alpha.
        const FUTILITY = 1 << 15;
        /// At depth 2, skip a move if the evaluator's upper bound on the score after it, plus a margin, is at most
        /// alpha.
        const EXTENDED_FUTILITY = 1 << 16;
        /// At depth 3, reduce a move if the evaluator's upper bound on the score after it is far below alpha.
        const LIMITED_RAZORING = 1 << 17;
        /// Search checks more deeply.
        const CHECK_EXTENSION = 1 << 18;
        /// Search a move more deeply when it is much better than all the others.
        #[doc(alias("SE", "multi-cut"))]
        const SINGULAR_EXTENSION = 1 << 19;
        /// Search late moves less deeply at first, and the root less deeply after it fails high.
        #[doc(alias("LMR"))]
        const LATE_MOVE_REDUCTIONS = 1 << 20;
        /// Where the root suggests a mate or a zugzwang, prune less around a king with few flight squares and a
        /// side with few moves, and look for a mate in one in quiescence.
        const KING_DANGER = 1 << 21;
        /// In a long enough search, try every move for a mate in up to three moves, with no pruning.
        const MATE_SEARCH = 1 << 22;
        /// Count a node as worth at least a draw if one of its moves repeats a position of the current line.
        #[doc(alias("cuckoo", "cycle detection"))]
        const UPCOMING_REPETITION = 1 << 23;
    }
}

/// All but the four rules that use the evaluator's bounds, since they save no measurable time.
impl Default for Heuristics {
    fn default() -> Self {
        Self::all()
            - Self::LAZY_EVALUATION
            - Self::FUTILITY
            - Self::EXTENDED_FUTILITY
            - Self::LIMITED_RAZORING
    }
}
