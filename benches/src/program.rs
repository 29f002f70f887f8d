//! Contestants that are other programs: Stockfish, and another build of these benchmarks.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Contestant, Lap, search};

/// Stockfish with its classical evaluation, on the positions of [`search::search`].
///
/// # Errors
/// If it does not start, or is a version without the option `Use NNUE`.
pub fn stockfish(command: &mut Command) -> io::Result<Contestant> {
    let mut engine = Program::start(command)?;
    if !engine.ask("uci", "uciok")?.contains("option name Use NNUE") {
        return Err(io::Error::other("it has no option Use NNUE, which Stockfish 12 to 15.1 have"));
    }
    let positions = search::positions();
    Ok(Contestant::self_timed("Stockfish, NNUE off", positions.len(), move |lap| {
        stockfish_lap(&mut engine, &positions[lap].to_string()).expect("Stockfish finishes its search")
    }))
}

fn stockfish_lap(engine: &mut Program, fen: &str) -> io::Result<Lap> {
    let set_up = format!("setoption name Use NNUE value false\nucinewgame\nposition fen {fen}\nisready");
    engine.ask(&set_up, "readyok")?;
    let start = Instant::now();
    let answer = engine.ask(&format!("go nodes {}", search::NODES), "bestmove")?;
    Ok(Lap { time: start.elapsed(), work: last_number(&answer, "nodes ")? })
}

/// A program that runs [`serve`], with so many laps.
///
/// # Errors
/// If it does not start or does not answer.
pub fn served(name: &'static str, command: &mut Command, laps: usize) -> io::Result<Contestant> {
    let mut server = Program::start(command)?;
    let mut run = move |lap: usize| {
        let answer = server.ask(&lap.to_string(), "work")?;
        let time = Duration::from_nanos(last_number(&answer, "nanoseconds ")?);
        io::Result::Ok(Lap { work: last_number(&answer, "work ")?, time })
    };
    run(0)?;
    Ok(Contestant::self_timed(name, laps, move |lap| run(lap).expect("the other build finishes its lap")))
}

/// Runs the lap that each line of `input` names, and writes its work and time to `output`.
///
/// # Errors
/// If a line names no lap, or either stream fails.
pub fn serve(mut contestant: Contestant, input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    for line in input.lines() {
        let index = line?.parse().ok().filter(|&index| index < contestant.laps);
        let lap = contestant.run(index.ok_or_else(|| io::Error::other("there is no such lap"))?);
        writeln!(output, "work {} nanoseconds {}", lap.work, lap.time.as_nanos())?;
    }
    Ok(())
}

fn last_number(text: &str, label: &str) -> io::Result<u64> {
    let number = text.rsplit_once(label).and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
    number.ok_or_else(|| io::Error::other(format!("its answer has no {label}figure")))
}

/// A child process that is spoken to in lines, and is ended when dropped.
struct Program {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Program {
    fn start(command: &mut Command) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
        Ok(Self { child, input, output: BufReader::new(output) })
    }

    /// Sends `question`, and reads up to the line that starts with `last`.
    fn ask(&mut self, question: &str, last: &str) -> io::Result<String> {
        self.input.write_all(format!("{question}\n").as_bytes())?;
        let mut answer = String::new();
        loop {
            let line_start = answer.len();
            if self.output.read_line(&mut answer)? == 0 {
                return Err(io::Error::other(format!("it ended before it said {last}")));
            }
            if answer[line_start..].starts_with(last) {
                return Ok(answer);
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
