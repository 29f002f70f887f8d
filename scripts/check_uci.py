#!/usr/bin/env python3
"""Drives an engine with python-chess as the client: play, pondering, MultiPV and Chess960.

    check_uci.py target/release/tabia

It takes a few seconds, and fails at the first fault. Needs python-chess (pip install chess).
"""

from __future__ import annotations

import argparse
import logging
import sys

import chess
from chess.engine import INFO_ALL, Limit, SimpleEngine


class Complaints(logging.Handler):
    """python-chess only logs what it cannot parse, such as an illegal line of play."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def require(condition: bool, fault: str) -> None:
    if not condition:
        sys.exit(f"error: {fault}")


def play(engine: SimpleEngine, board: chess.Board, limit: Limit, ponder: bool = False) -> chess.Move | None:
    """Plays the engine's move, and returns the reply that it expects."""
    result = engine.play(board, limit, info=INFO_ALL, ponder=ponder)
    if result.move is None or result.move not in board.legal_moves:
        sys.exit(f"error: {result.move} is not legal in {board.fen()}")
    require("score" in result.info, f"no score in {board.fen()}")
    require(result.info.get("pv", [])[:1] == [result.move], f"the line does not begin with the move in {board.fen()}")
    board.push(result.move)
    return result.ponder


def check_game(engine: SimpleEngine, board: chess.Board) -> str:
    while not board.is_game_over() and board.ply() < 200:
        play(engine, board, Limit(nodes=2000))
    return f"{board.ply()} plies"


def check_pondering(engine: SimpleEngine) -> str:
    board, hits, misses = chess.Board(), 0, 0
    limit = Limit(white_clock=0.6, black_clock=0.6, white_inc=0.01, black_inc=0.01)
    while board.fullmove_number <= 16 and not board.is_game_over():
        expected = play(engine, board, limit, ponder=True)
        others = [move for move in board.legal_moves if move != expected]
        if others and (expected is None or board.fullmove_number % 3 == 0):
            board.push(others[0])
            misses += 1
        elif expected is not None:
            board.push(expected)
            hits += 1
    require(hits > 0 and misses > 0, "pondering was not tried with both a hit and a miss")
    return f"{hits} hits, {misses} misses"


def check_multipv(engine: SimpleEngine) -> str:
    for fen, wanted in [(chess.STARTING_FEN, 5), ("7k/8/8/8/8/8/P7/K7 w - - 0 1", 4)]:
        lines = engine.analyse(chess.Board(fen), Limit(depth=7), multipv=5)
        scores = [line["score"].relative for line in lines]
        require(len({line["pv"][0] for line in lines}) == len(lines) == wanted, f"not {wanted} lines in {fen}")
        require(scores == sorted(scores, reverse=True), f"the lines are out of order in {fen}")
        require({line["depth"] for line in lines} == {7}, f"the lines are not of one depth in {fen}")
    with engine.analysis(chess.Board(), multipv=2) as analysis:
        require(any(info.get("depth", 0) >= 5 for info in analysis), "an infinite analysis ended by itself")
    return "whole and ordered"


def check_chess960(engine: SimpleEngine) -> str:
    for fen, text in [("4k3/8/8/8/8/8/8/6KR w H - 0 1", "g1h1"), ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "e1h1")]:
        castling = chess.Move.from_uci(text)
        result = engine.play(chess.Board(fen, chess960=True), Limit(depth=3), root_moves=[castling])
        require(result.move == castling, f"{result.move} in place of {text} in {fen}")
    return check_game(engine, chess.Board.from_chess960_pos(77))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine", nargs="+", help="the engine's command")
    complaints = Complaints()
    logging.getLogger("chess.engine").addHandler(complaints)
    with SimpleEngine.popen_uci(parser.parse_args().engine) as engine:
        engine.configure({"Hash": 8, "Threads": 2, "Move Overhead": 20})
        print("ponder:", check_pondering(engine))
        engine.configure({"Threads": 1})
        print("play:", check_game(engine, chess.Board()))
        print("MultiPV:", check_multipv(engine))
        print("Chess960:", check_chess960(engine))
        engine.quit()
    require(not complaints.messages, "; ".join(complaints.messages))


if __name__ == "__main__":
    main()
