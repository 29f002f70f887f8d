//! The manual's way from `cargo new` to a tested term, by the new engine's own commands.

use std::fs;
use std::path::Path;

use crate::shell::Shell;

const MANUAL: &str = include_str!("../../../../docs/tuning.md");

/// The blocks of code under the manual's heading.
fn blocks() -> Vec<&'static str> {
    let section = MANUAL.split("\n## ").find(|section| section.starts_with("A new term")).unwrap();
    section.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1).collect()
}

#[test]
#[ignore = "builds a crate"]
fn a_new_crate_makes_data_tunes_its_term_explains_it_and_plays_its_test() {
    let [creation, source, commands] = blocks()[..] else { panic!("the manual has other blocks") };
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let build = Path::new(env!("CARGO_TARGET_TMPDIR")).join("own-engine");
    let shell = Shell::with("flags.txt");
    let script = |text: &str| {
        let text = text.replace("../tabia", &workspace.display().to_string());
        let text = text.replace("target/release", &format!("{}/release", build.display()));
        // A quick build of what the workspace has already downloaded.
        let settings = "CARGO_NET_OFFLINE=true CARGO_PROFILE_RELEASE_OPT_LEVEL=0";
        shell.succeed(&format!("export {settings} CARGO_TARGET_DIR='{}'\n{text}", build.display()))
    };
    script(creation);
    fs::copy(workspace.join("Cargo.lock"), shell.path("knights/Cargo.lock")).unwrap();
    fs::write(shell.path("knights/src/main.rs"), source).unwrap();
    // So little data shows a term only if the games were played with much of it.
    fs::write(shell.path("vast.weights"), "tabia-weights 1\nKnights.linked = (300, 300)").unwrap();
    let shorter = commands
        .replace("--positions 100000 --nodes 2000", "--positions 2000 --nodes 20 --weights ../vast.weights")
        .replace("--nodes 5000", "--nodes 20 --pairs 2");
    let output = script(&format!("cd knights\n{shorter}")).output;
    assert!(
        output.contains("linked knights") && output.contains("2 pairs: ") && output.contains("LLR"),
        "{output}"
    );
    let weights = shell.text("knights/knights.weights");
    assert!(weights.contains("Knights.linked") && !weights.contains("base."), "{weights}");

    // Searches have the term inside too.
    let score = |flags: &str| {
        let position = "4k3/pppnnppp/8/8/8/2N5/PPP1NPPP/4K3 w - -";
        let run = script(&format!("target/release/knights analyse --json --depth 1 {flags} {position}"));
        serde_json::from_str::<serde_json::Value>(&run.output).unwrap()["lines"][0]["cp"].as_i64().unwrap()
    };
    assert!(score("--weights vast.weights") > score("") + 100);
    assert!(script("target/release/knights 'genfens 1 seed 1 book None' quit").output.contains("genfens"));
    assert!(script("target/release/knights bench 1").last_line().ends_with(" nps"));
}
