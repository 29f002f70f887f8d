//! Positions and moves for an engine that has a board of its own.

use std::fmt;

use tabia_board::{Bitboard, Board, BoardBuilder, Color, Move, Piece, PieceKind, Square};

use crate::material::MAX_PIECES;
use crate::{ProbeError, WdlScore};

/// A position as bitboards, in which a1 is bit 0, b1 bit 1 and h8 bit 63.
///
/// ```no_run
/// use tabia_syzygy::{Position, Syzygy, WdlScore};
///
/// let tables = Syzygy::open(["tables"])?;
/// let (a1, b1, e5) = (1 << 0, 1 << 1, 1 << 36);
/// let position = Position {
///     sides: [a1 | b1, e5],
///     kinds: [0, 0, 0, b1, 0, a1 | e5],
///     white_to_move: true,
///     en_passant: None,
///     can_castle: false,
///     halfmove_clock: 0,
/// };
/// assert_eq!(tables.probe_position_wdl(&position)?, WdlScore::Win);
/// println!("{}", tables.probe_position_root(&position, false)?.moves[0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The bitboards of White's pieces and of Black's.
    pub sides: [u64; 2],
    /// Both sides' pawns, knights, bishops, rooks, queens and kings.
    pub kinds: [u64; 6],
    /// Whose turn it is.
    pub white_to_move: bool,
    /// The square that a pawn has just passed over, whether or not it can be taken.
    pub en_passant: Option<u8>,
    /// Whether either side has a castling right. No table holds such a position.
    pub can_castle: bool,
    /// The plies since the last capture or pawn move. Only the root needs it.
    pub halfmove_clock: u16,
}

impl Position {
    #[inline]
    pub(crate) fn board(&self) -> Result<Board, ProbeError> {
        let ([white, black], invalid) =
            (self.sides, |cause: &str| ProbeError::InvalidPosition(cause.to_owned()));
        let pieces = (white | black).count_ones() as usize;
        if pieces > MAX_PIECES {
            return Err(ProbeError::TooManyPieces { pieces });
        }
        if self.can_castle {
            return Err(ProbeError::Castling);
        }
        let men = self.kinds.iter().try_fold(0, |men, kind| (men & kind == 0).then_some(men | kind));
        if white & black != 0 || men != Some(white | black) {
            return Err(invalid("each man must be of one side and one kind"));
        }
        let mut builder = BoardBuilder::new();
        for (kind, squares) in PieceKind::ALL.into_iter().zip(self.kinds) {
            for square in Bitboard(squares) {
                builder.put(square, Piece::new(color(Bitboard(white).contains(square)), kind));
            }
        }
        let square = |index: u8| Square::ALL.get(usize::from(index)).copied();
        let en_passant =
            self.en_passant.map(|index| square(index).ok_or_else(|| invalid("a square is 0 to 63")));
        builder.side_to_move(color(self.white_to_move)).en_passant(en_passant.transpose()?);
        builder.halfmove_clock(self.halfmove_clock).build().map_err(|error| invalid(&error.to_string()))
    }
}

fn color(is_white: bool) -> Color {
    if is_white { Color::White } else { Color::Black }
}

/// The moves that get the best result: see [`Syzygy::probe_position_root`](crate::Syzygy::probe_position_root).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BestMoves {
    /// The best result, taking the position's halfmove clock into account.
    pub score: WdlScore,
    /// The moves that get that result. The list is empty if there is no legal move.
    pub moves: Vec<RootMove>,
    /// Whether the moves were chosen by DTZ. If not, they preserve the result but need not make progress.
    pub makes_progress: bool,
}

/// A move by its squares, which are numbered as in a [`Position`]. It prints as in UCI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RootMove {
    /// The square that it leaves.
    pub from: u8,
    /// The square that it goes to.
    pub to: u8,
    /// What a pawn becomes, as an index into [`Position::kinds`]: from 1 for a knight to 4 for a queen.
    pub promotion: Option<u8>,
}

impl RootMove {
    pub(crate) fn of(mv: Move) -> Self {
        let promotion = mv.promotion().map(|kind| kind.index() as u8);
        Self { from: mv.from().index() as u8, to: mv.to().index() as u8, promotion }
    }
}

impl fmt::Display for RootMove {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [from, to] = [self.from, self.to].map(|index| Square::ALL[usize::from(index) % Square::COUNT]);
        write!(formatter, "{from}{to}")?;
        let promotion = self.promotion.and_then(|kind| PieceKind::ALL.get(usize::from(kind)));
        promotion.map_or(Ok(()), |kind| write!(formatter, "{}", kind.to_char().to_ascii_lowercase()))
    }
}
