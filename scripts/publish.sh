#!/usr/bin/env bash
# Publishes each crate after those that it depends on. Run it again after a failure: it skips what is already there.
#
# `cargo publish --workspace` would stop at the registry's limit, which is five new crates at once and then one in ten minutes.
set -euo pipefail
[ $# = 0 ] || { echo "$0 takes no arguments, and publishes every crate" >&2 && exit 2; }
cd "$(dirname "$0")/.."

# A line for each crate's dependency on another. A development dependency on a later crate must have no version.
dependencies() {
    for manifest in crates/*/Cargo.toml; do
        cargo tree --locked --manifest-path "$manifest" --all-features --edges normal --depth 1 --prefix none |
            awk 'NR == 1 { crate = $1 } /^tabia/ { print $1, crate }' || exit
    done
}

order=$(dependencies | tsort)
for crate in $order; do
    echo "== $crate"
    until reply=$(cargo publish --locked --package "$crate" 2>&1); do
        case $reply in
            *"already exists"*) echo "It is already published." && break ;;
            *"Too Many Requests"*) echo "The registry asks us to wait ten minutes." && sleep 600 ;;
            *) echo "$reply" >&2 && exit 1 ;;
        esac
    done
done
