#!/usr/bin/env python3
"""Checks the examples that are whole engines: their options, tunables and signatures, and that they make data.

    cargo build -p tabia-cli -p tabia-examples --bins --examples
    check_examples.py target/debug
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCES = Path(__file__).absolute().parents[1] / "examples" / "examples"
MOST_LINES = {"search_idea": 60, "engine": 23, "style": 40}


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def require(condition: bool, fault: str) -> None:
    if not condition:
        sys.exit(f"error: {fault}")


def signature(engine: Path, *options: str) -> int:
    return int(output(engine, *options, "bench 7").splitlines()[-1].split()[0])


def check_guest(guest: Path, tabia: Path, folder: Path) -> None:
    """The engine with another board scores positions by the network as we do, and plays without a fault."""
    data = folder / "positions.vf"
    output(tabia, "datagen", data, "--positions", "10000", "--nodes", "20")
    lines = output(tabia, "inspect", data, "--print", "positions").splitlines()
    commands = "".join(f"position fen {line.split(' | ')[0]}\neval\n" for line in lines)
    ours, theirs = (
        subprocess.run(engine, input=commands, stdout=subprocess.PIPE, text=True, check=True).stdout
        for engine in ([str(tabia), "--evaluator", "nnue"], [str(guest)])
    )
    require(ours.count("(white side)") >= 10_000 and ours == theirs, "guest does not score positions as tabia does")
    games = folder / "guest.pgn"
    output(tabia, "match", guest, guest, "--pairs", "2", "--nodes", "1000", "--pgn", games)
    require(games.read_text().count('[Termination "normal"]') == 4, "a game of guest did not end normally")


def check_style(style: Path, tabia: Path, network: Path) -> None:
    """The term stays on top of the network, whichever file or scale that has."""
    fen = "r1bq1rk1/pppp1ppp/2n5/4p1NQ/2B1P3/8/PPPP1PPP/RNB1K2R w KQ - 0 1"
    for flags in ((), ("--eval-scale", "50"), ("--eval-file", str(network))):
        bare = json.loads(output(tabia, "explain", fen, "--json", "--evaluator", "nnue", *flags))["total"]
        explanation = json.loads(output(style, "explain", fen, "--json", *flags))
        terms = {term["name"]: term["cp"] for term in explanation["terms"]}
        require(terms["network"] == bare < explanation["total"], f"style does not add to the network with {flags}")
    setting = f"setoption name EvalFile value {network}"
    scores = [output(engine, setting, f"position fen {fen}", "eval").splitlines()[-1] for engine in (style, tabia)]
    require(scores[0] != scores[1], "EvalFile takes away the term of style")
    bare_network = subprocess.run([style, "explain", fen, "--evaluator", "nnue"], capture_output=True, check=False)
    require(b"would drop the terms" in bare_network.stderr, "--evaluator nnue takes away the term of style")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path, help="the folder that holds `tabia` and `examples`")
    build: Path = parser.parse_args().build
    tabia, examples = build / "tabia", build / "examples"

    for name in ("search_idea", "engine", "mcts"):
        listing = output(examples / name, "uci", "quit")
        for option in ("SyzygyPath", "UCI_ShowWDL", "WeightsFile", "EvalFile"):
            require(f"option name {option} type" in listing, f"{name} does not list {option}")
    for name, most in MOST_LINES.items():
        require(len((SOURCES / f"{name}.rs").read_text().splitlines()) <= most, f"{name}.rs is over {most} lines")
        require(signature(examples / name) != signature(tabia), f"{name} searches just as tabia does")

    idea = examples / "search_idea"
    require("threat_weight, int, 64, 0, 256" in output(idea, "spsa"), "search_idea does not list its tunable")
    switched_off = signature(idea, "setoption name threat_weight value 0")
    require(switched_off == signature(tabia), "search_idea with no weight does not search as tabia does")

    nodes = [json.loads(output(engine, "analyse", "--depth", "9", "--json"))["nodes"] for engine in (idea, tabia)]
    require(nodes[0] != nodes[1], "search_idea analyses without its policy")

    with tempfile.TemporaryDirectory() as folder:
        games = [Path(folder) / name for name in ("idea.bin", "stock.bin")]
        for engine, path in zip((idea, tabia), games, strict=True):
            output(engine, "datagen", path, "--positions", "100", "--nodes", "2000", "--threads", "2")
        require(games[0].read_bytes() != games[1].read_bytes(), "search_idea makes data without its policy")
        values, short = Path(folder) / "idea.tunables", ("--nodes", "100", "--iterations", "1", "--pairs-per", "1")
        output(idea, "tune-search", "--only", "threat_weight", *short, "--output", values)
        output(idea, "match", f"self,TunablesFile={values}", tabia, "--nodes", "100", "--pairs", "1", "--sprt")

        data = Path(folder) / "mcts.vf"
        output(tabia, "datagen", data, "--engine", examples / "mcts", "--positions", "1000", "--nodes", "100")
        output(tabia, "train", data, "--width", "16", "--epochs", "1", "--output", Path(folder) / "network.bin")
        check_style(examples / "style", tabia, Path(folder) / "network.bin")
        check_guest(examples / "guest", tabia, Path(folder))
    print("the example engines pass")


if __name__ == "__main__":
    main()
