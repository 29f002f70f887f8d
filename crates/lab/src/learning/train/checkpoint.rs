//! The state of a training run, and the checkpoint file that stores it.
//!
//! The file is a title, a checksum, and then little-endian 64-bit words: the run's identity, the steps, the summed loss
//! of the current epoch, the number of finished epochs, three words for each of those epochs, and the best epoch's
//! number and loss. Last, as `f32`s, come all the weights, their mean gradients, their mean squared gradients, and the
//! best epoch's weights. If there is no best epoch yet, its number is all ones and its weights are absent. Version 1
//! stores nothing about the best epoch.

use std::fs::File;
use std::io::{self, Read};
use std::time::Duration;

use super::model::Model;
use super::optimiser::STATES;
use crate::job::{At, stable_hash};
use crate::{Epoch, JobError, Output};

const TITLE: &[u8] = b"Tabia checkpoint 2\n";
const FIRST_TITLE: &[u8] = b"Tabia checkpoint 1\n";
const NO_BEST: u64 = u64::MAX;
/// An upper bound on the size of everything before the `f32`s, at the largest number of epochs.
const MAX_HEAD: usize = 4 << 20;

pub(super) struct Progress {
    /// A hash of the data and the settings.
    pub(super) identity: u64,
    pub(super) model: Model,
    pub(super) steps: u64,
    /// The summed loss of the current epoch.
    pub(super) loss: f64,
    pub(super) epochs: Vec<Epoch>,
    pub(super) best: Option<Best>,
}

/// The weights that had the lowest held-out loss.
pub(super) struct Best {
    pub(super) epoch: usize,
    pub(super) loss: f64,
    pub(super) weights: Vec<f32>,
}

impl Progress {
    pub(super) fn save(&self, output: &Output) -> Result<(), JobError> {
        let head = [self.identity, self.steps, self.loss.to_bits(), self.epochs.len() as u64];
        let epochs = self.epochs.iter().flat_map(|epoch| {
            [epoch.training_loss.to_bits(), epoch.held_out_loss.to_bits(), epoch.time.as_nanos() as u64]
        });
        let best = self.best.as_ref().map_or([NO_BEST, 0], |best| [best.epoch as u64, best.loss.to_bits()]);
        let mut body: Vec<u8> =
            head.into_iter().chain(epochs).chain(best).flat_map(u64::to_le_bytes).collect();
        body.reserve_exact((STATES + 1) * self.model.len() * size_of::<f32>());
        for state in 0..STATES {
            body.extend(self.model.numbers(state).into_iter().flat_map(f32::to_le_bytes));
        }
        body.extend(self.best.iter().flat_map(|best| &best.weights).flat_map(|weight| weight.to_le_bytes()));
        let checksum = stable_hash(0, &body).to_le_bytes();
        output
            .write_with(|file| {
                [TITLE, &checksum, &body].into_iter().try_for_each(|part| file.write_all(part))
            })
            .at(output.path())
    }

    /// Loads the checkpoint. If there is none, creates it now, so that a path that cannot be written fails at once.
    pub(super) fn resume(&mut self, output: &Output) -> Result<(), JobError> {
        let path = output.path();
        if !output.is_file() {
            return Err(JobError::Settings(format!("{}: a checkpoint must be a plain file", path.display())));
        }
        let (mut bytes, most) = (Vec::new(), MAX_HEAD + (STATES + 1) * self.model.len() * size_of::<f32>());
        match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return self.save(output),
            file => file.and_then(|file| file.take(most as u64).read_to_end(&mut bytes)).at(path)?,
        };
        self.read(&bytes).map_err(|cause| JobError::Occupied(path.to_owned(), cause.to_owned()))
    }

    fn read(&mut self, bytes: &[u8]) -> Result<(), &'static str> {
        const DAMAGED: &str = "the checkpoint is damaged";
        let rest = bytes.strip_prefix(TITLE).or(bytes.strip_prefix(FIRST_TITLE));
        let mut rest = rest.ok_or("it is not a checkpoint that this version knows")?;
        let is_whole = u64::from_le_bytes(take(&mut rest).ok_or(DAMAGED)?) == stable_hash(0, rest);
        let mut word = || take(&mut rest).map(u64::from_le_bytes).ok_or(DAMAGED);
        // Compare the identity before the checksum. A larger network's file was only partly read, and would look
        // damaged.
        if word()? != self.identity {
            return Err("it is the checkpoint of a run with other data or settings");
        } else if !is_whole {
            return Err(DAMAGED);
        }
        (self.steps, self.loss) = (word()?, f64::from_bits(word()?));
        for number in 1..=word()? as usize {
            let (training_loss, held_out_loss) = (f64::from_bits(word()?), f64::from_bits(word()?));
            self.epochs.push(Epoch {
                number,
                training_loss,
                held_out_loss,
                time: Duration::from_nanos(word()?),
            });
        }
        let [epoch, loss] = if bytes.starts_with(TITLE) { [word()?, word()?] } else { [NO_BEST, 0] };
        let count = self.model.len();
        let mut numbers = || -> Result<Vec<f32>, _> {
            (0..count).map(|_| take(&mut rest).map(f32::from_le_bytes).ok_or(DAMAGED)).collect()
        };
        for state in 0..STATES {
            self.model.set_numbers(state, &numbers()?);
        }
        if epoch != NO_BEST {
            self.best = Some(Best { epoch: epoch as usize, loss: f64::from_bits(loss), weights: numbers()? });
        }
        Ok(())
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}
