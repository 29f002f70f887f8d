#!/usr/bin/env python3
"""Measures what each heuristic of the search is worth: the engine without it plays the engine, at equal nodes.

    ablate.py target/release/tabia --book unbalanced.epd

It prints a Markdown table. The games are kept in a folder, so the same command goes on after a stop.
"""

from __future__ import annotations

import argparse
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]


def flags(engine: str) -> list[str]:
    """The flags that are on by default."""
    options = subprocess.run([engine], input="uci all\n", capture_output=True, text=True, check=True).stdout
    return [flag.upper() for flag in re.findall(r"option name use_(\w+) type check default true", options)]


def elo_without(flag: str, arguments: argparse.Namespace) -> str:
    engine = arguments.engine
    command = [engine, "match", f"{engine},use_{flag.lower()}=false", engine, "--adjudicate"]
    command += [f"--{name}={getattr(arguments, name)}" for name in ("nodes", "pairs", "concurrency")]
    command += [f"--pgn={arguments.folder / flag.lower()}.pgn"] + ([f"--book={arguments.book}"] if arguments.book else [])
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    found = re.findall(r"\bElo +(\S+ \[.*?\])", run.stdout)
    if run.returncode or not found:
        raise SystemExit(f"error: the match without {flag} gave no result\n{run.stdout}{run.stderr[-2000:]}")
    return str(found[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine", help="the tabia command")
    parser.add_argument("flags", nargs="*", type=str.upper, help="flags of Heuristics; by default all that are on")
    parser.add_argument("--book", help="openings; by default random ones")
    parser.add_argument("--nodes", type=int, default=40_000, help="for each move")
    parser.add_argument("--pairs", type=int, default=100, help="for each flag")
    parser.add_argument("--concurrency", type=int, default=2)
    parser.add_argument("--folder", type=Path, default=ROOT / "target/ablation", help="for the games")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    print("| Without | Elo |\n|---|---|")
    for flag in arguments.flags or flags(arguments.engine):
        print(f"| `{flag}` | {elo_without(flag, arguments)} |", flush=True)


if __name__ == "__main__":
    main()
