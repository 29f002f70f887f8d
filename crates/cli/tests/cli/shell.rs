//! A folder in which `tabia` is run from a shell, for links, pipes, redirections and limits.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::Run;

pub(crate) const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

/// The releases after the first. `make.sh` wrote a folder of fixtures with each.
pub(crate) const VERSIONS: [&str; 2] = ["0.1.1", "0.2.0"];

pub(crate) struct Shell(TempDir);

impl Shell {
    /// With copies of these files of the first release.
    pub(crate) fn with(fixtures: &str) -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        shell.succeed(&format!(
            "here=$PWD; cd \"$FIXTURES/77813e5\"; cp {fixtures} \"$here\"; chmod u+w \"$here\"/*"
        ));
        shell
    }

    pub(crate) fn command(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-ec", &format!("tabia() {{ \"$TABIA\" \"$@\"; }}\n{script}")]).current_dir(&self.0);
        command.env("TABIA", env!("CARGO_BIN_EXE_tabia")).env("FIXTURES", FIXTURES).stdin(Stdio::null());
        command
    }

    pub(crate) fn run(&self, script: &str) -> Run {
        let run = self.command(script).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run { succeeded: run.status.success(), output: text(&run.stdout), errors: text(&run.stderr) }
    }

    #[track_caller]
    pub(crate) fn succeed(&self, script: &str) -> Run {
        let run = self.run(script);
        assert!(run.succeeded, "{script}: {run:?}");
        run
    }

    /// Expects an error that mentions `cause`, after which every file is as it was and there is no new one.
    #[track_caller]
    pub(crate) fn refuse(&self, script: &str, cause: &str) -> Run {
        let before = self.contents();
        let run = self.run(script);
        assert!(
            !run.succeeded && run.errors.contains("error: ") && run.errors.contains(cause),
            "{script}: {run:?}"
        );
        assert!(before == self.contents(), "{script} changed a file; there are now {:?}", self.names());
        run
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn contents(&self) -> Vec<(Option<Vec<u8>>, String)> {
        let is_small_file =
            |name: &str| self.path(name).metadata().is_ok_and(|it| it.is_file() && it.len() < 1 << 24);
        self.names().into_iter().map(|name| (is_small_file(&name).then(|| self.read(&name)), name)).collect()
    }
}
