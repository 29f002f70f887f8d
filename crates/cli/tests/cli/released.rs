//! What users stored with a release opens whole. `../fixtures/README.md` says how the files were made.

use tabia_eval_machine::{StandardOracle, Weights};
use tabia_lab::data::{Reader, Sample};
use tabia_search::{Searcher, TunableValues};

use crate::shell::{FIXTURES, Shell, VERSIONS};

/// A folder with what a release after the first wrote.
fn written_by(version: &str) -> Shell {
    Shell::with(&format!("engine.sh ../{version}/*"))
}

fn samples(bytes: &[u8]) -> Vec<Sample> {
    Reader::new(bytes).map(Result::unwrap).collect()
}

/// Compares what `explain` gives with a column of the release's scores.
fn assert_scores(shell: &Shell, flags: &str, column: usize) {
    assert_scores_and_warning(shell, flags, column, "");
}

fn assert_scores_and_warning(shell: &Shell, flags: &str, column: usize, warning: &str) {
    let scores = shell.text("scores.txt");
    assert_eq!(scores.lines().count(), 44);
    for line in scores.lines() {
        let fields: Vec<_> = line.split(" | ").collect();
        let run = shell.succeed(&format!("tabia explain {} --json {flags}", fields[0]));
        let json: serde_json::Value = serde_json::from_str(&run.output).unwrap();
        assert_eq!(json["total"].to_string(), fields[column], "{line} with {flags}");
        assert!(
            run.errors.contains(warning) && run.errors.lines().count() == warning.lines().count(),
            "{run:?}"
        );
    }
}

#[test]
fn released_weights_have_no_unknown_name_and_score_as_they_did() {
    let compressed = VERSIONS.map(written_by);
    for shell in &compressed {
        shell.succeed("gzip -d tuned.weights.gz");
    }
    for shell in compressed.into_iter().chain([Shell::with("tuned.weights scores.txt")]) {
        let weights = Weights::load(shell.path("tuned.weights")).unwrap();
        assert!(weights.apply(&mut StandardOracle::default()).unwrap().unknown.is_empty());
        assert_scores(&shell, "--weights tuned.weights --zero-defaults", 1);
        assert_scores(&shell, "--weights tuned.weights --zero-defaults --frozen", 2);
        assert_scores(&shell, "--weights tuned.weights", 1);
    }
}

#[test]
fn a_released_network_scores_as_it_did() {
    // Six games did not teach it what a piece is worth.
    let shell = Shell::with("net.bin scores.txt");
    assert_scores_and_warning(&shell, "--eval-file net.bin", 3, "little training");
    shell.succeed("tabia network net.bin --output net.bin");
    assert_scores(&shell, "--eval-file net.bin", 3);
}

#[test]
fn a_released_checkpoint_gives_its_network_which_scores_as_it_did() {
    // Version 0.1.1 wrote this shape with no header, and only such a file is tested for its layout.
    for (version, warning, first_line) in [("0.1.1", "little training", 5), ("0.2.0", "", 1)] {
        let shell = written_by(version);
        assert_scores_and_warning(&shell, "--eval-file net.nnue", 3, warning);
        shell.succeed(&format!(
            "tabia train games.bin --width 16 --epochs 30 --threads 1 --checkpoint net.checkpoint -o again.nnue; \
             tail -n +{first_line} again.nnue | cmp - net.nnue"
        ));
    }
}

#[test]
fn a_network_with_threats_scores_as_it_did() {
    let shell = Shell::with("../threats/*");
    shell.succeed("gzip -d threats.nnue.gz");
    assert_scores(&shell, "--eval-file threats.nnue", 1);
}

#[test]
fn a_network_with_version_1_of_the_header_scores_as_it_did() {
    assert_scores(
        &Shell::with("../network-1/buckets.nnue ../network-1/scores.txt"),
        "--eval-file buckets.nnue",
        1,
    );
}

#[test]
fn a_checkpoint_with_buckets_gives_the_network_of_its_run() {
    let shell = Shell::with("games.bin ../network-1/buckets.*");
    let run = shell.succeed(
        "tabia train games.bin --layout 'width=16 mirrored king-buckets=0 0 0 0 1... output-buckets=2' --epochs 200 \
         --checkpoint buckets.checkpoint -o again.nnue; cmp again.nnue buckets.nnue",
    );
    assert!(!run.output.lines().any(|line| line.starts_with("epoch")), "{run:?}");
}

