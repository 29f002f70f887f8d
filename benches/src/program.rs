//! Contestants that are other programs: UCI engines, and other builds of these benchmarks.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Contestant, Lap, on_one_core, perft, search};

/// Stockfish, with its network or with its classical evaluation, on the positions of [`search::search`].
///
/// # Errors
/// If it does not start, or is a version without the option `Use NNUE`.
pub fn stockfish(command: &mut Command, uses_network: bool) -> io::Result<Contestant> {
    let mut engine = Program::start(command)?;
    if !engine.ask("uci", "uciok")?.contains("option name Use NNUE") {
        return Err(io::Error::other("it has no option Use NNUE, which Stockfish 12 to 15.1 have"));
    }
    engine.ask(&format!("setoption name Use NNUE value {uses_network}\nisready"), "readyok")?;
    let name = if uses_network { "Stockfish, NNUE on" } else { "Stockfish, NNUE off" };
    Ok(engine.into_search(name))
}

/// A UCI engine as it starts, on the positions of [`search::search`].
///
/// # Errors
/// If it does not start.
pub fn go_nodes(name: &'static str, command: &mut Command) -> io::Result<Contestant> {
    Ok(Program::start(command)?.into_search(name))
}

/// A UCI engine's `go perft`, on the positions of [`perft::bulk`].
///
/// # Errors
/// If it does not start.
pub fn go_perft(name: &'static str, command: &mut Command) -> io::Result<Contestant> {
    const TOTAL: &str = "Nodes searched:";
    let mut engine = Program::start(command)?;
    Ok(Contestant::self_timed(name, perft::POSITIONS.len(), move |lap| {
        let (fen, depth) = perft::POSITIONS[lap];
        engine.go(fen, &format!("go perft {depth}"), TOTAL, TOTAL).expect("the engine finishes its count")
    }))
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
        let mut child = on_one_core(|| command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn())?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
        Ok(Self { child, input, output: BufReader::new(output) })
    }

    fn into_search(mut self, name: &'static str) -> Contestant {
        let (positions, go) = (search::positions(), format!("go nodes {}", search::NODES));
        Contestant::self_timed(name, positions.len(), move |lap| {
            self.go(&positions[lap].to_string(), &go, "bestmove", "nodes ")
                .expect("the engine finishes its search")
        })
    }

    /// Times a UCI command in a new game, up to the line that starts with `last`. The work follows `label`.
    fn go(&mut self, fen: &str, command: &str, last: &str, label: &str) -> io::Result<Lap> {
        self.ask(&format!("ucinewgame\nposition fen {fen}\nisready"), "readyok")?;
        let start = Instant::now();
        let answer = self.ask(command, last)?;
        Ok(Lap { time: start.elapsed(), work: last_number(&answer, label)? })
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
