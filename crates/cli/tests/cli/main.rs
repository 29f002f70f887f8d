//! The real binary, as its users run it.

#[cfg(unix)]
mod children;
mod client;
mod commands;
#[cfg(unix)]
mod datagen;
#[cfg(all(unix, feature = "syzygy"))]
mod inspect;
mod interface;
mod lab;
#[cfg(target_os = "linux")]
mod memory;
mod network;
#[cfg(unix)]
mod outputs;
#[cfg(unix)]
mod own_engine;
mod protocol;
mod reading;
#[cfg(unix)]
mod released;
#[cfg(unix)]
mod resuming;
mod review;
mod serialization;
#[cfg(unix)]
mod shell;
#[cfg(feature = "syzygy")]
mod syzygy;
mod tune_search;

use std::io::Write;
use std::process::{Command, Stdio};

/// The binary, with all three streams piped.
fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabia"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// What a finished run left.
#[derive(Debug)]
struct Run {
    succeeded: bool,
    output: String,
    errors: String,
}

impl Run {
    fn last_line(&self) -> &str {
        self.output.lines().last().unwrap_or_default()
    }
}

/// Runs the binary to its end, with a small input.
fn tabia(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut child = command(arguments).spawn().unwrap();
    // A command that refuses its arguments never reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let run = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { succeeded: run.status.success(), output: text(run.stdout), errors: text(run.stderr) }
}
