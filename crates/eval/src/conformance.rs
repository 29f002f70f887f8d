//! A check that an evaluator keeps the contract, over seeded random games.

use std::fmt;

use tabia_board::{Board, Move, MoveKind};

use crate::{Estimate, Evaluator, Score, Stamp, Step};

/// Plays random games through an evaluator's hooks, with castling, en passant, promotions, null moves and
/// take-backs, and checks each [`Rule`] on the way. The same settings play the same games.
#[derive(Clone, Debug)]
pub struct Conformance {
    games: usize,
    seed: u64,
    symmetry: bool,
}

/// A rule of the [`Evaluator`] contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Exchanging the colours leaves the mover's score as it was.
    Symmetry,
    /// A score does not depend on the moves that led to the position, or on what was evaluated before.
    Incremental,
    /// An estimate is the score itself, or a true bound that lies outside the window.
    Estimate,
    /// No move gives a score above its ceiling.
    Ceiling,
    /// A score does not depend on the halfmove clock or the move number, which a key leaves out.
    Counters,
}

/// A position in which an evaluator broke a [`Rule`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{rule}: {detail}, in {board}")]
pub struct Violation {
    rule: Rule,
    board: Box<Board>,
    detail: String,
}

impl Violation {
    /// The rule that was broken.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The position in which the rule was broken.
    pub fn board(&self) -> &Board {
        &self.board
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Symmetry => "the evaluation favours a colour",
            Self::Incremental => "a score depends on what came before (a wrong update, a stale cache, or a plug-in that reads more than it declares)",
            Self::Estimate => "an estimate is wrong",
            Self::Ceiling => "a ceiling is too low",
            Self::Counters => "a score depends on the move counters",
        })
    }
}

impl Default for Conformance {
    fn default() -> Self {
        Self::new()
    }
}

impl Conformance {
    /// The default check: 40 games, which is about 10,000 positions.
    pub const fn new() -> Self {
        Self { games: 40, seed: 1, symmetry: true }
    }

    /// Sets the number of games.
    #[must_use]
    pub const fn games(mut self, games: usize) -> Self {
        self.games = games;
        self
    }

    /// Sets the seed of the random games.
    #[must_use]
    pub const fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Leaves out [`Rule::Symmetry`], for an evaluator that treats the colours differently on purpose.
    #[must_use]
    pub const fn asymmetric(mut self) -> Self {
        self.symmetry = false;
        self
    }

    /// Runs the check. It calls `make` once for the evaluator that plays all the games, and again whenever it needs a
    /// fresh evaluator to compare with.
    ///
    /// ```
    /// use tabia_board::{Board, Color};
    /// use tabia_eval::{Conformance, Rule, Score, from_fn};
    ///
    /// // This evaluator wrongly scores for White instead of for the side to move.
    /// let for_white = from_fn(|board: &Board| Score::new(board.by_side(Color::White).len() as i32));
    /// let violation = Conformance::new().check(|| for_white).unwrap_err();
    /// assert_eq!(violation.rule(), Rule::Symmetry);
    /// ```
    ///
    /// # Errors
    /// At the first position in which a rule is broken.
    pub fn check<E: Evaluator>(&self, mut make: impl FnMut() -> E) -> Result<(), Violation> {
        let (mut evaluator, mut random) = (make(), Random(Stamp::default().with_number(self.seed)));
        for game in 0..self.games {
            let mut root = Board::double_chess960(random.below(960) as u16, random.below(960) as u16)
                .unwrap_or_default();
            if game % 2 == 0 {
                root = Board::start();
            }
            // Each stretch of the game stands for one search, so that late positions are tested as roots too.
            for _ in 0..STRETCHES {
                let line = random_line(root, &mut random);
                self.check_line(&mut evaluator, &mut make, &line, &mut random)?;
                root = line.last().map_or(root, |visit| visit.board);
            }
        }
        Ok(())
    }

    fn check_line<E: Evaluator>(
        &self,
        evaluator: &mut E,
        make: &mut impl FnMut() -> E,
        line: &[Visit],
        random: &mut Random,
    ) -> Checked {
        let (stamp, scores) = walk(evaluator, line, random)?;
        for (ply, (visit, &score)) in line.iter().zip(&scores).enumerate() {
            // Evaluating the position as a new root avoids the walk's incremental updates. A new root may also change
            // the evaluation function, so compare only if the stamp is the same.
            if evaluator.prepare(&visit.board) == stamp {
                expect(Rule::Incremental, &visit.board, evaluator.evaluate(&visit.board), score)?;
            }
            // A fresh evaluator also avoids the walk's caches.
            if ply % FRESH_INTERVAL == 1 {
                check_fresh(make(), line, ply, score)?;
            }
        }
        if self.symmetry {
            let mirrored: Vec<Visit> = line.iter().map(Visit::mirrored).collect();
            let (_, found) = walk(evaluator, &mirrored, random)?;
            for (ply, visit) in line.iter().enumerate() {
                // A stale cache also makes the colours differ. Test for that first, so that the right rule is reported.
                if found[ply] != scores[ply] {
                    check_fresh(make(), line, ply, scores[ply])?;
                    check_fresh(make(), &mirrored, ply, found[ply])?;
                }
                expect(Rule::Symmetry, &visit.board, found[ply], scores[ply])?;
            }
        }
        Ok(())
    }
}

