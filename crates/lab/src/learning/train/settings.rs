//! A trainer's settings and their defaults.

use std::path::PathBuf;
use std::thread;

use tabia_nnue::Layout;

use crate::learning::Target;

#[derive(Clone, Debug)]
pub(super) struct Settings {
    pub(super) width: Option<usize>,
    pub(super) layout: Option<Layout>,
    pub(super) start_from: Option<PathBuf>,
    pub(super) epochs: usize,
    pub(super) learning_rate: f32,
    pub(super) weight_decay: f32,
    pub(super) target: Target,
    pub(super) flip_files: bool,
    pub(super) seed: u64,
    pub(super) threads: usize,
    pub(super) checkpoint: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            width: None,
            layout: None,
            start_from: None,
            epochs: 20,
            learning_rate: 0.004,
            weight_decay: 0.05,
            target: Target::default(),
            flip_files: false,
            seed: 1,
            threads: thread::available_parallelism().map_or(1, usize::from),
            checkpoint: None,
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<(), &'static str> {
        self.target.check()?;
        let rules = [
            ((1..=100_000).contains(&self.epochs), "the epochs must be from 1 to 100,000"),
            ((0.0..=1.0).contains(&self.learning_rate), "the learning rate must be from 0 to 1"),
            ((0.0..=1.0).contains(&self.weight_decay), "the weight decay must be from 0 to 1"),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(rule))
    }
}
