//! The pawn structure.

use tabia_board::{Bitboard, Board, Color, PerSide, PieceKind, attacks, tuned};

use super::{advance, capped, centrality, pawn_square, standard_plugin};
use crate::trace::Trace;
use crate::winnable::file_span;
use crate::{AnalyzePawns, PawnFacts, Reads, Tally, Tapered, Weight, part};

standard_plugin! {
    /// The standard pawn plug-in: passed, candidate, connected, isolated, backward, doubled and blocked pawns,
    /// levers, islands and holes.
    StandardPawns(PawnTable)
}

const THIRD_AND_FOURTH_RANKS: Bitboard = Bitboard(0xffff_0000);

type ByRank = [Weight; 8];
/// From the edge to the centre.
type ByFile = [Weight; 4];

part! {
    #[derive(Clone, Debug, Default)]
    pub(super) struct PawnTable {
        passed: ByRank,
        passed_file: ByFile,
        /// A passed pawn with a neighbour beside it or defending it.
        connected_passed: ByRank,
        /// A candidate passed pawn, by whether it is defended.
        candidate: [ByRank; 2],
        /// This table and the next two are indexed first by whether an enemy pawn stands ahead on the same file.
        side_by_side: [ByRank; 2],
        isolated: [ByFile; 2],
        backward: [ByRank; 2],
        defended: ByRank,
        /// A doubled pawn, by whether it is also isolated.
        doubled: [ByFile; 2],
        blocked: ByRank,
        /// A pawn that attacks an enemy pawn, by whether it is defended.
        lever: [ByRank; 2],
        /// By how many groups of neighbouring files have pawns.
        islands: [Weight; 5],
        /// By the files that the passed pawns are spread over.
        passed_spread: [Weight; 9],
        /// For each square of the third and fourth ranks that no pawn can come to guard.
        hole: Weight,
        /// For each pawn, by its square on the half board, and then by `5 × ahead + support`.
        ///
        /// `ahead` is 0 for an enemy pawn further up its file, 1 if that blocks it, 2 for none, and 3 if it is passed.
        /// `support` is 1 for a defending pawn, 2 for one beside it, 3 for both, 4 if it is isolated, and otherwise 0.
        in_structure: [[Weight; 20]; 24],
    }
}

impl StandardPawns {
    #[inline(always)]
    fn terms(&self, side: Color, board: &Board, facts: &PawnFacts, tally: &mut impl Tally) {
        let table = &self.tables[side];
        let (ours, theirs) = (board.pieces(side, PieceKind::Pawn), board.pieces(!side, PieceKind::Pawn));
        let (opposed, defended) = (theirs.ahead(!side), ours & facts.attacks[side]);
        let side_by_side = ours & beside(ours);
        let isolated = ours & !beside(!facts.half_open_files[side]);
        // A pawn is backward if no neighbour can ever defend the square ahead, and an enemy pawn attacks or occupies
        // that square.
        let backward =
            ours & !isolated & ((facts.attacks[!side] | theirs) & !facts.attack_span[side]).forward(!side);

        for pawn in facts.passed[side] {
            tally.term("passed pawns", table.passed[advance(side, pawn)]);
            tally.term("passed pawns", table.passed_file[centrality(pawn)]);
            tally.term(
                "passed pawns",
                table.connected_passed[advance(side, pawn)] * (defended | side_by_side).contains(pawn),
            );
        }
        for pawn in ours & !facts.passed[side] & !(ours | theirs).ahead(!side) {
            // A candidate can force its way through if it has at least as many helpers as there are sentries.
            let sentries = theirs & beside(pawn.bitboard().ahead(side));
            let helpers = ours & (beside(pawn.bitboard()) | attacks::pawn(!side, pawn));
            let weight = table.candidate[usize::from(defended.contains(pawn))][advance(side, pawn)];
            tally.term("candidate pawns", weight * (helpers.len() >= sentries.len()));
        }
        for pawn in side_by_side {
            tally.term(
                "connected pawns",
                table.side_by_side[usize::from(opposed.contains(pawn))][advance(side, pawn)],
            );
        }
        for pawn in defended {
            tally.term("connected pawns", table.defended[advance(side, pawn)]);
        }
        for pawn in isolated {
            tally.term(
                "isolated pawns",
                table.isolated[usize::from(opposed.contains(pawn))][centrality(pawn)],
            );
        }
        for pawn in backward {
            tally.term(
                "backward pawns",
                table.backward[usize::from(opposed.contains(pawn))][advance(side, pawn)],
            );
        }
        for pawn in ours & ours.ahead(!side) {
            tally
                .term("doubled pawns", table.doubled[usize::from(isolated.contains(pawn))][centrality(pawn)]);
        }
        for pawn in ours & theirs.forward(!side) {
            tally.term("blocked pawns", table.blocked[advance(side, pawn)]);
        }
        for pawn in ours & facts.attacks[!side] {
            tally.term("pawn levers", table.lever[usize::from(defended.contains(pawn))][advance(side, pawn)]);
        }
        for pawn in ours {
            let is = |pawns: Bitboard| usize::from(pawns.contains(pawn));
            let ahead = is(theirs.forward(!side)) + 2 * is(!opposed) + is(facts.passed[side]);
            let support = is(defended) + 2 * is(side_by_side) + 4 * is(isolated);
            let square = pawn_square(side, pawn);
            tally.term("pawn structure", capped(&table.in_structure[square], 5 * ahead + support));
        }
        let files = !facts.half_open_files[side].0 as u8;
        tally.term("pawn islands", capped(&table.islands, (files & !(files << 1)).count_ones() as usize));
        tally.term("passed pawns", table.passed_spread[file_span(facts.passed[side])]);
        let holes = THIRD_AND_FOURTH_RANKS.relative_to(side) & !facts.attack_span[side];
        tally.term("holes", table.hole * holes.len());
    }
}

#[inline(always)]
fn beside(squares: Bitboard) -> Bitboard {
    squares.east() | squares.west()
}

impl AnalyzePawns for StandardPawns {
    fn analyze_pawns(&self, board: &Board) -> (PerSide<Tapered>, PawnFacts) {
        tuned(
            #[inline(always)]
            || {
                let (mut scores, facts) = (PerSide::<Tapered>::default(), PawnFacts::new(board));
                self.terms(Color::White, board, &facts, &mut scores[Color::White]);
                self.terms(Color::Black, board, &facts, &mut scores[Color::Black]);
                (scores, facts)
            },
        )
    }

    fn reads(&self) -> Reads {
        Reads::PAWNS
    }

    fn trace_pawns(&self, side: Color, board: &Board, facts: &PawnFacts, trace: &mut Trace) {
        self.terms(side, board, facts, trace);
    }
}
