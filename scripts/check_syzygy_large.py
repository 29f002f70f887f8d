#!/usr/bin/env python3
"""Compares tabia-syzygy with python-chess on made-up tables of six and seven men.

    cargo build -p tabia-syzygy --example probe
    check_syzygy_large.py target/debug/examples/probe --all

Real ones are too large to test with. These have the real layout and random values, in a few blocks that the whole
index points into, so two readers agree only if they work out the same index. The order of the men, the order of the
index's digits and the kind of DTZ map are random too. Needs python-chess (pip install chess).
"""

from __future__ import annotations

import argparse
import itertools
import math
import random
import struct
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import chess
import chess.syzygy
from check_syzygy import PUBLIC_FOLDERS, ask, random_position

POSITIONS_EACH = 60
MAGIC = {"rtbw": bytes.fromhex("71e8235d"), "rtbz": bytes.fromhex("d7660ca5")}
# So many that a reader does not hold the index against their lengths. Each is 256 symbols of 256 values.
BLOCKS, BLOCK_BITS, SPAN_BITS = 66_000, 5, 26
DTZ_VALUES = 200
HAS_MAPS, HAS_WIDE_MAPS = 2, 16
PAWN, BLACK = 1, 8


class Layout(NamedTuple):
    """How one subtable numbers its positions."""

    places: list[int]
    pieces: list[int]
    size: int


def random_layout(material: str, file: int, rng: random.Random) -> Layout:
    white, black = ([" PNBRQK".index(letter) for letter in side] for side in material.split("v"))
    groups = [list(run) for _, run in itertools.groupby(white + [code + BLACK for code in black])]
    rng.shuffle(groups)
    pawns = sorted((group for group in groups if group[0] % BLACK == PAWN), key=lambda group: (len(group), group))
    if pawns:
        leaders = pawns[:1]
        size = sum(math.comb(47 - 12 * file - 2 * rank, len(pawns[0]) - 1) for rank in range(6))
    else:
        leaders = [group for group in groups if len(group) == 1][:3]
        size = 31332 if len(leaders) == 3 else 462
    rest = pawns[1:] + [group for group in groups if group not in leaders + pawns]
    pieces = [code for group in leaders for code in group]
    for group in rest:
        size *= math.comb((48 if group in pawns else 64) - len(pieces), len(group))
        pieces += group
    return Layout(rng.sample(range(1 + len(rest)), max(len(pawns), 1)), pieces, size)


def compression(flags: int, values: int, rng: random.Random) -> bytes:
    """Two codes of one bit, each for the top of eight levels of random pairs."""
    width = 16
    pairs = [[width * (level + 1) + rng.randrange(width) for _ in "lr"] for level in range(8) for _ in range(width)]
    pairs += [[rng.randrange(values), 0xFFF] for _ in range(width)]
    sizes = struct.pack("<4BI2B2H", flags, BLOCK_BITS, SPAN_BITS, 0, BLOCKS, 1, 1, 0, len(pairs))
    return sizes + b"".join((left | right << 12).to_bytes(3, "little") for left, right in pairs)


def write_table(path: Path, dtz_side: int, rng: random.Random) -> None:
    material, metric = path.stem, path.suffix[1:]
    is_asymmetric, has_pawns = len(set(material.split("v"))) == 2, "P" in material
    data = bytearray([*MAGIC[metric], (len(material) - 1) << 4 | has_pawns << 1 | is_asymmetric])

    def align(multiple: int) -> None:
        data.extend(bytes(-len(data) % multiple))

    layouts: list[Layout] = []
    for file in range(4 if has_pawns else 1):
        sides = [random_layout(material, file, rng) for _ in range(1 + (is_asymmetric and metric == "rtbw"))]
        low, high = (side.places + side.pieces for side in (sides[0], sides[-1]))
        data.extend(first | second << 4 for first, second in zip(low, high))
        layouts += sides
    align(2)
    all_flags = [dtz_side | rng.randrange(16) << 1 if metric == "rtbz" else 0 for _ in layouts]
    for flags in all_flags:
        data.extend(compression(flags, DTZ_VALUES if metric == "rtbz" else 5, rng))
    for flags in (flags for flags in all_flags if flags & HAS_MAPS for _ in range(4)):
        width, length = 2 if flags & HAS_WIDE_MAPS else 1, DTZ_VALUES + rng.randrange(2)
        align(width)
        data.extend(length.to_bytes(width, "little") + rng.randbytes(length * width))
    align(2)
    for _ in range(sum(-(-layout.size >> SPAN_BITS) for layout in layouts)):
        data.extend(struct.pack("<IH", rng.randrange(1000, BLOCKS - 1000), rng.randrange(1 << 16)))
    data.extend(b"\xff\xff" * BLOCKS * len(layouts))
    align(64)
    data.extend(rng.randbytes(BLOCKS << BLOCK_BITS) * len(layouts) + bytes(16))
    path.write_bytes(data)


def quiet_positions(material: str, rng: random.Random) -> Iterator[chess.Board]:
    """With no capture, a probe reads no other table."""
    while True:
        board = random_position(material, rng)
        if not any(board.generate_legal_captures()):
            yield board


def compare(probe: str, material: str, folder: Path) -> Iterator[tuple[str, str, int]]:
    """Each probe's description, our answer and python-chess's."""
    rng = random.Random(material)
    is_symmetric = len(set(material.split("v"))) == 1
    dtz_side = 0 if is_symmetric else rng.randrange(2)
    for metric in MAGIC:
        write_table(folder / f"{material}.{metric}", dtz_side, rng)
    boards = list(itertools.islice(quiet_positions(material, rng), POSITIONS_EACH))
    answers = ask(probe, [folder, PUBLIC_FOLDERS[0]], [board.fen() for board in boards], "--no-checksums")
    with chess.syzygy.open_tablebase(str(folder)) as tables:
        for board, answer in zip(boards, answers):
            wdl = tables.probe_wdl(board)
            yield f"WDL of {board.fen()}", answer.wdl, wdl
            # Random values cannot bear a search, so DTZ is compared only where it is read straight from the table.
            is_stored = is_symmetric or (board.turn != (chess.syzygy.calc_key(board) == material)) == dtz_side
            if is_stored and (wdl < 0 or wdl > 0 and not board.pieces(chess.PAWN, board.turn)):
                yield f"DTZ of {board.fen()}", answer.dtz, tables.probe_dtz(board)


def shape(material: str) -> str:
    """All that an index depends on: how many pawns each side has, the sizes of the other groups, and symmetry."""
    white, black = material.split("v")
    groups = sorted(side.count(letter) for side in (white, black) for letter in "QRBN")
    return f"{sorted((white.count('P'), black.count('P')))} {groups} {white == black}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("probe", help="the example `probe` of tabia-syzygy")
    parser.add_argument("--all", action="store_true", help="try a material of every shape, and not just ten")
    arguments = parser.parse_args()

    materials = sorted(name for name in chess.syzygy.tablenames(piece_count=7) if len(name) > 6)
    random.Random(1).shuffle(materials)
    materials = list({shape(material): material for material in materials}.values())[: None if arguments.all else 10]
    probes = failures = 0
    for material in materials:
        with tempfile.TemporaryDirectory() as folder:
            for description, ours, theirs in compare(arguments.probe, material, Path(folder)):
                probes += 1
                if ours != str(theirs):
                    print(f"{description}: {ours}, for {theirs}")
                    failures += 1
    print(f"{failures} differences: {probes} probes of {len(materials)} materials")
    return 1 if failures or not probes else 0


if __name__ == "__main__":
    sys.exit(main())
