//! Playing below full strength, as an opponent for people.

use std::cmp::Reverse;
use std::time::Duration;

use tabia_board::{Board, Color, Move, PieceKind};
use tabia_eval::Stamp;

use crate::{Clock, Limits, Line, Report, TimeManager};

/// A playing strength for any search, from a beginner's to the full one.
///
/// A weaker player looks less far ahead, and misjudges each of its candidate moves by a limited amount. So it overlooks
/// tactics, but does not leave a queen where it has seen that she is lost. It uses no tablebase. From a rating of 1000 up it
/// knows how to finish a game: against a king with little or no help it thinks longer and makes no errors.
///
/// ```
/// use tabia_board::Board;
/// use tabia_search::{Limits, Searcher, Skill};
///
/// let (board, mut searcher) = (Board::start(), Searcher::default());
/// let report = Skill::elo(1400).seed(7).play(&board, &Limits::new(), |limits| searcher.search(board, limits));
/// assert!(report.best_move().is_some() && report.nodes < 10_000);
/// ```
#[doc(alias("UCI_Elo", "UCI_LimitStrength", "Skill Level", "handicap"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Skill {
    /// None is full strength.
    elo: Option<u32>,
    seed: u64,
}

/// How a player of one rating thinks.
struct Handicap {
    elo: f64,
    /// It begins no iteration after this many.
    nodes: f64,
    /// The most centipawns by which it misjudges a move, either way.
    error: f64,
}

/// Fitted by games against Stockfish 15.1 from 1400 to 2600; the two ends go on with the trend.
const HANDICAPS: [Handicap; 6] = [
    Handicap { elo: 600.0, nodes: 10.0, error: 250.0 },
    Handicap { elo: 1400.0, nodes: 150.0, error: 150.0 },
    Handicap { elo: 1800.0, nodes: 2_200.0, error: 90.0 },
    Handicap { elo: 2200.0, nodes: 13_000.0, error: 42.0 },
    Handicap { elo: 2600.0, nodes: 28_000.0, error: 25.0 },
    Handicap { elo: 3000.0, nodes: 120_000.0, error: 8.0 },
];

/// How many moves a player weighs.
const CANDIDATES: usize = 5;

/// The lowest rating that gives the basic mates.
const FINISHING_ELO: u32 = 1000;
/// Enough for the longest of them, with bishop and knight.
const FINISHING_NODES: u64 = 100_000;

impl Skill {
    /// The lowest rating.
    pub const MIN_ELO: u32 = 600;
    /// The highest rating, which is still well below full strength.
    pub const MAX_ELO: u32 = 3000;
    /// The level that is full strength.
    pub const MAX_LEVEL: u32 = 20;

    /// A rating on the scale of Stockfish 15.1's `UCI_Elo`, which is no federation's. One beyond the range counts as
    /// its nearer end. The scale holds for our search and the evaluation machine; other engines are stronger or weaker.
    pub fn elo(elo: u32) -> Self {
        Self { elo: Some(elo.clamp(Self::MIN_ELO, Self::MAX_ELO)), seed: 0 }
    }

    /// A level from 0, which is a rating of 600, in steps of 120. From 20 on it is full strength, as is the default.
    pub fn level(level: u32) -> Self {
        let step = (Self::MAX_ELO - Self::MIN_ELO) / Self::MAX_LEVEL;
        if level < Self::MAX_LEVEL { Self::elo(Self::MIN_ELO + level * step) } else { Self::default() }
    }

    /// Chooses the player's errors. With one seed it misjudges a position in the same way each time, so take a new
    /// one for each game. At first it is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Whether [`play`](Self::play) only passes the search on.
    pub fn is_full_strength(self) -> bool {
        self.elo.is_none()
    }

