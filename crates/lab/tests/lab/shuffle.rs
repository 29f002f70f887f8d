use std::collections::HashMap;
use std::fs;

use tabia_lab::Monitor;
use tabia_lab::data::{Record, Sample, Shuffle};

use crate::data::{bytes_of, random_samples};
use crate::support::read_samples;

#[test]
fn the_first_record_of_each_position_comes_out_in_random_order_however_little_memory_there_is() {
    let folder = tempfile::tempdir().unwrap();
    let [left, right, output] = ["left", "right", "output"].map(|name| folder.path().join(name));
    let samples = random_samples(10_000);
    // More copies of one position than fit in memory, each with a score of its own.
    let copies: Vec<_> =
        (0..5000).map(|score| Sample::new(samples[77].board, Some(score), samples[77].result)).collect();
    fs::write(&left, bytes_of(&samples)).unwrap();
    fs::write(&right, bytes_of(&copies)).unwrap();
    let mut firsts = HashMap::new();
    for (index, sample) in read_samples(&left).into_iter().enumerate() {
        firsts.entry(sample.board.key()).or_insert((index, sample));
    }

    for memory in [0, 100_000, 10_000_000] {
        let summary = Shuffle::new()
            .memory_bytes(memory)
            .run(&[&left, &right], &output, &Monitor::new())
            .unwrap()
            .unwrap();
        assert_eq!((summary.written, summary.duplicates), (firsts.len() as u64, 15_000 - summary.written));
        let mut unseen = firsts.clone();
        let origins = read_samples(&output).into_iter().map(|sample| {
            let (index, first) = unseen.remove(&sample.board.key()).unwrap();
            assert_eq!(sample, first);
            index
        });
        let origins: Vec<_> = origins.collect();
        let mean_gap =
            origins.windows(2).map(|pair| pair[0].abs_diff(pair[1])).sum::<usize>() / origins.len();
        assert!(unseen.is_empty() && (3200..3470).contains(&mean_gap), "{mean_gap}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn the_seed_decides_the_order() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data");
    let [first, again, other] = [1, 1, 2].map(|seed| {
        fs::write(&path, bytes_of(&random_samples(300))).unwrap();
        Shuffle::new().seed(seed).run(&[&path], &path, &Monitor::new()).unwrap();
        fs::read(&path).unwrap()
    });
    assert!(first == again && first != other);
}

#[test]
fn a_shuffle_that_is_stopped_or_meets_damage_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data");
    let mut bytes = bytes_of(&random_samples(300));
    fs::write(&path, &bytes).unwrap();
    let stopped = Monitor::new();
    stopped.stop();
    assert_eq!(Shuffle::new().run(&[&path], &path, &stopped).unwrap(), None);
    assert_eq!(fs::read(&path).unwrap(), bytes);

    bytes[200 * Record::SIZE..].fill(0xff);
    fs::write(&path, &bytes).unwrap();
    let error = Shuffle::new().run(&[&path], &path, &Monitor::new()).unwrap_err().to_string();
    assert!(error.contains("data: record 200 is damaged"), "{error}");
    assert_eq!(fs::read(&path).unwrap(), bytes);
}
