//! The builder gives an author's own parts the options that apply to them.

use tabia::board::Color;
use tabia::engine::Evaluation;
use tabia::search::{Line, Policy, TunableValues};
use tabia::uci::{BoxedEngine, Engine, EngineOption, Reporter, Server};
use tabia::{Board, EngineBuilder, Evaluator, Game, Limits, Report, Score, TunableMut};
use tabia_eval_machine::{
    AnalyzePosn, Oracle, Part, PawnFacts, StandardOracle, Tally, Tapered, Terms, Weight, part,
};

tabia::tunables! {
    struct Constant;
    constant_score = 5 in 0..=99;
}

impl Evaluator for Constant {
    fn evaluate(&mut self, _: &Board) -> Score {
        Score::new(self.constant_score)
    }

    fn tunables(&mut self) -> Vec<TunableMut<'_>> {
        self.lend()
    }
}

/// Plays the first move that it may, with the root's static score.
struct FirstMove<E> {
    evaluator: E,
    bonus: i32,
}

impl<E: Evaluator> Engine for FirstMove<E> {
    fn search(&mut self, game: &Game, limits: &Limits, _: &mut Reporter<'_>) -> Report {
        self.evaluator.prepare(game.board());
        let score = self.evaluator.evaluate(game.board()) + self.bonus;
        Report::new(1, vec![Line::new(score, vec![limits.moves(game.board())[0]])])
    }

    fn options(&self) -> Vec<EngineOption<Self>> {
        vec![EngineOption::spin("Bonus", 0, 0..=500, |engine: &mut Self, bonus| {
            engine.bonus = bonus;
            Ok(())
        })]
    }
}

fn builder() -> EngineBuilder {
    EngineBuilder::new("Test", "Nobody")
}

fn first_move<E: Evaluator + 'static>(builder: EngineBuilder<E>) -> EngineBuilder<E, FirstMove<E>> {
    builder.search(|evaluator| FirstMove { evaluator, bonus: 0 }, |engine| &mut engine.evaluator)
}

fn replies(server: &mut Server<impl Engine>, commands: &[&str]) -> String {
    String::from_utf8(server.run_arguments(commands, Vec::new()).unwrap()).unwrap()
}

fn lists(server: &mut Server<impl Engine>, option: &str) -> bool {
    replies(server, &["uci"]).contains(&format!("option name {option} type"))
}

#[test]
fn an_own_search_gets_the_stock_evaluators_options_and_not_the_searchers() {
    let server = &mut first_move(builder()).build().unwrap();
    for option in ["Bonus", "WeightsFile", "Oracle", "SyzygyPath", "UCI_ShowWDL", "OwnBook"] {
        assert!(lists(server, option), "{option}");
    }
    assert!(!lists(server, "Hash") && !lists(server, "SyzygyProbeDepth"));
}

#[test]
fn an_evaluators_tunable_is_an_option_and_a_line_of_spsa_and_takes_a_tuned_value() {
    let make = || first_move(builder().evaluator(Constant::default()));
    let server = &mut make().build().unwrap();
    assert!(replies(server, &["spsa"]).starts_with("constant_score, int, 5, 0, 99,"));
    assert!(replies(server, &["setoption name constant_score value 42", "go depth 1"]).contains(" cp 42 "));
    assert!(!lists(server, "WeightsFile"));

    let values = |line: &str| format!("tabia-tunables 1\n{line}").parse::<TunableValues>().unwrap();
    let server = &mut make().tunable_values(values("constant_score = 17")).build().unwrap();
    assert!(replies(server, &["go depth 1"]).contains(" cp 17 "));
    let error = make().tunable_values(values("constant_score = 100")).build().unwrap_err();
    assert!(error.to_string().contains("constant_score"), "{error}");
}

#[test]
fn a_boxed_engine_keeps_its_options() {
    let engine = BoxedEngine::new(FirstMove { evaluator: Constant::default(), bonus: 0 });
    let server = &mut builder().engine(engine).build().unwrap();
    assert!(lists(server, "Bonus") && lists(server, "SyzygyPath"));
    assert!(replies(server, &["setoption name Bonus value 100", "go depth 1"]).contains(" cp 105 "));
}

#[test]
#[ignore = "needs ../shared"]
fn an_own_search_is_offered_only_the_moves_that_keep_the_tablebases_result() {
    let server = &mut first_move(builder()).build().unwrap();
    // Any move but the capture loses.
    let search = ["position fen 8/8/8/4k3/8/8/7r/6K1 w - - 0 1", "go depth 1"];
    assert!(!replies(server, &search).contains("bestmove g1h2"));
    let tables = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/syzygy");
    replies(server, &[&format!("setoption name SyzygyPath value {tables}")]);
    assert!(replies(server, &search).contains("bestmove g1h2"));
}

#[test]
fn plug_ins_add_to_each_other_and_to_an_own_oracle() {
    #[derive(Clone)]
    struct ForWhite(i32);

    impl Part for ForWhite {}
    impl AnalyzePosn for ForWhite {
        fn analyze_posn(&self, side: Color, _: &Board, _: &PawnFacts) -> Tapered {
            Tapered::new(self.0, self.0) * (side == Color::White)
        }
    }

    let extras = |evaluation: Evaluation| {
        let amended = evaluation.plug_in(|oracle| oracle.plus_posn(ForWhite(1)));
        amended.build_oracle().unwrap().0.program(&Board::start()).extra_posn.len()
    };
    assert_eq!(extras(Evaluation::new()), 1);
    assert_eq!(extras(Evaluation::new().plug_in(|oracle| oracle.plus_posn(ForWhite(2)))), 2);
    assert_eq!(extras(Evaluation::new().oracle(StandardOracle::frozen().plus_posn(ForWhite(2)))), 2);
}

