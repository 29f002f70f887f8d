use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use fastrand::Rng;
use tabia_board::Board;
use tabia_eval::Evaluator;
use tabia_lab::data::{Record, Sample, SideResult};
use tabia_lab::train::{Trainer, Training};
use tabia_lab::{JobError, Monitor, Target};
use tabia_nnue::{Color, Inputs, Layout, Network, NetworkEvaluator, NetworkFile, Position};

use crate::support::{material, read_samples};

/// Positions of random games, scored by material.
fn write_data(folder: &Path, count: usize) -> PathBuf {
    let (mut random, mut board, mut bytes) = (Rng::with_seed(1), Board::start(), Vec::new());
    for ply in 0..count {
        let played = random.choice(&board.legal_moves()[..]).map(|&mv| board.play_unchecked(mv));
        board = played.filter(|_| ply % 100 > 0).unwrap_or(Board::start());
        let score = Some(material(&board).centipawns() as i16);
        bytes.extend(Record::from(&Sample::new(board, score, Some(SideResult::Draw))).as_bytes());
    }
    let path = folder.join("data.bin");
    fs::write(&path, bytes).unwrap();
    path
}

fn trainer() -> Trainer {
    Trainer::new().width(16).epochs(3).target(Target::new().score_share(1.0)).flip_files(true).threads(2)
}

fn run(trainer: &Trainer, data: &Path) -> Result<Training, JobError> {
    trainer.run(data, &Monitor::new(), |_| {}).map(Option::unwrap)
}

const BUCKETS: &str = "mirrored king-buckets=0 0 1 1 2... output-buckets=4";

#[test]
fn the_starter_network_has_a_header_and_predicts_the_labels_in_the_unit_asked_for() {
    assert!(assert_predicts_the_labels(trainer()).starts_with(b"tabia-network 1\nwidth=16 screlu\n"));
}

const LAYERS: &str = "pairwise layers=8 8 threats mirrored output-buckets=2";

/// How many men of each kind each side has. It may wrongly count White's first.
struct Counts {
    is_sound: bool,
}

impl Inputs for Counts {
    fn name(&self) -> &str {
        "counts"
    }

    fn count(&self) -> usize {
        12
    }

    fn active(&self, position: &Position, side: Color, features: &mut Vec<usize>) {
        let first = if self.is_sound { side } else { Color::White };
        let pieces = position.placement().map(|(piece, _)| piece);
        features.extend(pieces.map(|piece| 6 * usize::from(piece.color() != first) + piece.kind().index()));
    }
}

#[test]
fn so_do_networks_of_other_activations_scales_layers_and_inputs() {
    let own = Layout::default().with_inputs(Counts { is_sound: true });
    for layout in ["crelu qa=181 scale=300".parse().unwrap(), LAYERS.parse().unwrap(), own] {
        assert_predicts_the_labels(trainer().width(32).layout(layout));
    }
}

#[test]
fn a_shape_that_cannot_be_trained_is_refused_before_the_data_is_read() {
    for (layout, cause) in [
        (Layout::default().with_inputs(Counts { is_sound: false }), "favour a colour"),
        ("inputs=counts*12".parse().unwrap(), "only names its inputs"),
        ("relu".parse().unwrap(), "left to bullet"),
        ("layers=8 qb=128".parse().unwrap(), "l1w is out of range"),
    ] {
        let message = run(&trainer().layout(layout), Path::new("missing")).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_network_of_the_lowest_held_out_loss_is_kept_across_a_stop() {
    // The labels are noise, so the more it learns the worse it does.
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(1));
    let data = write_data(folder.path(), 3000);
    let noise = |sample: &Sample| {
        *Record::from(&Sample::new(sample.board, Some(random.i16(-400..400)), None)).as_bytes()
    };
    fs::write(&data, Vec::from_iter(read_samples(&data).iter().flat_map(noise))).unwrap();
    let trainer = trainer().epochs(12).learning_rate(0.02).flip_files(false);
    let whole = run(&trainer, &data).unwrap();
    let best =
        whole.epochs.iter().min_by(|one, other| one.held_out_loss.total_cmp(&other.held_out_loss)).unwrap();
    assert!(whole.best_epoch == best.number && whole.epochs[11].held_out_loss > 1.1 * best.held_out_loss);
    assert!((whole.quantized_loss / best.held_out_loss - 1.0).abs() < 0.03, "{:?}", whole.epochs);

    let (resumable, monitor) = (trainer.clone().checkpoint(folder.path().join("run")), Monitor::new());
    let stop = |epoch: &tabia_lab::Epoch| _ = (epoch.number == 10).then(|| monitor.stop());
    let stopped = resumable.run(&data, &monitor, stop).unwrap().unwrap();
    assert!(!stopped.is_finished && stopped.network == whole.network);
    assert!(run(&resumable, &data).unwrap().network == whole.network);
}

#[test]
fn a_network_with_buckets_has_a_header_and_predicts_the_labels() {
    let file = assert_predicts_the_labels(trainer().layout(BUCKETS.parse().unwrap()));
    let layout = Network::from_bytes(&file).unwrap().layout().clone();
    assert_eq!(layout, format!("width=16 {BUCKETS}").parse().unwrap());
}

fn assert_predicts_the_labels(trainer: Trainer) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let data = write_data(folder.path(), 8000);
    let training = run(
        &trainer
            .epochs(8)
            .learning_rate(0.02)
            .target(Target::new().score_share(1.0).scale(200.0).label_scale(400.0)),
        &data,
    )
    .unwrap();
    let file =
        NetworkFile::from_bytes(training.network.clone(), None, Some(Arc::new(Counts { is_sound: true })));
    let mut network = NetworkEvaluator::new(file.unwrap().network().clone());
    let (mut error, mut size) = (0, 0);
    for sample in read_samples(&data).iter().filter(|sample| sample.score.unwrap().abs() < 800) {
        let wanted = i32::from(sample.score.unwrap()) / 2;
        error += (network.evaluate(&sample.board).centipawns() - wanted).abs();
        size += wanted.abs();
    }
    assert!(error < size / 4, "{error} of {size}: {network:?}");
    assert!(training.epochs[7].held_out_loss < training.epochs[0].held_out_loss);
    assert!(training.plot().contains("held out"));
    training.network
}

