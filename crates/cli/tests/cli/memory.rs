//! A job that does not fit in memory says how much it needs.

use std::fs::{self, File};

use crate::shell::Shell;

/// With `many.bin`, of about 800,000 records, and `vast.bin`, which has the size of 4,000 million.
fn with_data() -> Shell {
    let shell = Shell::with("games.bin");
    fs::write(shell.path("many.bin"), shell.read("games.bin").repeat(1300)).unwrap();
    fs::copy(shell.path("games.bin"), shell.path("vast.bin")).unwrap();
    File::options().write(true).open(shell.path("vast.bin")).unwrap().set_len(128_000_000_000).unwrap();
    shell
}

fn mebibytes_needed(shell: &Shell, limit: u32, job: &str) -> u32 {
    let run = shell.refuse(&format!("ulimit -v {}; {job}", limit << 10), "MiB of memory");
    let needed = run.errors.split(" MiB of memory").next().unwrap().rsplit(' ').next().unwrap();
    needed.parse().unwrap()
}

#[test]
fn a_job_too_large_is_an_error_that_gives_its_size() {
    let shell = with_data();
    let jobs = [
        ("tabia train games.bin --threads 8 --width 2048 -o out", 100..200),
        ("tabia shuffle vast.bin -o out", 512..520),
    ];
    for (job, expected) in jobs {
        let needed = mebibytes_needed(&shell, 100, job);
        assert!(expected.contains(&needed), "{job}: {needed}");
    }
}

#[test]
fn training_on_ten_times_the_data_fits_the_same_memory() {
    let shell = with_data();
    // Kept in memory, the larger would take 290 MB.
    for data in ["cat many.bin", "for _ in 1 2 3 4 5 6 7 8 9 10; do cat many.bin; done"] {
        shell.succeed(&format!(
            "ulimit -v 100000; export MALLOC_ARENA_MAX=1
             {data} | tabia train - --width 16 --epochs 1 --threads 2 -o network"
        ));
    }
    shell.refuse("TMPDIR=missing tabia train games.bin -o other", "missing");
}

#[test]
fn tuning_data_that_does_not_fit_goes_through_a_temporary_file() {
    let shell = Shell::with("games.bin");
    fs::write(shell.path("many.bin"), shell.read("games.bin").repeat(330)).unwrap();
    let job = "tabia tune - --frozen --only base. --epochs 1 --threads 1 <many.bin -o";
    let limit = "ulimit -v 100000; export MALLOC_ARENA_MAX=1";
    assert!(shell.succeed(&format!("{limit}; {job} limited")).output.contains("through a temporary file"));
    assert!(!shell.succeed(&format!("{job} free; cmp free limited")).output.contains("temporary file"));
    shell.refuse(&format!("TMPDIR=missing {job} out --memory 0"), "temporary file in missing");
}

#[test]
fn too_many_threads_are_an_error() {
    let shell = Shell::with("games.bin scores.txt");
    shell.succeed("cut -d '|' -f 1 scores.txt | sed 's/$/bm #1;/' > suite.epd");
    for job in ["datagen /dev/null --threads 200", "suite suite.epd --depth 1 --jobs 40"] {
        let run = shell.run(&format!("ulimit -v 200000; tabia {job}"));
        assert!(run.errors.starts_with("error: ") && run.errors.contains("memory"), "{job}: {run:?}");
    }
}

#[test]
fn a_job_that_fits_under_a_limit_is_done() {
    let shell = Shell::with("games.bin");
    // glibc reserves 64 MiB of addresses for each thread's heap, unless the threads share one.
    for limit in ["ulimit -v 100000; export MALLOC_ARENA_MAX=1", "ulimit -v 400000"] {
        shell.succeed(&format!(
            "{limit}
             tabia tune games.bin --epochs 1 --threads 2 -o weights
             tabia train games.bin --epochs 1 --threads 2 -o network
             tabia shuffle games.bin -o shuffled"
        ));
    }
}

#[test]
fn too_many_search_threads_are_an_error_and_the_search_has_those_that_there_are() {
    let script = "ulimit -v 1000000
                  printf 'setoption name Threads value %s\\ngo depth 6\\n' 2 512 | tabia";
    let output = Shell::with("games.bin").succeed(script).output;
    assert!(output.contains("info string error: Threads") && output.contains("not 512"), "{output}");
    assert_eq!(output.matches("info depth 6 ").count(), 2, "{output}");
}
