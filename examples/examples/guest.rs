//! An engine with its own board, from `cozy-chess`, and its own search. From Tabia it takes only the transposition
//! table, the network, the tablebase prober, the time manager and the UCI server.
//!
//! `cargo run --release --example guest`

use std::cmp::Reverse;

use cozy_chess::{BitBoard, Board, Color, Move, Piece, Rank, Square};
use tabia_engine::{Limits, Line, Report, Score, Tablebase, TimeManager, Wdl};
use tabia_nnue::{Accumulator, Network, RefreshCache};
use tabia_syzygy::Syzygy;
use tabia_tt::{Bound, Record, Table};
use tabia_uci::{Engine, EngineOption, Reporter, RunError, Server};

const MAX_PLY: usize = 64;

struct Guest {
    table: Table,
    tablebase: Option<Syzygy>,
    /// One for the start position, and then one for each ply from the root.
    accumulators: Vec<Accumulator>,
    cache: RefreshCache,
    /// The keys of the positions before the current one.
    history: Vec<u64>,
    root_moves: Vec<Move>,
    best: Option<Move>,
    nodes: u64,
}

/// The UCI server passes a Tabia board, which is converted once for each search.
fn convert(board: &tabia_board::Board) -> Board {
    Board::from_fen(&board.shredder_fen().to_string(), true).expect("a position that a game can reach")
}

fn for_network(board: &Board) -> tabia_nnue::Position {
    let (sides, kinds) =
        (Color::ALL.map(|side| board.colors(side).0), Piece::ALL.map(|kind| board.pieces(kind).0));
    let mover = tabia_nnue::Color::ALL[board.side_to_move() as usize];
    tabia_nnue::Position::new(sides, kinds, mover).expect("a legal position")
}

fn for_prober(board: &Board) -> tabia_syzygy::Position {
    let rights = Color::ALL.map(|side| board.castle_rights(side));
    let passed =
        board.en_passant().map(|file| Square::new(file, Rank::Sixth.relative_to(board.side_to_move())));
    tabia_syzygy::Position {
        sides: Color::ALL.map(|side| board.colors(side).0),
        kinds: Piece::ALL.map(|kind| board.pieces(kind).0),
        white_to_move: board.side_to_move() == Color::White,
        en_passant: passed.map(|square| square as u8),
        can_castle: rights.iter().any(|rights| rights.short.or(rights.long).is_some()),
        halfmove_clock: board.halfmove_clock().into(),
    }
}

fn bits(mv: Move) -> u16 {
    mv.from as u16 | (mv.to as u16) << 6 | mv.promotion.map_or(0, |kind| kind as u16) << 12
}

impl Guest {
    /// Updates the network's accumulator for this ply from the parent position's.
    fn accumulate(&mut self, board: &Board, ply: usize) -> &Accumulator {
        let [parent, child] = &mut self.accumulators[ply..ply + 2] else { unreachable!() };
        child.update(parent, &for_network(board), &mut self.cache);
        child
    }

    /// The tablebase's score for a position. It is valid only straight after a capture or a pawn move.
    fn probe(&self, board: &Board, ply: usize) -> Option<Score> {
        let tables = self
            .tablebase
            .as_ref()
            .filter(|tables| board.occupied().len() as usize <= tables.max_pieces())?;
        Some(match tables.probe_position_wdl(&for_prober(board)).ok()?.with_fifty_move_rule() {
            Wdl::Win => Score::tablebase_win_in(ply),
            Wdl::Draw => Score::DRAW,
            Wdl::Loss => -Score::tablebase_win_in(ply),
        })
    }

    /// Alpha-beta search, which below depth 1 tries only captures unless in check. Returns `None` if it has to stop.
    fn score(
        &mut self,
        board: &Board,
        depth: i32,
        ply: usize,
        [floor, beta]: [Score; 2],
        time: &mut TimeManager,
    ) -> Option<Score> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(256) && time.must_stop(self.nodes) {
            return None;
        }
        let (key, in_check) = (board.hash(), !board.checkers().is_empty());
        if !board.generate_moves(|_| true) {
            return Some(if in_check { Score::mated_in(ply) } else { Score::DRAW });
        }
        let mut earlier = self.history.iter().rev().take(board.halfmove_clock().into());
        if ply > 0 && (board.halfmove_clock() >= 100 || earlier.any(|&other| other == key)) {
            return Some(Score::DRAW);
        }
        if let Some(score) =
            (ply > 0 && board.halfmove_clock() == 0).then(|| self.probe(board, ply)).flatten()
        {
            return Some(score);
        }
        let entry = self.table.probe(key);
        if let Some(entry) = entry.filter(|entry| ply > 0 && i32::from(entry.depth()) >= depth) {
            let score = Score::from_table(entry.score(), ply);
            if (entry.bound() != Bound::Upper && score >= beta)
                || (entry.bound() != Bound::Lower && score <= floor)
            {
                return Some(score);
            }
        }
        let accumulator = self.accumulate(board, ply);
        let stands_pat = (depth <= 0 && !in_check) || ply == MAX_PLY;
        let mut best = if stands_pat { Score::new(accumulator.evaluate()) } else { -Score::INFINITY };
        if best >= beta || ply == MAX_PLY {
            return Some(best);
        }

