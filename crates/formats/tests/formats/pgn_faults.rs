//! A fault costs as little as it can, and never passes in silence.

use fastrand::Rng;
use tabia_board::{Color, Square};
use tabia_formats::pgn::{Game, MAX_WARNINGS, Reader};
use tabia_formats::{AnyReader, Cause};

use crate::pgn_spelling::random_game;

const FEN: &str = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1";

/// The games, and every error and warning.
fn read(text: impl AsRef<[u8]>) -> (Vec<Game>, Vec<String>) {
    let (mut reader, mut games, mut messages) = (Reader::new(text.as_ref()), Vec::new(), Vec::new());
    while let Some(game) = reader.next() {
        match game {
            Ok(game) => games.push(game),
            Err(error) => messages.push(format!("error: {error}")),
        }
        messages.extend(reader.warnings().iter().map(|warning| format!("warning: {warning}")));
    }
    (games, messages)
}

#[track_caller]
fn assert_reads_as(text: &str, clean: &str, message: &str) {
    let (games, messages) = read(text);
    assert_eq!(games, read(clean).0, "{text}");
    assert!(matches!(&messages[..], [only] if only.starts_with(message)), "{text}: {messages:?}");
}

#[test]
fn a_bad_variation_is_left_out_from_its_fault_with_a_warning() {
    for (text, kept) in [
        ("1. e4 e5 2. Qh5 (2... Nc6 3. Bc4) 1-0", "1. e4 e5 2. Qh5 1-0"),
        ("1. e4 (1. d4 d5 2. Ke3 {a )} (2. c4 1-0) Nf6) e5 *", "1. e4 (1. d4 d5) e5 *"),
        ("1. e4 (1. d4 (1. e5) d5) e5 *", "1. e4 (1. d4 d5) e5 *"),
        ("1. e4 (the best by test) e5 *", "1. e4 e5 *"),
        ("1. e4 ({or} 1. d4 $300) e5 *", "1. e4 ({or} 1. d4) e5 *"),
        ("1. e4 ((1. c4) 1. d4) e5 *", "1. e4 (1. d4) e5 *"),
        ("[Event \"?\"] (1. d4) 1. e4 *", "[Event \"?\"] 1. e4 *"),
    ] {
        assert_reads_as(&format!("{text}\n1. c4 *"), &format!("{kept}\n1. c4 *"), "warning: line 1: ");
    }
}

#[test]
fn whatever_a_variation_holds_the_main_line_is_kept() {
    let mut random = Rng::with_seed(2);
    for _ in 0..300 {
        let (game, other) = (random_game(&mut random), random_game(&mut random));
        let sans = |game: &Game| {
            Vec::from_iter(game.positions().zip(game.moves()).map(|(board, mv)| board.san(mv).to_string()))
        };
        let (mut words, stray) = (sans(&game), sans(&other));
        for _ in 0..3 {
            let variation = format!("({} and so on)", stray[random.usize(..stray.len())..].join(" "));
            words.insert(random.usize(1..=words.len()), variation);
        }
        let (games, messages) = read(words.join(" "));
        assert!(games[0].moves().eq(game.moves()) && games.len() == 1);
        assert_eq!(messages.iter().filter(|message| message.starts_with("warning")).count(), 3);
    }
}

#[test]
fn a_game_keeps_only_so_many_warnings() {
    assert_eq!(read(format!("1. e4 {}", "(x) ".repeat(2 * MAX_WARNINGS))).1.len(), MAX_WARNINGS);
}

#[test]
fn an_unclosed_variation_costs_no_later_game() {
    for bad in ["1. e4 (1. d4 d5 1-0", "1. e4 (1. e5 d5 1-0"] {
        assert_reads_as(
            &format!("{bad}\n\n1. c4 *"),
            "1. c4 *",
            "error: line 1: the variation has no closing",
        );
    }
}

#[test]
fn the_games_after_an_unclosed_comment_are_read_however_they_are_laid_out() {
    let mut random = Rng::with_seed(3);
    for _ in 0..1000 {
        let tags =
            ["", "[Event \"?\"]\n[Site \"?\"]\n\n", "[White \"?\"]\n", "  [Round “1”]\n"][random.usize(..4)];
        let gap = ["\n", "\n\n", "\r\n"][random.usize(..3)];
        let ending = if random.bool() { " 1-0" } else { "" };
        let mut good =
            || format!("{tags}1. d4 {} d5{ending}{gap}", ["", "{fine}", "{two\nlines}"][random.usize(..3)]);
        let (before, after) = (good(), good() + &good());
        let opening = ["1. e4 {", "1. e4 (1. d4 {", "1. e4 {long\nand"][random.usize(..3)];
        let line = 1 + before.matches('\n').count() + tags.matches('\n').count();
        assert_reads_as(
            &format!("{before}{tags}{opening} cut e5{ending}{gap}{after}"),
            &format!("{before}{after}"),
            &format!("error: line {line}: the comment has no closing brace"),
        );
    }
}

