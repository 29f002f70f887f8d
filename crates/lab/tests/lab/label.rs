//! Imports with no teacher.

use std::fs;

use tabia_lab::data::{Label, LabelSummary, Sample, SideResult};
use tabia_lab::{JobError, Monitor};

use crate::data::{bytes_of, random_samples};
use crate::support::read_samples;

pub(crate) fn import(input: impl AsRef<[u8]>) -> Result<(LabelSummary, Vec<Sample>), JobError> {
    let folder = tempfile::tempdir().unwrap();
    let [from, to] = ["input", "output"].map(|name| folder.path().join(name));
    fs::write(&from, input).unwrap();
    Label::import().run(&from, &to, &Monitor::new()).map(|summary| (summary, read_samples(&to)))
}

#[test]
fn pgn_gives_its_quiet_positions_with_each_movers_result() {
    let games = "[Event \"a\"]\n\n1. e4 d5 2. exd5 e6 3. Bb5+ c6 0-1\n\n1. d4 *\n\n1. e5 1-0\n";
    let (summary, samples) = import(games).unwrap();
    let results: Vec<_> = samples.iter().map(|sample| (sample.score, sample.result)).collect();
    let (loss, win) = ((None, Some(SideResult::Loss)), (None, Some(SideResult::Win)));
    assert_eq!(results, [loss, win, win, loss]);
    assert_eq!(summary.skipped.bad, 2);
}

#[test]
fn text_keeps_its_scores_and_counts_bad_lines_and_mates() {
    let fen = "4k3/8/8/8/8/8/8/R3K3 b - - 0 1";
    let (summary, samples) =
        import(format!("a title\n{fen} | 600 | 1.0\n{fen} | 32000 | 1.0\n{fen}\n")).unwrap();
    assert_eq!((samples.len(), samples[0].score), (1, Some(-600)));
    assert_eq!((summary.skipped.bad, summary.skipped.mate_scores), (2, 1));
}

#[test]
fn the_sound_records_of_a_damaged_file_are_saved() {
    let mut bytes = bytes_of(&random_samples(10));
    bytes[..32].fill(0);
    bytes.pop();
    let (summary, samples) = import(&bytes).unwrap();
    assert_eq!((bytes_of(&samples), summary.skipped.bad), (bytes[32..9 * 32].to_vec(), 2));
}

#[test]
fn every_third_position_is_taken_across_steps_and_runs() {
    let (samples, folder) = (random_samples(13_000), tempfile::tempdir().unwrap());
    let [from, to] = ["input", "output"].map(|name| folder.path().join(name));
    for count in [12_500, 13_000] {
        fs::write(&from, bytes_of(&samples[..count])).unwrap();
        Label::import().every(3.try_into().unwrap()).run(&from, &to, &Monitor::new()).unwrap();
        let expected = Vec::from_iter(samples[..count].iter().copied().step_by(3));
        assert!(fs::read(&to).unwrap() == bytes_of(&expected), "{count}");
    }
}

#[test]
fn an_input_with_no_position_is_refused_with_the_reason() {
    assert!(matches!(import(""), Err(JobError::NoPositions(..))));
    assert!(import("4k3/8/8/8/8/8/8/R3K3 b - -").unwrap_err().to_string().contains("line 1: no result"));
    assert!(import(b"PK\x03\x04\0\0").unwrap_err().to_string().contains("UTF-8"));
}
