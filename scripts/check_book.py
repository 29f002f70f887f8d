#!/usr/bin/env python3
"""Checks that python-chess reads the moves and weights from a book of `tabia book` that it counts in the games itself.

    scripts/check_book.py target/release/tabia
"""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import chess
import chess.pgn
import chess.polyglot

DATA = Path(__file__).parent / "../../shared/data/pgn"
# Each file with the plies that are taken, and the games that a move needs.
CASES = [("lichess_db_1000k.pgn", 16, 2), ("kasparov-deep-blue-1997.pgn", 200, 1), ("cutechess-fischerrandom.pgn", 200, 1)]
HALF_POINTS_OF_WHITE = {"1-0": 2, "0-1": 0}


def check(tabia: str, path: Path, plies: int, min_games: int) -> None:
    boards: dict[int, chess.Board] = {}
    games: defaultdict[int, Counter[chess.Move]] = defaultdict(Counter)
    points: defaultdict[int, Counter[chess.Move]] = defaultdict(Counter)
    with path.open(encoding="utf-8") as stream:
        while game := chess.pgn.read_game(stream):
            board, seen = game.board(), set()
            white = HALF_POINTS_OF_WHITE.get(game.headers["Result"], 1)
            for move in islice(game.mainline_moves(), plies):
                key = chess.polyglot.zobrist_hash(board)
                if (key, move) not in seen:
                    seen.add((key, move))
                    boards[key] = board.copy(stack=False)
                    games[key][move] += 1
                    points[key][move] += white if board.turn == chess.WHITE else 2 - white
                board.push(move)
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder) / "book.bin"
        subprocess.run([tabia, "book", str(path), "-o", str(book), f"--plies={plies}", f"--min-games={min_games}"], check=True)
        with chess.polyglot.open_reader(book) as reader:
            count = 0
            for key, board in boards.items():
                expected = {move: weight for move, weight in points[key].items() if weight and games[key][move] >= min_games}
                assert {entry.move: entry.weight for entry in reader.find_all(board)} == expected, board.fen()
                count += len(expected)
            assert count == len(reader) > 0
    print(f"{path.name}: {count} moves agree")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tabia")
    tabia = parser.parse_args().tabia
    for name, plies, min_games in CASES:
        check(tabia, DATA / name, plies, min_games)


if __name__ == "__main__":
    main()
