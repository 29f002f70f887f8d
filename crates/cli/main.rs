//! The `tabia` program.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    tabia::cli::run(tabia::evalfile!())
}
