//! Whether a job will fit in memory, asked before it is too late to say so.
//!
//! There are two ways not to fit. The allocator may refuse, as under `ulimit -v`, which aborts the process.
//! Or it may grant memory that the machine or the control group lacks, and the process is killed as it uses it.

use std::hint::black_box;

use sysinfo::System;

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

/// Refuses the job that `what` describes, unless so many more bytes can be allocated and used. It counts `ulimit -v`,
/// the free memory and swap, and the limit of a container.
///
/// # Errors
/// If there are not.
pub fn check(needed: u64, what: impl FnOnce() -> String) -> Result<(), MemoryError> {
    if has_room(needed) { Ok(()) } else { Err(MemoryError::new(what(), needed, 0)) }
}

/// How many more bytes can be allocated and used, if that is not far above `wanted`.
pub(crate) fn available(wanted: u64) -> u64 {
    // The allocator tells only whether it would grant a size, so the largest is found a bit at a time.
    let bits = (MEBIBYTE.ilog2()..=wanted.max(1).ilog2()).rev();
    let granted = bits.fold(0, |more, bit| if is_granted(more | 1 << bit) { more | 1 << bit } else { more });
    granted.min(unused().unwrap_or(u64::MAX))
}

/// Whether so many more bytes can be allocated and used.
pub(crate) fn has_room(bytes: u64) -> bool {
    let bytes = bytes.saturating_add(SPARE);
    unused().is_none_or(|unused| bytes <= unused) && is_granted(bytes)
}

/// Whether the allocator would give this thread so many bytes. None is touched, so it is quick.
pub(crate) fn is_granted(bytes: u64) -> bool {
    let mut trial = Vec::<u8>::new();
    let is_granted = usize::try_from(bytes).is_ok_and(|bytes| trial.try_reserve_exact(bytes).is_ok());
    // Or the compiler would drop the allocation, and take it to succeed.
    black_box(&mut trial);
    is_granted
}

/// The bytes that the system can give before it kills something, if it says.
fn unused() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    if system.total_memory() == 0 {
        return None;
    }
    // Cached files count against a group's limit too, but are given up on demand.
    let in_group = system.cgroup_limits().filter(|group| group.total_memory < system.total_memory());
    let in_group = in_group.map(|group| group.total_memory.saturating_sub(group.rss));
    in_group.into_iter().chain([system.available_memory() + system.free_swap()]).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn the_system_offers_some_memory_and_less_than_it_has() {
        let mut system = System::new();
        system.refresh_memory();
        assert!((MEBIBYTE..system.total_memory() + system.total_swap()).contains(&unused().unwrap()));
    }

    #[test]
    fn a_need_that_no_machine_meets_is_refused_with_its_size() {
        assert_eq!(check(1 << 20, || "little".into()), Ok(()));
        let error = check(1 << 60, || "much".into()).unwrap_err();
        assert!(error.to_string().starts_with("much needs about 1099511627780 MiB"), "{error}");
        assert!(error.available > 1 << 20 && error.available < 1 << 50, "{error}");
    }
}
