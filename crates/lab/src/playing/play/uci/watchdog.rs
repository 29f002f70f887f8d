//! Making sure that an engine does not outlive this process, however this one ends.
//!
//! No handler runs when a process is killed outright, but the system does close its files and handles. So each engine
//! has a watchdog that kills it when one of our handles closes.

pub(super) use self::system::Watchdog;

#[cfg(unix)]
mod system {
    use std::hash::{BuildHasher, RandomState};
    use std::io::{self, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{self, Child, Command, Stdio};

    /// Reads the engine's process ID, waits for end of file, and kills the engine's process group. A wrapper may have
    /// started another group, so where there is a `/proc` the script also kills whatever has inherited the environment
    /// variable `$1`. It repeats that search, as one of those processes may just have forked.
    const SCRIPT: &str = r#"
        trap '' HUP INT TERM
        read -r engine || exit
        read -r _
        kill -s KILL -- "$engine" "-$engine"
        for _ in 1 2 3; do
            marked=$(grep -lsF "$1=" /proc/[0-9]*/environ | cut -d / -f 3)
            [ -n "$marked" ] || exit
            kill -s KILL $marked
        done
    "#;

    /// A shell that blocks on a pipe from this process. Dropping it kills the engine, so it must be dropped before the
    /// engine is reaped and its process ID can be reused.
    pub(in crate::playing::play::uci) struct Watchdog(Child);

    impl Watchdog {
        pub(in crate::playing::play::uci) fn start(engine: &mut Command) -> io::Result<Self> {
            let mark = format!("TABIA_ENGINE_{}_{:016X}", process::id(), RandomState::new().hash_one(()));
            engine.env(&mark, "1");
            let mut shell = Command::new("/bin/sh");
            // In its own process group the shell survives any signal sent to ours.
            shell.args(["-c", SCRIPT, "tabia-watchdog", &mark]).env_clear().process_group(0);
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
        }

        pub(in crate::playing::play::uci) fn watch(self, engine: &Child) -> io::Result<Self> {
            let line = format!("{}\n", engine.id());
            self.0.stdin.as_ref().ok_or(io::ErrorKind::BrokenPipe)?.write_all(line.as_bytes())?;
            Ok(self)
        }
    }

    impl Drop for Watchdog {
        fn drop(&mut self) {
            // `wait` closes the pipe first, which makes the script kill the engine.
            let _ = self.0.wait();
        }
    }
}

#[cfg(windows)]
mod system {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::process::{Child, Command};

    use win32job::{ExtendedLimitInfo, Job};

    /// A job object, whose processes and their children are killed when its handle is closed.
    pub(in crate::playing::play::uci) struct Watchdog(Job);

    impl Watchdog {
        pub(in crate::playing::play::uci) fn start(_: &mut Command) -> io::Result<Self> {
            Ok(Self(Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?))
        }

        pub(in crate::playing::play::uci) fn watch(self, engine: &Child) -> io::Result<Self> {
            self.0.assign_process(engine.as_raw_handle() as isize)?;
            Ok(self)
        }
    }
}
