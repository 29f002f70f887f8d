//! A command's files, checked together before its work, so that no output harms another of them.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::builder::{PathBufValueParser, TypedValueParser};
use tabia_lab::{Destination, check_replaceable, resume_file_of};

use crate::cli::console::{self, At};

/// For an output's argument: `-` is standard output.
pub(crate) fn output() -> impl TypedValueParser<Value = PathBuf> {
    dash_for("/dev/stdout")
}

/// For the argument of an input that a library opens: `-` is standard input.
pub(crate) fn input() -> impl TypedValueParser<Value = PathBuf> {
    dash_for("/dev/stdin")
}

fn dash_for(device: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| match path.as_os_str() == "-" {
        true if cfg!(unix) => Ok(device.into()),
        true => Err("on this system it must be a file"),
        false => Ok(path),
    })
}

/// What a command reads and writes.
#[derive(Default)]
pub(crate) struct Files(Vec<(PathBuf, Role)>);

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Input,
    /// An input that [`Role::Update`] may take the place of.
    Original,
    Update,
    Replaced,
    Appended,
}

impl Role {
    fn is_input(self) -> bool {
        matches!(self, Self::Input | Self::Original)
    }
}

impl Files {
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// Inputs, where `-` is standard input.
    pub(crate) fn reads(self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.with(paths, Role::Input)
    }

    /// Outputs for `write_atomically`.
    pub(crate) fn replaces(self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.with(paths, Role::Replaced)
    }

    /// The same for an output that is a new form of `originals`, and so may take the place of one of them.
    pub(crate) fn updates(self, originals: impl IntoIterator<Item: AsRef<Path>>, path: &Path) -> Self {
        self.with(originals, Role::Original).with([path], Role::Update)
    }

    /// Outputs that a job adds to, each with its resume file.
    pub(crate) fn resumes(self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        paths.into_iter().fold(self, |files, path| {
            let log = plain_file(path.as_ref()).map(|file| resume_file_of(&file));
            files.with([path], Role::Appended).with(log, Role::Appended)
        })
    }

    /// Refuses an output that cannot be written, or that is another of the files by any name. If one is standard
    /// output, what the command says goes to standard error from now on.
    pub(crate) fn check(self) -> Result<()> {
        let [output, errors] = ["/dev/stdout", "/dev/stderr"].map(|stream| Identity::of(Path::new(stream)));
        let mut earlier: Vec<(&Path, Role, Identity)> = Vec::new();
        for (path, role) in &self.0 {
            let name = path.display();
            let Some(identity) = Identity::of(path) else { continue };
            let clash = earlier
                .iter()
                .find(|(_, other, known)| *known == identity && !may_share(*other, *role, path));
            if let Some((other, ..)) = clash {
                let alias =
                    if other == path { String::new() } else { format!(", also as {},", other.display()) };
                bail!("{name}: this file is named twice{alias} and would be overwritten");
            }
            match (role.is_input(), Some(&identity) == output.as_ref()) {
                // One socket may well be both standard input and standard output.
                (true, true) if path.is_file() => {
                    bail!("{name}: this input is also standard output, and would be written to")
                }
                (false, _) if Some(&identity) == errors.as_ref() => {
                    bail!("{name}: this output is also standard error, and messages would be mixed into it")
                }
                (false, true) => console::say_on_standard_error(),
                _ => {}
            }
            earlier.push((path, *role, identity));
        }
        // Better to hear of a wrong path now than after the work.
        let mut replaced = self.0.iter().filter(|(_, role)| matches!(role, Role::Replaced | Role::Update));
        replaced.try_for_each(|(path, _)| {
            check_replaceable(path).at(format_args!("{}: no file can be written there", path.display()))
        })
    }

    fn with(mut self, paths: impl IntoIterator<Item: AsRef<Path>>, role: Role) -> Self {
        for path in paths {
            let is_standard_input = role.is_input() && path.as_ref() == "-";
            self.0
                .push((if is_standard_input { "/dev/stdin".into() } else { path.as_ref().to_owned() }, role));
        }
        self
    }
}

fn may_share(earlier: Role, later: Role, later_path: &Path) -> bool {
    let is_replacement =
        (earlier, later) == (Role::Original, Role::Update) && plain_file(later_path).is_some();
    is_replacement || (earlier.is_input() && later.is_input())
}

fn plain_file(path: &Path) -> Option<PathBuf> {
    if let Ok(Destination::File(file)) = Destination::of(path) { Some(file) } else { None }
}

/// What is equal for two names of one file.
#[derive(PartialEq)]
enum Identity {
    /// Its device and its number there, which hard links share.
    #[cfg(unix)]
    Node(u64, u64),
    /// Where it is, or will be.
    Place(PathBuf),
}

impl Identity {
    /// `None` for what any number may use at once, such as a terminal or `/dev/null`, and for what cannot exist.
    fn of(path: &Path) -> Option<Self> {
        match fs::metadata(path) {
            Ok(metadata) => Self::of_existing(path, &metadata),
            Err(_) => {
                let file = std::path::absolute(plain_file(path)?).ok()?;
                Some(Self::Place(file.parent()?.canonicalize().ok()?.join(file.file_name()?)))
            }
        }
    }

    #[cfg(unix)]
    fn of_existing(_: &Path, metadata: &Metadata) -> Option<Self> {
        use std::os::unix::fs::{FileTypeExt, MetadataExt};
        let kind = metadata.file_type();
        (!kind.is_char_device() && !kind.is_dir()).then(|| Self::Node(metadata.dev(), metadata.ino()))
    }

    #[cfg(not(unix))]
    fn of_existing(path: &Path, metadata: &Metadata) -> Option<Self> {
        path.canonicalize().ok().filter(|_| metadata.is_file()).map(Self::Place)
    }
}
