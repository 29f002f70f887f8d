#!/usr/bin/env bash
# Builds the page as static files in target/web/site, and serves them to this machine alone.
#
#     examples/web/run.sh [PORT | --build]
set -euo pipefail
cd "$(dirname "$0")"
wasm=wasm32-unknown-unknown
export CARGO_TARGET_DIR=$PWD/../../target/web
site=$CARGO_TARGET_DIR/site

cargo build --locked -p bindings

# Rust's library for WebAssembly comes from rustup or, failing that, from conda-forge with a compiler of its own.
toolchain=$CARGO_TARGET_DIR/rust
if [ ! -d "$toolchain" ] && [ ! -d "$(rustc --print target-libdir --target $wasm)" ] && ! rustup target add $wasm; then
    version=$(rustc --version | cut -d ' ' -f 2)
    micromamba create -qy -p "$toolchain" -c conda-forge rust{,-std-$wasm}="$version"
fi
PATH=$toolchain/bin:$PATH CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc cargo build --locked --release --target $wasm

rm -rf "$site"
"$CARGO_TARGET_DIR/debug/bindings" "$CARGO_TARGET_DIR/$wasm/release/tabia_web.wasm" "$site"
cp page/* "$site"
cp ../../crates/nnue/networks/tabia.bin "$site/network.bin"
{ echo '<svg xmlns="http://www.w3.org/2000/svg">' && cat ../../crates/formats/src/svg/pieces.svg && echo '</svg>'; } > "$site/pieces.svg"

# The service worker needs the names of the files, and a browser installs it again only if its text changes.
{
    echo "const FILES = [\"./\", $(cd "$site" && ls | grep -vx -e network.bin -e offline.js | xargs printf '"%s", ')];"
    echo "const VERSION = \"$(cat "$site"/* | cksum)\";"
    cat page/offline.js
} > "$site.js"
mv "$site.js" "$site/offline.js"

[ "${1:-}" = --build ] || exec python3 -m http.server --bind 127.0.0.1 --directory "$site" "${1:-8000}"
