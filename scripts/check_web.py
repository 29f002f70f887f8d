#!/usr/bin/env python3
"""Drives the page of examples/web in headless Chromium, at a phone's width.

    examples/web/run.sh --build && scripts/check_web.py target/web/site

It needs the commands chromium and chromedriver, and `pip install chess selenium`.
"""

from __future__ import annotations

import argparse
import gzip
import json
import os
import shutil
import statistics
import subprocess
import threading
import time
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import chess
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

MATE_IN_TWO = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1"
MIDDLEGAME = "r1b2rk1/pp2bppp/1qn1p3/3pP3/3P1P2/1P1B1N2/PB4PP/R2Q1R1K w - - 0 14"
SEARCH = """
const [request, done] = arguments;
Promise.all([import("./searcher.js"), WebAssembly.compileStreaming(fetch("tabia_bg.wasm"))]).then(([page, module]) => {
  window.timed ??= new page.Searcher(module);
  window.timed.start(request, { onReport() {}, onResult: done, onError: done });
});
"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


class Page:
    def __init__(self, address: str) -> None:
        browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
        assert browser and driver, "install chromium and chromium-driver"
        options = webdriver.ChromeOptions()
        options.binary_location = browser
        for flag in ("headless", "disable-gpu", "disable-background-networking", "disable-component-update", "hide-scrollbars"):
            options.add_argument(f"--{flag}")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")  # Chromium will not start as root with it.
        self.address = address
        self.driver = webdriver.Chrome(options, webdriver.ChromeService(driver))

    def open(self, width: int = 360, height: int = 1400) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.get(self.address)
        self.wait(lambda: self["status"].text == "White to move.")

    def __getitem__(self, name: str) -> WebElement:
        return self.driver.find_element("id", name)

    def wait(self, condition: Callable[[], bool]) -> None:
        WebDriverWait(self.driver, 60, poll_frequency=0.05).until(lambda _: condition())

    def board(self) -> chess.Board:
        return chess.Board(str(self["fen"].get_property("value")))

    def paste(self, fen: str) -> None:
        self["fen"].clear()
        self["fen"].send_keys(fen, Keys.ENTER)

    def tap(self, name: str) -> None:
        box = self[name].rect
        finger = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind, points in (("touchStart", [finger]), ("touchEnd", [])):
            self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def search(self, evaluator: str, limits: dict[str, object]) -> dict[str, int]:
        request = {"game": {"start": MIDDLEGAME, "moves": []}, "evaluator": evaluator, "limits": limits}
        result: dict[str, int] = self.driver.execute_async_script(SEARCH, request)
        return result

    def expect_answer_to(self, uci: str) -> None:
        self.wait(lambda: self.board().fullmove_number == 2)
        board = chess.Board()
        board.push_uci(uci)
        board.push_san(self["played"].text.split()[-1])
        assert board == self.board()


def a_clicked_move_gets_a_legal_answer(page: Page) -> None:
    page["e2"].click()
    page["e4"].click()
    page.expect_answer_to("e2e4")
    page["undo"].click()
    assert page.board() == chess.Board()


def so_does_a_tapped_one_from_the_network_at_full_strength(page: Page) -> None:
    Select(page["evaluator"]).select_by_value("network")
    Select(page["level"]).select_by_value("20")
    page.tap("g1")
    page.tap("f3")
    page.expect_answer_to("g1f3")


def so_does_a_dragged_one(page: Page) -> None:
    ActionChains(page.driver).drag_and_drop(page["c2"], page["c4"]).perform()
    page.expect_answer_to("c2c4")


def so_does_one_from_the_keyboard(page: Page) -> None:
    ActionChains(page.driver).send_keys(Keys.TAB, Keys.LEFT, Keys.ENTER, Keys.UP, Keys.UP, Keys.ENTER).perform()
    page.expect_answer_to("d2d4")


def a_pawn_becomes_the_piece_that_is_chosen(page: Page) -> None:
    page.paste("7k/P6p/8/8/8/8/8/K7 w - - 0 1")
    page["a7"].click()
    page["a8"].click()
    page.driver.find_element("css selector", "#promotion [value=n]").click()
    page.wait(lambda: page["played"].text == "1. a8=N")


def a_mate_in_two_is_found(page: Page) -> None:
    page.paste(MATE_IN_TWO)
    page.wait(lambda: page["lines"].text.startswith("#2 1. Qg6"))


def a_long_search_stops_and_another_can_begin(page: Page) -> None:
    page["analyse"].click()
    page.wait(lambda: page["effort"].text.startswith("depth 1"))
    page["stop"].click()
    lines = page["lines"].text, page["effort"].text
    time.sleep(1.5)
    assert lines == (page["lines"].text, page["effort"].text) and len(lines[0].splitlines()) == 3
    a_clicked_move_gets_a_legal_answer(page)


def a_bad_fen_is_refused_and_stays_text(page: Page) -> None:
    page.paste("8/8/8/8/8/8/8/8 w - - 0 1")
    assert "king" in page["error"].text
    page.paste("4k3/8/8/8/8/8/8/4K3 <i>w</i> - - 0 1")
    assert "refused" in page["error"].text and not page.driver.find_elements("tag name", "i")
    assert page["e2"].accessible_name == "e2, white pawn"


def the_terms_sum_to_the_total_and_all_fits_the_width(page: Page) -> None:
    page.paste(MIDDLEGAME)
    *terms, total = (int(row.split()[-1]) for row in page["terms"].text.splitlines())
    assert len(terms) > 3 and sum(terms) == total and "Plug-ins" in page["oracle"].text
    page.driver.find_element("tag name", "summary").click()
    page.wait(lambda: bool(page["heat-maps"].get_property("naturalWidth")))
    assert page.driver.execute_script("return document.documentElement.scrollWidth") <= 360
    loaded = page.driver.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
    assert loaded and all(name.startswith(page.address) for name in loaded)


def the_clock_is_the_browsers(page: Page) -> None:
    # With no clock a node counts as a microsecond, which is exactly this speed.
    assert page.search("machine", {"time": {"secs": 0, "nanos": 200_000_000}})["speed"] != 1_000_000


CHECKS = [
    a_clicked_move_gets_a_legal_answer,
    so_does_a_tapped_one_from_the_network_at_full_strength,
    so_does_a_dragged_one,
    so_does_one_from_the_keyboard,
    a_pawn_becomes_the_piece_that_is_chosen,
    a_mate_in_two_is_found,
    a_long_search_stops_and_another_can_begin,
    a_bad_fen_is_refused_and_stays_text,
    the_terms_sum_to_the_total_and_all_fits_the_width,
    the_clock_is_the_browsers,
]


def measure(page: Page, site: Path, tabia: str) -> None:
    for name, is_network in (("page", False), ("network", True)):
        files = [file.read_bytes() for file in site.iterdir() if (file.name == "network.bin") == is_network]
        print(f"{name}: {sum(map(len, files)):,} bytes, {sum(len(gzip.compress(file)) for file in files):,} in gzip")
    page.open()
    for evaluator, flag in (("machine", "machine"), ("network", "nnue")):
        command = [tabia, "analyse", MIDDLEGAME, "--json", "--nodes", "1000000", "--evaluator", flag]
        pairs = []
        for _ in range(5):
            native = json.loads(subprocess.check_output(command))
            pairs.append((page.search(evaluator, {"nodes": 1_000_000})["speed"], 1000 * native["nodes"] / native["time_ms"]))
        browser, native_speed = (statistics.median(speeds) for speeds in zip(*pairs, strict=True))
        ratio = statistics.median(ours / theirs for ours, theirs in pairs)
        print(f"{evaluator}: {browser:,.0f} nodes a second, {native_speed:,.0f} native, ratio {ratio:.2f}")


def photograph(page: Page, path: Path) -> None:
    page.open(1060, 800)
    page.paste(MIDDLEGAME)
    page.wait(lambda: page["effort"].text.startswith("depth 16"))
    page["stop"].click()
    page.driver.save_screenshot(str(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("site", type=Path)
    parser.add_argument("--measure", metavar="TABIA", help="also give the size, and the speed beside this build's")
    parser.add_argument("--picture", type=Path, help="also save a picture of the page")
    arguments = parser.parse_args()

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=arguments.site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    page = Page(f"http://127.0.0.1:{server.server_port}/")
    with page.driver:
        for check in CHECKS:
            page.open()
            check(page)
            print(check.__name__.replace("_", " "))
        if arguments.measure:
            measure(page, arguments.site, arguments.measure)
        if arguments.picture:
            photograph(page, arguments.picture)


if __name__ == "__main__":
    main()
