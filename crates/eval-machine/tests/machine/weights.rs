use tabia_board::{Color, PerSide};
use tabia_eval_machine::{AnalyzePosn, Oracle, PawnFacts, StandardPosn, Tapered};
use tabia_eval_machine::{StandardOracle, Weight, Weights, WeightsError, part};

use crate::agreement::noisy_oracle;
use crate::probe::board;

part! {
    #[derive(Clone, Debug, Default, PartialEq)]
    struct Sample {
        bonus: Weight,
        by_side: PerSide<[Weight; 2]>,
    }
}

const CLEAN: &str = "tabia-weights 1\nbonus = (12, -7)\nby_side.white = (1, 2) (3, 4)\nby_side.black = (-30000, 30000) (0, 0)\n";

fn read(text: &str) -> Result<Sample, WeightsError> {
    let mut sample = Sample::default();
    assert_eq!(text.parse::<Weights>()?.apply(&mut sample)?.unknown, [""; 0]);
    Ok(sample)
}

#[test]
fn a_clean_file_is_read_and_printed_back_as_it_was() {
    let sample = read(CLEAN).unwrap();
    assert_eq!((sample.bonus, sample.by_side.0[0][1]), (Weight::new(12, -7), Weight::new(3, 4)));
    assert_eq!(Weights::of(&sample).to_string(), CLEAN);
}

#[test]
fn every_weight_of_the_standard_oracle_round_trips_through_a_file() {
    let (text, file) = (Weights::of(&noisy_oracle(1)).to_string(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, &text).unwrap();
    let mut oracle = StandardOracle::default();
    assert_ne!(Weights::of(&oracle).to_string(), text);
    assert_eq!(Weights::load(&file).unwrap().apply(&mut oracle).unwrap().unknown, [""; 0]);
    assert_eq!(Weights::of(&oracle).to_string(), text);
}

#[test]
fn the_built_in_weights_are_exactly_those_of_their_file() {
    let file: Weights = include_str!("../../weights/standard.weights").parse().unwrap();
    let built_in = Weights::of(&StandardOracle::default());
    assert!(built_in.to_string() == file.to_string(), "write standard.weights again with `tabia tune`");
}

#[test]
fn the_files_that_ship_with_the_crate_have_no_unknown_names() {
    for text in
        [include_str!("../../weights/standard.weights"), include_str!("../../weights/untuned.weights")]
    {
        assert_eq!(
            text.parse::<Weights>().unwrap().apply(&mut StandardOracle::default()).unwrap().unknown,
            [""; 0]
        );
    }
}

#[test]
fn line_ends_a_byte_order_mark_case_spacing_and_comments_make_no_difference() {
    for text in [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.to_uppercase(),
        CLEAN.replace(", ", ",").replace(" = ", "=").replace(") (", ")("),
        CLEAN.replace(' ', " \t ").replace('(', "( ").replace('\n', "  \n\n\t"),
        CLEAN.replace(' ', "\u{a0}"),
        CLEAN.replace("(12", "(+12"),
        CLEAN.trim_end().to_owned(),
        format!("# A title\n\n{}", CLEAN.replace('\n', " # = (1, 2)\n")),
    ] {
        assert_eq!(read(&text).unwrap(), read(CLEAN).unwrap(), "{text:?}");
    }
}

#[test]
fn a_damaged_line_is_refused_with_its_number_and_its_cause() {
    for (whole, damaged, line, cause) in [
        (CLEAN, "", 1, "begins with `tabia-weights 1`"),
        ("tabia-weights 1\n", "", 1, "begins with `tabia-weights 1`"),
        ("weights 1", "weights 2", 1, "version 1, not 2"),
        ("bonus =", "bonus", 2, "expected `name ="),
        ("bonus", "", 2, "a name is one word"),
        ("bonus", "my bonus", 2, "a name is one word"),
        ("(12, -7)", "(12.5, -7)", 2, "weight 1 of bonus"),
        ("(12, -7)", "(12, -7, 0)", 2, "weight 1 of bonus"),
        ("(12, -7)", "(12, -7) 5", 2, "weight 2 of bonus"),
        ("(3, 4)", "(3, 4", 3, "weight 2 of by_side.white"),
        (" (3, 4)", "", 3, "takes 2 weights, not 1"),
        ("by_side.black", "BONUS", 4, "already given on line 2"),
        ("-30000", "-30001", 4, "within 30000"),
        ("-30000", "99999999999999999999", 4, "within 30000"),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = CLEAN.replace(whole, damaged).replace('\n', line_end);
            let message = read(&text).unwrap_err().to_string();
            assert!(message.starts_with(&format!("line {line}: ")) && message.contains(cause), "{message}");
        }
    }
}

