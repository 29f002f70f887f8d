//! Playing below full strength, as an opponent for people.

use std::cmp::Reverse;
use std::time::Duration;

use tabia_board::{Board, Color, Move, PieceKind};
use tabia_eval::Stamp;

use crate::{Clock, Limits, Line, Report, TimeManager};

/// A playing strength for any search, from a beginner's to the full one.
///
/// A weaker player searches fewer nodes, and adds a bounded random error to the score of each candidate move. So it
/// overlooks tactics, but does not give away a queen when it has seen the loss. It uses no tablebase. From a rating of
/// 1000 up it can finish a won game: when the opponent has little or no material, it searches longer and adds no error.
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

/// The node limit and the error of a player with one rating.
struct Handicap {
    elo: f64,
    /// No iteration begins after this many nodes.
    nodes: f64,
    /// The most centipawns by which it misjudges a move, either way.
    error: f64,
}

/// Fitted by games against Stockfish 15.1 from 1400 to 2600. The first and last rows are extrapolated.
const HANDICAPS: [Handicap; 6] = [
    Handicap { elo: 600.0, nodes: 10.0, error: 250.0 },
    Handicap { elo: 1400.0, nodes: 240.0, error: 137.0 },
    Handicap { elo: 1800.0, nodes: 2_950.0, error: 79.0 },
    Handicap { elo: 2200.0, nodes: 23_850.0, error: 28.0 },
    Handicap { elo: 2600.0, nodes: 46_000.0, error: 17.0 },
    Handicap { elo: 3000.0, nodes: 200_000.0, error: 5.0 },
];

/// How many candidate moves a player chooses among.
const CANDIDATES: usize = 5;

/// The lowest rating at which a player can force the basic mates.
const FINISHING_ELO: u32 = 1000;
/// Enough nodes for the longest basic mate, with bishop and knight.
const FINISHING_NODES: u64 = 100_000;

impl Skill {
    /// The lowest rating.
    pub const MIN_ELO: u32 = 600;
    /// The highest rating, which is still well below full strength.
    pub const MAX_ELO: u32 = 3000;
    /// The level that is full strength.
    pub const MAX_LEVEL: u32 = 20;

    /// A player with this rating, clamped to the supported range. The scale is that of Stockfish 15.1's `UCI_Elo`, and
    /// not of any chess federation. It holds for Tabia's search with the evaluation machine; other engines will play
    /// more strongly or weakly at the same setting.
    pub fn elo(elo: u32) -> Self {
        Self { elo: Some(elo.clamp(Self::MIN_ELO, Self::MAX_ELO)), seed: 0 }
    }

    /// A player of this level. Level 0 is a rating of 600, and each level adds 120. Level 20 or more is full strength,
    /// which is also the default. It adds no limit of its own, so give the search one.
    pub fn level(level: u32) -> Self {
        let step = (Self::MAX_ELO - Self::MIN_ELO) / Self::MAX_LEVEL;
        if level < Self::MAX_LEVEL { Self::elo(Self::MIN_ELO + level * step) } else { Self::default() }
    }

    /// Sets the seed of the random errors, which is 0 by default. With the same seed the player misjudges a position in
    /// the same way each time, so use a new seed for each game.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Whether this is full strength, so that [`play`](Self::play) runs the search unchanged.
    pub fn is_full_strength(self) -> bool {
        self.elo.is_none()
    }

    /// Chooses a move on `board` by calling `search`, which must search that position under the limits that it
    /// receives. In particular it must obey [`soft_nodes`](Limits::soft_nodes), because that limit is what weakens it.
    ///
    /// The report's first line is the one to play, and has the search's score without the error. If `search` returns
    /// fewer lines than requested, it is called again without the moves that it has already returned.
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

        // Add no error if the search was stopped in its first iteration, since its scores mean nothing. Add none
        // against a bare king either: the scores differ so little that any error would undo all progress.
        let is_cut_short = report.depth == 0 && report.stop_reason.is_some();
        let has_bare_king = board.by_side(!board.side_to_move()).len() == 1;
        let most_error = if is_cut_short || has_bare_king { 0.0 } else { handicap.error };
        // A stamp's hash is random enough, and avoids a dependency on a random number crate.
        let mut hash = Stamp::default().with_number(self.seed ^ board.key());
        let mut random = || {
            hash = hash.with_number(1);
            hash.bits() as f64 / u64::MAX as f64
        };
        report.lines.sort_by_cached_key(|line| {
            // A decisive score gets no error. The difference of two random numbers makes small errors more common than
            // large ones.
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
        // Interpolate geometrically, because strength depends on the logarithms of the nodes and of the error.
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

/// Searches until the report has the lines that `limits` ask for, or the moves or the time run out.
fn find_candidates(board: &Board, mut limits: Limits, mut search: impl FnMut(&Limits) -> Report) -> Report {
    let mut time = TimeManager::start(&limits);
    let mut report = search(&limits);
    let mut moves: Vec<Move> = limits.moves(board).iter().copied().collect();
    // The first search may have used all its time, so each further search gets only a fraction of that.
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
