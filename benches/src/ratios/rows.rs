//! What is compared with what, and the target for each.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use clap::ValueEnum;
use tabia_benches::table::{self, Pace};
use tabia_benches::{Contestant, perft, program, search};

use crate::Arguments;
use crate::comparison::Comparison;

/// A group of the table's lines.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Row {
    /// Perft, bulk-counted and with every move made, beside other libraries
    Perft,
    /// Nodes a second beside Stockfish
    Search,
    /// The default build beside a `target-cpu=native` one
    Native,
    /// Probes of a 1 GiB table beside bare reads of memory
    Table,
    /// Two threads beside one
    Threads,
    /// Reading PGN beside other libraries
    Pgn,
    /// Reading and writing FEN and SAN beside other libraries
    Notation,
}

/// The workloads that one build runs for another.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Served {
    Perft,
    Search,
}

impl Served {
    pub(crate) fn contestant(self) -> Contestant {
        match self {
            Self::Perft => perft::bulk(),
            Self::Search => search::search("Tabia", 1),
        }
    }
}

impl Row {
    pub(crate) fn comparisons(self, arguments: &Arguments) -> io::Result<Vec<Comparison>> {
        match self {
            Self::Search => beside_stockfish(arguments.stockfish.as_deref()),
            Self::Native => beside_native(&arguments.native.clone().map_or_else(build_native, Ok)?),
            Self::Table => Ok(beside_bare_reads()),
            Self::Threads => {
                let (two, one) = (search::search("Tabia", 2), search::search("one thread", 1));
                Ok(vec![Comparison::new("Search, two threads (nodes)", 1.8, two, vec![one]).slow()])
            }
            Self::Perft | Self::Pgn | Self::Notation => self.beside_peers(),
        }
    }

    #[cfg(feature = "peers")]
    fn beside_peers(self) -> io::Result<Vec<Comparison>> {
        use tabia_benches::{notation, peers};
        let compare = Comparison::new;
        Ok(match self {
            Self::Perft => vec![
                compare("Perft, bulk-counted (leaves)", 2.0, perft::bulk(), peers::bulk_perft()),
                compare(
                    "Perft, every move made (leaves)",
                    1.25,
                    perft::every_move(),
                    peers::every_move_perft(),
                ),
            ],
            Self::Pgn => {
                vec![compare("PGN read and played (moves)", 1.0, notation::read_pgn(), peers::read_pgn())]
            }
            _ => vec![
                compare("FEN read", 1.0, notation::read_fen(), peers::read_fen()),
                compare("FEN written", 1.0, notation::write_fen(), peers::write_fen()),
                compare("SAN read", 1.0, notation::read_san(), peers::read_san()),
                compare("SAN written", 1.0, notation::write_san(), peers::write_san()),
            ],
        })
    }

    #[cfg(not(feature = "peers"))]
    fn beside_peers(self) -> io::Result<Vec<Comparison>> {
        Err(io::Error::other("it needs --features peers"))
    }
}

fn beside_stockfish(path: Option<&Path>) -> io::Result<Vec<Comparison>> {
    let start =
        |path: &Path| program::stockfish(&mut Command::new(path)).map_err(|error| blame(path, &error));
    let stockfish = match path {
        Some(path) => start(path)?,
        // Debian's folder for games is not on every user's PATH.
        None => start("stockfish".as_ref())
            .or_else(|error| start("/usr/games/stockfish".as_ref()).or(Err(error)))?,
    };
    Ok(vec![Comparison::new("Search (nodes)", 1.5, search::search("Tabia", 1), vec![stockfish]).slow()])
}

fn beside_native(path: &Path) -> io::Result<Vec<Comparison>> {
    let compare = |measure, workload: Served, name| {
        let ours = workload.contestant();
        let native = program::served("native build", Command::new(path).args(["--serve", name]), ours.laps);
        io::Result::Ok(Comparison::new(
            measure,
            0.9,
            ours,
            vec![native.map_err(|error| blame(path, &error))?],
        ))
    };
    Ok(vec![
        compare("Default build, perft (leaves)", Served::Perft, "perft")?,
        compare("Default build, search (nodes)", Served::Search, "search")?.slow(),
    ])
}

fn build_native() -> io::Result<PathBuf> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = package.join("../target/native");
    eprintln!("Building with target-cpu=native");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--release", "--target-dir"]).arg(&folder).current_dir(package);
    if !cargo.env("RUSTFLAGS", "-C target-cpu=native").status()?.success() {
        return Err(io::Error::other("the native build failed"));
    }
    Ok(folder.join("release").join(env!("CARGO_BIN_NAME")).with_extension(env::consts::EXE_EXTENSION))
}

fn beside_bare_reads() -> Vec<Comparison> {
    const MEBIBYTES: usize = 1024;
    let (filled, memory) = (table::filled(MEBIBYTES), table::bare_memory(MEBIBYTES));
    // To take at most 1.25 times as long is to have 0.8 of the speed.
    let compare = |measure, ours, pace| {
        Comparison::new(measure, 0.8, ours, vec![table::bare_read(memory.clone(), pace)])
    };
    let probe = |measure, pace| compare(measure, table::probe(filled.clone(), pace), pace);
    vec![
        probe("Probe of 1 GiB, one at a time", Pace::OneAtATime),
        probe("Probe of 1 GiB, overlapped", Pace::Overlapped),
        compare(
            "Probe of 1 GiB, overlapped with prefetch",
            table::prefetched_probe(filled.clone()),
            Pace::Overlapped,
        ),
    ]
}

fn blame(program: &Path, error: &io::Error) -> io::Error {
    io::Error::other(format!("{}: {error}", program.display()))
}