#[test]
fn version_2_of_the_header_and_of_the_checkpoint_give_what_they_did() {
    let shell = Shell::with("games.bin ../network-2/*");
    assert_scores(&shell, "--eval-file layers.nnue", 1);
    let run = shell.succeed(
        "tabia train games.bin --layout 'width=16 pairwise layers=4 mirrored=a-d' --epochs 30 \
         --checkpoint layers.checkpoint -o again.nnue; cmp again.nnue layers.nnue",
    );
    assert!(run.output.starts_with("kept the network of epoch"), "{run:?}");
}

#[test]
fn released_records_hold_what_they_were_made_from() {
    let shell = Shell::with("imported-whole.bin explored-whole.bin positions.txt games.bin");
    let written: Vec<Sample> =
        shell.text("positions.txt").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(samples(&shell.read("imported-whole.bin")), written);
    let explored = samples(&shell.read("explored-whole.bin"));
    assert_eq!((explored.len(), explored[2].score, explored[2].result), (188, Some(-3), None));
    shell.succeed("tabia label games.bin --output copy.bin; cmp games.bin copy.bin");
}

#[test]
fn released_viriformat_holds_the_positions_of_the_same_games_as_records() {
    for (version, positions) in [("0.1.1", 654), ("0.2.0", 647)] {
        let shell = written_by(version);
        shell.succeed("tabia label games.vf --output copy.bin; cmp games.bin copy.bin");
        for file in ["games.vf", "games.bin"] {
            let run = shell.succeed(&format!("tabia datagen {file} -n 300 --seed 1 -p {}", positions + 1));
            assert!(run.output.contains(&format!("resumed after {positions} positions")), "{run:?}");
        }
    }
}

#[test]
fn data_generation_that_the_release_began_goes_on_whoever_plays_now() {
    let shell = Shell::with("games.bin games.bin.resume");
    let released = shell.read("games.bin");
    let job = "tabia datagen games.bin --nodes 300 --seed 1 --positions";
    assert!(shell.succeed(&format!("{job} 600")).last_line().starts_with("611 positions from 6 games"));
    let run = shell.succeed(&format!("{job} 612 --evaluator nnue"));
    assert!(run.output.contains("resumed after 611") && run.output.contains("from 7 games"), "{run:?}");
    assert!(shell.succeed(&format!("{job} 612")).output.contains("from 7 games"));
    assert!(shell.read("games.bin").starts_with(&released) && samples(&shell.read("games.bin")).len() > 611);
    shell.refuse(&format!("{job} 900 --chess960"), "chess960");
}

#[test]
fn training_that_the_release_began_goes_on_to_like_losses() {
    let shell = Shell::with("games.bin net.checkpoint training.txt");
    let job =
        "tabia train games.bin --width 16 --epochs 200 --threads 1 --checkpoint net.checkpoint -o net.bin";
    let losses = |text: &str| -> Vec<f64> {
        let epochs = text.lines().filter(|line| line.starts_with("epoch"));
        epochs.map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect()
    };
    let (resumed, unbroken) = (losses(&shell.succeed(job).output), losses(&shell.text("training.txt")));
    assert!((50..=100).contains(&resumed.len()), "{resumed:?}");
    // That release took such small batches in plain floats. We round their hidden layer, so the runs drift apart.
    let gaps = resumed.iter().zip(&unbroken[unbroken.len() - resumed.len()..]);
    let gaps = Vec::from_iter(gaps.map(|(now, then)| (now / then - 1.0).abs()));
    assert!(gaps[0] < 0.01 && gaps[gaps.len() - 1] < 0.05, "{resumed:?}");
}

const LABEL_JOBS: [(&str, &str, u64); 3] = [
    ("taught", "--teacher ./teacher.sh", 120),
    ("explored", "--teacher ./teacher.sh --variations 2", 120),
    // Its one step was short, and is done again.
    ("imported", "", 0),
];

#[test]
fn labelling_that_the_release_began_ends_with_the_bytes_of_its_unbroken_run() {
    for (name, flags, resumed) in LABEL_JOBS {
        for input in ["tabia label positions.txt", "cat positions.txt | tabia label -"] {
            let shell = Shell::with(&format!("positions.txt teacher.sh {name}*"));
            let job = format!("{input} --output {name}.bin {flags}; cmp {name}.bin {name}-whole.bin");
            assert_eq!(shell.succeed(&job).output.contains(&format!("resumed after {resumed}")), resumed > 0);
            assert!(shell.succeed(&job).output.contains("resumed after"));
        }
    }
}

