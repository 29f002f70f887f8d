use tabia_board::{Board, Color, MaterialKey, PerSide, PieceKind, Square};
use tabia_eval::{Evaluator, Score};
use tabia_eval_machine::{AnalyzePawns, MachineEvaluator, Oracle, Part, PawnFacts, Reads, Recognizer};
use tabia_eval_machine::{Phase, Tally, Tapered, Terms, Weight, Weights, part};

use crate::probe::{PLACES, Probe, blank, board};

fn score(oracle: impl Oracle, board: &Board) -> i32 {
    MachineEvaluator::new(oracle).evaluate(board).centipawns()
}

#[test]
fn each_plugin_scores_for_the_side_to_move_and_is_explained_under_its_name() {
    for place in PLACES {
        let machine = Probe::bonus(40).at(place);
        assert_eq!(score(machine.clone(), &Board::start()), 40, "{place:?}");
        assert_eq!(score(machine.clone(), &Board::start().play_null().unwrap()), -40, "{place:?}");
        let terms = machine.explain(&Board::start()).terms;
        assert!(
            terms.iter().any(|term| term.name == "Probe" && term.scores == PerSide([40, 0])),
            "{place:?}"
        );
    }
}

#[test]
fn wild_scores_are_held_by_the_bounds_and_still_explained() {
    for (place, bound) in PLACES.into_iter().zip([30_000, 1000, 1000, 1000, 500]) {
        for wild in [1_000_000_000, -1_000_000_000] {
            let machine = Probe::bonus(wild).at(place);
            let sum: i32 = machine.explain(&Board::start()).terms.iter().map(|term| term.net()).sum();
            assert_eq!([score(machine, &Board::start()), sum], [bound * wild.signum(); 2], "{place:?}");
        }
    }
}

/// Tells the later plug-ins how far each side's pawns have come.
#[derive(Clone)]
struct Surveyor;

impl Part for Surveyor {}

impl AnalyzePawns for Surveyor {
    fn analyze_pawns(&self, board: &Board) -> (PerSide<Tapered>, PawnFacts) {
        let mut facts = PawnFacts::new(board);
        for side in Color::ALL {
            let pawns = board.pieces(side, PieceKind::Pawn).into_iter();
            facts.custom[side.index()] = pawns.map(|pawn| pawn.relative_to(side).rank().index() as u64).sum();
        }
        (PerSide::default(), facts)
    }

    fn reads(&self) -> Reads {
        Reads::PAWNS
    }
}

part! {
    #[derive(Clone)]
    struct Listener {
        per_rank: Weight,
    }
}

impl Terms for Listener {
    fn terms(&self, side: Color, _: &Board, facts: &PawnFacts, tally: &mut impl Tally) {
        tally.term("advance", self.per_rank * facts.custom[side.index()] as usize);
    }

    fn king_reads(&self) -> Reads {
        Reads::empty()
    }
}

#[test]
fn custom_pawn_facts_reach_the_later_plugins_from_the_cache_too() {
    let listener = |value| Listener { per_rank: Weight::new(value, value) };
    let oracle =
        blank().with_pawns(Surveyor).with_king(listener(1)).with_race(listener(10)).with_posn(listener(100));
    let mut evaluator = MachineEvaluator::new(oracle);
    let boards = ["4k3/p7/8/8/8/7P/8/4K3 w - - 0 1", "4k3/p7/8/8/7P/8/8/4K3 w - - 0 1"].map(board);
    for _ in 0..2 {
        assert_eq!(boards.map(|board| evaluator.evaluate(&board).centipawns()), [111, 222]);
    }
}

#[test]
fn an_added_plugins_weights_are_listed_and_set_under_its_name() {
    let mut oracle = blank().with_pawns(Surveyor).plus_posn(Listener { per_rank: Weight::default() });
    assert_eq!(oracle.tables(), [("Listener.per_rank".to_owned(), 1)]);
    let weights: Weights = "tabia-weights 1\nListener.per_rank = (0, 7)".parse().unwrap();
    assert!(weights.apply(&mut oracle).unwrap().unknown.is_empty());
    assert_eq!(score(oracle, &board("4k3/8/8/8/7P/8/8/4K3 w - - 0 1")), 21);
}

#[test]
fn pawn_facts_show_passed_pawns_and_half_open_files() {
    let facts = PawnFacts::new(&board("4k3/1p5p/8/P2P4/3P4/8/8/4K3 w - - 0 1"));
    assert_eq!(facts.passed, PerSide([Square::D5.bitboard(), Square::H7.bitboard()]));
    assert_eq!(facts.attacks[Color::Black], [Square::A6, Square::C6, Square::G6].into_iter().collect());
    let closed = |side| !facts.half_open_files[side];
    assert_eq!(closed(Color::White), Square::A1.file().bitboard() | Square::D1.file().bitboard());
}

/// Knows a rook against a bare king, unless the strong king is on a1.
#[derive(Clone)]
struct LoneRook;

impl Part for LoneRook {}

impl Recognizer for LoneRook {
    fn covers(&self, strong: Color, material: MaterialKey) -> bool {
        material.count(strong, PieceKind::Rook) == 1 && Phase::of(material).get() == 2
    }

    fn recognize(&self, strong: Color, board: &Board) -> Option<Score> {
        (board.king(strong) != Square::A1).then_some(Score::new(5000))
    }
}

#[test]
fn a_recogniser_decides_for_either_colour_or_leaves_it_to_the_plugins() {
    let mut evaluator = MachineEvaluator::new(blank().with_race(Probe::bonus(3)).plus_recognizer(LoneRook));
    for (fen, expected) in [
        ("4k3/8/8/8/8/8/7R/4K3 w - - 0 1", 5000),
        ("4k3/8/8/8/8/8/7R/4K3 b - - 0 1", -5000),
        ("4k3/7r/8/8/8/8/8/4K3 b - - 0 1", 5000),
        ("4k3/8/8/8/8/8/7R/K7 w - - 0 1", 3),
        ("4k3/8/8/8/8/8/7Q/4K3 w - - 0 1", 3),
    ] {
        let board = board(fen);
        let explained: i32 = evaluator.explain(&board).terms.iter().map(|term| term.net()).sum();
        assert_eq!(evaluator.evaluate(&board).centipawns(), expected, "{fen}");
        assert_eq!(explained * board.side_to_move().sign(), expected, "{fen}");
    }
}

#[test]
fn a_tapered_score_keeps_both_values_whatever_their_signs() {
    let values = [-1_000_000, -1, 0, 1, 1_000_000];
    for (middlegame, endgame) in values.into_iter().flat_map(|first| values.map(|second| (first, second))) {
        let score: Tapered = Tapered::new(middlegame, endgame) * -3 + Tapered::new(1, -1);
        assert_eq!(
            (score.at(Phase::MIDDLEGAME), score.at(Phase::ENDGAME)),
            (1 - 3 * middlegame, -1 - 3 * endgame)
        );
    }
}
