//! What is compared with what.

use std::io;
use std::path::Path;
use std::process::Command;

use clap::ValueEnum;
use tabia_benches::table::{self, Pace};
use tabia_benches::{Contestant, bounds, program, search, training};
use tabia_nnue::{Layout, Network};

use crate::builds::{Build, Peer, Workload};
use crate::comparison::Comparison;

const TABLE_MEBIBYTES: usize = 1024;

/// A group of the table's lines.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Row {
    /// Perft, bulk-counted and with every move made, beside other libraries
    Perft,
    /// Captures alone, and one plain alpha-beta search written on each library's board
    Engine,
    /// Those workloads beside `target-cpu=native` builds of the two fastest libraries
    NativePeers,
    /// Nodes a second beside Stockfish
    Search,
    /// A machine that has only a network beside the bare network
    Machine,
    /// What the machine's bounds save under the pruning of 1997
    Bounds,
    /// `go perft` and nodes a second beside a release's
    Release,
    /// The default build beside a `target-cpu=native` one
    Native,
    /// Probes of a 1 GiB table beside bare reads of memory
    Table,
    /// Two threads beside one, and beside two searchers that share nothing
    Threads,
    /// Reading PGN beside other libraries
    Pgn,
    /// Reading and writing FEN and SAN beside other libraries
    Notation,
    /// Syzygy probes beside other probers
    Syzygy,
    /// Training the built-in network's shape beside the starter's, and that beside a release's trainer
    Training,
    /// The network's vector path beside its portable one
    Vectors,
    /// What each other use of `unsafe` buys
    Unsafe,
}

impl Row {
    pub(crate) fn comparisons(
        self,
        stockfish: Option<&Path>,
        released: Option<&Path>,
    ) -> io::Result<Vec<Comparison>> {
        match self {
            Self::Search => beside_stockfish(stockfish),
            Self::Release => released.map_or(Ok(Vec::new()), beside_release),
            Self::Native => beside_build(
                Build::NATIVE,
                &[
                    ("Default build, perft", Workload::Perft),
                    ("Default build, search", Workload::Search),
                    ("Default build, a user's plug-in", Workload::Plugin),
                    ("Default build, a user's tree walk", Workload::EveryMove),
                ],
            ),
            Self::NativePeers => beside_native_peers(),
            Self::Machine => {
                let [ours, bare] = search::network_in_machine();
                Ok(vec![Comparison::new("Search, a machine with only a network", ours, vec![bare]).slow()])
            }
            Self::Bounds => {
                let ([ours, unbounded], nodes) = bounds::with_and_without()?;
                let [with, without] = nodes.map(|nodes| nodes as f64 / 1e6);
                let measure =
                    format!("Time to depth 7 as in 1997, in {with:.1} million nodes and not {without:.1}");
                Ok(vec![Comparison::new(measure.leak(), ours, vec![unbounded])])
            }
            Self::Table => Ok(beside_bare_reads()),
            Self::Threads => {
                let compare = |measure, rival| {
                    Comparison::new(measure, search::search("Tabia", 2), vec![rival]).slow().parallel()
                };
                Ok(vec![
                    compare("Search, two threads", search::search("one thread", 1)),
                    compare("Search, two threads on one table", search::search_apart()),
                ])
            }
            Self::Perft | Self::Engine | Self::Pgn | Self::Notation => self.beside_peers(),
            Self::Syzygy => beside_probers(),
            Self::Training => beside_trainers(released),
            Self::Vectors => Ok(vec![
                beside_safe("Vector path, network evaluation", search::evaluate_network(), "portable path"),
                beside_safe("Vector path, network search", search::search_network(), "portable path").slow(),
            ]),
            Self::Unsafe => beside_safe_code(),
        }
    }

