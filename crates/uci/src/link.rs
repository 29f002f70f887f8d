//! The two streams to the client.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tabia_engine::StopHandle;

use crate::MAX_LINE_BYTES;
use crate::command::Command;
use crate::inbox::{Inbox, Next};
use crate::text::{plain, quoted};

/// What the reading thread and the engine's thread share.
pub(crate) struct Link<W: ?Sized = dyn Write> {
    pub(crate) inbox: Inbox,
    failure: Mutex<Option<io::Error>>,
    output: Mutex<W>,
}

impl<W> Link<W> {
    pub(crate) fn new(output: W) -> Self {
        Self { inbox: Inbox::default(), failure: Mutex::new(None), output: Mutex::new(output) }
    }
}

impl<W: Write + ?Sized> Link<W> {
    /// Writes whole lines at once, so that those of the two threads never mix.
    pub(crate) fn send(&self, lines: &str) {
        let mut output = self.output();
        if let Err(error) = output.write_all(lines.as_bytes()).and_then(|()| output.flush()) {
            self.failure().get_or_insert(error);
            self.inbox.abandon();
        }
    }

    pub(crate) fn say(&self, line: impl Display) {
        self.send(&format!("{line}\n"));
    }

    pub(crate) fn remark(&self, text: impl Display) {
        self.say(format_args!("info string {}", plain(&text.to_string())));
    }

    pub(crate) fn complain(&self, fault: impl Display) {
        self.remark(format_args!("error: {fault}"));
    }

    /// Records that a search has begun, and answers the `isready` commands queued behind it, which cannot wait for it
    /// to end.
    pub(crate) fn begin(&self, handle: &StopHandle) {
        (0..self.inbox.begin(handle)).for_each(|_| self.say("readyok"));
    }

    /// Whether the output has failed, so that long jobs should give up.
    pub(crate) fn is_broken(&self) -> bool {
        self.failure().is_some()
    }

    pub(crate) fn output(&self) -> MutexGuard<'_, W> {
        self.output.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn failure(&self) -> MutexGuard<'_, Option<io::Error>> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Posts each line as a command, until `quit` or the end of the input.
    pub(crate) fn listen(&self, input: impl Read) -> io::Result<()> {
        let (mut input, mut line) = (BufReader::with_capacity(1 << 16, AnyLineEnd(input)), Vec::new());
        loop {
            line.clear();
            if input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            }
            let text = String::from_utf8_lossy(&line);
            let command = Command::parse(&text);
            if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
                self.complain(format_args!("the line {} is over the limit of 1 MiB", quoted(&text)));
                if matches!(command, Command::Position(_)) {
                    self.inbox.post(Command::Position(None));
                }
                input.skip_until(b'\n')?;
                continue;
            }
            if str::from_utf8(&line).is_err() {
                self.inbox.post(Command::Fault(format!("the line {} is not UTF-8", quoted(text.trim()))));
            }
            match self.inbox.post(command) {
                Next::Read => {}
                Next::SayReady => self.say("readyok"),
                Next::End => return Ok(()),
            }
        }
    }
}

/// A reader that turns each carriage return into a newline, since the protocol lets either end a line. CRLF then gives
/// an extra blank line, which is harmless.
struct AnyLineEnd<R>(R);

impl<R: Read> Read for AnyLineEnd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        buffer[..length].iter_mut().for_each(|byte| *byte = if *byte == b'\r' { b'\n' } else { *byte });
        Ok(length)
    }
}

/// A writer that its owner can take back while the reading thread still waits for input.
pub(crate) struct Lent<W>(pub(crate) Option<W>);

impl<W: Write> Write for Lent<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.as_mut().map_or(Ok(bytes.len()), |output| output.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.as_mut().map_or(Ok(()), W::flush)
    }
}