#[test]
fn a_run_that_is_stopped_within_a_pass_and_resumed_gives_the_same_network() {
    assert_resumes(trainer(), 1, 45);
    assert_resumes(trainer().width(80).layout(LAYERS.parse().unwrap()), 1, 45);
}

#[test]
fn so_does_one_with_buckets_that_is_stopped_in_the_second_window_of_its_data() {
    // A window has 16 steps, and a pass 21.
    assert_resumes(trainer().width(80).layout(BUCKETS.parse().unwrap()), 350, 21 + 18);
}

/// It goes on with another number of threads.
fn assert_resumes(trainer: Trainer, copies: usize, stop: u64) {
    let folder = tempfile::tempdir().unwrap();
    let (data, resumable) =
        (write_data(folder.path(), 1000), trainer.clone().checkpoint(folder.path().join("run")));
    fs::write(&data, fs::read(&data).unwrap().repeat(copies)).unwrap();
    let handle = Arc::new(OnceLock::<Monitor>::new());
    let stopper = Arc::downgrade(&handle);
    let monitor = handle.get_or_init(|| {
        Monitor::observed(move |progress| {
            if (progress.done, progress.unit) == (stop, "steps") {
                stopper.upgrade().unwrap().get().unwrap().stop();
            }
        })
    });
    let stopped = resumable.run(&data, monitor, |_| {}).unwrap().unwrap();
    assert_eq!(stopped.epochs.len(), 1);
    Network::from_bytes(&stopped.network).unwrap();

    let mut reported = Vec::new();
    let resumed = resumable
        .threads(1)
        .run(&data, &Monitor::new(), |epoch| reported.push(epoch.number))
        .unwrap()
        .unwrap();
    let whole = run(&trainer, &data).unwrap();
    let losses =
        |training: &Training| Vec::from_iter(training.epochs.iter().map(|epoch| epoch.training_loss));
    assert_eq!((reported, losses(&resumed)), (vec![2, 3], losses(&whole)));
    assert!(resumed.network == whole.network && stopped.network != whole.network);
}

#[test]
fn a_file_that_is_not_this_runs_checkpoint_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (data, path) = (write_data(folder.path(), 300), folder.path().join("run"));
    let trainer = trainer().epochs(1).checkpoint(&path);
    run(&trainer, &data).unwrap();
    let sound = fs::read(&path).unwrap();
    for (trainer, bytes, cause) in [
        (trainer.clone().seed(2), &sound[..], "other data or settings"),
        (trainer.clone(), &sound[..sound.len() - 1], "damaged"),
        (trainer, b"notes", "not a checkpoint"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert!(run(&trainer, &data).unwrap_err().to_string().contains(cause));
        assert!(fs::read(&path).unwrap() == bytes);
    }
}

#[test]
fn damaged_records_are_counted_and_bad_data_or_settings_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let data = write_data(folder.path(), 300);
    let mut bytes = fs::read(&data).unwrap();
    bytes[32..64].fill(0xff);
    fs::write(&data, &bytes).unwrap();
    let training = run(&trainer().epochs(1), &data).unwrap();
    assert_eq!((training.positions, training.skipped.bad), (299, 1));
    assert!(run(&trainer().width(24), &data).unwrap_err().to_string().contains("multiple of 16"));
    for (length, cause) in [(0, "no usable position"), (320, "too few"), (6401, "cut short")] {
        fs::write(&data, &bytes[..length]).unwrap();
        assert!(run(&trainer(), &data).unwrap_err().to_string().contains(cause));
    }
}
