#!/usr/bin/env python3
"""Replays a match's PGN file under python-chess's rules, and fails if any game is unsound.

    replay_pgn.py games.pgn

Every move must be legal, no move may follow the end of a game, and a game whose Termination is `normal` must
end on the board with the result that it claims. Needs python-chess (pip install chess).
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import chess
import chess.pgn


def result_on(board: chess.Board) -> str:
    """The result by the rules, with draws claimed as soon as they are due; `*` while the game goes on."""
    if outcome := board.outcome():
        return outcome.result()
    return "1/2-1/2" if board.halfmove_clock >= 100 or board.is_repetition() else "*"


def flaw(game: chess.pgn.Game) -> str | None:
    """What is wrong with a game, if anything."""
    if game.errors:
        return str(game.errors[0])
    board = game.board()
    for move in game.mainline_moves():
        if result_on(board) != "*":
            return f"{move} is played after the end, in {board.fen()}"
        board.push(move)
    claimed, found = game.headers["Result"], result_on(board)
    expected = claimed if game.headers.get("Termination", "normal") == "normal" else "*"
    if claimed == "*" or found != expected:
        return f"the result is {claimed}, and the board says {found}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pgn", type=Path)
    games = unsound = 0
    with parser.parse_args().pgn.open(encoding="utf-8-sig", errors="replace") as text:
        while (game := chess.pgn.read_game(text)) is not None:
            games += 1
            if reason := flaw(game):
                unsound += 1
                print(f"game {games}: {reason}")
    print(f"{games} games replayed, {unsound} unsound")
    return int(unsound > 0 or games == 0)


if __name__ == "__main__":
    sys.exit(main())
