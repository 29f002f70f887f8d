#!/usr/bin/env python3
"""Compares tabia-syzygy with python-chess on seeded random positions from every table.

    cargo build --release -p tabia-syzygy --example probe
    check_syzygy.py target/release/examples/probe --positions 1000000 --cache target/syzygy

WDL and DTZ must be equal. At every tenth position python-chess also judges each legal move, and the root may keep
none that loses the result. The reference is slow, so --cache keeps its answers, and a stopped run goes on from
them. PyPy runs it several times as fast. Needs python-chess (pip install chess).
"""

from __future__ import annotations

import argparse
import collections
import json
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import chess
import chess.syzygy

PUBLIC_FOLDERS = [Path(__file__).absolute().parents[2] / "shared" / "data" / name for name in ("syzygy", "syzygy5")]
BATCH = 1000
ROOT_EVERY = 10
EN_PASSANT_SHARE = 0.15
WIN = 2


class Expected(NamedTuple):
    """What python-chess says of a position."""

    fen: str
    wdl: int
    dtz: int
    # Each legal move's WDL, and its result once the move itself is on the fifty-move clock. Only for roots.
    moves: dict[str, tuple[int, int]]


class Answer(NamedTuple):
    """What the example `probe` says of it, as printed."""

    wdl: str
    dtz: str
    by_distance: str
    by_result: str


def ask(probe: str, folders: list[Path], fens: list[str], *flags: str) -> list[Answer]:
    command: list[str | Path] = [probe, *flags, *folders]
    output = subprocess.run(command, input="\n".join(fens), stdout=subprocess.PIPE, text=True, check=True)
    answers = [Answer(*line.split("\t")) for line in output.stdout.splitlines()]
    if len(answers) != len(fens):
        sys.exit(f"{len(answers)} answers to {len(fens)} positions")
    return answers


def random_position(material: str, rng: random.Random) -> chess.Board:
    """A legal position with this material, either way round, and either side to move."""
    first, second = material.split("v")
    while True:
        board = chess.Board.empty()
        letters = first + second.lower() if rng.random() < 0.5 else first.lower() + second
        for letter, square in zip(letters, rng.sample(chess.SQUARES, len(letters))):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        board.turn = rng.random() < 0.5
        if board.is_valid():
            return board


def en_passant_position(material: str, rng: random.Random) -> chess.Board:
    """A position just before or just after a double step that can be taken in passing."""
    while True:
        board = random_position(material, rng)
        pawn, taker = (rng.choice(list(board.pieces(chess.PAWN, side))) for side in (board.turn, not board.turn))
        start = chess.square(rng.randrange(8), 1 if board.turn else 6)
        step = chess.Move(start, start + (16 if board.turn else -16))
        beside = step.to_square + rng.choice((-1, 1))
        men = board.piece_map()
        if start in men or beside in men:
            continue
        men[start], men[beside] = men.pop(pawn), men.pop(taker)
        board.set_piece_map(men)
        if board.is_valid() and board.is_legal(step):
            after = board.copy()
            after.push(step)
            if after.has_legal_en_passant():
                return rng.choice((board, after))


def result(wdl: int) -> int:
    """1, 0 or -1, under the fifty-move rule."""
    return int(wdl / WIN)


def judge(tables: chess.syzygy.Tablebase, board: chess.Board, move: chess.Move) -> tuple[int, int]:
    board.push(move)
    wdl = -tables.probe_wdl(board)
    # No distance with fewer than five men comes near the limit.
    may_be_late = result(wdl) != 0 and board.halfmove_clock > 0 and chess.popcount(board.occupied) >= 5
    is_late = may_be_late and abs(tables.probe_dtz(board)) >= 100
    board.pop()
    return wdl, 0 if is_late else result(wdl)


def work_out(batch: int, tables: chess.syzygy.Tablebase, materials: list[str]) -> Iterator[Expected]:
    rng = random.Random(batch)
    opposed_pawns = [material for material in materials if all("P" in side for side in material.split("v"))]
    for number in range(BATCH):
        if opposed_pawns and rng.random() < EN_PASSANT_SHARE:
            board = en_passant_position(rng.choice(opposed_pawns), rng)
        else:
            board = random_position(rng.choice(materials), rng)
        moves = list(board.legal_moves) if number % ROOT_EVERY == 0 else []
        judged = {move.uci(): judge(tables, board, move) for move in moves}
        yield Expected(board.fen(), tables.probe_wdl(board), tables.probe_dtz(board), judged)


def batches(count: int, folders: list[Path], cache: Path | None) -> Iterator[list[Expected]]:
    materials = sorted({path.stem for folder in folders for path in folder.glob("*.rtbw")})
    with chess.syzygy.Tablebase(max_fds=None) as tables:
        for folder in folders:
            tables.add_directory(str(folder))
        for batch in range(count):
            path = cache / f"{len(materials)}-tables-{batch}.json" if cache else None
            if path and path.exists():
                yield [Expected(*fields) for fields in json.loads(path.read_text())]
                continue
            expected = list(work_out(batch, tables, materials))
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.with_suffix(".part").write_text(json.dumps(expected))
                path.with_suffix(".part").replace(path)
            yield expected


def faults(expected: Expected, answer: Answer) -> Iterator[str]:
    if (answer.wdl, answer.dtz) != (str(expected.wdl), str(expected.dtz)):
        yield f"WDL {answer.wdl} and DTZ {answer.dtz}, for {expected.wdl} and {expected.dtz}"
    if not expected.moves:
        return
    verdict = ("Loss", "Draw", "Win")[result(expected.wdl) + 1]
    holding = {move for move, (_, held) in expected.moves.items() if held == result(expected.wdl)}
    said, *kept = answer.by_distance.split()
    if said != verdict or not kept or not holding.issuperset(kept):
        yield f"with DTZ: {answer.by_distance}, for a {verdict} by {sorted(holding)}"
    best_wdl = max(wdl for wdl, _ in expected.moves.values())
    best = {move for move, (wdl, _) in expected.moves.items() if wdl == best_wdl}
    said, *kept = answer.by_result.split()
    if said != verdict or set(kept) != best:
        yield f"with WDL alone: {answer.by_result}, for a {verdict} by {sorted(best)}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("probe", help="the example `probe` of tabia-syzygy")
    parser.add_argument("--positions", type=int, default=BATCH, help=f"rounded up to a multiple of {BATCH}")
    parser.add_argument("--cache", type=Path, help="a folder for python-chess's answers")
    parser.add_argument("--tables", nargs="+", type=Path, default=PUBLIC_FOLDERS, metavar="FOLDER")
    arguments = parser.parse_args()

    counts: collections.Counter[str] = collections.Counter()
    failures = 0
    for batch in batches(-(-arguments.positions // BATCH), arguments.tables, arguments.cache):
        for expected, answer in zip(batch, ask(arguments.probe, arguments.tables, [each.fen for each in batch])):
            for fault in faults(expected, answer):
                print(f"{expected.fen}: {fault}")
                failures += 1
            counts["positions"] += 1
            counts["with an en passant capture"] += expected.fen.split()[3] != "-"
            counts["cursed or blessed"] += abs(expected.wdl) == 1
            counts["roots"] += bool(expected.moves)
    print(f"{failures} differences: " + ", ".join(f"{count} {name}" for name, count in counts.items()))
    return 1 if failures or not counts else 0


if __name__ == "__main__":
    sys.exit(main())