    #[cfg(feature = "peers")]
    fn beside_peers(self) -> io::Result<Vec<Comparison>> {
        use tabia_benches::{alpha_beta, fastest_peers as fastest, notation, peer_boards, peers, perft};
        use tabia_board::Board;
        let compare = |measure, ours, mut rivals: Vec<Contestant>, more| {
            rivals.extend::<Vec<_>>(more);
            Comparison::new(measure, ours, rivals)
        };
        Ok(match self {
            Self::Perft => {
                let go_perft = program::go_perft("Tabia", &mut own_engine()?)?;
                vec![
                    compare("Perft, bulk-counted", perft::bulk(), peers::bulk_perft(), fastest::bulk_perft()),
                    compare("Perft by `go perft`", go_perft, peers::bulk_perft(), fastest::bulk_perft()),
                    compare(
                        "Perft, every move made",
                        perft::every_move(),
                        peers::every_move_perft(),
                        fastest::every_move_perft(),
                    ),
                ]
            }
            Self::Engine => vec![
                compare(
                    "Captures generated",
                    alpha_beta::captures::<Board>(),
                    peer_boards::captures(),
                    fastest::captures(),
                ),
                compare(
                    "Plain alpha-beta",
                    alpha_beta::search::<Board>(),
                    peer_boards::searches(),
                    fastest::searches(),
                ),
            ],
            Self::Pgn => vec![compare(
                "PGN read and played",
                notation::read_pgn(),
                peers::read_pgn(),
                fastest::read_pgn(),
            )],
            _ => vec![
                compare("FEN read", notation::read_fen(), peers::read_fen(), fastest::read_fen()),
                compare("FEN written", notation::write_fen(), peers::write_fen(), fastest::write_fen()),
                compare("SAN read", notation::read_san(), peers::read_san(), fastest::read_san()),
                compare("SAN written", notation::write_san(), peers::write_san(), fastest::write_san()),
            ],
        })
    }

    #[cfg(not(feature = "peers"))]
    fn beside_peers(self) -> io::Result<Vec<Comparison>> {
        Err(io::Error::other("it needs --features peers"))
    }
}

#[cfg(feature = "probers")]
fn beside_probers() -> io::Result<Vec<Comparison>> {
    use tabia_benches::probers::Rivals;
    use tabia_benches::tablebase::{Endings, Probe};
    let endings = Endings::find()?;
    let rivals = Rivals::open(&endings)?;
    [("Syzygy WDL", Probe::Wdl), ("Syzygy DTZ", Probe::Dtz), ("Syzygy DTZ, every root move", Probe::Root)]
        .into_iter()
        .map(|(measure, probe)| {
            Ok(Comparison::new(measure, endings.ours(probe)?, rivals.contestants(&endings, probe)))
        })
        .collect()
}

#[cfg(not(feature = "probers"))]
fn beside_probers() -> io::Result<Vec<Comparison>> {
    Err(io::Error::other("it needs --features peers, or probers"))
}

fn own_engine() -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("--uci");
    Ok(command)
}

fn beside_release(path: &Path) -> io::Result<Vec<Comparison>> {
    let compare = |measure, start: fn(&'static str, &mut Command) -> io::Result<Contestant>| {
        let (ours, theirs) =
            (start("Tabia", &mut own_engine()?)?, start("the release", &mut Command::new(path))?);
        io::Result::Ok(Comparison::new(measure, ours, vec![theirs]))
    };
    Ok(vec![
        compare("Beside the release, `go perft`", program::go_perft)?,
        compare("Beside the release, search", program::go_nodes)?.slow(),
    ])
}

fn beside_stockfish(path: Option<&Path>) -> io::Result<Vec<Comparison>> {
    let [network, _] = search::search_network();
    Ok(vec![
        Comparison::new("Search, machine", search::search("Tabia", 1), vec![stockfish(path, false)?]).slow(),
        Comparison::new("Search, network", network, vec![stockfish(path, true)?]).slow(),
    ])
}

fn stockfish(path: Option<&Path>, uses_network: bool) -> io::Result<Contestant> {
    let start = |path: &Path| {
        program::stockfish(&mut Command::new(path), uses_network)
            .map_err(|error| io::Error::other(format!("{}: {error}", path.display())))
    };
    match path {
        Some(path) => start(path),
        // Debian's folder for games is not on every user's PATH.
        None => {
            start("stockfish".as_ref()).or_else(|error| start("/usr/games/stockfish".as_ref()).or(Err(error)))
        }
    }
}

