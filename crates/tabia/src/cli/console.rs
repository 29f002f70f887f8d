//! Standard output for results; standard error for progress, warnings and errors.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::{self, ExitCode};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use tabia_lab::{JobError, Monitor, Progress};

/// Like `println!`, but a closed pipe is an error to pass up with `?`, and not a panic.
macro_rules! say {
    () => { $crate::cli::console::say_line(format_args!("")) };
    ($($text:tt)*) => { $crate::cli::console::say_line(format_args!($($text)*)) };
}
pub(crate) use say;

/// Whether one of the command's output files is standard output.
static IS_OUTPUT_TAKEN: AtomicBool = AtomicBool::new(false);

/// Redirects `say!` to standard error, because an output file is being written to standard output.
pub(crate) fn say_on_standard_error() {
    IS_OUTPUT_TAKEN.store(true, Relaxed);
}

pub(crate) fn is_output_taken() -> bool {
    IS_OUTPUT_TAKEN.load(Relaxed)
}

pub(crate) fn say_line(line: fmt::Arguments<'_>) -> io::Result<()> {
    if is_output_taken() { writeln!(io::stderr(), "{line}") } else { writeln!(io::stdout(), "{line}") }
}

/// Prints a line of progress to standard error.
pub(crate) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Prints a warning to standard error.
pub(crate) fn warn(message: impl Display) {
    let _ = writeln!(io::stderr(), "warning: {message}");
}

/// Prints any error, and returns the exit code. A closed pipe counts as success, since its reader wanted no more
/// output.
pub(crate) fn exit(result: Result<()>) -> ExitCode {
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(JobError::File(_, cause)) if is_output_taken() => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Puts a file's name, or some other place, before an error. A library's message already includes its cause,
/// so errors are printed alone and never as a chain.
pub(crate) trait At<T> {
    fn at(self, place: impl Display) -> Result<T>;
}

impl<T, E: Display> At<T> for Result<T, E> {
    fn at(self, place: impl Display) -> Result<T> {
        self.map_err(|error| anyhow!("{place}: {error}"))
    }
}

/// A bar with the time left, which shows only on a terminal. Print inside [`ProgressBar::suspend`].
pub(crate) fn progress_bar() -> ProgressBar {
    bar_of("{bar:30} {human_pos}/{human_len} {prefix}, {eta} left {msg}")
}

/// A progress counter, for a job whose length is not known.
pub(crate) fn progress_counter() -> ProgressBar {
    bar_of("{human_pos} {prefix} in {elapsed}")
}

fn bar_of(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(0).with_style(style).with_finish(indicatif::ProgressFinish::AndClear)
}

/// A monitor for a long job that moves `bar`. Ctrl-C stops the job; a second one ends the process.
///
/// Call this at most once, since a process can have only one Ctrl-C handler.
pub(crate) fn monitor(bar: &ProgressBar) -> Result<Monitor> {
    let (bar, bar_to_hide) = (bar.downgrade(), bar.downgrade());
    let monitor = Monitor::observed(move |&Progress { done, total, unit, .. }| {
        if let Some(bar) = bar.upgrade() {
            if bar.length() != Some(total) {
                bar.set_length(total);
                bar.set_prefix(unit);
            }
            let is_first = bar.position() == 0;
            bar.set_position(done);
            // A resumed job's first update jumps ahead, which would distort the estimate of the time left.
            if is_first {
                bar.reset_eta();
            }
        }
    });
    let monitor = monitor.on_warning(move |text| match bar_to_hide.upgrade() {
        Some(bar) => bar.suspend(|| warn(text)),
        None => warn(text),
    });
    let job = monitor.clone();
    on_interrupt(move || job.stop())?;
    Ok(monitor)
}

/// Calls `stop` at the first Ctrl-C, and ends the process at the second.
pub(crate) fn on_interrupt(stop: impl FnOnce() + Send + 'static) -> Result<()> {
    let mut stop = Some(stop);
    Ok(ctrlc::set_handler(move || stop.take().map_or_else(|| process::exit(130), |stop| stop()))?)
}
