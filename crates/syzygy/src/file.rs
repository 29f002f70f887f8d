//! A table's file, which is mapped when it is first needed, then verified, and set aside once it is found to be bad.

use std::fs::{self, File};
use std::io::{self, Read};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use tabia_board::MaterialKey;

use crate::checksum::checksum;
use crate::table::{ALIGNMENT, CHECKSUM_BYTES, Damage, Metric, Table};
use crate::{OpenError, ProbeError};

pub(crate) struct TableFile {
    path: PathBuf,
    metric: Metric,
    material: MaterialKey,
    loaded: OnceLock<Result<(Bytes, Table), Arc<OpenError>>>,
    /// The file's error, found on opening, on loading, or by any later probe.
    fault: OnceLock<Arc<OpenError>>,
    is_reported: AtomicBool,
    /// Set once the checksum has been checked, whether or not it matched.
    verified: OnceLock<()>,
    is_queued: AtomicBool,
}

// The `io::Error` in `fault` is the only part that is not unwind safe by itself, and it is never modified.
impl UnwindSafe for TableFile {}
impl RefUnwindSafe for TableFile {}

impl TableFile {
    /// The file at this path, if it is named as a table.
    pub(crate) fn named(path: &Path) -> Option<Self> {
        let metric = match path.extension()?.to_ascii_lowercase().to_str()? {
            "rtbw" => Metric::Wdl,
            "rtbz" => Metric::Dtz,
            _ => return None,
        };
        Some(Self {
            material: path.file_stem()?.to_str()?.parse().ok()?,
            // The working directory may change before the file is needed.
            path: path::absolute(path).ok()?,
            metric,
            loaded: OnceLock::new(),
            fault: OnceLock::new(),
            is_reported: AtomicBool::new(false),
            verified: OnceLock::new(),
            is_queued: AtomicBool::new(false),
        })
    }

    pub(crate) fn metric(&self) -> Metric {
        self.metric
    }

    pub(crate) fn material(&self) -> MaterialKey {
        self.material
    }

    /// Checks only the length and the first four bytes, which is quick even for a thousand files.
    pub(crate) fn check(&self) -> Result<File, OpenError> {
        let unreadable = OpenError::unreadable(&self.path);
        let length = fs::metadata(&self.path).map_err(&unreadable)?.len();
        if length % ALIGNMENT as u64 != CHECKSUM_BYTES as u64 || length < ALIGNMENT as u64 {
            return Err(OpenError::Truncated { path: self.path.clone(), length });
        }
        let (mut file, mut magic) = (File::open(&self.path).map_err(&unreadable)?, [0; 4]);
        file.read_exact(&mut magic).map_err(&unreadable)?;
        if magic == self.metric.magic() {
            Ok(file)
        } else {
            Err(OpenError::NotATable { path: self.path.clone() })
        }
    }

    /// Calls `read` on the table, loading it first if needed, and sets the file aside if `read` finds damage.
    #[inline]
    pub(crate) fn read<T>(
        &self,
        read: impl FnOnce(&Table, &[u8]) -> Result<T, Damage>,
    ) -> Result<T, ProbeError> {
        let (bytes, table) = self.contents().map_err(|fault| ProbeError::BadFile(Arc::clone(fault)))?;
        read(table, bytes).map_err(|damage| ProbeError::BadFile(self.set_aside(self.explain(damage, bytes))))
    }

    #[inline]
    fn contents(&self) -> Result<&(Bytes, Table), &Arc<OpenError>> {
        match self.fault.get() {
            Some(fault) => Err(fault),
            None => self.loaded.get_or_init(|| self.load().map_err(|error| self.set_aside(error))).as_ref(),
        }
    }

    #[inline]
    pub(crate) fn is_verified(&self) -> bool {
        self.verified.get().is_some()
    }

    /// Sets the file aside if it fails its checksum. If another thread is already verifying the file, this waits for
    /// that thread.
    #[cold]
    pub(crate) fn verify(&self, goes_on: impl Fn() -> bool) {
        self.verified.get_or_init(|| {
            let Ok((bytes, _)) = self.contents() else { return };
            let (body, stored) = bytes.split_at(bytes.len().saturating_sub(CHECKSUM_BYTES));
            read_ahead(bytes, true);
            if checksum(body, goes_on).is_none_or(|checksum| checksum != stored) {
                self.set_aside(self.explain(Damage::Checksum, bytes));
            }
            read_ahead(bytes, false);
        });
    }

    /// Its length, or 0 if it is bad.
    pub(crate) fn length(&self) -> usize {
        self.contents().map_or(0, |(bytes, _)| bytes.len())
    }

    /// Marks the file as queued for verification, and returns whether it was not queued before.
    pub(crate) fn enqueue(&self) -> bool {
        !self.is_queued.swap(true, Ordering::Relaxed)
    }

    /// Keeps the file from being read again. Only the first error is stored.
    #[cold]
    pub(crate) fn set_aside(&self, error: OpenError) -> Arc<OpenError> {
        Arc::clone(self.fault.get_or_init(|| Arc::new(error)))
    }

    pub(crate) fn is_set_aside(&self) -> bool {
        self.fault.get().is_some()
    }

    /// The file's error, unless it has already been taken.
    pub(crate) fn take_error(&self) -> Option<Arc<OpenError>> {
        let fault = self.fault.get()?;
        (!self.is_reported.swap(true, Ordering::Relaxed)).then(|| Arc::clone(fault))
    }

    #[cold]
    fn load(&self) -> Result<(Bytes, Table), OpenError> {
        let bytes = map(self.check()?).map_err(OpenError::unreadable(&self.path))?;
        let table = Table::parse(&bytes, self.metric, self.material)
            .map_err(|damage| self.explain(damage, &bytes))?;
        read_ahead(&bytes, false);
        Ok((bytes, table))
    }

    #[cold]
    fn explain(&self, damage: Damage, bytes: &[u8]) -> OpenError {
        let path = self.path.clone();
        match damage {
            Damage::TooShort => OpenError::Truncated { path, length: bytes.len() as u64 },
            _ => OpenError::Damaged { path, cause: damage.to_string() },
        }
    }
}

/// Tells the system whether to read ahead. The checksum reads a file sequentially, but a probe needs only one block,
/// and reading ahead for it would waste the page cache.
#[cfg(unix)]
fn read_ahead(bytes: &Bytes, is_wanted: bool) {
    let _ = bytes.advise(if is_wanted { memmap2::Advice::Sequential } else { memmap2::Advice::Random });
}

#[cfg(not(unix))]
fn read_ahead(_: &Bytes, _: bool) {}

#[cfg(any(unix, windows))]
type Bytes = memmap2::Mmap;

/// Tables run to terabytes and a probe reads a few dozen bytes, so they cannot be read whole.
#[cfg(any(unix, windows))]
#[expect(unsafe_code)]
fn map(file: File) -> io::Result<Bytes> {
    // SAFETY: the map is read-only, and is sound as long as nothing writes to the file or shortens it. No program
    // can enforce that on others, so `Syzygy` states it as a condition of use. What the file holds is never
    // trusted: it is read only by safe code, as plain bytes.
    unsafe { Bytes::map(&file) }
}

/// On platforms that have files but no memory maps, such as WASI, the whole file is read.
#[cfg(not(any(unix, windows)))]
type Bytes = Vec<u8>;

#[cfg(not(any(unix, windows)))]
fn map(mut file: File) -> io::Result<Bytes> {
    let mut bytes = Vec::new();
    io::Seek::rewind(&mut file)?;
    file.read_to_end(&mut bytes).map(|_| bytes)
}
