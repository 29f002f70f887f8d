#!/usr/bin/env python3
"""Plays fast games under python-chess's rules, and fails if any has a crash, an illegal move or a loss on time.

    check_games.py target/release/tabia --games 2000

Each pair of games draws its own mix of a clock, pondering, two threads, tablebases, Chess960 and the network, and is
played to the end. It reads the test data. Needs python-chess (pip install chess).
"""

from __future__ import annotations

import argparse
import logging
import random
import shlex
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import chess
from chess.engine import EngineError, Limit, SimpleEngine

DATA = Path(__file__).absolute().parents[2] / "shared/data"
# How far a clock may be overstepped, as in `tabia match`: the engines and this script share the cores.
MARGIN = 0.1
# A pair takes a few seconds. python-chess would wait for ever for an engine that hangs on a clock.
TIMEOUT = 60
# The share of the pairs that have each of these.
CONDITIONS = {"pondering": 0.2, "two threads": 0.2, "tablebases": 0.3, "Chess960": 0.3, "network": 0.5}


@dataclass(frozen=True)
class Clock:
    name: str
    seconds: float
    increment: float = 0.0
    moves: int | None = None


CLOCKS = [Clock("increment", 0.4, increment=0.004), Clock("sudden death", 0.5), Clock("moves to go", 0.3, moves=40)]


@dataclass(frozen=True)
class Pair:
    fen: str
    clock: Clock
    conditions: list[str]


class Fault(Exception):
    pass


def draw_pairs(count: int, seed: int) -> list[Pair]:
    chance = random.Random(seed)
    standard, chess960 = ((DATA / f"openings/{name}.epd").read_text().splitlines() for name in ("unbalanced", "dfrc"))
    pairs = []
    for _ in range(count):
        conditions = [name for name, share in CONDITIONS.items() if chance.random() < share]
        book = chess960 if "Chess960" in conditions else standard
        pairs.append(Pair(chance.choice(book), chance.choice(CLOCKS), conditions))
    return pairs


def play_game(white: SimpleEngine, black: SimpleEngine, pair: Pair) -> float:
    """White's score."""
    board, clock = chess.Board(pair.fen, chess960="Chess960" in pair.conditions), pair.clock
    left, game = dict.fromkeys(chess.COLORS, clock.seconds), object()
    while not (board.is_game_over() or board.halfmove_clock >= 100 or board.is_repetition()):
        side = board.turn
        to_go = clock.moves - len(board.move_stack) // 2 % clock.moves if clock.moves else None
        limit = Limit(white_clock=left[chess.WHITE], black_clock=left[chess.BLACK], remaining_moves=to_go)
        limit.white_inc = limit.black_inc = clock.increment
        start = time.monotonic()
        move = (white if side else black).play(board, limit, game=game, ponder="pondering" in pair.conditions).move
        left[side] -= time.monotonic() - start
        if move is None or not board.is_legal(move):
            raise Fault(f"{move} is not legal in {board.fen()}")
        if left[side] < -MARGIN:
            raise Fault(f"a loss on time by {-left[side]:.3f} s in {board.fen()}")
        left[side] = max(left[side], 0) + clock.increment + (clock.seconds if to_go == 1 else 0)
        board.push(move)
    return float(board.turn == chess.BLACK) if board.is_checkmate() else 0.5


def play_pair(commands: list[str], pair: Pair) -> float | str:
    """The first engine's points, or the fault."""
    # python-chess warns of the `info string` that answers SyzygyPath.
    logging.getLogger("chess.engine").setLevel(logging.ERROR)
    try:
        with ExitStack() as stack:
            first, second = (stack.enter_context(SimpleEngine.popen_uci(shlex.split(line))) for line in commands)
            for engine in (first, second):
                watchdog = threading.Timer(TIMEOUT, engine.transport.kill)
                stack.callback(watchdog.cancel)
                watchdog.start()
                engine.configure({"Threads": 2 if "two threads" in pair.conditions else 1})
                engine.configure({"Evaluator": "nnue"} if "network" in pair.conditions else {})
                engine.configure({"SyzygyPath": str(DATA / "syzygy")} if "tablebases" in pair.conditions else {})
                engine.ping()
            return play_game(first, second, pair) + 1 - play_game(second, first, pair)
    except (Fault, EngineError, TimeoutError) as fault:
        return f"{pair}: {fault!r}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("first", help="the tabia command, with any arguments")
    parser.add_argument("second", nargs="?", help="its opponent; by default the same")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--concurrency", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    pairs = draw_pairs(arguments.games // 2, arguments.seed)
    games: Counter[str] = Counter()
    points: Counter[str] = Counter()
    faults = 0
    with ProcessPoolExecutor(arguments.concurrency) as pool:
        play = partial(play_pair, [arguments.first, arguments.second or arguments.first])
        for pair, result in zip(pairs, pool.map(play, pairs), strict=True):
            if isinstance(result, str):
                print(result, flush=True)
                faults += 1
                continue
            for name in ("all", pair.clock.name, *pair.conditions):
                games[name] += 2
                points[name] += round(2 * result)
    for name, count in games.most_common():
        print(f"{name}: {count} games, in which the first engine has {points[name] / count / 2:.1%}")
    if faults or not games:
        sys.exit(f"error: {faults} of {len(pairs)} pairs had a fault")


if __name__ == "__main__":
    main()
