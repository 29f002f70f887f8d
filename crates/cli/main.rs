//! The `tabia` program: the stock engine, which has the commands as any other can.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    let name = concat!("Tabia ", env!("CARGO_PKG_VERSION"));
    tabia::EngineBuilder::new(name, "the Tabia project").evalfile(tabia::evalfile!()).run()
}
