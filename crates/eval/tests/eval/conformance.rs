use tabia_board::{Board, Color, Move, MoveKind, Piece, Square};
use tabia_eval::{Conformance, Estimate, Evaluator, Rule, Score, Stamp, Step};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    FavoursWhite,
    ForgetsEnPassantVictim,
    ForgetsCastlingRook,
    ForgetsPromotion,
    ForgetsNullMove,
    ForgetsToPop,
    WrongExactEstimate,
    FalseUpperBound,
    FalseLowerBound,
    BoundInsideWindow,
    LowCeiling,
}

/// An incremental, lazy evaluator that is right but for its fault.
struct Summing {
    fault: Option<Fault>,
    /// For the side to move, in each position of the line.
    sums: Vec<i32>,
}

fn value(viewer: Color, (piece, square): (Piece, Square)) -> i32 {
    let worth = piece.kind().exchange_value() + square.relative_to(piece.color()).index() as i32;
    worth * piece.color().sign() * viewer.sign()
}

fn sum(board: &Board) -> i32 {
    board.placement().map(|placed| value(board.side_to_move(), placed)).sum()
}

impl Summing {
    fn new(fault: Option<Fault>) -> Self {
        Self { fault, sums: Vec::new() }
    }

    fn has(&self, fault: Fault) -> bool {
        self.fault == Some(fault)
    }

    fn bias(&self, viewer: Color) -> i32 {
        i32::from(self.has(Fault::FavoursWhite)) * viewer.sign()
    }
}

impl Evaluator for Summing {
    fn evaluate(&mut self, board: &Board) -> Score {
        Score::new(self.sums.last().unwrap() + self.bias(board.side_to_move()))
    }

    fn prepare(&mut self, root: &Board) -> Stamp {
        self.sums = vec![sum(root)];
        Stamp::default()
    }

    fn push(&mut self, step: &Step<'_>) {
        let (mut added, mut removed, before) = (step.added(), step.removed(), *self.sums.last().unwrap());
        match (self.fault, step.played()) {
            (Some(Fault::ForgetsNullMove), None) => return self.sums.push(before),
            (Some(Fault::ForgetsEnPassantVictim), Some(mv)) if mv.kind() == MoveKind::EnPassant => {
                removed[1] = None
            }
            (Some(Fault::ForgetsCastlingRook), _) if added[1].is_some() => {
                (added[1], removed[1]) = (None, None)
            }
            (Some(Fault::ForgetsPromotion), Some(mv)) if mv.promotion().is_some() => {
                added[0] = removed[0].map(|(pawn, _)| (pawn, mv.to()));
            }
            _ => {}
        }
        let total = |pieces: [Option<_>; 2]| -> i32 {
            pieces.into_iter().flatten().map(|placed| value(step.after().side_to_move(), placed)).sum()
        };
        self.sums.push(total(added) - total(removed) - before);
    }

    fn pop(&mut self) {
        if !self.has(Fault::ForgetsToPop) {
            self.sums.pop();
        }
    }

    fn estimate(&mut self, board: &Board, alpha: Score, beta: Score) -> Estimate {
        let score = self.evaluate(board);
        if score <= alpha {
            Estimate::AtMost(score - i32::from(self.has(Fault::FalseUpperBound)))
        } else if score >= beta {
            Estimate::AtLeast(score + i32::from(self.has(Fault::FalseLowerBound)))
        } else if self.has(Fault::BoundInsideWindow) {
            Estimate::AtMost(score)
        } else {
            Estimate::Exact(score + i32::from(self.has(Fault::WrongExactEstimate)))
        }
    }

    fn ceiling_after(&mut self, board: &Board, mv: Move) -> Score {
        let score = Score::new(self.bias(board.side_to_move()) - sum(&board.play_unchecked(mv)));
        match self.fault {
            None => score,
            Some(Fault::LowCeiling) => score - i32::from(board.is_noisy(mv)),
            Some(_) => Score::INFINITY,
        }
    }
}

fn broken_rule(check: &Conformance, fault: Fault) -> Option<Rule> {
    check.check(|| Summing::new(Some(fault))).err().map(|violation| violation.rule())
}

fn assert_caught(faults: &[Fault], rule: Rule) {
    for &fault in faults {
        assert_eq!(broken_rule(&Conformance::new(), fault), Some(rule), "{fault:?}");
    }
}

#[test]
fn a_right_evaluator_passes() {
    assert_eq!(Conformance::new().check(|| Summing::new(None)), Ok(()));
}

#[test]
fn one_centipawn_of_asymmetry_is_caught_unless_it_is_allowed() {
    assert_caught(&[Fault::FavoursWhite], Rule::Symmetry);
    assert_eq!(broken_rule(&Conformance::new().asymmetric(), Fault::FavoursWhite), None);
}

#[test]
fn a_wrong_update_is_caught_for_each_rare_kind_of_move() {
    use Fault::*;
    assert_caught(
        &[ForgetsEnPassantVictim, ForgetsCastlingRook, ForgetsPromotion, ForgetsNullMove, ForgetsToPop],
        Rule::Incremental,
    );
}

#[test]
fn a_false_estimate_is_caught() {
    use Fault::*;
    assert_caught(&[WrongExactEstimate, FalseUpperBound, FalseLowerBound, BoundInsideWindow], Rule::Estimate);
}

#[test]
fn a_ceiling_one_centipawn_too_low_is_caught() {
    assert_caught(&[Fault::LowCeiling], Rule::Ceiling);
}

#[test]
fn a_score_that_follows_the_clock_is_caught() {
    let by_clock = || tabia_eval::from_fn(|board: &Board| Score::new(board.halfmove_clock().into()));
    assert_eq!(Conformance::new().check(by_clock).unwrap_err().rule(), Rule::Counters);
}

#[test]
fn a_violation_names_its_position_and_follows_from_the_seed() {
    let violation =
        |seed| Conformance::new().seed(seed).check(|| Summing::new(Some(Fault::LowCeiling))).unwrap_err();
    assert!(violation(1).to_string().ends_with(&violation(1).board().to_string()));
    assert_ne!(violation(1), violation(2));
}
