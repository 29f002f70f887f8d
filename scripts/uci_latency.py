#!/usr/bin/env python3
"""Measures how quickly a UCI engine answers, as a client sees it.

    uci_latency.py target/release/tabia

It prints medians and worst cases, in milliseconds. Run it on an idle machine.
"""

from __future__ import annotations

import argparse
import random
import statistics
import subprocess
import time


class Engine:
    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(self, commands: str, reply: str) -> float:
        """Sends some lines, and returns the seconds until a line begins with `reply`."""
        assert self.process.stdin and self.process.stdout
        start = time.perf_counter()
        self.process.stdin.write(f"{commands}\n".encode())
        self.process.stdin.flush()
        if not any(line.startswith(reply.encode()) for line in self.process.stdout):
            raise SystemExit(f"error: the engine ended before it sent {reply}")
        return time.perf_counter() - start

    def close(self) -> None:
        self.process.communicate(b"quit\n")


def launch(command: list[str]) -> float:
    start = time.perf_counter()
    engine = Engine(command)
    engine.ask("uci", "uciok")
    elapsed = time.perf_counter() - start
    engine.close()
    return elapsed


def stop(engine: Engine, generator: random.Random) -> float:
    engine.ask("position startpos\ngo infinite", "info")
    time.sleep(generator.uniform(0.01, 0.05))
    return engine.ask("stop", "bestmove")


def shortest_move(engine: Engine, plies: int) -> float:
    moves = "g1f3 g8f6 f3g1 f6g8 " * (plies // 4)
    return engine.ask(f"position startpos moves {moves}e2e4\ngo nodes 1", "bestmove")


def show(name: str, seconds: list[float]) -> None:
    print(f"{name:36} median {statistics.median(seconds) * 1000:7.3f}   worst {max(seconds) * 1000:7.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine", nargs="+", help="the engine's command")
    parser.add_argument("--runs", type=int, default=101)
    arguments = parser.parse_args()
    runs, generator = range(max(arguments.runs, 1)), random.Random(1)

    show("uciok after launch", [launch(arguments.engine) for _ in runs])
    engine = Engine(arguments.engine)
    engine.ask("uci\nisready", "readyok")
    show("bestmove after stop", [stop(engine, generator) for _ in runs])
    for plies in (0, 1200):
        show(f"go nodes 1, after {plies + 1} plies", [shortest_move(engine, plies) for _ in runs])
    engine.close()


if __name__ == "__main__":
    main()
