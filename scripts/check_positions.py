#!/usr/bin/env python3
"""Compares `tabia positions` with python-chess on PGN files, and prints how many times faster it is.

    check_positions.py target/release/tabia games/*.pgn

With no files, it takes those of ../shared/data/pgn. Needs python-chess (pip install chess).
"""

from __future__ import annotations

import argparse
import itertools
import subprocess
import sys
import time
from pathlib import Path

import chess
import chess.pgn

PUBLIC_FILES = Path(__file__).absolute().parents[2] / "shared" / "data" / "pgn"


class MainLine(chess.pgn.BaseVisitor["MainLine"]):
    """The FENs of one game's main line, mended where python-chess and Tabia are known to differ."""

    def __init__(self) -> None:
        self.fens: list[str] = []
        self.tags: dict[str, str] = {}
        self.refused = False

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        if tagname in self.tags:  # python-chess runs games that have no moves together
            self.fens.append(self.tags.get("FEN", chess.STARTING_FEN))
            self.tags.clear()
        self.tags[tagname] = tagvalue

    def begin_variation(self) -> chess.pgn.SkipType:
        return chess.pgn.SKIP

    def visit_board(self, board: chess.Board) -> None:
        self.refused |= board.uci_variant != "chess"
        self.fens.append(board.fen())

    def handle_error(self, error: Exception) -> None:
        self.refused = True

    def result(self) -> MainLine:
        is_lone_result = not self.tags and len(self.fens) == 1  # python-chess makes a game of it
        if self.refused or is_lone_result:
            self.fens.clear()
        return self


def reference(path: Path) -> tuple[list[str], bool]:
    """The positions that Tabia should print, and whether it should report a game."""
    fens: list[str] = []
    refused = False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        while game := chess.pgn.read_game(file, Visitor=MainLine):
            fens += game.fens
            refused |= game.refused
    return fens, refused


def difference(ours: subprocess.CompletedProcess[bytes], fens: list[str], refused: bool) -> str | None:
    for number, (got, expected) in enumerate(itertools.zip_longest(ours.stdout.decode().splitlines(), fens), 1):
        if got != expected:
            return f"position {number} is {got}, and python-chess has {expected}"
    if (ours.returncode != 0) != refused:
        return f"unexpected exit status {ours.returncode}: {ours.stderr.decode().strip()}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tabia", help="the tabia binary")
    parser.add_argument("files", nargs="*", type=Path, default=sorted(PUBLIC_FILES.glob("*.pgn")))
    arguments = parser.parse_args()
    if not arguments.files:
        parser.error(f"name some PGN files: there are none in {PUBLIC_FILES}")

    our_seconds = their_seconds = 0.0
    positions = failures = 0
    for path in arguments.files:
        start = time.perf_counter()
        ours = subprocess.run([arguments.tabia, "positions", path], capture_output=True, check=False)
        middle = time.perf_counter()
        fens, refused = reference(path)
        our_seconds += middle - start
        their_seconds += time.perf_counter() - middle
        fault = difference(ours, fens, refused)
        print(f"{path.name}: {fault or f'{len(fens)} positions agree'}")
        positions += len(fens)
        failures += fault is not None

    print(f"{failures} of {len(arguments.files)} files differ, over {positions} positions")
    ratio = their_seconds / our_seconds
    print(f"tabia {our_seconds:.3f} s, python-chess {their_seconds:.3f} s: {ratio:.0f} times as fast")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