    /// Chooses a move on `board` by `search`, which must search that position under the limits that it is given:
    /// [`soft_nodes`](Limits::soft_nodes) are what weakens it.
    ///
    /// The report's first line is the one to play, with the search's own score. A search that gives fewer lines than
    /// it is asked for is called again, without the moves that it has given.
    pub fn play(self, board: &Board, limits: &Limits, mut search: impl FnMut(&Limits) -> Report) -> Report {
        let Some(elo) = self.elo else { return search(limits) };
        let handicap = Handicap::at(elo.into());
        let lines = limits.multi_pv.unwrap_or(1).max(1);
        let within = |nodes: u64| {
            limits
                .clone()
                .ignores_tablebase(true)
                .soft_nodes(limits.soft_nodes.unwrap_or(u64::MAX).min(nodes))
        };
        if elo >= FINISHING_ELO && is_mopping_up(board) {
            return search(&within(FINISHING_NODES.max(handicap.nodes as u64)));
        }
        let shallow = within(handicap.nodes as u64).multi_pv(lines.max(CANDIDATES));
        let mut report = find_candidates(board, shallow, search);

        // The scores of a search that was cut short in its first iteration say nothing. And against a bare king they
        // differ so little that any error would undo all progress.
        let is_cut_short = report.depth == 0 && report.stop_reason.is_some();
        let has_bare_king = board.by_side(!board.side_to_move()).len() == 1;
        let most_error = if is_cut_short || has_bare_king { 0.0 } else { handicap.error };
        // A stamp's hash is random enough, and spares each dependent of this crate another one.
        let mut hash = Stamp::default().with_number(self.seed ^ board.key());
        let mut random = || {
            hash = hash.with_number(1);
            hash.bits() as f64 / u64::MAX as f64
        };
        report.lines.sort_by_cached_key(|line| {
            // A mate that it has seen leaves no doubt, and small errors are more common than large ones.
            let error = if line.score.is_decisive() { 0.0 } else { random() - random() };
            Reverse(line.score.centipawns() + (error * most_error) as i32)
        });
        report.lines.truncate(lines);
        report
    }
}

impl Handicap {
    fn at(elo: f64) -> Self {
        let above = HANDICAPS.partition_point(|handicap| handicap.elo < elo).clamp(1, HANDICAPS.len() - 1);
        let (low, high) = (&HANDICAPS[above - 1], &HANDICAPS[above]);
        let share = (elo - low.elo) / (high.elo - low.elo);
        // Strength goes by the ratios of both.
        let between = |low: f64, high: f64| (low * (high / low).powf(share)).round();
        Self { elo, nodes: between(low.nodes, high.nodes), error: between(low.error, high.error) }
    }
}

/// Whether all that is left is to drive the other king into a mate. The moves that make progress there score only a
/// little above those that do not, so a shallow or erring player would shuffle until the game is drawn.
fn is_mopping_up(board: &Board) -> bool {
    let material = |side: Color| -> i32 {
        let men =
            board.placement().filter(|(piece, _)| piece.color() == side && piece.kind() != PieceKind::King);
        men.map(|(piece, _)| piece.kind().exchange_value()).sum()
    };
    let (ours, theirs) = (material(board.side_to_move()), material(!board.side_to_move()));
    let (pawn, rook) = (PieceKind::Pawn.exchange_value(), PieceKind::Rook.exchange_value());
    theirs == 0 || (theirs <= rook && ours - theirs >= rook - pawn)
}

/// A report with the lines that `limits` ask for, as far as there are moves and time.
fn find_candidates(board: &Board, mut limits: Limits, mut search: impl FnMut(&Limits) -> Report) -> Report {
    let mut time = TimeManager::start(&limits);
    let mut report = search(&limits);
    let mut moves: Vec<Move> = limits.moves(board).iter().copied().collect();
    // The search's own time may all be gone, so a further one gets only a part.
    let part = |time: Duration| time / CANDIDATES as u32;
    limits.time = limits.time.map(part);
    limits.clock = limits.clock.map(|clock| Clock {
        remaining: part(clock.remaining),
        increment: part(clock.increment),
        overhead: part(clock.overhead),
        ..clock
    });
    while report.lines.len() < CANDIDATES && !time.must_stop(report.nodes) {
        moves.retain(|mv| report.lines.iter().all(|line| line.moves.first() != Some(mv)));
        if moves.is_empty() {
            break;
        }
        let nodes = limits.nodes.map(|nodes| nodes.saturating_sub(report.nodes));
        let further = search(&Limits { nodes, ..limits.clone().root_moves(&moves) });
        report.time = report.time.saturating_add(further.time);
        report.nodes = report.nodes.saturating_add(further.nodes);
        let is_new = |line: &Line| line.moves.first().is_some_and(|mv| moves.contains(mv));
        let Some(line) = further.lines.into_iter().find(is_new) else { break };
        report.lines.push(line);
    }
    report
}
