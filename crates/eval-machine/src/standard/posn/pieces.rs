//! Each piece on its own: mobility, outposts, files and bad bishops.

use tabia_board::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use tabia_board::{Bitboard, Board, Color, PieceKind, Square, attacks};

use super::control::Control;
use crate::standard::{Optional, capped, distance};
use crate::{PawnFacts, Tally, Weight, part};

const CENTRE: Bitboard = Bitboard(0x0000_0018_1800_0000);
const FOURTH_TO_SIXTH_RANKS: Bitboard = Bitboard(0x0000_ffff_ff00_0000);

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct PieceTable {
        knight_mobility: [Weight; 9],
        bishop_mobility: [Weight; 14],
        rook_mobility: [Weight; 15],
        queen_mobility: [Weight; 28],
        /// For knight to queen, by distance.
        to_own_king: [[Weight; 8]; 4],
        to_enemy_king: [[Weight; 8]; 4],
        /// For knight and bishop: with and without a pawn's support.
        outpost: [[Weight; 2]; 2],
        reachable_outpost: Weight,
        behind_pawn: [Weight; 2],
        /// By the side's pawns on the bishop's colour: all of them, and those that are blocked.
        bishop_pawns: [Weight; 9],
        bishop_blocked_pawns: Optional<[Weight; 5]>,
        /// Defended enemy pawns at the ends of its diagonals.
        bishop_facing_pawn: Optional<Weight>,
        long_diagonal: Weight,
        open_file: Weight,
        half_open_file: Weight,
        blocked_file: Optional<Weight>,
        /// A rook with another rook or the queen on its file.
        battery: Optional<Weight>,
    }
}

/// The working state while one side's pieces are scored.
struct Survey<'a, T> {
    table: &'a PieceTable,
    side: Color,
    board: &'a Board,
    facts: &'a PawnFacts,
    blocked_pawns: Bitboard,
    /// The squares that count for mobility.
    room: Bitboard,
    control: Control,
    tally: &'a mut T,
}

impl PieceTable {
    #[inline(always)]
    pub(super) fn terms(
        &self,
        side: Color,
        board: &Board,
        facts: &PawnFacts,
        tally: &mut impl Tally,
    ) -> Control {
        let blocked_pawns = board.pieces(side, Pawn) & board.occupied().forward(!side);
        let room = !(blocked_pawns | board.pieces(side, King) | facts.attacks[!side]);
        let control = Control::new(side, board, facts);
        let mut survey = Survey { table: self, side, board, facts, blocked_pawns, room, control, tally };
        survey.knights();
        survey.bishops();
        survey.outposts();
        survey.rooks();
        survey.queens();
        survey.control
    }
}

impl<T: Tally> Survey<'_, T> {
    /// Scores the terms that all kinds of piece share: mobility and the distances to the kings.
    #[inline(always)]
    fn piece<const SIZE: usize>(
        &mut self,
        kind: PieceKind,
        square: Square,
        attacked: Bitboard,
        mobility: &[Weight; SIZE],
    ) {
        let (row, board) = (kind.index() - Knight.index(), self.board);
        self.control.add(kind, attacked);
        self.tally.term("mobility", capped(mobility, (attacked & self.room).len()));
        self.tally
            .term("pieces to kings", self.table.to_own_king[row][distance(square, board.king(self.side))]);
        self.tally
            .term("pieces to kings", self.table.to_enemy_king[row][distance(square, board.king(!self.side))]);
    }

    #[inline(always)]
    fn knights(&mut self) {
        for knight in self.board.pieces(self.side, Knight) {
            self.piece(Knight, knight, attacks::knight(knight), &self.table.knight_mobility);
        }
    }

    #[inline(always)]
    fn bishops(&mut self) {
        let (table, board) = (self.table, self.board);
        for bishop in board.pieces(self.side, Bishop) {
            // A queen of either side does not really block a bishop: ours joins in, and theirs must move.
            self.piece(
                Bishop,
                bishop,
                attacks::bishop(bishop, board.occupied() ^ board.by_kind(Queen)),
                &table.bishop_mobility,
            );
            let colour = if Bitboard::DARK.contains(bishop) { Bitboard::DARK } else { Bitboard::LIGHT };
            self.tally.term(
                "bad bishops",
                capped(&table.bishop_pawns, (board.pieces(self.side, Pawn) & colour).len()),
            );
            if let Some(by_count) = table.bishop_blocked_pawns.get() {
                self.tally.term("bad bishops", capped(by_count, (self.blocked_pawns & colour).len()));
            }
            let through_pieces = attacks::bishop(bishop, board.by_kind(Pawn));
            if let Some(&weight) = table.bishop_facing_pawn.get() {
                let walls = through_pieces & board.pieces(!self.side, Pawn) & self.facts.attacks[!self.side];
                self.tally.term("bad bishops", weight * walls.len());
            }
            self.tally.term("long diagonals", table.long_diagonal * (through_pieces & CENTRE).several());
        }
    }

    #[inline(always)]
    fn outposts(&mut self) {
        let (table, board, side) = (self.table, self.board, self.side);
        let holes = FOURTH_TO_SIXTH_RANKS.relative_to(side) & !self.facts.attack_span[!side];
        let supported = holes & self.facts.attacks[side];
        for (row, kind) in [(0, Knight), (1, Bishop)] {
            let pieces = board.pieces(side, kind);
            self.tally.term("outposts", table.outpost[row][0] * (pieces & supported).len());
            self.tally.term("outposts", table.outpost[row][1] * (pieces & holes & !supported).len());
            self.tally.term(
                "outposts",
                table.behind_pawn[row] * (pieces & board.by_kind(Pawn).forward(!side)).len(),
            );
        }
        let reachable = self.control.by(Knight) & supported & !board.by_side(side);
        self.tally.term("outposts", table.reachable_outpost * reachable.len());
    }

    #[inline(always)]
    fn rooks(&mut self) {
        let (table, board, side) = (self.table, self.board, self.side);
        let rooks = board.pieces(side, Rook);
        for rook in rooks {
            let attacked = attacks::rook(rook, board.occupied() ^ board.by_kind(Queen) ^ rooks);
            self.piece(Rook, rook, attacked, &table.rook_mobility);
            let file = rook.file().bitboard();
            if let Some(&weight) = table.battery.get() {
                let partners = attacked & file & (rooks | board.pieces(side, Queen));
                self.tally.term("rook files", weight * partners.any());
            }
            if let Some(&weight) = table.blocked_file.get() {
                self.tally.term("rook files", weight * (file & self.blocked_pawns).any());
            }
        }
        let (ours, theirs) = (self.facts.half_open_files[side], self.facts.half_open_files[!side]);
        self.tally.term("rook files", table.open_file * (rooks & ours & theirs).len());
        self.tally.term("rook files", table.half_open_file * (rooks & ours & !theirs).len());
    }

    #[inline(always)]
    fn queens(&mut self) {
        for queen in self.board.pieces(self.side, Queen) {
            self.piece(
                Queen,
                queen,
                attacks::queen(queen, self.board.occupied()),
                &self.table.queen_mobility,
            );
        }
    }
}
