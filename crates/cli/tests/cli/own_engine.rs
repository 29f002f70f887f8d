//! The tutorial, step by step: from `cargo new` to a tuned and tested engine, by that engine's own commands.

use std::fs;
use std::path::Path;

use crate::shell::Shell;

const TUTORIAL: &str = include_str!("../../../../docs/tutorial.md");

/// What makes the tutorial's runs short. So little data shows a term only if the games were played with much of it.
const SHORTER: [(&str, &str); 5] = [
    ("--positions 100000 --nodes 2000", "--positions 2000 --nodes 20 --weights ../vast.weights"),
    ("--nodes 5000", "--nodes 20"),
    ("--nodes 4000", "--nodes 200"),
    ("--pairs 200", "--pairs 2"),
    ("--iterations 50", "--iterations 2 --pairs-per 1"),
];

fn blocks() -> Vec<&'static str> {
    TUTORIAL.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1).collect()
}

#[test]
#[ignore = "builds a crate"]
fn a_new_crate_tunes_and_tests_a_term_and_then_a_search_idea() {
    let [creation, engine, analysis, term, tuning, test, policy, spsa] = blocks()[..] else {
        panic!("the tutorial has other blocks")
    };
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let build = Path::new(env!("CARGO_TARGET_TMPDIR")).join("own-engine");
    let shell = Shell::with("flags.txt");
    let script = |text: &str| {
        // A quick build of what the workspace has already downloaded.
        let settings = "CARGO_NET_OFFLINE=true CARGO_PROFILE_RELEASE_OPT_LEVEL=0";
        shell.succeed(&format!("set -e\nexport {settings} CARGO_TARGET_DIR='{}'\n{text}", build.display()))
    };
    let run = |text: &str| {
        let text = SHORTER.iter().fold(text.to_owned(), |text, (long, short)| text.replace(long, short));
        script(&format!("cd mine\n{text}")).output
    };
    let write = |source: &str| fs::write(shell.path("mine/src/main.rs"), source).unwrap();
    script(&creation.replace("../tabia", &workspace.display().to_string()));
    fs::copy(workspace.join("Cargo.lock"), shell.path("mine/Cargo.lock")).unwrap();
    write(engine);
    assert!(run(analysis).contains("best move"));

    write(term);
    fs::write(shell.path("vast.weights"), "tabia-weights 1\nKnights.linked = (300, 300)").unwrap();
    assert!(run(tuning).contains("linked knights"));
    let weights = shell.text("mine/knights.weights");
    assert!(weights.contains("Knights.linked") && !weights.contains("base."), "{weights}");
    let output = run(test);
    assert!(output.contains("2 pairs: ") && output.contains("LLR"), "{output}");

    // Searches have the term inside too.
    let score = |flags: &str| {
        let position = "4k3/pppnnppp/8/8/8/2N5/PPP1NPPP/4K3 w - -";
        let output = run(&format!("cargo run --release -- analyse --json --depth 1 {flags} {position}"));
        serde_json::from_str::<serde_json::Value>(&output).unwrap()["lines"][0]["cp"].as_i64().unwrap()
    };
    assert!(score("--weights ../vast.weights") > score("") + 100);
    assert!(run("cargo run --release -- 'genfens 1 seed 1 book None' quit").contains("genfens"));

    write(policy);
    assert!(run(spsa).contains("LLR"));
    let values = shell.text("mine/escapes.tunables");
    let tuned = values.lines().find(|line| line.starts_with("escape_reduction")).unwrap();
    assert!(shell.text("mine/src/main.rs").contains(&format!("{tuned} in 0..=2048;")), "{values}");
}
