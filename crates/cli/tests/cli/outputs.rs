//! An output harms nothing else.

use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use crate::shell::Shell;

/// A quick command for each kind of output, whose name goes at the end.
const WRITERS: [&str; 8] = [
    "tabia explain --svg",
    "tabia shuffle games.bin -o",
    "tabia tune games.bin --epochs 1 --threads 1 --only base.material -o",
    "tabia tune games.bin --epochs 1 --threads 1 --only base.material -o /dev/null --plot",
    "tabia train games.bin --epochs 1 --threads 1 --width 16 -o",
    "tabia train games.bin --epochs 1 --threads 1 --width 16 -o /dev/null --plot",
    "tabia label games.bin -o",
    "tabia datagen --nodes 10 --positions 1",
];

#[test]
fn an_output_that_is_another_of_the_commands_files_is_refused_however_it_is_spelt() {
    let shell = Shell::with("games.bin tuned.weights net.bin engine.sh teacher.sh");
    shell.succeed("echo '4k3/8/8/8/8/8/4P3/4K3 w - -' > a.epd; mkdir sub; ln -s .. sub/up");
    let commands = [
        ("a.epd", "tabia explain a.epd --svg"),
        ("a.epd", "tabia explain - < a.epd --svg"),
        ("tuned.weights", "tabia explain --weights tuned.weights --svg"),
        ("net.bin", "tabia explain --eval-file net.bin --svg"),
        ("net.bin", "tabia datagen --eval-file net.bin"),
        ("a.epd", "tabia match ./engine.sh ./engine.sh --book a.epd --pgn"),
        ("engine.sh", "tabia match ./engine.sh ./engine.sh --pgn"),
        ("net.bin", "tabia match ./engine.sh ./engine.sh,EvalFile=net.bin --pgn"),
        ("games.bin", "tabia label games.bin -o"),
        ("teacher.sh", "tabia label a.epd --teacher ./teacher.sh -o"),
        ("games.bin", "tabia tune - < games.bin -o"),
        ("tuned.weights", "tabia tune games.bin --weights tuned.weights -o new --plot"),
        ("games.bin", "tabia train games.bin -o new --checkpoint"),
        ("net.bin", "tabia train games.bin -o net.bin --plot"),
        ("net.bin", "tabia review a.epd --tunables net.bin --plot"),
        ("net.bin", "tabia tune games.bin --eval-file net.bin -o"),
        ("a.epd", "tabia tune-search ./engine.sh --parameters a.epd --plot"),
        ("a.epd", "tabia tune-search './engine.sh --tunables a.epd' -o"),
        ("a.epd", "tabia set-defaults a.epd"),
    ];
    for (file, command) in commands {
        shell.succeed(&format!("ln -sf {file} soft; ln -f {file} hard"));
        for name in [file, &format!("\"$PWD/sub/../{file}\""), &format!("sub/up/{file}"), "soft", "hard"] {
            shell.refuse(&format!("{command} {name}"), "named twice");
        }
    }
}

#[test]
fn two_outputs_are_told_apart_before_either_exists() {
    let shell = Shell::with("games.bin");
    shell.succeed("mkdir sub; ln -s new dangling; cp games.bin out.resume");
    for outputs in ["-o new --plot sub/../new", "-o dangling --checkpoint new", "-o - --plot /dev/stdout"] {
        shell.refuse(&format!("tabia train games.bin {outputs}"), "named twice");
    }
    shell.refuse("tabia label out.resume -o out", "named twice");
    shell.refuse("tabia tune-search ./engine -o new --plot new.csv.resume", "named twice");
}

#[test]
fn an_input_is_never_written_to_through_a_redirection() {
    let shell = Shell::with("games.pgn games.bin");
    shell.refuse("tabia positions games.pgn >> games.pgn", "also standard output");
    shell.refuse("tabia positions - < games.pgn >> games.pgn", "also standard output");
    shell.refuse("tabia shuffle games.bin -o - >> games.bin", "also standard output");
    for command in ["analyse --weights", "suite - --tunables", "bench --eval-file", "--weights", "network"] {
        shell.refuse(&format!("tabia {command} games.bin >> games.bin"), "also standard output");
    }
    assert!(!shell.run("tabia label games.bin -o log 2> log").succeeded);
    assert!(shell.text("log").contains("also standard error"));
}

#[test]
fn data_and_weights_can_still_be_updated_in_place() {
    let shell = Shell::with("games.bin tuned.weights");
    shell.succeed("echo '# Only the old file has this.' >> tuned.weights");
    let before = ["games.bin", "tuned.weights"].map(|name| (name, shell.read(name)));
    shell.succeed("tabia shuffle games.bin -o ./games.bin");
    shell.succeed(
        "tabia tune games.bin --weights tuned.weights --zero-defaults --scale 90 --epochs 3 -o tuned.weights",
    );
    assert!(before.iter().all(|(name, bytes)| shell.read(name) != *bytes));
}

