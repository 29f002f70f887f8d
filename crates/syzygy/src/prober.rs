//! All that touches `pyrrhic-rs`. Its callers first make sure that the position's tables are there.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use pyrrhic_rs::{DtzProbeValue, DtzResult, EngineAdapter, TableBases, WdlProbeResult};
use tabia_board::{Bitboard, Board, Color, Move, PieceKind, Square, attacks};
use tabia_search::Wdl;

use crate::OpenError;
use crate::root::Distances;

pub(crate) struct Prober {
    /// Never cloned: root probes fail while there is a second handle.
    tables: TableBases<Attacks>,
    /// Root probes are not safe beside each other.
    root_lock: Mutex<()>,
}

impl Prober {
    /// There must be a folder: an empty path would leave the prober unable ever to open another.
    pub(crate) fn open(folders: &[PathBuf]) -> Result<Self, OpenError> {
        let spell = |folder: &PathBuf| {
            // The dot keeps a folder called `<empty>` from being taken for no path.
            let text = Path::new(".").join(folder).into_os_string().into_string().ok();
            text.filter(|text| !text.contains(':'))
                .ok_or_else(|| OpenError::UnusablePath { path: folder.clone() })
        };
        let path = folders.iter().map(spell).collect::<Result<Vec<_>, _>>()?.join(":");
        // Given any path at all, it fails for no other reason.
        let tables = TableBases::new(path).map_err(|_| OpenError::AlreadyOpen)?;
        Ok(Self { tables, root_lock: Mutex::new(()) })
    }

    pub(crate) fn result(&self, board: &Board) -> Option<Wdl> {
        let Position {
            sides: [white, black],
            kinds: [pawns, knights, bishops, rooks, queens, kings],
            target,
            turn,
        } = Position::of(board);
        let result =
            self.tables.probe_wdl(white, black, kings, queens, rooks, bishops, knights, pawns, target, turn);
        Some(match result.ok()? {
            WdlProbeResult::Win => Wdl::Win,
            WdlProbeResult::Loss => Wdl::Loss,
            WdlProbeResult::CursedWin | WdlProbeResult::Draw | WdlProbeResult::BlessedLoss => Wdl::Draw,
        })
    }

    pub(crate) fn distances(&self, board: &Board) -> Option<Distances> {
        let Position {
            sides: [white, black],
            kinds: [pawns, knights, bishops, rooks, queens, kings],
            target,
            turn,
        } = Position::of(board);
        let _alone = self.root_lock.lock().unwrap_or_else(PoisonError::into_inner);
        // The prober's clock is a byte that would wrap, so the caller applies the real one.
        let probe = self
            .tables
            .probe_root(white, black, kings, queens, rooks, bishops, knights, pawns, 0, target, turn);
        let probe = probe.ok()?;
        let distance = |mv: Move| {
            let result = probe.moves.iter().map_while(found).find(|result| is_about(result, mv))?;
            Some((mv, signed(result)))
        };
        let moves = board.legal_moves().iter().copied().map(distance).collect::<Option<_>>()?;
        Some(Distances { root: found(&probe.root).map_or(0, signed), moves })
    }
}

fn found(value: &DtzProbeValue) -> Option<&DtzResult> {
    if let DtzProbeValue::DtzResult(result) = value { Some(result) } else { None }
}

fn is_about(result: &DtzResult, mv: Move) -> bool {
    let promotion = mv.promotion().unwrap_or(PieceKind::Pawn);
    [result.from_square.into(), result.to_square.into(), result.promotion as usize]
        == [mv.from().index(), mv.to().index(), promotion.index()]
}

fn signed(result: &DtzResult) -> i32 {
    match result.wdl {
        WdlProbeResult::Win | WdlProbeResult::CursedWin => result.dtz.into(),
        WdlProbeResult::Draw => 0,
        WdlProbeResult::Loss | WdlProbeResult::BlessedLoss => -i32::from(result.dtz),
    }
}

/// A board in the prober's terms.
struct Position {
    sides: [u64; 2],
    kinds: [u64; 6],
    /// The en passant square, or 0.
    target: u32,
    /// Whether White is to move.
    turn: bool,
}

impl Position {
    fn of(board: &Board) -> Self {
        Self {
            sides: Color::ALL.map(|side| board.by_side(side).0),
            kinds: PieceKind::ALL.map(|kind| board.by_kind(kind).0),
            target: board.en_passant().map_or(0, |square| square.index() as u32),
            turn: board.side_to_move() == Color::White,
        }
    }
}

/// Lends the prober our attack tables.
#[derive(Clone)]
struct Attacks;

fn square(index: u64) -> Square {
    Square::ALL[index as usize % 64]
}

impl EngineAdapter for Attacks {
    fn pawn_attacks(color: pyrrhic_rs::Color, from: u64) -> u64 {
        let side = if color == pyrrhic_rs::Color::White { Color::White } else { Color::Black };
        attacks::pawn(side, square(from)).0
    }

    fn knight_attacks(from: u64) -> u64 {
        attacks::knight(square(from)).0
    }

    fn bishop_attacks(from: u64, occupied: u64) -> u64 {
        attacks::bishop(square(from), Bitboard(occupied)).0
    }

    fn rook_attacks(from: u64, occupied: u64) -> u64 {
        attacks::rook(square(from), Bitboard(occupied)).0
    }

    fn queen_attacks(from: u64, occupied: u64) -> u64 {
        attacks::queen(square(from), Bitboard(occupied)).0
    }

    fn king_attacks(from: u64) -> u64 {
        attacks::king(square(from)).0
    }
}
