//! The table's memory: zeroed by the system when first touched, and on huge pages where it has them.

use std::alloc::{self, Layout};
use std::ops::Deref;
use std::ptr::NonNull;

use crate::bucket::Bucket;

pub(crate) const MEBIBYTE: usize = 1 << 20;

/// On Linux the buckets start on a huge page, which spares a large table a TLB miss for each probe.
const ALIGNMENT: usize = if cfg!(target_os = "linux") { 2 * MEBIBYTE } else { align_of::<Bucket>() };

/// Why a table of some size cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SizeError {
    /// The size is 0.
    #[error("a table needs at least 1 MiB")]
    Zero,
    /// The size in bytes does not fit in the address space.
    #[error("a table of {mebibytes} MiB does not fit in the address space")]
    #[non_exhaustive]
    Overflow {
        /// The size asked for.
        mebibytes: usize,
    },
    /// The size is not below the memory of the machine, or of the container.
    #[error("a table of {mebibytes} MiB does not fit in this machine's {memory} MiB of memory")]
    #[non_exhaustive]
    ExceedsMemory {
        /// The size asked for.
        mebibytes: usize,
        /// The memory of the machine or container, in MiB.
        memory: usize,
    },
    /// The allocation failed.
    #[error("the system refused {mebibytes} MiB of memory for the table")]
    #[non_exhaustive]
    Refused {
        /// The size asked for.
        mebibytes: usize,
    },
}

/// An owned slice of buckets, never empty.
pub(crate) struct Buckets {
    buckets: NonNull<[Bucket]>,
    allocation: NonNull<u8>,
    layout: Layout,
}

// SAFETY: `Buckets` owns its allocation as a `Box<[Bucket]>` would, and a bucket is only atomics.
unsafe impl Send for Buckets {}
// SAFETY: as for `Send`.
unsafe impl Sync for Buckets {}

impl Buckets {
    /// Allocates with no regard to the machine's memory: see [`check_fits`].
    pub(crate) fn zeroed(mebibytes: usize) -> Result<Self, SizeError> {
        if mebibytes == 0 {
            return Err(SizeError::Zero);
        }
        // With a large alignment, the allocator writes the zeros itself, which is slow. With none, it returns untouched
        // pages at once. So allocate a little extra, and align within the allocation.
        let layout = padded_layout(mebibytes)?;
        // SAFETY: the layout's size is not zero.
        let allocation = NonNull::new(unsafe { alloc::alloc_zeroed(layout) });
        let allocation = allocation.ok_or(SizeError::Refused { mebibytes })?;
        // SAFETY: the offset is below `ALIGNMENT`, which is the extra that was allocated.
        let start = unsafe { allocation.add(allocation.addr().get().wrapping_neg() % ALIGNMENT) };
        let bytes = mebibytes * MEBIBYTE;
        // SAFETY: the range is inside our allocation, and the advice changes no contents. If it is refused, the table
        // uses small pages.
        #[cfg(target_os = "linux")]
        let _ = unsafe { libc::madvise(start.as_ptr().cast(), bytes, libc::MADV_HUGEPAGE) };
        let buckets = NonNull::slice_from_raw_parts(start.cast(), bytes / size_of::<Bucket>());
        Ok(Self { buckets, allocation, layout })
    }
}

impl Deref for Buckets {
    type Target = [Bucket];

    #[inline]
    fn deref(&self) -> &[Bucket] {
        // SAFETY: the slice is aligned, lies in our allocation, and zeroed bytes are an empty bucket.
        unsafe { self.buckets.as_ref() }
    }
}

impl Drop for Buckets {
    fn drop(&mut self) {
        // SAFETY: this pointer was allocated with this layout, and is freed only here.
        unsafe { alloc::dealloc(self.allocation.as_ptr(), self.layout) }
    }
}

fn padded_layout(mebibytes: usize) -> Result<Layout, SizeError> {
    let bytes = mebibytes.saturating_mul(MEBIBYTE).saturating_add(ALIGNMENT);
    Layout::array::<u8>(bytes).map_err(|_| SizeError::Overflow { mebibytes })
}

/// Rejects a size that exceeds the memory. A system that overcommits would grant it, and then kill the process as the
/// table fills.
pub(crate) fn check_fits(mebibytes: usize) -> Result<(), SizeError> {
    padded_layout(mebibytes)?;
    match [physical_memory(), container_memory()].into_iter().flatten().min().map(|bytes| bytes / MEBIBYTE) {
        Some(memory) if mebibytes >= memory => Err(SizeError::ExceedsMemory { mebibytes, memory }),
        _ => Ok(()),
    }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn physical_memory() -> Option<usize> {
    // SAFETY: `sysconf` only reads a setting, and returns -1 for one that it does not know.
    let setting = |name| usize::try_from(unsafe { libc::sysconf(name) }).ok();
    setting(libc::_SC_PHYS_PAGES)?.checked_mul(setting(libc::_SC_PAGESIZE)?)
}

/// Windows and WebAssembly do not overcommit, so an allocation that is too large simply fails.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn physical_memory() -> Option<usize> {
    None
}

/// The limit of the control group (version 2 or 1) that a Linux container sees as its root.
fn container_memory() -> Option<usize> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let files = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    files.iter().find_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok())
}
