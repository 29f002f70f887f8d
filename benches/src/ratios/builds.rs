//! Other builds of this program, and the workloads that they run for it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use clap::ValueEnum;
use tabia_benches::{Contestant, perft, plugin, program, search};

/// A way to compile Tabia that is not the default.
#[derive(Clone, Copy)]
pub(crate) struct Build {
    name: &'static str,
    flags: &'static str,
}

impl Build {
    pub(crate) const NATIVE: Self = Self { name: "native build", flags: "-C target-cpu=native" };
    /// No instructions are chosen at run time.
    pub(crate) const PORTABLE: Self = Self { name: "portable build", flags: "--cfg tabia_portable" };

    /// Compiles it if need be, and gives this build's contestant for a workload and then that build's.
    pub(crate) fn beside_default(self, workload: Workload) -> io::Result<[Contestant; 2]> {
        let (mut ours, name) =
            (workload.contestant(), workload.to_possible_value().expect("none is skipped"));
        let mut command = Command::new(self.compile()?);
        let mut theirs = program::served(self.name, command.args(["--serve", name.get_name()]), ours.laps)?;
        if ours.run_all().work != theirs.run_all().work {
            return Err(io::Error::other(format!("the {} does other work than this one", self.name)));
        }
        Ok([ours, theirs])
    }

    fn compile(self) -> io::Result<PathBuf> {
        let package = Path::new(env!("CARGO_MANIFEST_DIR"));
        let folder = package.join("../target").join(self.name.replace(' ', "-"));
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--release", "--target-dir"]).arg(&folder).current_dir(package);
        if !cargo.env("RUSTFLAGS", self.flags).status()?.success() {
            return Err(io::Error::other(format!("the {} failed", self.name)));
        }
        Ok(folder.join("release").join(env!("CARGO_BIN_NAME")).with_extension(env::consts::EXE_EXTENSION))
    }
}

/// What one build runs for another.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Workload {
    Perft,
    EveryMove,
    Plugin,
    Search,
}

impl Workload {
    pub(crate) fn contestant(self) -> Contestant {
        match self {
            Self::Perft => perft::bulk(),
            Self::EveryMove => perft::every_move(),
            Self::Plugin => plugin::mobility(),
            Self::Search => search::search("Tabia", 1),
        }
    }
}