tabia::tunables! {
    struct Marked;
    policy_marker = 1 in 0..=1;
}

impl Policy for Marked {
    fn tunables(&mut self) -> Vec<TunableMut<'_>> {
        self.lend()
    }
}

part! {
    #[derive(Clone, Default)]
    struct Bonus {
        for_white: Weight,
    }
}

impl Terms for Bonus {
    fn terms(&self, side: Color, _: &Board, _: &PawnFacts, tally: &mut impl Tally) {
        tally.term("bonus", self.for_white * (side == Color::White));
    }
}

const BONUS: &str = "tabia-weights 1\nBonus.for_white = (70, 70)";

fn describe(builder: EngineBuilder<impl Sized, impl Engine + 'static>) -> String {
    replies(&mut builder.build().unwrap(), &["uci all", "eval"])
}

#[test]
fn the_calls_give_the_same_engine_in_any_order() {
    let bonus = |oracle: Box<dyn Oracle>| oracle.plus_posn(Bonus::default());
    let blank = || Evaluation::new().zero_defaults(true);
    let forwards =
        builder().evaluation(blank()).oracle(StandardOracle::frozen()).plug_in(bonus).weights(BONUS);
    let forwards = describe(forwards.policy(Marked::default()));
    let backwards = builder().policy(Marked::default()).weights(BONUS).plug_in(bonus);
    assert_eq!(describe(backwards.oracle(StandardOracle::frozen()).evaluation(blank())), forwards);
    assert!(forwards.contains("policy_marker") && forwards.contains("0.70"), "{forwards}");

    let own = describe(builder().policy(Marked::default()).evaluator(Constant::default()));
    assert_eq!(describe(builder().evaluator(Constant::default()).policy(Marked::default())), own);
    assert!(own.contains("policy_marker") && own.contains("constant_score"), "{own}");

    let searched = describe(first_move(builder()).plug_in(bonus).weights(BONUS).evaluation(blank()));
    assert!(searched.contains("name Bonus") && searched.contains("0.70"), "{searched}");
}

#[test]
#[cfg(feature = "nnue")]
fn a_network_can_be_given_before_or_after_the_policy_and_the_evaluation() {
    let before =
        builder().evalfile(Some(b"no network")).evaluation(Evaluation::new()).policy(Marked::default());
    let after = builder().policy(Marked::default()).evalfile(Some(b"no network"));
    for builder in [before, after] {
        assert!(builder.build().unwrap_err().to_string().starts_with("EVALFILE"));
    }
}

#[test]
#[cfg(feature = "nnue-embedded")]
fn an_embedded_file_becomes_the_network_under_the_plug_ins_in_either_order() {
    let file = include_bytes!("../../cli/tests/fixtures/network-1/buckets.nnue");
    let bonus = |oracle: Box<dyn Oracle>| oracle.plus_posn(Bonus::default());
    let score = |builder: EngineBuilder| {
        replies(&mut builder.plug_in(bonus).weights(BONUS).build().unwrap(), &["eval"])
    };
    let expected = score(builder().network_in_machine(tabia::nnue::Network::from_bytes(file).unwrap()));
    let built_in = tabia::nnue::Network::embedded;
    assert_ne!(score(builder().network_in_machine(built_in())), expected);
    assert_eq!(score(builder().network_in_machine(built_in()).evalfile(Some(file))), expected);
    assert_eq!(score(builder().evalfile(Some(file)).network_in_machine(built_in())), expected);
}

#[test]
#[cfg(feature = "nnue-embedded")]
fn no_option_drops_the_plug_ins_on_top_of_a_network() {
    let on_network = builder().network_in_machine(tabia::nnue::Network::embedded());
    let mut server =
        on_network.plug_in(|oracle| oracle.plus_posn(Bonus::default())).weights(BONUS).build().unwrap();
    let before = replies(&mut server, &["eval"]);
    let refusal = server.run_arguments(["setoption name Evaluator value nnue"], Vec::new()).unwrap_err();
    assert!(refusal.to_string().contains("there is no option"), "{refusal}");
    assert_eq!(replies(&mut server, &["eval"]), before);
}

#[test]
#[cfg(feature = "nnue-embedded")]
fn asking_for_the_network_keeps_the_plug_ins_on_top_of_it() {
    let score = |evaluation: Evaluation| {
        let mut evaluator = evaluation.build().unwrap();
        evaluator.prepare(&Board::start());
        evaluator.evaluate(&Board::start())
    };
    let bare = Evaluation::new().network_in_machine(tabia::nnue::Network::embedded());
    let styled = bare.clone().plug_in(|oracle| oracle.plus_posn(Bonus::default()));
    let styled = styled.weights(BONUS.parse().unwrap());
    assert_eq!(score(styled.use_network(true)), score(bare) + 70);
}

#[test]
fn built_in_weights_must_be_the_oracles() {
    let error = builder().weights(BONUS).build().unwrap_err();
    assert!(error.to_string().contains("Bonus.for_white"), "{error}");
}
