#!/usr/bin/env bash
# Checks Tabia for other machines, with the oldest Rust that it supports.
# It needs micromamba, Node, and Debian's qemu-user and gcc-aarch64-linux-gnu.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
arm=aarch64-unknown-linux-gnu wasm=wasm32-unknown-unknown windows=x86_64-pc-windows-msvc apple=aarch64-apple-darwin
version=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)

echo "== This machine"
cargo build --quiet --locked --release -p tabia-cli

toolchain=${TABIA_TOOLCHAIN:-$root/target/rust-$version}
[ -d "$toolchain" ] ||
    micromamba create -qy -p "$toolchain" -c conda-forge rust{,-std-$arm,-std-$wasm,-std-$windows,-std-$apple}="$version"
export PATH="$toolchain/bin:$PATH" CARGO_TARGET_DIR="$root/target/machines" CARGO_INCREMENTAL=0
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
rustc --version | grep -F "$version"

echo "== aarch64 gives the same bench counts"
cargo build --quiet --locked --release -p tabia-cli --target $arm
for evaluator in machine nnue; do
    count() { "$@" bench --evaluator $evaluator | tail -n 1 | cut -d ' ' -f 1; }
    here=$(count target/release/tabia)
    there=$(count qemu-aarch64 -L /usr/aarch64-linux-gnu "$CARGO_TARGET_DIR/$arm/release/tabia")
    echo "$evaluator: $here and $there"
    [ "$here" = "$there" ]
done

echo "== aarch64 passes the tests of what differs there"
CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu" \
    cargo test --quiet --locked --release --tests -p tabia-nnue -p tabia-syzygy --features embedded --target $arm

echo "== Windows and macOS type-check"
cargo check --quiet --locked -p tabia -p tabia-cli --all-features --target $windows --target $apple

echo "== Each feature builds alone"
for manifest in crates/*/Cargo.toml; do
    for feature in "" $(sed -n '/^\[features]/,/^$/s/^\([a-z-]*\) = .*/\1/p' "$manifest" | grep -vx default); do
        cargo check --quiet --locked --manifest-path "$manifest" --no-default-features --features "$feature"
    done
done

# Makes a library outside the workspace, of this type and with these features, from standard input.
library() {
    mkdir -p "$CARGO_TARGET_DIR/$1/src" && cd "$CARGO_TARGET_DIR/$1" && cat > src/lib.rs && cp "$root/Cargo.lock" .
    cat > Cargo.toml <<MANIFEST
workspace = {}
package = { name = "$1", edition = "2024" }
lib.crate-type = ["$2"]
profile.dev.panic = "abort"
dependencies.tabia = { path = "$root/crates/tabia", default-features = false, features = [$3] }
MANIFEST
}

echo "== The board needs no std"
library bare staticlib '"serde"' <<'RUST'
#![no_std]
pub use tabia::Board;

// This would clash with the one in std, if any dependency brought that in.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
RUST
cargo check --quiet

echo "== WebAssembly finds a mate, and ends a timed search"
library mate cdylib '"search", "eval-machine"' <<'RUST'
use tabia::{Limits, Searcher};

#[unsafe(no_mangle)]
pub extern "C" fn mate() -> i32 {
    let board: tabia::Board = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1".parse().unwrap();
    let mut searcher = Searcher::default();
    searcher.search(tabia::Board::start(), &Limits::new().time(std::time::Duration::from_millis(50)));
    searcher.clear();
    searcher.search(board, &Limits::new().mate(2)).score().mate_moves().unwrap_or(0)
}
RUST
cargo build --quiet --release --target $wasm
timeout 60 node -e '
    const compiled = new WebAssembly.Module(require("fs").readFileSync(process.argv[1]));
    const moves = new WebAssembly.Instance(compiled).exports.mate();
    console.log(`mate in ${moves}`);
    process.exit(moves === 2 ? 0 : 1);
' "$CARGO_TARGET_DIR/$wasm/release/mate.wasm"
echo "== All passed"
