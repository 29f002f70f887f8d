#!/usr/bin/env python3
"""Checks `tabia review` with python-chess.

    scripts/check_review.py target/release/tabia              # real games lose nothing, and each move has a score
    scripts/check_review.py target/release/tabia --judge 50   # the marks agree with Stockfish's, over so many games
"""

from __future__ import annotations

import argparse
import io
import math
import random
import re
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

import chess
import chess.engine
import chess.pgn

DATA = Path(__file__).parent / "../../shared/data"
FIRST_GAMES = 6
LONG_GAME_PLIES = 2000


class MainLineBuilder(chess.pgn.GameBuilder[chess.pgn.Game]):
    """python-chess copies the whole game at each variation, which takes many minutes for the longest."""

    def begin_variation(self) -> Any:
        return chess.pgn.SKIP

    def end_variation(self) -> None:
        pass


def games_in(stream: io.StringIO, has_variations: bool = True) -> Iterator[chess.pgn.Game]:
    while game := chess.pgn.read_game(stream) if has_variations else chess.pgn.read_game(stream, Visitor=MainLineBuilder):
        # python-chess takes a result after a blank line for a game of its own.
        if game.next() or {**game.headers, "Result": "*"} != dict(chess.pgn.Headers()):
            yield game


def review(tabia: str, text: str, nodes: int, count: int, has_variations: bool = True) -> list[chess.pgn.Game]:
    run = subprocess.run([tabia, "review", "-", "--nodes", str(nodes)], input=text, capture_output=True, text=True, check=True)
    games = list(games_in(io.StringIO(run.stdout), has_variations))
    assert len(games) == count and not any(game.errors for game in games)
    return games


def comments(node: chess.pgn.GameNode) -> list[list[str]]:
    """Each as its words, without the score, which a review replaces."""
    before = node.starting_comments if isinstance(node, chess.pgn.ChildNode) else []
    return [re.sub(r"\[%eval[^]]*]", "", text).split() for text in [*before, *node.comments] if text.strip()]


def assert_kept(original: chess.pgn.Game, reviewed: chess.pgn.Game) -> None:
    assert original.headers == reviewed.headers
    pairs: list[tuple[chess.pgn.GameNode, chess.pgn.GameNode]] = [(original, reviewed)]
    while pairs:
        old, new = pairs.pop()
        assert old.move == new.move and old.nags <= new.nags and len(old.variations) <= len(new.variations)
        assert all(text in comments(new) for text in comments(old)), comments(old)
        pairs.extend(zip(old.variations, new.variations, strict=False))
    moves = [node for node in reviewed.mainline() if node.move]
    assert all("".join(node.comments).count("[%eval ") == 1 for node in moves)
    # Each call of `eval` walks back to the start, which takes minutes over the longest game.
    assert all(node.eval() for node in moves[:500])


def check_files(tabia: str) -> None:
    paths = sorted((DATA / "pgn").glob("*.pgn"))
    assert paths, f"no games in {DATA}"
    for path in paths:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        stream = io.StringIO(text)
        games = list(islice(games_in(stream), FIRST_GAMES))
        # It takes tags without moves for one game.
        if any(game.board().uci_variant != "chess" for game in games) or not any(game.next() for game in games):
            print(f"{path.name}: no moves of chess")
            continue
        is_short = all(len(list(game.mainline())) < LONG_GAME_PLIES for game in games)
        reviews = review(tabia, text[: stream.tell()], 300, len(games), has_variations=is_short)
        for original, reviewed in zip(games, reviews, strict=True):
            assert_kept(original, reviewed)
        print(f"{path.name}: {len(games)} games kept")


def play(tabia: str, seed: int) -> chess.pgn.Game:
    """A game between two levels of our engine, of at most 120 plies."""
    choose = random.Random(seed)
    board = chess.Board(choose.choice((DATA / "openings/balanced.epd").read_text().splitlines()))
    levels = [choose.randint(2, 10) for _ in chess.COLORS]
    with chess.engine.SimpleEngine.popen_uci(tabia) as engine:
        while not board.is_game_over(claim_draw=True) and len(board.move_stack) < 120:
            options = {"Skill Level": levels[board.turn], "Skill Seed": seed}
            board.push(engine.play(board, chess.engine.Limit(depth=20), options=options).move or chess.Move.null())
    return chess.pgn.Game.from_board(board)


def losses(stockfish: str, game: chess.pgn.Game) -> list[float]:
    """The points of winning chances that each move loses, to Stockfish at depth 14."""
    nodes: list[chess.pgn.GameNode] = [game, *game.mainline()]
    with chess.engine.SimpleEngine.popen_uci(stockfish) as engine:
        scores = [engine.analyse(node.board(), chess.engine.Limit(depth=14))["score"].white() for node in nodes]
    chances = [100 / (1 + math.exp(-score.score(mate_score=30_000) / 271.6)) for score in scores]
    changes = zip(nodes, chances, chances[1:], strict=False)
    return [before - after if node.turn() == chess.WHITE else after - before for node, before, after in changes]


def judge(tabia: str, stockfish: str, count: int) -> None:
    games = [play(tabia, seed) for seed in range(1, count + 1)]
    reviewed = review(tabia, "\n\n".join(map(str, games)), 100_000, count)
    marks = [node.nags for game in reviewed for node in game.mainline()]
    with ThreadPoolExecutor(2) as pool:
        lost = [loss for game in pool.map(lambda game: losses(stockfish, game), games) for loss in game]
    moves = list(zip(lost, marks, strict=True))
    found = [bool(mark & {chess.pgn.NAG_MISTAKE, chess.pgn.NAG_BLUNDER}) for loss, mark in moves if loss >= 30]
    upheld = [loss >= 10 for loss, mark in moves if chess.pgn.NAG_BLUNDER in mark]
    print(f"{len(moves)} moves; {sum(found)} of the {len(found)} that lose 30 are mistakes or blunders to us")
    print(f"{sum(upheld)} of our {len(upheld)} blunders lose 10")
    assert found and sum(found) >= 0.9 * len(found) and upheld and sum(upheld) >= 0.8 * len(upheld)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tabia")
    parser.add_argument("--judge", type=int, metavar="GAMES")
    parser.add_argument("--stockfish", default="/usr/games/stockfish")
    arguments = parser.parse_args()
    if arguments.judge:
        judge(arguments.tabia, arguments.stockfish, arguments.judge)
    else:
        check_files(arguments.tabia)


if __name__ == "__main__":
    main()
