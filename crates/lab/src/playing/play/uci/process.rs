//! An engine's process, which may crash, hang or flood its output at any time.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use tabia_formats::LineReader;

use super::reply::{Listener, Reply};
use super::watchdog::Watchdog;
use crate::Monitor;
use crate::play::Fault;

/// The most bytes that are kept of a line.
const MAX_LINE: usize = 1 << 14;

/// How often a wait checks whether the job has been stopped.
const GLANCE: Duration = Duration::from_millis(100);

/// How long to wait for a process to exit.
const GRACE: Duration = Duration::from_millis(500);

/// The most bytes that are kept of the end of the engine's standard error.
const LAST_WORDS: usize = 300;

/// A running engine. Dropping this kills and reaps the process.
pub(super) struct Process {
    child: Child,
    input: ChildStdin,
    /// A reader thread parses the output, so this thread wakes once a move however much the engine prints.
    replies: Receiver<Reply>,
    last_words: Receiver<String>,
    /// `None` on a system with no shell. The engine is then killed only when this is dropped.
    watchdog: Option<Watchdog>,
    is_reaped: bool,
}

impl Process {
    pub(super) fn spawn(mut command: Command) -> io::Result<Self> {
        // In its own process group the engine does not get the terminal's Ctrl-C, which would look like a crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let watchdog = Watchdog::start(&mut command);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let watchdog = watchdog.and_then(|watchdog| watchdog.watch(&child)).ok();
        let (Some(input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped");
        };
        let (reply, replies) = mpsc::sync_channel(4);
        let (report, last_words) = mpsc::channel();
        let process = Self { child, input, replies, last_words, watchdog, is_reaped: false };
        thread::Builder::new().spawn(move || {
            let (mut lines, mut listener) = (LineReader::new(output, MAX_LINE), Listener::default());
            while let Ok(Some(line)) = lines.next_line() {
                if listener.hear(&line.text).is_some_and(|heard| reply.send(heard).is_err()) {
                    break;
                }
            }
        })?;
        thread::Builder::new().spawn(move || report.send(tail_of(errors)))?;
        Ok(process)
    }

    /// Sends whole lines, and waits for the first reply after them that `pick` takes.
    pub(super) fn ask<T>(
        &mut self,
        lines: &str,
        patience: Duration,
        monitor: &Monitor,
        pick: impl Fn(Reply) -> Option<T>,
    ) -> Result<T, Fault> {
        let start = Instant::now();
        // Discard earlier replies, which cannot be the answer to this request.
        self.replies.try_iter().take(8).for_each(drop);
        if self.input.write_all(lines.as_bytes()).is_err() {
            return Err(self.post_mortem());
        }
        while let Some(left) = patience.checked_sub(start.elapsed()).filter(|_| !monitor.is_stopped()) {
            match self.replies.recv_timeout(left.min(GLANCE)).map(&pick) {
                Ok(Some(answer)) => return Ok(answer),
                Ok(None) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.post_mortem()),
            }
        }
        Err(Fault::Timeout(patience))
    }

    /// Lets a healthy engine end by itself.
    pub(super) fn quit(mut self) {
        if self.input.write_all(b"quit\n").is_ok() {
            let _ = self.last_words.recv_timeout(GRACE);
        }
    }

    fn post_mortem(&mut self) -> Fault {
        let words = self.last_words.recv_timeout(GRACE).unwrap_or_default();
        let status = self.reap();
        Fault::Crash(if words.is_empty() { status } else { format!("{status}; it said: {words}") })
    }

    /// Kills the process and those that it started, and says how it ended.
    fn reap(&mut self) -> String {
        // Once the process is reaped its ID may be reused, so signal it only the first time.
        if !std::mem::replace(&mut self.is_reaped, true) {
            self.watchdog = None;
            #[cfg(unix)]
            {
                use rustix::process::{Pid, Signal, kill_process_group};
                let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            }
            let _ = self.child.kill();
        }
        self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.reap();
    }
}

/// Reads to the end, so that the writer never blocks, and keeps the last of it as one line.
fn tail_of(mut stream: impl Read) -> String {
    let (mut tail, mut buffer) = (Vec::new(), vec![0; 1 << 16]);
    while let Ok(count @ 1..) = stream.read(&mut buffer) {
        tail.extend_from_slice(&buffer[count.saturating_sub(LAST_WORDS)..count]);
        tail.drain(..tail.len().saturating_sub(LAST_WORDS));
    }
    String::from_utf8_lossy(&tail).replace(char::is_control, " ").trim().to_owned()
}
