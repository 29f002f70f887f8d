#!/usr/bin/env python3
"""Fits the model behind UCI_ShowWDL to training records, and prints its constants.

    tabia datagen games.bin --positions 30000 --nodes 5000
    fit_wdl.py games.bin

The chance of a win is 1 / (1 + exp((threshold - score) / spread)), and that of a loss is the same for minus the
score. Each of the two constants has a middlegame and an endgame value. Needs SciPy (pip install scipy).
"""

from __future__ import annotations

import argparse
import math
import struct
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from scipy.optimize import minimize  # type: ignore

NO_RESULT = b"n/a"
RECORD = struct.Struct("<Q16shB2x3s")
PHASE_OF_PIECE = [0, 1, 1, 2, 4, 0, 0, 0]
FULL_PHASE = 24
MAX_SCORE = 600  # beyond it, games were adjudicated and say nothing of the curve

Tally = Counter[tuple[int, int, int]]  # by phase, score and result


def tally(path: Path) -> Tally:
    counts: Tally = Counter()
    for _, pieces, score, result, mark in RECORD.iter_unpack(path.read_bytes()):
        phase = sum(PHASE_OF_PIECE[pair & 7] + PHASE_OF_PIECE[pair >> 4 & 7] for pair in pieces)
        if mark != NO_RESULT and abs(score) <= MAX_SCORE:
            counts[min(phase, FULL_PHASE), round(score, -1), result] += 1
    return counts


def surprise(constants: Sequence[float], counts: Tally) -> float:
    """The mean negative log-likelihood of the results."""
    total = 0.0
    for (phase, score, result), count in counts.items():
        share = phase / FULL_PHASE
        threshold, spread = (share * constants[first] + (1 - share) * constants[first + 1] for first in (0, 2))
        win, loss = (1 / (1 + math.exp((threshold - side * score) / spread)) for side in (1, -1))
        total -= count * math.log(max((loss, 1 - win - loss, win)[result], 1e-9))
    return total / counts.total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("records", type=Path)
    counts = tally(parser.parse_args().records)
    fit = minimize(surprise, [100.0] * 4, args=(counts,), method="Nelder-Mead", bounds=[(10, 1000)] * 4)
    print("THRESHOLD ({:.0f}, {:.0f})  SPREAD ({:.0f}, {:.0f})".format(*fit.x))


if __name__ == "__main__":
    main()
