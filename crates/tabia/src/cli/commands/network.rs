//! `tabia network`.

use std::path::PathBuf;

use anyhow::Result;
use tabia_nnue::{Layout, NetworkFile};

use crate::cli::console::{self, say};
use crate::cli::files::Output;

/// Check a network, suggest its EvalScale, and give it a header so that it needs no layout
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  tabia network quantised.bin --layout \"crelu output-buckets=8\" --output my.nnue"
)]
pub(crate) struct Arguments {
    /// A network with a header, or a bare one from bullet
    file: PathBuf,
    /// How a bare file differs from bullet's starter network, such as "crelu output-buckets=8"
    #[arg(long, alias = "eval-layout", value_name = "TEXT")]
    layout: Option<Layout>,
    /// Write the network with a header to this file, which may be the same one
    #[arg(long, short, value_name = "FILE", value_parser = Output::updating("file"))]
    output: Option<Output>,
}

pub(crate) fn run(Arguments { file, layout, output }: Arguments) -> Result<()> {
    let opened = NetworkFile::open(&file, layout.as_ref(), None)?;
    let network = opened.network();
    network
        .warning()
        .into_iter()
        .for_each(|doubt| console::warn(format_args!("{}: {doubt}", file.display())));
    if let Some(output) = &output {
        output.write(opened.to_bytes())?;
    }
    say!("layout: {}", network.layout())?;
    match network.suggested_eval_scale() {
        Some(percent) => Ok(say!("suggested EvalScale: {percent}")?),
        None => Ok(say!(
            "no EvalScale can be suggested, as its scores do not follow the material; it may need more epochs or data"
        )?),
    }
}
