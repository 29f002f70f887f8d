//! What `tune` and `train` have in common.

use anyhow::Result;
use indicatif::ProgressBar;
use tabia_lab::{Epoch, Target};

use crate::cli::console::{self, say};
use crate::cli::files::Output;

#[derive(Debug, clap::Args)]
pub(crate) struct TargetArguments {
    /// How much of the target is a record's score, from 0 to 1, and not its result [default: 0.7]
    #[arg(long, value_name = "SHARE")]
    score_share: Option<f32>,
    /// The centipawns that multiply the odds by e [default: 170]
    #[arg(long, value_name = "CP")]
    scale: Option<f32>,
    /// The same for the records' scores, if their engine has another unit
    #[arg(long, value_name = "CP")]
    label_scale: Option<f32>,
}

impl TargetArguments {
    pub(crate) fn target(&self) -> Target {
        let target = given(Target::new(), self.score_share, Target::score_share);
        let target = given(target, self.scale, Target::scale);
        given(target, self.label_scale, Target::label_scale)
    }
}

/// Sets a builder's value if the user gave one, so that the defaults stay the library's.
pub(crate) fn given<B, T>(builder: B, value: Option<T>, set: fn(B, T) -> B) -> B {
    value.into_iter().fold(builder, set)
}

/// Writes a run's result. A run that was stopped does not replace an existing file.
pub(crate) fn write(output: &Output, contents: impl AsRef<[u8]>, is_finished: bool) -> Result<()> {
    if is_finished {
        return output.write(contents);
    }
    let path = output.write_unfinished(contents)?;
    console::warn(format_args!("stopped early; what there is so far was written to {}", path.display()));
    Ok(())
}

pub(crate) fn print_epoch(bar: &ProgressBar, Epoch { number, training_loss, held_out_loss, .. }: &Epoch) {
    // Ignore write errors, so that a closed pipe does not end the run and lose the weights.
    let _ =
        bar.suspend(|| say!("epoch {number:3}  training {training_loss:.6}  held out {held_out_loss:.6}"));
}