#[test]
fn lines_keep_their_numbers_after_an_unclosed_comment() {
    let (games, messages) = read("1. e4 {cut\n\n1. d4 *\n1. e5 *\n1. c4 {cut 1-0\ne2e4 *");
    assert_eq!(
        Vec::from_iter(messages.iter().map(|message| &message[..13])),
        ["error: line 1", "error: line 4", "error: line 5"]
    );
    assert_eq!(games.len(), 2);
}

#[test]
fn a_comment_that_runs_on_to_the_end_of_the_next_is_named_as_the_fault() {
    for game in ["1. e4 {+0.3/9 e5 {-0.3/9}\n2. Nf3 *", "1. e4 {good e5 2. Nf3 {so is this} Nc6 3. Bc4 *"] {
        assert_reads_as(
            &format!("{game}\n\n1. c4 *"),
            "1. c4 *",
            "error: line 1: the comment has no closing brace",
        );
    }
}

#[test]
fn a_closed_comment_may_quote_a_game() {
    let (games, messages) = read("1. e4 {Compare\n\n1. d4 d5 1-0\nand so on} e5 *");
    assert_eq!((games.len(), games[0].moves().count(), messages.len()), (1, 2, 0));
    for comment in ["See\n[Event \"B\"]\n1. d4", "never closed e5 2. Nf3 {closed"] {
        let clean = format!("1. e4 {{{}}} Nc6 *", comment.replace('\n', " "));
        assert_reads_as(&format!("1. e4 {{{comment}}} Nc6 *"), &clean, "warning: line 1: the comment holds");
    }
}

#[test]
fn a_tag_is_read_in_any_quotes() {
    let clean = read(format!("[FEN \"{FEN}\"][Site \"a\"]\n1. e4 *"));
    for (open, close) in [("“", "”"), ("„", "“"), ("”", "”"), ("'", "'"), ("‘", "’"), ("«", "»"), ("\"", "”")]
    {
        assert_eq!(read(format!("[FEN {open}{FEN}{close}][Site {open}a{close}]\n1. e4 *")), clean, "{open}");
    }
    assert_eq!(read(format!("[FEN: \"{FEN}\"][Site=\"a\"]\n1. e4 *")), clean);
    assert_eq!(read([b"[FEN \x93", FEN.as_bytes(), b"\x94][Site \"a\"]\n1. e4 *"].concat()), clean);
    assert_eq!(
        read(format!("[FEN\u{a0}\"{}\"][Site \"a\"]\n1. e4 *", FEN.replace(' ', "\u{a0}"))).0[0].end(),
        clean.0[0].end()
    );
}

#[test]
fn a_game_whose_start_cannot_be_read_is_never_played_from_the_standard_start() {
    let (placement, fields) = FEN.split_once(' ').unwrap();
    for bad in [
        format!("[FEN {FEN}]"),
        format!("[FEN \"{FEN}\""),
        format!("[FEN \"{FEN}]"),
        format!("FEN \"{FEN}\"]"),
        format!("[\"{FEN}\"]"),
        format!("FEN: {FEN}"),
        format!("[FEN \"{placement}\n{fields}\"]"),
        "[Variant Atomic]".into(),
    ] {
        for before in ["", "1. d4 *\n\n", "[Event \"A\"]\n\n1. d4\n\n"] {
            for tags in [
                format!("{bad}\n"),
                format!("{bad}\n\n"),
                format!("{bad}\n\n[Site \"?\"]\n"),
                format!("[Round \"1\"]\n{bad}\n[Site \"?\"]\n\n"),
            ] {
                let after = "[Event \"C\"]\n\n1. c4 *";
                assert_reads_as(
                    &format!("{before}{tags}1. e4 *\n\n{after}"),
                    &format!("{before}{after}"),
                    "error: ",
                );
            }
        }
    }
}

#[test]
fn an_illegal_move_is_never_parted_into_a_glyph_and_a_legal_move() {
    for word in ["Ne4", "Ne4+-", "Ne4!", "Nd4N", "Ne41-0"] {
        assert_reads_as(&format!("1. {word} *"), "", "error: line 1: `N");
    }
}

#[test]
fn a_first_tag_that_has_lost_its_bracket_is_no_title() {
    let mut reader = AnyReader::new("Event \"A\"]\n1. e4 *".as_bytes()).unwrap();
    assert!(matches!(reader.next().unwrap().unwrap_err().cause(), Cause::Tag(_)));
}

