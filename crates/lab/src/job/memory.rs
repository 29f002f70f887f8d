//! Checks in advance whether a job will fit in memory, while it can still fail with an error message.
//!
//! A job can run out of memory in two ways. An allocation may fail, as under `ulimit -v`, which aborts the process. Or
//! the system may overcommit memory that the machine or the control group lacks, and kill the process when the memory
//! is used.

use std::hint::black_box;

use sysinfo::System;

const MEBIBYTE: u64 = 1 << 20;

/// Headroom for the small allocations that no estimate counts.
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
    /// An estimate of the bytes that the job needs.
    pub needed: u64,
    /// The bytes that are available to the job.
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

    /// Marks `needed` as a lower bound, for a job whose total size is not known.
    pub(crate) fn or_more(self) -> Self {
        Self { is_lower_bound: true, ..self }
    }
}

/// Checks that `needed` more bytes can be allocated and used. It takes account of `ulimit -v`, the free memory and
/// swap, and a container's limit. `what` describes the job for the error message.
///
/// # Errors
/// If that much memory is not available.
pub fn check(needed: u64, what: impl FnOnce() -> String) -> Result<(), MemoryError> {
    if has_room(needed) { Ok(()) } else { Err(MemoryError::new(what(), needed, 0)) }
}

/// How many more bytes can be allocated and used. The answer is capped at about twice `wanted`.
pub(crate) fn available(wanted: u64) -> u64 {
    // The allocator only says whether it would grant a size, so find the largest size by binary search.
    let bits = (MEBIBYTE.ilog2()..=wanted.max(1).ilog2()).rev();
    let granted = bits.fold(0, |more, bit| if is_granted(more | 1 << bit) { more | 1 << bit } else { more });
    granted.min(unused().unwrap_or(u64::MAX))
}

/// Whether `bytes` more bytes can be allocated and used.
pub(crate) fn has_room(bytes: u64) -> bool {
    let bytes = bytes.saturating_add(SPARE);
    unused().is_none_or(|unused| bytes <= unused) && is_granted(bytes)
}

/// Whether this thread can allocate `bytes` bytes. The memory is never touched, so the test is quick.
pub(crate) fn is_granted(bytes: u64) -> bool {
    let mut trial = Vec::<u8>::new();
    let is_granted = usize::try_from(bytes).is_ok_and(|bytes| trial.try_reserve_exact(bytes).is_ok());
    // Without this, the compiler could remove the allocation and assume that it succeeded.
    black_box(&mut trial);
    is_granted
}

/// The bytes that the system can supply before it starts killing processes, or `None` if it does not say.
fn unused() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    if system.total_memory() == 0 {
        return None;
    }
    // The page cache counts against a control group's limit too, but is reclaimed on demand.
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
