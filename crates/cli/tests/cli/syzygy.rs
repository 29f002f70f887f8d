//! The `SyzygyPath` option.

use std::fs;

use crate::client::{Client, count, field};

const TABLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/syzygy");

/// Sets the path, and searches five men of which a capture leaves four. Returns the remarks and the hits.
fn search_with(client: &mut Client, path: &str) -> (String, u64) {
    let remarks = client.send(format!("setoption name SyzygyPath value {path}\nisready")).until("readyok");
    let lines = client.send("position fen 8/4k3/8/8/8/8/2r5/KBN5 w - - 0 1\ngo depth 5").until("bestmove");
    assert_eq!(count(&lines, "bestmove b1c2"), 1, "{lines:#?}");
    let hits = lines.iter().rfind(|line| line.contains(" tbhits ")).map(|line| field(line, "tbhits"));
    (remarks[..remarks.len() - 1].join("\n"), hits.map_or(0, |hits| hits.parse().unwrap()))
}

#[test]
fn a_bad_path_gives_a_message_and_play_goes_on() {
    let (mut client, folder) = (Client::start(), tempfile::tempdir().unwrap());
    assert_eq!(count(&client.send("uci").until("uciok"), "option name SyzygyPath type string"), 1);
    let mut assert_refused = |path: &std::path::Path, cause: &str| {
        let (remark, hits) = search_with(&mut client, path.to_str().unwrap());
        assert!(remark.starts_with("info string") && remark.contains(cause) && hits == 0, "{remark}");
    };
    assert_refused(&folder.path().join("absent"), "cannot read");
    assert_refused(folder.path(), "no usable table");
    fs::write(folder.path().join("KBNvK.rtbw"), [0x71, 0xe8, 0x23, 0x5d]).unwrap();
    assert_refused(folder.path(), "KBNvK.rtbw is incomplete");
}

#[test]
#[ignore = "needs ../shared"]
fn tables_are_loaded_kept_through_a_bad_path_reloaded_and_dropped() {
    let mut client = Client::start();
    client.send("setoption name Threads value 2");
    for (path, remark, has_hits) in [
        (TABLES, "35 WDL and 35 DTZ tables, for up to 4 pieces", true),
        (&format!("{TABLES}/absent"), "SyzygyPath is unchanged", true),
        (&format!("\"{TABLES}/\""), "35 WDL", true),
        ("<empty>", "", false),
        (TABLES, "35 WDL", true),
    ] {
        let (remarks, hits) = search_with(client.send("ucinewgame"), path);
        assert!(remarks.contains(remark) && (hits > 0) == has_hits, "{path}: {remarks}, {hits} hits");
    }
    client.close();
}
