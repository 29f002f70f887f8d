//! Keeping rivals on one core. Virtual cores differ in speed from minute to minute, and a program that is moved
//! between them starts with cold caches.

/// Runs `work`, and every thread or program that it starts, on the first core that this thread may use.
#[cfg(target_os = "linux")]
pub fn on_one_core<R>(work: impl FnOnce() -> R) -> R {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    let (allowed, mut one) =
        (sched_getaffinity(None).expect("a thread may ask for its cores"), CpuSet::new());
    one.set((0..CpuSet::MAX_CPU).find(|&core| allowed.is_set(core)).expect("this is running somewhere"));
    let keep_to = |cores| sched_setaffinity(None, cores).expect("a thread may choose among its cores");
    keep_to(&one);
    let result = work();
    keep_to(&allowed);
    result
}

/// Runs `work`. Only on Linux is it kept to one core.
#[cfg(not(target_os = "linux"))]
pub fn on_one_core<R>(work: impl FnOnce() -> R) -> R {
    work()
}
