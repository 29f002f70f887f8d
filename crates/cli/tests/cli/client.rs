//! A UCI client for tests.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

/// Only a hang takes this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Client {
    child: Child,
    replies: Receiver<String>,
}

impl Client {
    pub(crate) fn start() -> Self {
        let mut child = crate::command(&[]).spawn().unwrap();
        let (output, (sender, replies)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, replies }
    }

    /// Sends some lines in one write.
    pub(crate) fn send(&mut self, lines: impl AsRef<[u8]>) -> &mut Self {
        self.child.stdin.as_mut().unwrap().write_all(&[lines.as_ref(), b"\n"].concat()).unwrap();
        self
    }

    /// The replies up to and with the first that begins so.
    pub(crate) fn until(&mut self, start: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(start)) {
            let line = self.replies.recv_timeout(PATIENCE);
            lines.push(line.unwrap_or_else(|_| panic!("no {start:?} after {lines:#?}")));
        }
        lines
    }

    pub(crate) fn best_move(&mut self) -> String {
        self.until("bestmove").pop().unwrap().split(' ').nth(1).unwrap().to_owned()
    }

    /// Checks that `isready` is answered, and that no move has come by then.
    #[track_caller]
    pub(crate) fn is_still_thinking(&mut self) -> &mut Self {
        thread::sleep(Duration::from_millis(50));
        assert_eq!(count(&self.send("isready").until("readyok"), "bestmove"), 0);
        self
    }

    /// Ends the input, checks that the exit is clean, and returns the remaining replies.
    pub(crate) fn close(&mut self) -> Vec<String> {
        drop(self.child.stdin.take());
        self.rest()
    }

    /// Waits for a clean exit, and returns the remaining replies.
    pub(crate) fn rest(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        loop {
            match self.replies.recv_timeout(PATIENCE) {
                Ok(line) => lines.push(line),
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
                Err(mpsc::RecvTimeoutError::Timeout) => panic!("no exit after {lines:#?}"),
            }
        }
        assert!(self.child.wait().unwrap().success());
        lines
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// How many of the lines begin so.
pub(crate) fn count(lines: &[String], start: &str) -> usize {
    lines.iter().filter(|line| line.starts_with(start)).count()
}

/// The word after `name` in an `info` line.
pub(crate) fn field<'a>(line: &'a str, name: &str) -> &'a str {
    line.split(' ').skip_while(|&word| word != name).nth(1).unwrap_or_else(|| panic!("no {name} in {line}"))
}