const STRETCHES: usize = 8;
const STRETCH_PLIES: usize = 32;
const FRESH_INTERVAL: usize = 7;

type Checked = Result<(), Violation>;

/// A position, and the move that led to it: none for a root or a null move.
struct Visit {
    mv: Option<Move>,
    board: Board,
}

impl Visit {
    fn mirrored(&self) -> Self {
        let mv = self.mv.map(|mv| Move::new(mv.from().flip_rank(), mv.to().flip_rank(), mv.kind()));
        Self { mv, board: self.board.mirrored() }
    }
}

fn step(line: &[Visit], ply: usize) -> Step<'_> {
    Step::new(&line[ply - 1].board, line[ply].mv, &line[ply].board)
}

/// Seeded random numbers from a stamp's hash, which avoids a dependency on a random number crate.
struct Random(Stamp);

impl Random {
    fn below(&mut self, limit: i32) -> i32 {
        self.0 = self.0.with_number(1);
        (self.0.bits() % limit as u64) as i32
    }
}

fn random_line(root: Board, random: &mut Random) -> Vec<Visit> {
    let (mut line, mut board) = (vec![Visit { mv: None, board: root }], root);
    while line.len() <= STRETCH_PLIES {
        let Some(mv) = random_move(&board, random) else { break };
        let visit = match board.play_null().filter(|_| random.below(16) == 0) {
            Some(passed) => Visit { mv: None, board: passed },
            None => Visit { mv: Some(mv), board: board.play_unchecked(mv) },
        };
        board = visit.board;
        line.push(visit);
    }
    line
}

/// A random move that favours castling, en passant and promotions, since incremental updates most often get those
/// wrong.
fn random_move(board: &Board, random: &mut Random) -> Option<Move> {
    let mut moves = board.legal_moves();
    if random.below(2) == 0 && moves.iter().any(|mv| mv.kind() != MoveKind::Normal) {
        moves.retain(|mv| mv.kind() != MoveKind::Normal);
    }
    moves.get(random.below(moves.len().max(1) as i32) as usize).copied()
}

/// Goes down a line and back, as a search would, and returns the score of each position.
fn walk<E: Evaluator>(
    evaluator: &mut E,
    line: &[Visit],
    random: &mut Random,
) -> Result<(Stamp, Vec<Score>), Violation> {
    let stamp = evaluator.prepare(&line[0].board);
    // Some positions are not evaluated on the way down, in order to test lazy updates.
    let mut on_the_way_down = Vec::new();
    for (ply, visit) in line.iter().enumerate() {
        if ply > 0 {
            evaluator.push(&step(line, ply));
        }
        on_the_way_down.push((random.below(2) == 0).then(|| evaluator.evaluate(&visit.board)));
    }
    let mut scores = vec![Score::DRAW; line.len()];
    for (ply, Visit { board, .. }) in line.iter().enumerate().rev() {
        scores[ply] = evaluator.evaluate(board);
        expect(Rule::Incremental, board, scores[ply], on_the_way_down[ply].unwrap_or(scores[ply]))?;
        expect(Rule::Counters, board, evaluator.evaluate(&board.without_counters()), scores[ply])?;
        check_estimate(evaluator, board, scores[ply], random)?;
        check_ceiling(evaluator, board, random)?;
        if ply > 0 {
            evaluator.pop();
        }
    }
    Ok((stamp, scores))
}

fn check_fresh(mut fresh: impl Evaluator, line: &[Visit], ply: usize, score: Score) -> Checked {
    fresh.prepare(&line[0].board);
    (1..=ply).for_each(|ply| fresh.push(&step(line, ply)));
    expect(Rule::Incremental, &line[ply].board, fresh.evaluate(&line[ply].board), score)
}

fn check_estimate<E: Evaluator>(
    evaluator: &mut E,
    board: &Board,
    score: Score,
    random: &mut Random,
) -> Checked {
    for reach in [2, 400, 2000] {
        let alpha = score + (random.below(2 * reach) - reach);
        let beta = alpha + (1 + random.below(reach - 1));
        let estimate = evaluator.estimate(board, alpha, beta);
        let holds = match estimate {
            Estimate::Exact(exact) => exact == score,
            Estimate::AtMost(bound) => score <= bound && bound <= alpha,
            Estimate::AtLeast(bound) => score >= bound && bound >= beta,
        };
        require(holds, Rule::Estimate, board, || {
            format!("{estimate:?} between {alpha} and {beta}, for a score of {score}")
        })?;
    }
    Ok(())
}

fn check_ceiling<E: Evaluator>(evaluator: &mut E, board: &Board, random: &mut Random) -> Checked {
    let Some(mv) = random_move(board, random) else { return Ok(()) };
    let (ceiling, after) = (evaluator.ceiling_after(board, mv), board.play_unchecked(mv));
    evaluator.push(&Step::new(board, Some(mv), &after));
    let score = -evaluator.evaluate(&after);
    evaluator.pop();
    require(score <= ceiling, Rule::Ceiling, board, || format!("{mv} gives {score}, above {ceiling}"))
}

fn expect(rule: Rule, board: &Board, found: Score, expected: Score) -> Checked {
    require(found == expected, rule, board, || format!("{expected} one way and {found} the other"))
}

fn require(holds: bool, rule: Rule, board: &Board, detail: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Violation { rule, board: Box::new(*board), detail: detail() }) }
}