#[test]
fn tables_that_a_file_leaves_out_are_kept_and_unknown_ones_are_returned() {
    let mut sample = read(CLEAN).unwrap();
    let weights: Weights = "tabia-weights 1\nbonus = (1, 1)\nmalus = (2, 2)".parse().unwrap();
    assert_eq!(weights.apply(&mut sample).unwrap().unknown, ["malus"]);
    assert_eq!(sample, Sample { bonus: Weight::new(1, 1), ..read(CLEAN).unwrap() });
}

#[test]
fn a_missing_file_and_one_past_the_limit_are_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let cause = |path: &std::path::Path| match Weights::load(path) {
        Err(WeightsError::File(named, cause)) if named == path => *cause,
        other => panic!("{other:?}"),
    };
    assert!(matches!(cause(&file.path().with_extension("missing")), WeightsError::Io(_)));
    file.as_file().set_len(Weights::MAX_BYTES + 1).unwrap();
    assert!(matches!(cause(file.path()), WeightsError::TooLarge));
}

/// A table that changes its size needs a new name, or users' files would be refused. When one is retired, its
/// weights in such files have to be migrated.
#[test]
fn a_file_with_the_tables_of_the_first_release_loads_whole() {
    let tables = include_str!("released_tables.txt").lines().flat_map(|line| line.split_once(' '));
    let classes = "short_against_short short_against_long long_against_short long_against_long closed_centre \
                   ending pawn_ending";
    let mut text = "tabia-weights 1\n".to_owned();
    for (name, size) in tables {
        let values = " (1, 1)".repeat(size.parse().unwrap());
        text += &format!("{name} ={values}\n");
        if let Some(table) = name.strip_prefix("base.") {
            text.extend(classes.split(' ').map(|class| format!("class.{class}.{table} ={values}\n")));
        }
    }
    assert_eq!(text.lines().count(), 1380);
    let applied = text.parse::<Weights>().unwrap().apply(&mut StandardOracle::default()).unwrap();
    assert_eq!(applied.unknown, [""; 0]);

    // It is a whole evaluation, to which no later term adds; also inside another oracle. A part of it is not.
    part! {
        struct Outer {
            standard: StandardOracle,
            own: Weight,
        }
    }
    let has_later_terms = |text: &str| {
        let mut outer = Outer { standard: StandardOracle::default(), own: Weight::new(1, 1) };
        text.trim_end().replace('\n', "\nSTANDARD.").parse::<Weights>().unwrap().apply(&mut outer).unwrap();
        assert_eq!(outer.own, Weight::new(1, 1));
        Weights::of(&outer).to_string().replace("(1, 1)", "").replace("(0, 0)", "").contains('(')
    };
    assert!(!has_later_terms(&text));
    assert!(has_later_terms(&text.replace("base.posn.tempo = (1, 1)\n", "")));
}

#[test]
fn a_shared_part_says_that_it_took_no_weights() {
    let applied = CLEAN.parse::<Weights>().unwrap().apply(&mut std::sync::Arc::new(Sample::default()));
    assert_eq!(applied.unwrap().unknown.len(), 3);
}

#[test]
fn a_group_of_tables_from_the_second_release_gets_no_later_term() {
    let is_later =
        |name: &str| [".in_structure.", ".balance.", ".near_piece."].iter().any(|new| name.contains(new));
    for group in ["base.", "scaling.", "class.", "root."] {
        let (mut oracle, file) = (noisy_oracle(1), Weights::of(&noisy_oracle(2)));
        file.filter(|name| name.starts_with(group) && !is_later(name)).apply(&mut oracle).unwrap();
        let later = |oracle: &StandardOracle, is_in_group: bool| {
            let is_chosen = |name: &str| is_later(name) && name.starts_with(group) == is_in_group;
            Weights::of(oracle).filter(is_chosen).to_string()
        };
        let zeros = later(&oracle, true);
        assert!(zeros.contains("(0, 0)") && !zeros.replace("(0, 0)", "").contains('('), "{group}");
        assert!(later(&oracle, false) == later(&noisy_oracle(1), false), "{group}");
    }
}

#[test]
fn an_optional_term_counts_as_soon_as_a_file_gives_it_a_weight() {
    let root = board("3r2k1/8/8/8/8/3R4/8/3Q2K1 w - - 0 1");
    let (mut oracle, mut plugin) = (StandardOracle::default(), StandardPosn::default());
    let mut scores = |weight: &str| {
        let file = |table| format!("tabia-weights 1\n{table}.pieces.battery = {weight}").parse::<Weights>();
        file("base.posn").unwrap().apply(&mut oracle).unwrap();
        file("tables.white").unwrap().apply(&mut plugin).unwrap();
        let posn =
            |plugin: &dyn AnalyzePosn| plugin.analyze_posn(Color::White, &root, &PawnFacts::new(&root));
        [posn(&*oracle.program(&root).analyze_posn), posn(&plugin)]
    };
    let [without, with, again] = ["(0, 0)", "(0, 7)", "(0, 0)"].map(&mut scores);
    assert_eq!((with, again), (without.map(|score| score + Tapered::new(0, 7)), without));
}