#[test]
fn every_output_goes_through_links_pipes_and_standard_output_and_replaces_none_of_them() {
    for command in WRITERS {
        let shell = Shell::with("games.bin");
        shell.succeed(&format!(
            "mkdir sub; : > sub/old; chmod 640 sub/old; ln -s old sub/near; ln -s sub/near link; ln -s sub/new dangling
             mkfifo fifo; cat fifo > from-fifo &
             for name in plain link dangling fifo /dev/null; do {command} $name; done; wait
             {command} - | cat > piped
             {{ printf before; {command} -; printf after; }} > shared"
        ));
        let expected = shell.read("plain");
        assert!(!expected.is_empty());
        for name in ["sub/old", "sub/new", "from-fifo", "piped"] {
            assert!(shell.read(name) == expected, "{command}: {name}");
        }
        assert!(shell.read("shared") == [b"before", &*expected, b"after"].concat(), "{command}");
        let kind = |name| shell.path(name).symlink_metadata().unwrap().file_type();
        assert!(kind("link").is_symlink() && kind("dangling").is_symlink() && kind("fifo").is_fifo());
        assert_eq!(shell.path("sub/old").metadata().unwrap().permissions().mode() & 0o777, 0o640);
        assert!(!shell.names().iter().any(|name| name.starts_with(['-', '.']) || name == "fifo.resume"));
    }
}

#[test]
fn a_place_where_no_file_can_be_is_refused_before_the_work() {
    let shell = Shell::with("games.bin");
    shell.succeed("mkdir folder; ln -s loop loop; ln -s missing/file astray; mkfifo fifo");
    for command in WRITERS {
        for name in ["folder", "missing/file", "missing/", "loop", "astray", "games.bin/file"] {
            assert_eq!(shell.refuse(&format!("{command} {name}"), name).output, "");
        }
    }
    shell.refuse("tabia train games.bin -o net.bin --checkpoint fifo", "plain file");
}

#[test]
fn a_file_that_only_has_the_name_of_a_resume_file_is_left_alone() {
    let shell = Shell::with("games.bin");
    shell.succeed(": > out; echo 'my curriculum vitae' > out.resume");
    shell.refuse("tabia label games.bin -o out", "not a resume file");
    shell.succeed("printf 'tabia resume file 3\\tnew\\n' > out.resume");
    shell.refuse("tabia label games.bin -o out", "later version");
}

#[test]
fn a_reader_who_leaves_early_causes_no_error() {
    let shell = Shell::with("games.bin");
    assert_eq!(shell.succeed("tabia datagen - --nodes 10 | head -c 32 > first").errors, "");
}

/// Starts `tabia` with these arguments, and returns once `is_under_way`.
fn start(shell: &Shell, arguments: &str, is_under_way: impl Fn() -> bool) -> Child {
    let mut child =
        shell.command(&format!("exec \"$TABIA\" {arguments}")).stdout(Stdio::null()).spawn().unwrap();
    while !is_under_way() {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(1));
    }
    child
}

#[test]
fn an_output_is_reserved_from_the_start_of_the_work_until_its_job_ends_or_is_killed() {
    let shell = Shell::with("games.bin");
    // The pipe has no writer, so the job waits for its data.
    shell.succeed("mkfifo data");
    let mut child = start(&shell, "train data -o out", || shell.path(".out.tabia-lock").exists());
    let runs = WRITERS.map(|command| shell.run(&format!("{command} out")));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(runs.iter().all(|run| run.errors.contains("being written by another job")), "{runs:?}");
    shell.succeed("tabia shuffle games.bin -o out");
    assert_eq!(shell.names(), ["data", "games.bin", "out"]);
}

#[test]
fn the_output_of_a_running_job_is_not_replaced_or_shared_by_any_name() {
    let shell = Shell::with("games.bin");
    let has_begun = || shell.path("out.bin").metadata().is_ok_and(|metadata| metadata.len() > 0);
    let mut child = start(&shell, "datagen out.bin --nodes 10", has_begun);
    let runs = [
        "ln -s out.bin link; tabia datagen link --nodes 10 -p 1",
        "tabia shuffle games.bin -o link",
        "ln out.bin hard; tabia label games.bin -o hard",
        "tabia explain --svg out.bin.resume",
    ]
    .map(|script| shell.run(script));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(runs.iter().all(|run| run.errors.contains("being written by another job")), "{runs:?}");
}
