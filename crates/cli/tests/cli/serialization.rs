//! The `serde` forms of what a service returns or keeps. They are tested here, where every crate has the feature.

use std::fmt::Debug;
use std::fs;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tabia::eval_machine::{Explanation, MachineEvaluator};
use tabia::search::{Clock, ScoreBound, StopHandle, StopReason};
use tabia::{Board, Color, Evaluator, Game, Limits, Piece, PieceKind, Report, Score, Searcher};
use tabia_lab::review::{Mark, Review, Reviewer};

fn round_trip<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// Reads a stored file, and checks that nothing in it was passed over.
fn fixture<T: Serialize + DeserializeOwned>(name: &str) -> T {
    let text =
        fs::read_to_string(format!("{}/tests/fixtures/serde-1/{name}.json", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
    let value = serde_json::from_str(&text).unwrap();
    assert_eq!(serde_json::to_value(&value).unwrap(), serde_json::from_str::<Value>(&text).unwrap());
    value
}

fn refusal<T: DeserializeOwned + Debug>(value: Value) -> String {
    serde_json::from_value::<T>(value).unwrap_err().to_string()
}

/// Random play that castles when it can, from the usual start or one of Chess960.
fn games(most_plies: usize) -> impl Strategy<Value = Game> {
    let starts = [
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "r4kr1/1Pp5/8/8/8/8/3P2p1/1R3K1R w HBga - 0 1",
    ];
    let choices = prop::collection::vec(any::<prop::sample::Index>(), 0..most_plies);
    (prop::sample::select(starts.to_vec()), choices).prop_map(|(start, choices)| {
        let mut game = Game::new(start.parse().unwrap());
        for choice in choices {
            let moves = game.board().legal_moves();
            if !moves.is_empty() {
                let castling = moves.iter().find(|&&mv| game.board().san(mv).starts_with("O-O"));
                game.play(*castling.unwrap_or(choice.get(&moves))).unwrap();
            }
        }
        game
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_game_comes_back(mut game in games(150), has_timed_out: bool) {
        if has_timed_out {
            game.time_out(Color::White);
        }
        prop_assert_eq!(round_trip(&game), game);
    }

    #[test]
    fn limits_come_back(numbers: [Option<u32>; 7], times: [Duration; 3], game in games(9)) {
        let mut limits = Limits::new().root_moves(game.moves());
        (limits.depth, limits.mate) = (numbers[0], numbers[1]);
        (limits.nodes, limits.soft_nodes) = (numbers[2].map(u64::from), numbers[3].map(u64::from));
        (limits.multi_pv, limits.time) = (numbers[4].map(|lines| lines as usize), numbers[5].map(|_| times[0]));
        limits.clock = numbers[6].map(|moves| Clock::new(times[1]).increment(times[2]).moves_to_go(moves));
        let restored = round_trip(&limits.clone().stop_handle(StopHandle::new()));
        prop_assert_eq!(format!("{restored:?}"), format!("{limits:?}"));
    }

    #[test]
    fn a_report_comes_back(game in games(150), nodes in 0..2_000_u64, lines in 1..4_usize) {
        let report = Searcher::default().search(game, &Limits::new().nodes(nodes).multi_pv(lines));
        prop_assert_eq!(round_trip(&report), report);
    }

    #[test]
    fn an_explanation_comes_back(game in games(150)) {
        let mut machine = MachineEvaluator::default();
        machine.prepare(game.board());
        let explanation = machine.explain(game.board());
        prop_assert_eq!(round_trip(&explanation), explanation);
    }

    #[test]
    fn a_review_comes_back(game in games(12)) {
        let review = Reviewer::new(Searcher::default(), Limits::new().nodes(300)).review(&(&game).into()).unwrap();
        prop_assert_eq!(round_trip(&review), review);
    }
}

#[test]
fn every_score_comes_back() {
    for score in (-32_001..=32_001).map(|value| Score::DRAW + value) {
        assert_eq!(round_trip(&score), score);
    }
}

#[test]
fn what_no_value_could_have_written_is_refused_with_the_cause() {
    assert!(refusal::<Score>(json!({"centipawns": 31_999})).contains("at most 30,000"));
    assert!(refusal::<Score>(json!({"mate_in_plies": 1_000})).contains("999 plies"));
    assert!(refusal::<Limits>(json!({"dept": 5})).contains("unknown field `dept`"));
    assert!(
        refusal::<Game>(json!({"start": Board::start(), "moves": ["e2e4", "e2e4"]})).starts_with("ply 2: ")
    );
    let mut explanation = json!(fixture::<Explanation>("explanation"));
    explanation["phase"] = json!(25);
    assert!(refusal::<Explanation>(explanation).contains("at most 24"));
}

#[test]
fn limits_that_are_left_out_are_none() {
    let limits: Limits =
        serde_json::from_str(r#"{"depth": 5, "clock": {"remaining": {"secs": 9, "nanos": 0}}}"#).unwrap();
    assert_eq!(
        format!("{limits:?}"),
        format!("{:?}", Limits::new().depth(5).clock(Clock::new(Duration::from_secs(9))))
    );
}

#[test]
fn stored_scores_limits_and_reports_open_whole() {
    let (win, infinity) = (Score::tablebase_win_in(7), Score::INFINITY);
    let scores = [Score::new(-31), Score::mate_in(3), Score::mated_in(0), win, -win, infinity, -infinity];
    assert_eq!(fixture::<Vec<Score>>("scores"), scores);

    let e4 = Board::start().parse_san("e4").unwrap();
    let clock = Clock::new(Duration::from_secs(60)).increment(Duration::from_millis(500)).moves_to_go(40);
    let limits = Limits::new().depth(12).nodes(9_000).soft_nodes(5_000).time(Duration::from_secs(2));
    let limits = limits.clock(clock).mate(3).multi_pv(2).root_moves([e4]);
    assert_eq!(format!("{:?}", fixture::<Limits>("limits")), format!("{limits:?}"));

    let report: Report = fixture("report");
    assert_eq!((report.best_move(), report.score(), report.depth), (Some(e4), Score::new(31), 9));
    assert_eq!((report.lines[0].bound, report.stop_reason), (ScoreBound::Lower, Some(StopReason::Nodes)));
}

#[test]
fn a_stored_game_explanation_and_review_open_whole() {
    let game: Game = fixture("game");
    assert_eq!(game.start().san_line(game.moves()).to_string(), "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. O-O");
    assert_eq!(game.outcome().unwrap().winner, Some(Color::White));

    let explanation: Explanation = fixture("explanation");
    assert_eq!(explanation.terms.iter().map(|term| term.net()).sum::<i32>(), explanation.total);
    let pawns = explanation.piece_squares(Piece::new(Color::White, PieceKind::Pawn));
    assert_eq!(json!(explanation)["piece_squares"][0][3][4], pawns[28]);

    let review: Review = fixture("review");
    assert_eq!((&review.moves[2].san[..], review.moves[2].mark), ("g4", Some(Mark::Blunder)));
}
