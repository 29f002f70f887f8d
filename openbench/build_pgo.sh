#!/usr/bin/env bash
# Builds the tabia command with profile-guided optimisation (PGO), as target/pgo/tabia.
# It needs the llvm-profdata of the compiler's own LLVM: `rustup component add llvm-tools`, or set PROFDATA.
# PACKAGE and BINARY name an engine of your own. Arguments go to rustc, for that binary.
set -euo pipefail
package=${PACKAGE:-tabia-cli} binary=${BINARY:-tabia} folder=$PWD/target/pgo
host=$(rustc --print host-tuple)
PATH="$(rustc --print sysroot)/lib/rustlib/$host/bin:$PATH"
profdata=$(command -v "${PROFDATA:-llvm-profdata}") || { echo "error: no llvm-profdata was found" >&2; exit 1; }
extra=("$@")

# With a target named, build scripts and macros get none of the flags, and are built once.
build() {
    RUSTFLAGS="${RUSTFLAGS:-} $1" cargo rustc --release --locked --package "$package" --bin "$binary" \
        --target "$host" --target-dir "$folder" -- ${extra[@]+"${extra[@]}"}
}

engine=$folder/$host/release/$binary
build "-Cprofile-generate=$folder/profiles"
rm -rf "$folder/profiles"
# An engine with no such option says so, and runs its own evaluator again.
for evaluator in machine nnue; do
    "$engine" "setoption name Evaluator value $evaluator" bench quit > /dev/null
done
# What is never run is compiled for size, which would cost perft a fifth of its speed.
"$engine" "go perft 5" quit > /dev/null
"$profdata" merge --output "$folder/merged.profdata" "$folder/profiles"
build "-Cprofile-use=$folder/merged.profdata"
cp "$engine" "$folder/$binary"
