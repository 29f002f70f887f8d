//! Looking at training data.

use crate::shell::Shell;

/// Six lines, of which the last is the first with the colours exchanged.
const LINES: &str = "\
4k3/8/8/8/8/8/8/R3K3 w - - 0 40 | +650 | 1.0
4k3/p7/8/8/8/8/P7/4K3 b - - 0 9 | +5 | 0.5
3qk3/8/8/8/8/8/8/4K3 w - - 0 1 | -900 | 0.0
4k3/8/8/8/8/8/P7/4K3 w - - 0 1 | +1
4k3/8/8/8/8/8/1P6/4K3 w - - 0 1 | 1.0
r3k3/8/8/8/8/8/8/4K3 b - - 0 40 | -650 | 0.0
";

fn shell() -> Shell {
    let shell = Shell::with("games.bin");
    std::fs::write(shell.path("lines.txt"), LINES).unwrap();
    shell
}

#[test]
fn the_figures_count_results_and_scores_for_the_mover() {
    let output = shell().succeed("tabia inspect lines.txt").output;
    let expected = "\
positions   6
duplicates  1 (16.7%)
results     the mover wins 50.0%, draws 16.7% and loses 16.7%; 16.7% have none
scores      median 1, with nine in ten from -900 to 650; 16.7% have none
phase       1.3 of 24 on average
prediction  squared error 0.0";
    assert!(
        output.starts_with(expected) && output.ends_with("against 0.1719 without the scores\n"),
        "{output}"
    );
}

#[test]
fn the_best_scale_is_the_one_that_made_the_results() {
    let (shell, mut random) = (shell(), fastrand::Rng::with_seed(1));
    let line = |_| {
        let score = random.i32(-800..=800);
        let wins = random.f64() < 1.0 / (1.0 + (-f64::from(score) / 250.0).exp());
        format!("4k3/8/8/8/8/8/8/R3K3 w - - | {score:+} | {}.0\n", u8::from(wins))
    };
    std::fs::write(shell.path("made.txt"), String::from_iter((0..20_000).map(line))).unwrap();
    let output = shell.succeed("tabia inspect made.txt --plot made.svg").output;
    let scale: u32 = output.split("best scale, ").nth(1).unwrap()[..3].parse().unwrap();
    assert!((240..=260).contains(&scale), "{output}");
    let svg = shell.text("made.svg");
    assert!([&format!("scale {scale}"), "Scores", "Phases", "100.0"].iter().all(|text| svg.contains(text)));
}

#[test]
fn filters_choose_the_lines_that_are_printed() {
    let shell = shell();
    for (filters, kept) in [
        ("", "012345"),
        ("--score -5..5", "13"),
        ("--score 650", "05"),
        ("--men 4..", "1"),
        ("--ply 17..78", "01"),
        ("--ply 1.. --men ..3 --score 0..", "05"),
    ] {
        let lines = LINES.split_inclusive('\n').zip('0'..).filter(|(_, index)| kept.contains(*index));
        let printed =
            shell.succeed(&format!("tabia inspect - --print positions {filters} < lines.txt")).output;
        assert_eq!(printed, String::from_iter(lines.map(|(line, _)| line)), "{filters}");
    }
    shell.refuse("tabia inspect lines.txt --men 9..3", "lower end");
    shell.refuse("tabia inspect games.bin --ply 16.. -o kept.bin", "records keep no move number");
    shell.refuse("tabia inspect games.bin --print games", "only viriformat");
    shell.refuse("tabia inspect games.bin -o games.bin", "named twice");
}

#[test]
fn printed_records_and_games_read_back_as_they_were_and_shuffle_agrees_on_the_duplicates() {
    let shell = shell();
    shell.succeed(
        "tabia inspect games.bin --print positions > games.txt; tabia inspect games.txt -o again.bin",
    );
    assert!(shell.read("again.bin") == shell.read("games.bin"));

    shell.succeed(
        "tabia datagen own.vf --positions 200 --nodes 50; tabia inspect own.vf --print games > own.pgn",
    );
    let [from_games, from_pgn] =
        ["own.vf", "own.pgn"].map(|name| shell.succeed(&format!("tabia inspect {name}")).output);
    assert!(from_games.contains("\ngames ") && from_games == from_pgn, "{from_games}{from_pgn}");

    let removed = shell.succeed("tabia shuffle games.bin again.bin own.vf -o mixed.bin").output;
    let count = removed.split("; ").nth(1).unwrap().split(' ').next().unwrap();
    let figures = shell.succeed("tabia inspect games.bin again.bin own.vf").output;
    assert!(count != "0" && figures.contains(&format!("duplicates  {count} (")), "{removed}{figures}");
}

#[test]
fn empty_and_damaged_data_are_counted_and_drawn() {
    let shell = shell();
    let empty = shell.succeed("tabia inspect /dev/null --plot empty.svg").output;
    assert!(empty.starts_with("positions   0\n") && !(empty + &shell.text("empty.svg")).contains("NaN"));
    let cut = shell.succeed("head -c 330 games.bin | tabia inspect -");
    assert!(cut.output.starts_with("positions   10\n") && cut.errors.contains("1 unusable"), "{cut:?}");
}
