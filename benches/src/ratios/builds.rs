//! Other builds of this program, and the workloads that they run for it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use clap::ValueEnum;
use tabia_benches::{Contestant, alpha_beta, perft, plugin, program, search};
use tabia_board::Board;

/// A way to compile Tabia that is not the default.
#[derive(Clone, Copy)]
pub(crate) struct Build {
    name: &'static str,
    flags: &'static str,
    features: &'static str,
}

impl Build {
    pub(crate) const NATIVE: Self = Self {
        name: "native build",
        flags: "-C target-cpu=native",
        // The peers advise PEXT for a native build. It is no feature of ours, as it does not compile in any other.
        features: if cfg!(target_arch = "x86_64") {
            "fastest,gigachess/pext,laura_core/bmi2"
        } else {
            "fastest"
        },
    };
    /// No instructions are chosen at run time.
    pub(crate) const PORTABLE: Self =
        Self { name: "portable build", flags: "--cfg tabia_portable", features: "" };
    /// Moves are listed as on a processor that has only AVX2.
    pub(crate) const NO_AVX512: Self =
        Self { name: "build without AVX-512", flags: "--cfg tabia_no_avx512", features: "" };

    /// Compiles it if need be, and gives its contestant for a workload, which must do as much work as `ours`.
    pub(crate) fn serve(
        self,
        workload: Workload,
        peer: Option<Peer>,
        ours: &mut Contestant,
    ) -> io::Result<Contestant> {
        let mut command = Command::new(self.compile()?);
        command.args(["--serve", &argument(workload)]);
        command.args(peer.map(|peer| format!("--peer={}", argument(peer))));
        let name = peer.map_or(self.name, Peer::name);
        let mut theirs = program::served(name, &mut command, ours.laps)?;
        if ours.run_all().work != theirs.run_all().work {
            return Err(io::Error::other(format!("{name} does other work than this build")));
        }
        Ok(theirs)
    }

    fn compile(self) -> io::Result<PathBuf> {
        let package = Path::new(env!("CARGO_MANIFEST_DIR"));
        let folder = package.join("../target").join(self.name.replace(' ', "-"));
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--quiet", "--release", "--features", self.features, "--target-dir"])
            .arg(&folder)
            .current_dir(package);
        if !cargo.env("RUSTFLAGS", self.flags).status()?.success() {
            return Err(io::Error::other(format!("the {} failed", self.name)));
        }
        Ok(folder.join("release").join(env!("CARGO_BIN_NAME")).with_extension(env::consts::EXE_EXTENSION))
    }
}

fn argument(value: impl ValueEnum) -> String {
    value.to_possible_value().expect("none is skipped").get_name().to_owned()
}

/// A library that another build runs a workload on. They come in this order in each list of `fastest_peers`.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Peer {
    Gigachess,
    LauraCore,
}

impl Peer {
    fn name(self) -> &'static str {
        ["gigachess, native", "laura_core, native"][self as usize]
    }
}

/// What one build runs for another.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Workload {
    Perft,
    EveryMove,
    List,
    Captures,
    AlphaBeta,
    Plugin,
    Search,
}

impl Workload {
    /// A peer's, or with none Tabia's.
    pub(crate) fn contestant(self, peer: Option<Peer>) -> io::Result<Contestant> {
        let Some(peer) = peer else {
            return Ok(match self {
                Self::Perft => perft::bulk(),
                Self::EveryMove => perft::every_move(),
                Self::List => perft::list(),
                Self::Captures => alpha_beta::captures::<Board>(),
                Self::AlphaBeta => alpha_beta::search::<Board>(),
                Self::Plugin => plugin::mobility(),
                Self::Search => search::search("Tabia", 1),
            });
        };
        let contestant = self.of_peers().into_iter().nth(peer as usize);
        contestant.ok_or_else(|| io::Error::other("this build has no such workload for that library"))
    }

    fn of_peers(self) -> Vec<Contestant> {
        match self {
            #[cfg(feature = "fastest")]
            Self::Perft => tabia_benches::fastest_peers::bulk_perft(),
            #[cfg(feature = "fastest")]
            Self::EveryMove => tabia_benches::fastest_peers::every_move_perft(),
            #[cfg(feature = "fastest")]
            Self::Captures => tabia_benches::fastest_peers::captures(),
            #[cfg(feature = "fastest")]
            Self::AlphaBeta => tabia_benches::fastest_peers::searches(),
            _ => Vec::new(),
        }
    }
}
