use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use tabia_board::Game;
use tabia_eval::{FromFn, Score};
use tabia_search::{Limits, Report, Searcher};
use tabia_uci::{Engine, EngineOption, Refusal, Reporter, Server};

use crate::{replies, scripted};

type Log = Arc<Mutex<Vec<String>>>;

fn note(log: &Log, value: impl Debug) -> Result<(), Refusal> {
    log.lock().unwrap().push(format!("{value:?}"));
    Ok(())
}

fn server_with_every_type(log: &Log) -> Server<impl Engine + use<>> {
    let [check, spin, combo, string, path, button] = [(); 6].map(|()| log.clone());
    scripted(|_, _, _| Report::default())
        .option(EngineOption::check("Bold", false, move |_, on| note(&check, on)))
        .option(EngineOption::spin("Contempt", 0, -9..=9, move |_, value| note(&spin, value)))
        .option(EngineOption::combo("Style", "Solid", &["Solid", "Wild"], move |_, word| note(&combo, word)))
        .option(EngineOption::string("Motto", "", move |_, text| note(&string, text)))
        .option(EngineOption::path("Net", move |_, file| {
            note(&path, file).map(|()| Some("loaded".to_owned()))
        }))
        .option(EngineOption::button("Big Reset", move |_| note(&button, ())))
}

#[test]
fn each_type_is_declared_as_the_protocol_writes_it() {
    let declared = "option name Bold type check default false
option name Contempt type spin default 0 min -9 max 9
option name Style type combo default Solid var Solid var Wild
option name Motto type string default <empty>
option name Net type string default <empty>
option name Big Reset type button
";
    assert!(replies(&mut server_with_every_type(&Log::default()), "uci").contains(declared));
}

#[test]
fn setters_get_typed_values() {
    let log = Log::default();
    let commands = "bold value TRUE,Contempt value -9,style value wild,Motto value a  value b,Motto value <empty>,\
                    Net value \"my net\",Net value,big  reset";
    let commands: String = commands.split(',').map(|text| format!("setoption name {text}\n")).collect();
    assert_eq!(replies(&mut server_with_every_type(&log), commands), "info string loaded\n".repeat(2));
    assert_eq!(log.lock().unwrap().join(" "), r#"true -9 "Wild" "a  value b" "" Some("my net") None ()"#);
}

#[test]
fn a_bad_value_or_name_is_reported_and_reaches_no_setter() {
    let log = Log::default();
    for text in ["Bold value 1", "Contempt value 10", "Contempt", "Style value Calm", "Nonesuch value 1"] {
        let output = replies(&mut server_with_every_type(&log), format!("setoption name {text}"));
        assert!(
            output.starts_with("info string error: ") && output.contains(text.split(' ').next().unwrap())
        );
    }
    assert!(log.lock().unwrap().is_empty());
}

#[test]
fn a_setters_refusal_stays_on_one_line_and_its_option_replaces_the_servers() {
    let option = EngineOption::check("Ponder", true, |_, _| Err("no\nbestmove a1a1".into()));
    let mut server = scripted(|_, _, _| Report::default()).option(option);
    assert_eq!(replies(&mut server, "uci").matches("name Ponder").count(), 1);
    let output = replies(&mut server, "setoption name Ponder value false");
    assert_eq!(output, "info string error: Ponder is unchanged: no bestmove a1a1\n");
}

#[test]
fn an_engine_that_wraps_a_searcher_can_offer_its_options() {
    type Plain = FromFn<fn(&tabia_board::Board) -> Score>;
    struct Wrapper(Searcher<Plain>);
    impl Engine for Wrapper {
        fn search(&mut self, game: &Game, limits: &Limits, _: &mut Reporter<'_>) -> Report {
            let mut report = self.0.search(game, limits);
            report.nodes = self.0.table_size() as u64;
            report
        }

        fn options(&self) -> Vec<EngineOption<Self>> {
            self.0.options().into_iter().map(|option| option.within(|this: &mut Self| &mut this.0)).collect()
        }
    }
    let mut server =
        Server::new("Test", "Nobody", Wrapper(Searcher::new(tabia_eval::from_fn(|_| Score::DRAW))));
    assert!(replies(&mut server, "setoption name Hash value 3\ngo depth 1").contains(" nodes 3 "));
}

#[test]
fn an_option_that_is_taken_away_is_neither_listed_nor_set() {
    let mut server = scripted(|_, _, _| Report::default()).without_option("multipv");
    let output = replies(&mut server, "uci\nsetoption name MultiPV value 2");
    assert!(!output.contains("option name MultiPV") && output.contains("there is no option"), "{output}");
}
