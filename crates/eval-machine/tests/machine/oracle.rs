use std::collections::HashSet;

use tabia_board::{Board, Color, PerSide, Piece, PieceKind, Square};
use tabia_eval::Evaluator;
use tabia_eval_machine::{EvalMachine, MachineEvaluator, Name, Oracle, Part, PawnFacts, Tally, Terms};
use tabia_eval_machine::{StandardKing, StandardMaterial, StandardOracle, StandardPawns, StandardPosn};
use tabia_eval_machine::{StandardRace, Tapered, Weight, Weights, part, tape::Origin, trace::Trace};

use crate::agreement::noisy_oracle;
use crate::probe::{Probe, board};

const SAME_WING: &str = "r1bq1rk1/ppp2ppp/2np1n2/4p3/8/2NPBN2/PPPQ1PPP/R4RK1 w - - 0 1";
const WHITE_LONG: &str = "r1bq1rk1/ppp2ppp/2np1n2/4p3/8/2NPBN2/PPPQ1PPP/2KR3R w - - 0 1";
const BLACK_LONG: &str = "2kr3r/pppq1ppp/2npbn2/4p3/8/2NPBN2/PPPQ1PPP/R4RK1 w - - 0 1";
const BOTH_LONG: &str = "2kr3r/pppq1ppp/2npbn2/4p3/8/2NPBN2/PPPQ1PPP/2KR3R w - - 0 1";
const CLOSED_CENTRE: &str = "r1bq1rk1/ppp1nppp/3p1n2/3Pp3/4P3/2N1BN2/PPPQ1PPP/R4RK1 w - - 0 1";
const ROOK_ENDING: &str = "r5k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1";
const PAWN_ENDING: &str = "6k1/5ppp/8/8/8/8/5PPP/6K1 w - - 0 1";
const BARE_KING: &str = "6k1/8/8/8/8/8/5PPP/R5K1 w - - 0 1";
const OPPOSITE_BISHOPS: &str = "2b3k1/5ppp/8/8/8/8/5PPP/2B3K1 w - - 0 1";
pub(crate) const ROOTS: [&str; 9] = [
    SAME_WING,
    WHITE_LONG,
    BLACK_LONG,
    BOTH_LONG,
    CLOSED_CENTRE,
    ROOK_ENDING,
    PAWN_ENDING,
    BARE_KING,
    OPPOSITE_BISHOPS,
];

fn machine(fen: &str) -> EvalMachine {
    StandardOracle::default().program(&board(fen))
}

fn different_stamps(oracle: StandardOracle, roots: &[Board]) -> usize {
    let mut evaluator = MachineEvaluator::new(oracle);
    roots.iter().map(|root| evaluator.prepare(root)).collect::<HashSet<_>>().len()
}

#[test]
fn each_class_of_root_gets_reasons_of_its_own() {
    assert_eq!(HashSet::from(ROOTS.map(|fen| machine(fen).reasons)).len(), ROOTS.len());
    for (fen, words) in [
        (WHITE_LONG, "opposite wings"),
        (CLOSED_CENTRE, "closed"),
        (PAWN_ENDING, "pawn ending"),
        (BARE_KING, "bare king"),
    ] {
        assert!(machine(fen).reasons.join(" ").contains(words), "{words}");
        assert!(!machine(SAME_WING).reasons.join(" ").contains(words), "{words}");
    }
}

#[test]
fn each_class_of_root_gets_weights_of_its_own() {
    assert_eq!(different_stamps(noisy_oracle(1), &ROOTS.map(board)), ROOTS.len());
}

#[test]
fn a_pawn_ending_gets_a_wider_bound_for_its_races() {
    for side in Color::ALL {
        assert!(machine(PAWN_ENDING).max_eval_score[side] > machine(SAME_WING).max_eval_score[side]);
    }
}

#[test]
fn a_bare_king_is_driven_to_the_edge() {
    let mut oracle = StandardOracle::default();
    oracle.visit_mut(&Name::ROOT, &mut |_, weights| weights.fill(Weight::default()));
    let centre_over_corner = |fen, side| {
        let (table, king) =
            (oracle.program(&board(fen)).piece_on_square_table, Piece::new(side, PieceKind::King));
        (table[(king, Square::E5)] - table[(king, Square::H8)]).value().endgame()
    };
    assert!(centre_over_corner(BARE_KING, Color::Black) > centre_over_corner(ROOK_ENDING, Color::Black));
    assert_eq!(centre_over_corner(BARE_KING, Color::White), centre_over_corner(ROOK_ENDING, Color::White));
}

#[test]
fn the_square_tables_follow_the_kings_the_pawns_and_the_pieces_and_not_the_turn() {
    let (oracle, root) = (noisy_oracle(1), board(SAME_WING));
    let table_after =
        |text| oracle.program(&root.play_unchecked(root.parse_san(text).unwrap())).piece_on_square_table;
    let table = oracle.program(&root).piece_on_square_table;
    assert!(["Nd5", "Kh1", "a3"].into_iter().all(|text| table_after(text) != table));
    assert!(oracle.program(&root.play_null().unwrap()).piece_on_square_table == table);
}

