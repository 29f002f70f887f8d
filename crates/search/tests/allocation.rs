//! A binary of its own, since it replaces the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use tabia_board::Board;
use tabia_search::{Limits, Searcher};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the ones that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn an_iteration_allocates_for_its_lines_and_not_for_its_nodes() {
    let board: Board =
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1".parse().unwrap();
    let mut counts = Vec::with_capacity(256);
    let limits = Limits::new().nodes(300_000);
    let report = Searcher::default().search_with_progress(board, &limits, |_| counts.push(ALLOCATIONS.get()));
    assert!(report.nodes == 300_000 && counts.len() > 4 && counts[0] > 0);
    assert!(counts.windows(2).all(|pair| pair[1] - pair[0] < 30), "{counts:?}");
}