#[test]
fn a_comment_among_tags_does_not_part_them() {
    let (games, messages) = read(format!("[FEN \"{FEN}\"]\n{{a study}}\n[White \"?\"]\n\n1. e4 *"));
    assert_eq!((games.len(), games[0].start().to_string(), messages.len()), (1, FEN.to_owned(), 0));
}

#[test]
fn a_tag_that_is_not_used_as_it_stands_gives_a_warning() {
    for (tags, said) in [
        ("[FEN \"4k3/8/8/3pP3/8/8/8/4K3 w - d5 0 2\"]".to_owned(), "line 1: the en passant field"),
        ("[FEN \"4k3/8/8/8/8/8/8/4K3 w KQ - 0 2\"]".to_owned(), "line 1: the castling field"),
        (format!("[FEN \"{FEN}\"]\n[FEN \"8/8 w\"]"), "line 2: a second FEN tag"),
        (format!("[SetUp \"1\"]\n[FEM \"{FEN}\"]"), "line 1: SetUp has no FEN"),
        ("[Result \"White won\"]".to_owned(), "line 1: the Result tag"),
        ("[Result \"0-1\"]".to_owned(), "line 2: the game ends 1-0"),
        ("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 0-0\n[Event \"B\"]".to_owned(), "line 1: the last 0-0"),
    ] {
        let (_, messages) = read(format!("{tags}\n1-0"));
        assert!(
            matches!(&messages[..], [only] if only.starts_with(&format!("warning: {said}"))),
            "{messages:?}"
        );
    }
}

/// Either side can castle here.
const BEFORE_CASTLING: &str = "[Event \"?\"]\n1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5";

#[test]
fn a_run_of_dashes_is_a_null_move() {
    let clean = read(format!("{BEFORE_CASTLING} 4. -- O-O *"));
    assert_eq!(clean.0[0].end().king(Color::Black), Square::G8);
    for ending in ["4. --- O-O", "4.---O-O", "4. ----- O-O", "4.\n---\nO-O", "--- O-O", "4. --- 4... O-O"] {
        assert_eq!(read(format!("{BEFORE_CASTLING} {ending} *")), clean, "{ending}");
    }
    assert_eq!(read("1. e4 *\n-----\n1. d4\n=====\n1. c4 * ----\n"), read("1. e4 *\n1. d4 *\n1. c4 *"));
}

#[test]
fn a_move_that_is_left_out_never_gives_the_next_to_the_wrong_side() {
    let whites = ["...", "…", ". .", "-", "–", "—", "??", "=", "===", "+", "mate", "[?]", "44", "4..."]
        .map(|sign| (format!("4. {sign} O-O"), Color::White));
    let blacks = ["", "...", "-", "{lost}", "??", "resigns", "\n---\n", "4..."]
        .map(|sign| (format!("4. d3 {sign} 5. O-O"), Color::Black));
    let others = ["4... O-O", "4… O-O", "4 ... 0-0", "- O-O"].map(|text| (text.to_owned(), Color::White));
    for (ending, side) in whites.into_iter().chain(blacks).chain(others) {
        let error = Reader::new(format!("{BEFORE_CASTLING} {ending} *").as_bytes())
            .next()
            .unwrap()
            .expect_err(&ending);
        assert!(
            matches!(error.cause(), Cause::MissingMove(missing) if *missing == side),
            "{ending}: {error}"
        );
        assert_eq!(error.move_number(), Some((4, side)));
    }
    let clean = format!("{BEFORE_CASTLING} 4. d3 *");
    assert_reads_as(
        &format!("{BEFORE_CASTLING} 4. d3 (4... O-O) *"),
        &clean,
        "warning: line 2: White's move seems",
    );
}

#[test]
fn odd_numbers_that_leave_no_doubt_are_read() {
    let clean = read(format!("{BEFORE_CASTLING} 4. O-O O-O *"));
    for ending in ["4. O-O 4. O-O", "14. O-O 14. O-O", "4.- O-O - O-O", "4. O-O 4. ... O-O", "4. O-O 5. O-O"]
    {
        assert_eq!(read(format!("{BEFORE_CASTLING} {ending} *")), clean, "{ending}");
    }
}

#[test]
fn an_error_in_a_game_names_its_move() {
    assert_eq!(
        read("1. e4 e5\n2. Nf3 Ke6 *").1,
        ["error: line 2: `Ke6` is an illegal move (at Black's move 2)"]
    );
    assert!(read("1. e4 e5 2. Nf3 (2. f4 d5 3. Kg3) *").1[0].contains("(at White's move 3)"));
}