#[test]
fn plugins_are_chosen_for_the_roots_material() {
    let choices = "tabia-weights 1\nchoice.king_attack = (7, 0)\nchoice.races = (3, 0)";
    let plugins = |text: &str, fen| {
        let mut oracle = noisy_oracle(1);
        text.parse::<Weights>().unwrap().apply(&mut oracle).unwrap();
        let explanation = oracle.program(&board(fen)).explain(&board(fen));
        let has_attack = explanation.terms.iter().any(|term| term.name == "king attack");
        assert_eq!(has_attack, explanation.plugins[4] == "StandardPosn");
        explanation.plugins[3..].join(" ")
    };
    for (fen, expected) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "NoRace StandardPosn"),
        ("rnbqkbnr/2pppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "StandardRace StandardPosn"),
        ("3q2k1/5ppp/8/8/8/8/5PPP/6K1 w - - 0 1", "StandardRace StandardPosn"),
        (ROOK_ENDING, "RookEnding StandardPosnWithoutKingAttack"),
        (PAWN_ENDING, "PawnEnding StandardPosnWithoutKingAttack"),
        (OPPOSITE_BISHOPS, "OppositeBishops StandardPosnWithoutKingAttack"),
    ] {
        assert_eq!(plugins(choices, fen), expected, "{fen}");
        let with_zeros = plugins(&choices.replace(['7', '3'], "0"), fen);
        assert!(!with_zeros.contains("NoRace") && !with_zeros.contains("Without"), "{with_zeros}");
    }
}

#[test]
fn each_specialist_sees_what_decides_its_ending() {
    for (fen, table, weights, expected) in [
        ("8/8/4k3/8/4K3/8/p6P/8 b - - 0 1", "pawn_ending.opposition", "(0, 9) (0, 1)", 9),
        ("8/8/6k1/8/1P6/8/2K4r/4R3 w - - 0 1", "rook_ending.king_cut_off", &"(9, 9) ".repeat(8), 9),
        ("8/8/3k4/8/1P6/8/2K4r/4R3 w - - 0 1", "rook_ending.king_cut_off", &"(9, 9) ".repeat(8), 0),
        ("8/4k3/8/4P3/8/2b5/4BK2/8 w - - 0 1", "opposite_bishops.firm_blockade", &"(9, 9) ".repeat(8), 9),
        ("8/8/4k3/4P3/8/2b5/4BK2/8 w - - 0 1", "opposite_bishops.firm_blockade", &"(9, 9) ".repeat(8), 0),
    ] {
        let mut oracle = StandardOracle::default();
        oracle.visit_mut(&Name::ROOT, &mut |_, weights| weights.fill(Weight::default()));
        format!("tabia-weights 1\nspecialist.{table} = {weights}")
            .parse::<Weights>()
            .unwrap()
            .apply(&mut oracle)
            .unwrap();
        assert_eq!(oracle.program(&board(fen)).explain(&board(fen)).total, expected, "{fen}");
    }
}

part! {
    #[derive(Clone, Default)]
    struct Wrapper {
        king: StandardKing,
    }
}

impl Terms for Wrapper {
    fn terms(&self, side: Color, board: &Board, facts: &PawnFacts, tally: &mut impl Tally) {
        self.king.terms(side, board, facts, tally);
    }
}

/// Wide bounds for all, as a stranger's plug-in gets.
fn totals(oracle: impl Oracle) -> [i32; ROOTS.len()] {
    let oracle = oracle.adjusted(|_, machine| machine.max_posn_score = PerSide([2000; 2]));
    ROOTS.map(board).map(|root| oracle.program(&root).explain(&root).total)
}

#[test]
fn a_wrapped_standard_plugin_keeps_the_oracles_weights_until_its_own_are_changed() {
    let oracle = || noisy_oracle(1);
    assert_eq!(totals(oracle().with_king(Wrapper::default())), totals(oracle()));
    let all = oracle().with_material(StandardMaterial::default()).with_pawns(StandardPawns::default());
    assert_eq!(
        totals(all.with_race(StandardRace::default()).with_posn(StandardPosn::default())),
        totals(oracle())
    );

    let mut silent = Wrapper::default();
    silent.visit_mut(&Name::ROOT, &mut |_, weights| weights.fill(Weight::default()));
    assert_eq!(totals(oracle().with_king(silent)), totals(oracle().with_king(Probe::bonus(0))));
}

#[test]
fn the_frozen_oracle_gives_every_root_the_same_machine() {
    assert_eq!(different_stamps(StandardOracle::frozen(), &ROOTS.map(board)), 1);
}

#[test]
fn an_evaluator_explains_a_position_as_the_root_of_a_search() {
    let mut evaluator = MachineEvaluator::new(noisy_oracle(1));
    for root in ROOTS.map(board) {
        let explanation = evaluator.explain(&root);
        evaluator.prepare(&root);
        assert_eq!(explanation.total, evaluator.evaluate(&root).centipawns(), "{root}");
        assert_eq!(explanation.reasons, evaluator.machine().reasons);
    }
}

#[test]
fn a_trace_for_tuning_leaves_out_no_score_and_no_parameter() {
    let summary = |trace: Trace| {
        let weights = || trace.terms().iter().map(|term| term.weight * term.side.sign());
        let is_tuned =
            |weight: &Weight| matches!(weight.origin(), Origin::Few([first, ..]) if first.factor() != 0);
        let score: Tapered = weights().map(Weight::value).sum();
        ((score, weights().filter(is_tuned).count()), trace.terms().len())
    };
    let root = board(PAWN_ENDING);
    for (table, is_shorter) in
        [("root.holes", true), ("base.posn.tempo", false), ("specialist.pawn_ending", false)]
    {
        let mut oracle = noisy_oracle(1);
        oracle.visit_mut(&Name::ROOT, &mut |name, weights| {
            if name.to_string().starts_with(table) {
                weights.iter_mut().for_each(|weight| *weight = weight.as_parameter(1));
            }
        });
        let machine = oracle.program(&root);
        let [whole, for_tuning] = [machine.trace(&root), machine.trace_for_tuning(&root)].map(summary);
        assert!(whole.0 == for_tuning.0 && whole.0.1 > 0, "{table}");
        assert_eq!(for_tuning.1 < whole.1, is_shorter, "{table}");
    }
}
