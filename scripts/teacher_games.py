#!/usr/bin/env python3
"""Has a UCI engine play itself, and prints the quiet positions as `FEN | score | result`.

    teacher_games.py stockfish --seed 1 --games 20000 > games.txt

Score and result are from White's view. Needs python-chess (pip install chess).
"""

from __future__ import annotations

import argparse
import random
import subprocess

import chess

BALANCED = 200  # an opening with a larger score is thrown away
DECIDED = 900  # a game ends once the score has stayed above this ...
DECIDED_PLIES = 4  # ... for this long
DEAD = 3  # or, late in the game, below this ...
DEAD_PLIES = 16  # ... for this long
MATE = 30000


class Teacher:
    """A bare UCI client: python-chess's own would take longer than these short searches."""

    def __init__(self, command: str, depth: int) -> None:
        process = subprocess.Popen([command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
        assert process.stdin and process.stdout
        self.input, self.output, self.depth = process.stdin, process.stdout, depth
        self.input.write("setoption name Hash value 2\n")

    def search(self, fen: str, moves: list[str]) -> tuple[chess.Move, int]:
        """The best move, and its score for the side to move."""
        self.input.write(f"position fen {fen} moves {' '.join(moves)}\ngo depth {self.depth}\n")
        scored = ""
        for line in self.output:
            if line.startswith("bestmove"):
                unit, value = scored.split(" score ")[1].split()[:2]
                score = int(value) if unit == "cp" else MATE if int(value) > 0 else -MATE
                return chess.Move.from_uci(line.split()[1]), score
            if " score " in line:
                scored = line
        raise EOFError("the teacher exited")


def random_opening(generator: random.Random) -> chess.Board:
    board = chess.Board()
    for _ in range(generator.randint(4, 9)):
        if moves := list(board.legal_moves):
            board.push(generator.choice(moves))
    return board


def play(teacher: Teacher, board: chess.Board) -> list[str]:
    """The lines of one game."""
    kept: list[str] = []
    moves: list[str] = []  # since `start`, the position after the last capture or pawn move
    scores: list[int] = []
    start, result = "", 0.5
    while any(board.legal_moves) and board.halfmove_clock < 60 and not board.is_repetition():
        fen = board.fen()
        if not start or board.halfmove_clock == 0:
            start, moves = fen, []
        move, score = teacher.search(start, moves)
        score = score if board.turn == chess.WHITE else -score
        if not scores and abs(score) > BALANCED:
            return []
        scores.append(score)
        latest = scores[-DECIDED_PLIES:]
        if abs(score) == MATE or min(latest) > DECIDED or max(latest) < -DECIDED:
            result = float(score > 0)
            break
        if board.ply() > 70 and max(map(abs, scores[-DEAD_PLIES:])) < DEAD:
            break
        if not (board.is_check() or board.is_capture(move) or move.promotion):
            kept.append(f"{fen} | {score}")
        board.push(move)
        moves.append(move.uci())
    return [f"{line} | {result}" for line in kept]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("engine")
    parser.add_argument("--games", type=int, default=20000)
    parser.add_argument("--depth", type=int, default=6)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    teacher, generator = Teacher(arguments.engine, arguments.depth), random.Random(arguments.seed)
    for _ in range(arguments.games):
        if lines := play(teacher, random_opening(generator)):
            print("\n".join(lines), flush=True)


if __name__ == "__main__":
    main()
