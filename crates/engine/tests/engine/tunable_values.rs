//! The file of values for tunables.

use tabia_engine::TunableValues;
use tabia_search::Searcher;

const FIXTURE: &str = include_str!("../fixtures/version-1.tunables");

fn read(text: &str) -> Vec<(String, f64)> {
    text.parse::<TunableValues>().unwrap().iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

#[test]
fn a_file_of_version_1_opens_whole_and_is_written_back_with_the_same_values() {
    let expected = [
        ("razoring_margin", 312.0),
        ("check_extension_plies", -3.0),
        ("Mobility (Middle Game)", 104.0),
        ("LmrBase", 0.7625),
    ];
    assert_eq!(read(FIXTURE), expected.map(|(name, value)| (name.to_owned(), value)));
    assert_eq!(read(&TunableValues::from_iter(expected).to_string()), read(FIXTURE));
}

#[test]
fn line_ends_spacing_and_openbenchs_commas_make_no_difference() {
    for text in [
        format!("\u{feff}{}", FIXTURE.replace('\n', "\r\n\r\n")),
        FIXTURE.replace('\n', "\r").replace(' ', " \t").replace("tabia", "TABIA"),
        FIXTURE.replace("tabia-tunables 1\n", "").replace(" =", ","),
    ] {
        assert_eq!(read(&text), read(FIXTURE));
    }
}

#[test]
fn a_wrong_line_is_refused_with_its_number() {
    for (text, reason) in [
        ("", "line 1: a file of values begins with"),
        ("a = 1", "line 1: a file of values begins with"),
        ("tabia-tunables 2", "line 1: this release reads format version 1, not 2"),
        ("tabia-tunables 1\n\na 1", "line 3: expected `name = value`"),
        ("tabia-tunables 1\na = 1,5", "line 2: the value of a is not one number"),
        ("tabia-tunables 1\na = nan", "line 2: the value of a is not one number"),
        ("tabia-tunables 1\na = 1\nA = 2", "line 3: A was already given on line 2"),
        ("a, int, 5, 0, 9, 1, 0.002", "line 1: the value of a is not one number"),
    ] {
        let error = text.parse::<TunableValues>().unwrap_err().to_string();
        assert!(error.starts_with(reason), "{error}");
    }
}

#[test]
fn values_that_do_not_fit_the_search_are_refused_with_their_line() {
    let apply = |line: &str| {
        let (values, mut searcher) = (format!("tabia-tunables 1\n{line}"), Searcher::default());
        let applied =
            values.parse::<TunableValues>().unwrap().apply(|name, value| searcher.set_tunable(name, value));
        applied.map(|()| searcher.all_tunables()).map_err(|error| error.to_string())
    };
    let list = apply("Razoring_Margin = 312.0").unwrap();
    assert!(list.iter().any(|tunable| (tunable.name, tunable.value) == ("razoring_margin", 312)));
    for line in ["razoring_margin = 312.5", "razoring_margin = 1", "razoring_margin = 1e12", "razor = 312"] {
        let error = apply(line).unwrap_err();
        assert!(error.starts_with("line 2: ") && error.contains("razor"), "{error}");
    }
}