        let (mut moves, theirs) = (Vec::new(), board.colors(!board.side_to_move()));
        board.generate_moves(|mut group| {
            group.to &= if stands_pat { theirs } else { BitBoard::FULL };
            moves.extend(group.into_iter().filter(|mv| ply > 0 || self.root_moves.contains(mv)));
            false
        });
        moves.sort_by_cached_key(|&mv| {
            let victim = board.piece_on(mv.to).filter(|_| theirs.has(mv.to));
            (
                entry.is_none_or(|entry| entry.best_move() != bits(mv)),
                Reverse(victim),
                board.piece_on(mv.from),
            )
        });
        let mut best_move = None;
        for mv in moves {
            let mut child = board.clone();
            child.play_unchecked(mv);
            self.history.push(key);
            let reply = self.score(&child, depth - 1, ply + 1, [-beta, -floor.max(best)], time);
            self.history.pop();
            if -reply? > best {
                (best, best_move) = (-reply?, Some(mv));
            }
            if best >= beta {
                break;
            }
        }
        let bound = if best >= beta {
            Bound::Lower
        } else if best > floor {
            Bound::Exact
        } else {
            Bound::Upper
        };
        let (score, depth) = (best.to_table(ply), depth.max(0) as u8);
        self.table.store(
            key,
            Record { best_move: best_move.map_or(0, bits), score, depth, bound, ..Record::default() },
        );
        self.best = best_move;
        Some(best)
    }
}

impl Engine for Guest {
    fn search(&mut self, game: &tabia_board::Game, limits: &Limits, reporter: &mut Reporter<'_>) -> Report {
        let (mut time, board) = (TimeManager::start(limits), convert(game.board()));
        let mut moves = limits.moves(game.board()).to_vec();
        if let Some(tables) = &self.tablebase {
            tables.filter_root(game, &mut moves);
        }
        // Both boards write castling as the king taking its rook.
        let text = |mv: &tabia_board::Move| mv.uci(tabia_board::CastlingNotation::Chess960).to_string();
        self.root_moves = moves.iter().map(|mv| text(mv).parse().expect("a move")).collect();
        self.history = game.reversible_boards().iter().map(|board| convert(board).hash()).collect();
        self.history.pop();
        self.nodes = 0;
        self.table.next_age();

        let mut report = Report::new(0, vec![Line::new(Score::DRAW, vec![moves[0]])]);
        while let Some(score) =
            self.score(&board, report.depth as i32 + 1, 0, [-Score::INFINITY, Score::INFINITY], &mut time)
        {
            let best = self.root_moves.iter().position(|&mv| Some(mv) == self.best).unwrap_or(0);
            report = Report::new(report.depth + 1, vec![Line::new(score, vec![moves[best]])]);
            report.nodes = self.nodes;
            reporter.report(&report);
            if !time.should_deepen(&report) {
                break;
            }
        }
        report
    }

    fn evaluate(&mut self, board: &tabia_board::Board) -> Option<Score> {
        Some(Score::new(self.accumulate(&convert(board), 0).evaluate()))
    }

    fn new_game(&mut self) {
        self.table.clear(1);
    }

    fn options(&self) -> Vec<EngineOption<Self>> {
        vec![
            EngineOption::spin("Hash", 16, 1..=65_536, |guest: &mut Self, size| {
                Ok(guest.table.resize(size as usize)?)
            }),
            EngineOption::path("SyzygyPath", |guest: &mut Self, folders| {
                guest.tablebase =
                    folders.map(|folders| Syzygy::open(std::env::split_paths(folders))).transpose()?;
                Ok(None)
            }),
        ]
    }
}

fn main() -> Result<(), RunError> {
    let start = Accumulator::new(&Network::embedded(), &for_network(&Board::default()));
    let guest = Guest {
        table: Table::default(),
        tablebase: None,
        accumulators: vec![start; MAX_PLY + 2],
        cache: RefreshCache::new(),
        history: Vec::new(),
        root_moves: Vec::new(),
        best: None,
        nodes: 0,
    };
    Server::new("Guest", "Your name", guest).without_option("MultiPV").run_process()
}