#[test]
fn labelling_that_the_release_began_is_refused_if_the_count_shifts() {
    for (name, flags, _) in LABEL_JOBS {
        let shell = Shell::with(&format!("positions.txt teacher.sh {name}*"));
        // A line that is no longer read, one that now is, and the same for a line that left no record.
        for edit in ["5d", "5p", "80d"] {
            shell.refuse(
                &format!("sed {edit} positions.txt | tabia label - -o {name}.bin {flags}"),
                "reads differently",
            );
        }
    }
    let shell = Shell::with("shifted.*");
    shell.refuse("tabia label shifted.txt --output shifted.bin", "reads differently");
}

#[test]
fn a_match_that_the_release_began_goes_on_unless_an_engine_was_rebuilt() {
    let shell = Shell::with("engine.sh games.pgn games.pgn.resume games.txt");
    let (released, job) = (
        shell.read("games.pgn"),
        "tabia match ./engine.sh ./engine.sh,Hash=8 --nodes 300 --adjudicate --pgn games.pgn --pairs",
    );
    let run = shell.succeed(&format!("{job} 2"));
    for value in ["[0, 0, 2, 0, 0]", "2 pairs: +2 =0 -2", "[-250.3, +250.3]"] {
        assert!(shell.text("games.txt").contains(value) && run.output.contains(value), "{run:?}");
    }
    shell.succeed("cp engine.sh released.sh; echo '# rebuilt' >> engine.sh");
    shell.refuse(&format!("{job} 3"), "first player");
    let run = shell.succeed(&format!("cp released.sh engine.sh; {job} 3"));
    assert!(run.output.contains("resumed after 2 pairs"), "{run:?}");
    assert!(shell.read("games.pgn").starts_with(&released) && shell.text("games.pgn").contains("\"3.2\""));
}

#[test]
fn jobs_go_on_from_version_2_of_the_resume_file() {
    let shell = Shell::with("positions.txt teacher.sh taught-whole.bin ../resume-2/*");
    let run = shell.succeed(
        "tabia label positions.txt -o second.bin --teacher ./teacher.sh; cmp second.bin taught-whole.bin",
    );
    assert!(run.output.contains("resumed after 60"), "{run:?}");
    let positions = shell.read("played.bin").len() / 32;
    let run = shell.succeed(&format!("tabia datagen played.bin -n 300 --seed 1 -p {}", positions + 1));
    assert!(run.output.contains(&format!("resumed after {positions} ")), "{run:?}");
}

#[test]
fn a_match_goes_on_from_version_2_of_the_resume_file() {
    for shell in VERSIONS.map(written_by) {
        let released = shell.read("games.pgn");
        let run = shell.succeed(
            "tabia match ./engine.sh ./engine.sh,Hash=8 --nodes 300 --adjudicate --pgn games.pgn --pairs 3",
        );
        assert!(run.output.contains("resumed after 2 pairs"), "{run:?}");
        assert!(shell.read("games.pgn").starts_with(&released));
    }
}

#[test]
fn the_search_takes_every_value_that_a_released_file_of_its_tunables_can_hold() {
    for shell in VERSIONS.map(written_by) {
        let (listing, mut searcher) = (shell.text("search.spsa"), Searcher::default());
        assert!(listing.lines().count() > 70);
        for line in listing.lines() {
            let [name, _, _, lowest, highest, ..] = Vec::from_iter(line.split(", "))[..] else {
                panic!("{line}")
            };
            for value in [lowest, highest] {
                searcher.set_tunable(name, value.parse().unwrap()).unwrap();
            }
        }
    }
}

#[test]
fn version_1_of_the_tunables_file_gives_its_values() {
    for (version, skill, overhead) in [("0.1.1", 10.0, 474.0), ("0.2.0", 11.0, 55.0)] {
        let values = TunableValues::load(format!("{FIXTURES}/{version}/tuned.tunables")).unwrap();
        assert_eq!(Vec::from_iter(values.iter()), [("Skill Level", skill), ("Move Overhead", overhead)]);
    }
}

#[test]
fn an_spsa_run_that_a_release_began_goes_on_from_its_values() {
    for shell in VERSIONS.map(written_by) {
        let released = shell.text("tuned.tunables.csv");
        let run = shell.succeed(
            "tabia tune-search './engine.sh,Skill Level=10' --only 'Skill Level,Move Overhead' --iterations 6 \
             --pairs-per 1 --nodes 300 --r-end 0.2 --adjudicate",
        );
        assert!(run.output.starts_with("resumed after 3 iterations"), "{run:?}");
        assert_eq!(shell.text("tuned.tunables.csv").strip_prefix(&released).unwrap().lines().count(), 3);
    }
}
