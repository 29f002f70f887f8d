#!/usr/bin/env python3
"""Measures what each heuristic of the search is worth, by games at equal nodes.

    ablate.py target/release/tabia --book unbalanced.epd

In each short match both sides lack a few flags, and a logistic regression tells the flags' effects apart. So a game
counts for several flags at once. It prints a Markdown table of the Elo that each flag's absence costs. The games are
kept in a folder, so the same command goes on after a stop. Needs statsmodels (pip install statsmodels).
"""

from __future__ import annotations

import argparse
import math
import random
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import statsmodels.api as sm  # type: ignore

ROOT = Path(__file__).absolute().parents[1]
PAIRS_IN_A_MATCH = 2

# The flags that the first engine lacks, and those that the second does.
Pairing = tuple[list[str], list[str]]


def default_flags(engine: str) -> list[str]:
    options = subprocess.run([engine], input="uci all\n", capture_output=True, text=True, check=True).stdout
    return [flag.upper() for flag in re.findall(r"option name use_(\w+) type check default true", options)]


def pairings(flags: list[str], off: int, rounds: int) -> list[Pairing]:
    """Each round deals all the flags out anew, so that each is missing equally often."""
    dealer, dealt = random.Random(0), []
    for _ in range(rounds):
        order = dealer.sample(flags, len(flags))
        groups = [order[start : start + 2 * off] for start in range(0, len(order), 2 * off)]
        # If both sides always lacked as many, the games would tell only the differences between flags.
        for group in groups:
            cut = dealer.randint(0, len(group))
            dealt.append((group[:cut], group[cut:]))
    return dealt


def play(number: int, pairing: Pairing, arguments: argparse.Namespace) -> list[float]:
    """The first engine's share of the points in each pair of games."""
    engines = [",".join([arguments.engine, *(f"use_{flag.lower()}=false" for flag in off)]) for off in pairing]
    command = [arguments.engine, "match", *engines, "--adjudicate", f"--nodes={arguments.nodes}", f"--seed={number}"]
    command += [f"--pairs={PAIRS_IN_A_MATCH}", f"--pgn={arguments.folder / str(number)}.pgn"]
    command += [f"--book={arguments.book}"] if arguments.book else []
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    found = re.search(r"pairs by points, from 0 to 2: \[(.*)\]", run.stdout)
    if run.returncode or not found:
        raise SystemExit(f"error: match {number} gave no result\n{run.stdout}{run.stderr[-2000:]}")
    return [points / 4 for points, count in enumerate(found[1].split(",")) for _ in range(int(count))]


def print_table(flags: list[str], results: list[tuple[Pairing, float]]) -> None:
    design = [[(flag in first) - (flag in second) for flag in flags] for (first, second), _ in results]
    # A pair's score varies less than a coin's, so the spread is estimated from the games.
    fit = sm.GLM([score for _, score in results], design, family=sm.families.Binomial()).fit(scale="X2")
    print("| Without | Elo |\n|---|---|")
    for effect, interval, flag in sorted(zip(fit.params, fit.conf_int().tolist(), flags)):
        elo, low, high = (round(odds * 400 / math.log(10)) for odds in (effect, *interval))
        print(f"| `{flag}` | {elo:+} [{low:+}, {high:+}] |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine", help="the tabia command")
    parser.add_argument("flags", nargs="*", type=str.upper, help="flags of Heuristics; by default all that are on")
    parser.add_argument("--book", help="openings; by default random ones")
    parser.add_argument("--nodes", type=int, default=40_000, help="for each move")
    parser.add_argument("--pairs", type=int, default=200, help="in which each flag is off on one side")
    parser.add_argument("--off", type=int, default=2, help="the flags that a side lacks, on average")
    parser.add_argument("--concurrency", type=int, default=2)
    parser.add_argument("--folder", type=Path, default=ROOT / "target/ablation", help="for the games")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    flags = arguments.flags or default_flags(arguments.engine)
    matches = pairings(flags, arguments.off, math.ceil(arguments.pairs / PAIRS_IN_A_MATCH))
    with ThreadPoolExecutor(arguments.concurrency) as pool:
        scores = pool.map(lambda number: play(number, matches[number], arguments), range(len(matches)))
        print_table(flags, [(pairing, score) for pairing, pairs in zip(matches, scores) for score in pairs])


if __name__ == "__main__":
    main()
