//! Whether a job will fit in memory, asked before it is too late to say so.
//!
//! There are two ways not to fit. The allocator may refuse, as under `ulimit -v`, which aborts the process.
//! Or it may grant memory that the machine or the control group lacks, and the process is killed as it uses it.

use std::fs;
use std::hint::black_box;
use std::path::Path;

const MEBIBYTE: u64 = 1 << 20;

/// For all the small things that no estimate counts.
const SPARE: u64 = 4 * MEBIBYTE;

/// A job needs more memory than it can have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{what} needs {} {} MiB of memory, and only {} MiB is available",
    if *.is_lower_bound { "more than" } else { "about" },
    .needed.div_ceil(MEBIBYTE),
    .available / MEBIBYTE
)]
#[non_exhaustive]
pub struct MemoryError {
    /// The bytes that it needs, by an estimate.
    pub needed: u64,
    /// The bytes that it can have.
    pub available: u64,
    what: String,
    is_lower_bound: bool,
}

impl MemoryError {
    /// The error for a job that needs `needed` bytes, of which it already has `held`.
    pub(crate) fn new(what: String, needed: u64, held: u64) -> Self {
        let needed = needed.saturating_add(SPARE);
        let available = held + available(needed);
        Self { needed: needed.max(available + MEBIBYTE), available, what, is_lower_bound: false }
    }

    /// The same, for a job whose whole size is not known.
    pub(crate) fn or_more(self) -> Self {
        Self { is_lower_bound: true, ..self }
    }
}

/// Refuses the job that `what` describes, unless there are so many bytes for it.
///
/// # Errors
/// If there are not.
#[doc(hidden)]
pub fn check(needed: u64, what: impl FnOnce() -> String) -> Result<(), MemoryError> {
    if has_room(needed) { Ok(()) } else { Err(MemoryError::new(what(), needed, 0)) }
}

/// How many more bytes can be allocated and used, if that is not far above `wanted`.
pub(crate) fn available(wanted: u64) -> u64 {
    // The allocator tells only whether it would grant a size, so the largest is found a bit at a time.
    let bits = (MEBIBYTE.ilog2()..=wanted.max(1).ilog2()).rev();
    let granted = bits.fold(0, |more, bit| if is_granted(more | 1 << bit) { more | 1 << bit } else { more });
    granted.min(unused(Path::new("/")).unwrap_or(u64::MAX))
}

/// Whether so many more bytes can be allocated and used.
pub(crate) fn has_room(bytes: u64) -> bool {
    let bytes = bytes.saturating_add(SPARE);
    unused(Path::new("/")).is_none_or(|unused| bytes <= unused) && is_granted(bytes)
}

/// Whether the allocator would give this thread so many bytes. None is touched, so it is quick.
pub(crate) fn is_granted(bytes: u64) -> bool {
    let mut trial = Vec::<u8>::new();
    let is_granted = usize::try_from(bytes).is_ok_and(|bytes| trial.try_reserve_exact(bytes).is_ok());
    // Or the compiler would drop the allocation, and take it to succeed.
    black_box(&mut trial);
    is_granted
}

/// The bytes that Linux can give before it kills something, by its files under `root`.
fn unused(root: &Path) -> Option<u64> {
    let machine = fs::read_to_string(root.join("proc/meminfo")).ok().and_then(|text| {
        Some(1024 * (field(&text, "MemAvailable:")? + field(&text, "SwapFree:").unwrap_or(0)))
    });
    let groups = fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    groups.lines().filter_map(|line| unused_in_group(root, line)).chain(machine).min()
}

/// The least that is left under the limit of a control group, or of any group above it.
fn unused_in_group(root: &Path, membership: &str) -> Option<u64> {
    let (controllers, group) = membership.split_once(':')?.1.split_once(':')?;
    // Cached files count against the limit too, but are given up on demand.
    let (mount, limit, uses) = match controllers {
        "" => ("sys/fs/cgroup", "memory.max", ["anon", "shmem"]),
        "memory" => ("sys/fs/cgroup/memory", "memory.limit_in_bytes", ["total_rss", "total_shmem"]),
        _ => return None,
    };
    let left = |group: &Path| {
        let read = |name| fs::read_to_string(root.join(mount).join(group).join(name)).unwrap_or_default();
        let (limit, statistics) = (read(limit).trim().parse::<u64>().ok()?, read("memory.stat"));
        Some(limit.saturating_sub(uses.iter().filter_map(|name| field(&statistics, name)).sum()))
    };
    Path::new(group.trim_start_matches('/')).ancestors().filter_map(left).min()
}

/// The number after `name`, on the line that begins with it.
fn field(text: &str, name: &str) -> Option<u64> {
    let mut lines = text.lines().map(str::split_whitespace);
    lines.find_map(|mut words| (words.next()? == name).then(|| words.next()?.parse().ok())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unused_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        unused(root.path())
    }

    const MACHINE: (&str, &str) = ("proc/meminfo", "MemFree: 1 kB\nMemAvailable:   90 kB\nSwapFree: 10 kB\n");

    #[test]
    fn a_machine_offers_its_available_memory_and_its_swap() {
        assert_eq!(unused_with(&[MACHINE]), Some(100 * 1024));
        assert_eq!(unused_with(&[]), None);
    }

    #[test]
    fn the_tightest_control_group_above_the_process_decides_and_cached_files_do_not_count() {
        let nested = [
            MACHINE,
            ("proc/self/cgroup", "0::/user/job\n"),
            ("sys/fs/cgroup/user/job/memory.max", "max\n"),
            ("sys/fs/cgroup/user/memory.max", "5000\n"),
            ("sys/fs/cgroup/user/memory.stat", "anon 1000\nfile 3000\nshmem 500\nanon_thp 7\n"),
        ];
        assert_eq!(unused_with(&nested), Some(3500));
        // A container of version 1 sees its own group as the root, but is told the host's name for it.
        let container = [
            MACHINE,
            ("proc/self/cgroup", "5:cpu:/docker/1\n4:memory:/docker/1\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "8000\n"),
            ("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 2000\n"),
        ];
        assert_eq!(unused_with(&container), Some(6000));
    }

    #[test]
    fn a_need_that_no_machine_meets_is_refused_with_its_size() {
        assert_eq!(check(1 << 20, || "little".into()), Ok(()));
        let error = check(1 << 60, || "much".into()).unwrap_err();
        assert!(error.to_string().starts_with("much needs about 1099511627780 MiB"), "{error}");
        assert!(error.available > 1 << 20 && error.available < 1 << 50, "{error}");
    }
}
