#!/usr/bin/env python3
"""Gives the command input at each stated limit and past it, under caps on memory and processor time. For Linux.

    check_limits.py target/release/tabia
"""

from __future__ import annotations

import argparse
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20
MEMORY = 1024 * MIB
SECONDS = 10
EPD = "4k3/8/8/8/8/8/8/R3K3 w - -"
WEIGHTS = "tabia-weights 1\n#"


@dataclass
class Case:
    name: str
    # FILE stands for a file of the contents, which are also the standard input.
    arguments: list[str]
    # A number is so many zero bytes.
    contents: str | int
    # What the refusal or warning must say, or None if the input must be taken.
    refusal: str | None


def edges(name: str, arguments: list[str], at: str | int, past: str | int, refusal: str) -> Iterator[Case]:
    yield Case(f"{name}, at the limit", arguments, at, None)
    yield Case(f"{name}, past the limit", arguments, past, refusal)


def game(tags: int = 1, movetext: str = "1. e4") -> str:
    return "".join(f'[T{number} "x"]\n' for number in range(tags)) + f"\n{movetext} *\n"


def cases() -> Iterator[Case]:
    read = ["positions", "FILE"]
    yield from edges("line", read, EPD.ljust(4 * MIB), EPD.ljust(4 * MIB + 1), "4 MiB")
    operations = [EPD + "".join(f" c{number} x;" for number in range(count)) for count in (1000, 1001)]
    yield from edges("EPD operations", read, operations[0], operations[1], "1000")
    yield from edges("PGN tags", read, game(tags=1000), game(tags=1001), "1000")
    nested = [game(movetext="1. e4" + " (1. d4" * depth + ")" * depth) for depth in (1000, 1001)]
    yield from edges("PGN variations", read, nested[0], nested[1], "1000")
    shuffles = "Nf3 Nf6 Ng1 Ng8\n" * 250_000
    yield from edges("PGN moves", read, game(movetext=shuffles), game(movetext=shuffles + "e4"), "1000000")
    comments = [game(movetext="1. e4" + f" {{{'x' * (MIB - 1)}}}\n" * count) for count in (16, 17)]
    yield from edges("PGN text", read, comments[0], comments[1], "16 MiB")

    weights = ["explain", "--weights", "FILE"]
    yield from edges("weights", weights, WEIGHTS.ljust(16 * MIB), WEIGHTS.ljust(16 * MIB + 1), "16 MiB")
    widest = (771 * 8192 + 1) * 2
    network = ["explain", "--eval-file", "FILE"]
    # Zeros load, with a warning that they do not follow the material.
    yield Case("network, at the limit", network, widest, "misread as \"width=8192")
    yield Case("network, past the limit", network, 4096 * MIB, "8192")
    buckets = [*network, "--eval-layout", "king-buckets=20..."]
    yield Case("network with a layout, at the limit", buckets, ((21 * 768 + 3) * 8192 + 1) * 2, "misread")
    yield Case("network with a layout, past the limit", buckets, 256 * MIB + 1, "256 MiB")
    yield Case("book, past the limit", ["setoption name BookFile value FILE"], 2048 * MIB + 16, "2 GiB")
    sample = f"{EPD} [1.0]"
    lines = [f"{sample.ljust(length)}\n{sample}\n" for length in (16 * 1024, 16 * 1024 + 1)]
    yield from edges("training text", ["label", "FILE", "--output", "FILE.bin"], lines[0], lines[1], "16384")

    command = "position startpos moves " + "g1f3 g8f6 f3g1 f6g8 " * 52_000
    commands = [f"{command.ljust(length)}\ngo depth 3\n" for length in (MIB, MIB + 1)]
    yield from edges("UCI line", [], commands[0], commands[1], "1 MiB")
    yield Case("Hash, past the memory", [], "setoption name Hash value 2048\ngo depth 3\n", "2048 MiB")
    yield Case("Threads, past the limit", [], "setoption name Threads value 1025\ngo depth 3\n", "1024")


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def fault(program: Path, case: Case) -> str | None:
    with tempfile.TemporaryDirectory() as folder, open(Path(folder) / "input", "w+") as file:
        if isinstance(case.contents, int):
            file.truncate(case.contents)
        else:
            file.write(case.contents)
        file.seek(0)
        command = [str(program), *(argument.replace("FILE", file.name) for argument in case.arguments)]
        run = subprocess.run(
            command, stdin=file, capture_output=True, text=True, preexec_fn=cap, timeout=60, check=False
        )
    said = run.stderr + "".join(line for line in run.stdout.splitlines() if line.startswith("info string"))
    if case.refusal is None:
        is_right = run.returncode == 0 and not said
    else:
        is_right = run.returncode in (0, 1) and case.refusal in said
    return None if is_right else f"exit status {run.returncode}: {said[:300]!r}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path)
    program = parser.parse_args().program.absolute()
    results = [(case.name, fault(program, case)) for case in cases()]
    for name, result in results:
        print(f"{name}: {result or 'ok'}")
    sys.exit(any(result for _, result in results))


if __name__ == "__main__":
    main()