fn beside_trainers(released: Option<&Path>) -> io::Result<Vec<Comparison>> {
    let data = training::Data::new()?;
    let starter = |name, width| data.trainer(name, Layout::default().with_width(width));
    let compare = |measure, ours, rival| Comparison::new(measure, ours, vec![rival]).slow().parallel();
    let built_in = data.trainer("Tabia", Network::embedded().layout().clone());
    let mut comparisons =
        vec![compare("Training, the built-in shape", built_in, starter("starter, width 256", 256))];
    if let Some(program) = released {
        for (measure, width) in [("Training, width 128", 128), ("Training, width 256", 256)] {
            let rival = data.command("the release", program.to_owned(), width)?;
            comparisons.push(compare(measure, starter("Tabia", width), rival));
        }
    }
    Ok(comparisons)
}

fn beside_build(build: Build, measures: &[(&'static str, Workload)]) -> io::Result<Vec<Comparison>> {
    let compare = |&(measure, workload): &(_, Workload)| {
        let mut ours = workload.contestant(None)?;
        let theirs = build.serve(workload, None, &mut ours)?;
        let comparison = Comparison::new(measure, ours, vec![theirs]);
        let is_search = matches!(workload, Workload::Search);
        Ok(if is_search { comparison.slow() } else { comparison })
    };
    measures.iter().map(compare).collect()
}

fn beside_native_peers() -> io::Result<Vec<Comparison>> {
    let compare = |(measure, workload): (_, Workload)| {
        let mut ours = workload.contestant(None)?;
        let peers =
            Peer::value_variants().iter().map(|&peer| Build::NATIVE.serve(workload, Some(peer), &mut ours));
        let peers = peers.collect::<io::Result<_>>()?;
        Ok(Comparison::new(measure, ours, peers))
    };
    let measures = [
        ("Beside native builds, perft, bulk-counted", Workload::Perft),
        ("Beside native builds, perft, every move made", Workload::EveryMove),
        ("Beside native builds, captures generated", Workload::Captures),
        ("Beside native builds, plain alpha-beta", Workload::AlphaBeta),
    ];
    measures.into_iter().map(compare).collect()
}

fn beside_bare_reads() -> Vec<Comparison> {
    let filled = table::filled(TABLE_MEBIBYTES);
    let compare = |measure, ours, pace| {
        Comparison::new(measure, ours, vec![table::bare_read(TABLE_MEBIBYTES, true, pace)])
    };
    let probe = |measure, pace| compare(measure, table::probe(filled.clone(), pace), pace);
    vec![
        probe("Probe of 1 GiB, one at a time", Pace::OneAtATime),
        probe("Probe of 1 GiB, overlapped", Pace::Overlapped),
        compare("Probe of 1 GiB, prefetched", table::prefetched_probe(filled.clone()), Pace::Overlapped),
    ]
}

fn beside_safe_code() -> io::Result<Vec<Comparison>> {
    let dispatch = [
        ("Tuned path, perft", Workload::Perft),
        ("Tuned path, search", Workload::Search),
        ("Tuned path, a user's plug-in", Workload::Plugin),
    ];
    let mut comparisons = beside_build(Build::PORTABLE, &dispatch)?;
    let lists = [("AVX-512, moves listed", Workload::List), ("AVX-512, search", Workload::Search)];
    comparisons.extend(beside_build(Build::NO_AVX512, &lists)?);

    let read = |is_huge| table::bare_read(TABLE_MEBIBYTES, is_huge, Pace::OneAtATime);
    let filled = table::filled(TABLE_MEBIBYTES);
    let probes = [table::prefetched_probe(filled.clone()), table::probe(filled, Pace::Overlapped)];
    comparisons.extend([
        beside_safe("Huge pages, read of 1 GiB", [true, false].map(read), "small pages"),
        beside_safe("Prefetch, probe of 1 GiB", probes, "no prefetch"),
    ]);
    Ok(comparisons)
}

fn beside_safe(measure: &'static str, [ours, mut safe]: [Contestant; 2], name: &'static str) -> Comparison {
    safe.name = name;
    Comparison::new(measure, ours, vec![safe])
}
