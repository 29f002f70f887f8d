//! What the search remembers of each node on the line from the root to the current one.

use tabia_board::zobrist::NonPawnKeys;
use tabia_board::{Board, Game, Move, MoveKind, Piece, PieceKind};
use tabia_eval::Score;

use crate::correction::Features;
use crate::ordering::{PieceTo, QuietSlot};

/// No line is followed further than this, which bounds the recursion.
pub(crate) const MAX_PLY: usize = 126;
/// A power of two above every ply. Indexing by `ply % PLIES` changes nothing, but lets the compiler drop a bounds
/// check.
pub(crate) const PLIES: usize = MAX_PLY.next_power_of_two();
/// Spare frames before the root and after the last ply, so that a node can look back or ahead without a range check.
pub(crate) const LOOK_BACK: usize = 8;
const LOOK_AHEAD: usize = 2;

pub(crate) type Frames = [Frame; LOOK_BACK + PLIES + LOOK_AHEAD];

/// What the nodes below a node need to know of it.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// The move being searched. The frames before the root hold the game's last moves.
    pub(crate) played: MoveRecord,
    /// The move being searched, as an index into the continuation history.
    pub(crate) piece_to: PieceTo,
    /// That move's index in the butterfly history, if it is a quiet move of the main search.
    pub(crate) quiet_slot: Option<QuietSlot>,
    /// The plies by which the move is being reduced.
    pub(crate) reduction: i32,
    /// How many nodes at this ply have cut off since their grandparent was entered.
    pub(crate) cutoffs: u32,
    /// The node's static score, or `None` in check.
    pub(crate) static_score: Option<Score>,
    /// The killer move: the last quiet move that was best at this ply, usually by causing a cutoff.
    pub(crate) killer: Option<Move>,
    /// The plies since the last null move, or `u16::MAX` if the line has none.
    pub(crate) since_null: u16,
    /// The position's slots in the correction history.
    pub(crate) features: Features,
    pub(crate) non_pawn_keys: NonPawnKeys,
    /// How many moves came before the one being searched.
    pub(crate) move_index: i32,
    /// Whether the position is, or has been, on the principal variation.
    pub(crate) was_pv: bool,
}

/// The frames with which a search of this game begins.
pub(crate) fn first_frames(game: &Game) -> Frames {
    let non_pawn_keys = NonPawnKeys::of(game.board());
    let frame = Frame {
        played: MoveRecord::default(),
        piece_to: PieceTo::NONE,
        quiet_slot: None,
        reduction: 0,
        cutoffs: 0,
        static_score: None,
        killer: None,
        since_null: u16::MAX,
        features: Features::of(game.board(), non_pawn_keys, [PieceTo::NONE; 2]),
        non_pawn_keys,
        move_index: 0,
        was_pv: false,
    };
    let mut frames: Frames = [frame; _];
    let latest_first = game.boards().iter().zip(game.moves()).rev();
    for (frame, (board, &mv)) in frames[..LOOK_BACK].iter_mut().rev().zip(latest_first) {
        frame.played = MoveRecord::of(board, mv);
    }
    frames
}

/// A move that led to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayedMove {
    /// The move.
    pub mv: Move,
    /// The piece that it moved.
    pub piece: Piece,
    /// What it captured.
    pub captured: Option<PieceKind>,
}

/// The raw data for a [`PlayedMove`]. Every node writes one and only a policy reads it, so it is decoded when read.
#[derive(Clone, Copy, Default)]
pub(crate) struct MoveRecord {
    mv: Option<Move>,
    on_origin: Option<Piece>,
    on_target: Option<Piece>,
}

impl MoveRecord {
    #[inline]
    pub(crate) fn of(board: &Board, mv: Move) -> Self {
        Self { mv: Some(mv), on_origin: board.piece_on(mv.from()), on_target: board.piece_on(mv.to()) }
    }

    #[inline]
    pub(crate) fn played_move(self) -> Option<PlayedMove> {
        let mv = self.mv?;
        let captured = match mv.kind() {
            MoveKind::Castling => None,
            MoveKind::EnPassant => Some(PieceKind::Pawn),
            _ => self.on_target.map(Piece::kind),
        };
        Some(PlayedMove { mv, piece: self.on_origin?, captured })
    }
}
