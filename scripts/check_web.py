#!/usr/bin/env python3
"""Drives the page of examples/web in a headless browser, at the sizes of a phone and a laptop.

    examples/web/run.sh --build && scripts/check_web.py target/web/site

It needs `pip install chess selenium`, and the commands chromium and chromedriver, or firefox-esr and geckodriver.
"""

from __future__ import annotations

import argparse
import gzip
import io
import json
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import chess
import chess.pgn
from selenium.webdriver import ActionChains, Keys
from web_browser import LAPTOP, PHONE, Host, Page

MATE_IN_TWO = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1"
MIDDLEGAME = "r1b2rk1/pp2bppp/1qn1p3/3pP3/3P1P2/1P1B1N2/PB4PP/R2Q1R1K w - - 0 14"
ANNOTATED = """[Event "Café de la Régence"]
[White "Légal"]
[Black "Saint Brié"]
[Result "1-0"]
[Annotator "A \\"friend\\""]

{Before the game} 1. e4 {[%clk 0:05:00] très bien} e5 ({Or} 1... c5 $1 2. Nf3 (2. c3 {Alapin}) d6) (1... e6)
{after both} 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 $3 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0
"""
RESIGNED = '[White "Ann"]\n[Black "Bob"]\n[Result "0-1"]\n\n1. d4 d5 2. c4 e6 0-1\n'
OPERA = """[Event "Paris Opera"]
[Date "1858.??.??"]
[White "Paul Morphy"]
[Black "Duke Karl and Count Isouard"]

1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 (8. Qxb7 Qb4+) c6 9. Bg5 b5 10. Nxb5
cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ {The queen gives herself up.} Nxb8
17. Rd8# 1-0
"""
SEARCH = """
const [request, done] = arguments;
const module = WebAssembly.compileStreaming(fetch("tabia_bg.wasm"));
Promise.all([import(new URL("job.js", location)), module]).then(([{ Job }, module]) => {
  window.timed ??= new Job(module);
  window.timed.start("analyse", request, { onReport() {}, onResult: done, onError: done });
});
"""

CHECKS: list[Callable[[Page], None]] = []


def check(function: Callable[[Page], None]) -> Callable[[Page], None]:
    CHECKS.append(function)
    return function


def after(*moves: str) -> chess.Board:
    board = chess.Board()
    for san in moves:
        board.push_san(san)
    return board


def parse(text: str) -> chess.pgn.Game:
    game = chess.pgn.read_game(io.StringIO(text))
    assert game and not game.errors, text
    return game


def expect_same_game(text: str, original: str) -> None:
    def contents(game: chess.pgn.Game) -> tuple[dict[str, str], list[str]]:
        return dict(game.headers), game.accept(chess.pgn.StringExporter(headers=False)).split()

    assert contents(parse(text)) == contents(parse(original)), text


def expect_answer_to(page: Page, san: str) -> None:
    page.wait(lambda: page.board().fullmove_number == 2)
    assert page.board() == after(san, page.moves().split()[-1])


def search(page: Page, evaluator: str, limits: dict[str, object]) -> dict[str, int]:
    request = {"game": {"start": MIDDLEGAME, "moves": []}, "evaluator": evaluator, "limits": limits}
    result: dict[str, int] = page.driver.execute_async_script(SEARCH, request)
    return result


@check
def a_clicked_move_gets_a_legal_answer(page: Page) -> None:
    page.click("e2", "e4")
    expect_answer_to(page, "e4")
    page.click("undo")
    assert page.board() == chess.Board()


@check
def so_does_a_tapped_one_from_the_network_at_full_strength(page: Page) -> None:
    page.select(evaluator="network", level="20")
    page.tap("g1")
    page.tap("f3")
    expect_answer_to(page, "Nf3")
    assert not page["searcher"].is_displayed()


@check
def so_does_a_dragged_one(page: Page) -> None:
    ActionChains(page.driver).drag_and_drop(page["c2"], page["c4"]).perform()
    expect_answer_to(page, "c4")


@check
def so_does_one_from_the_keyboard(page: Page) -> None:
    page.press(Keys.TAB * 3, Keys.LEFT, Keys.ENTER, Keys.UP, Keys.UP, Keys.ENTER)
    expect_answer_to(page, "d4")
    page.press(Keys.LEFT)
    assert page.board().fullmove_number == 2


@check
def a_pawn_becomes_the_piece_that_is_chosen_and_the_game_gets_its_result(page: Page) -> None:
    page.set_up("7k/P7/8/8/8/8/8/K7 w - - 0 1")
    page.click("a7", "a8")
    page.all("#promotion [value=n]")[0].click()
    page.wait(lambda: page.moves() == "1. a8=N 1/2-1/2")
    page.click("undo")
    assert page.moves() == ""


@check
def a_mate_in_two_is_found(page: Page) -> None:
    page.set_up(MATE_IN_TWO)
    page.wait(lambda: page["lines"].text.startswith("#2 1. Qg6"))


@check
def a_long_search_stops_and_another_can_begin(page: Page) -> None:
    page.click("analyse")
    page.wait(lambda: re.match(r"depth ([5-9]|\d\d)", page["effort"].text))
    page.click("stop")
    lines = page["lines"].text, page["effort"].text
    time.sleep(1)
    assert lines == (page["lines"].text, page["effort"].text) and len(lines[0].splitlines()) == 3
    a_clicked_move_gets_a_legal_answer(page)


@check
def a_bad_fen_is_refused_and_stays_text(page: Page) -> None:
    page.set_up("8/8/8/8/8/8/8/8 w - - 0 1")
    assert "king" in page["error"].text
    page.set_up("4k3/8/8/8/8/8/8/4K3 <i>w</i> - - 0 1")
    assert "refused" in page["error"].text and not page.all("i")
    assert page["e2"].accessible_name == "e2, white pawn"


@check
def the_terms_sum_to_the_total_and_all_fits_the_width(page: Page) -> None:
    assert not page.bring(MIDDLEGAME)
    *terms, total = (int(row.split()[-1]) for row in page["terms"].text.splitlines())
    assert len(terms) > 3 and sum(terms) == total and "Plug-ins" in page["oracle"].text
    page.all("summary")[0].click()
    page.wait(lambda: page["heat-maps"].get_property("naturalWidth"))
    assert page.fits_the_width()
    loaded = page.run("return performance.getEntriesByType('resource').map(entry => entry.name)")
    assert loaded and all(name.startswith(page.host.address) for name in loaded)


@check
def the_clock_is_the_browsers(page: Page) -> None:
    # With no clock a node counts as a microsecond, which is exactly this speed.
    assert search(page, "machine", {"time": {"secs": 0, "nanos": 200_000_000}})["speed"] != 1_000_000


@check
def buttons_and_keys_step_through_a_game_and_its_variations(page: Page) -> None:
    page.bring(ANNOTATED)
    assert "très bien" in page.moves() and "%clk" not in page.moves()
    page.click("next", "next", "next", "back")
    assert page.board() == after("e4", "e5") and not page["undo"].is_enabled()
    page.click("e4")
    page.press(Keys.DOWN, Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
    assert page.board() == after("e4", "c5", "Nf3")
    page.press(Keys.HOME, Keys.END)
    assert page.board().is_checkmate()
    page.click("first")
    page.press(Keys.RIGHT)
    assert page.board() == after("e4")
    page.all("#moves button")[1].click()
    page.click("analyse", "next")
    page.wait(lambda: " 2... " in page["lines"].text)


@check
def a_king_in_check_shows_and_the_coordinates_turn_with_the_board(page: Page) -> None:
    page.bring("1. e4 f5 2. Qh5+ *")
    assert not page.all(".check")
    page.click("last")
    assert [square.accessible_name for square in page.all(".check")] == ["e8, black king, in check"]
    assert "gradient" in page["e8"].value_of_css_property("background-image")
    for signs in ("abcdefgh87654321", "hgfedcba12345678"):
        assert "".join((page["files"].text + page["ranks"].text).split()) == signs
        assert page.all("#board button")[0].get_attribute("id") == signs[0] + signs[8]
        page.click("flip")


@check
def other_moves_become_variations_and_leave_the_game_as_it_was(page: Page) -> None:
    page.bring(RESIGNED)
    page.click("next", "g8", "f6", "c2", "c4", "first", "last", "b1", "c3", "g8", "f6", "undo")
    expected = RESIGNED.replace("d5", "d5 (1... Nf6 2. c4)").replace("e6", "e6 (2... e6 3. Nc3)")
    expect_same_game(page.copied("pgn"), expected)
    fen = after("d4", "d5", "c4", "e6", "Nc3").fen()
    assert (page.copied("fen"), page.saved("fen")) == (fen, fen + "\n")
    page.click("new", "previous")
    expect_same_game(page.saved("pgn"), expected)


@check
def a_game_is_pasted_anywhere_on_the_page(page: Page) -> None:
    page.bring(RESIGNED)
    page.copied("pgn")
    page.click("new")
    page.press_with_control("v")
    page.wait(lambda: page["players"].text == "Ann – Bob")


@check
def a_file_in_any_usual_encoding_leaves_with_all_that_it_had(page: Page) -> None:
    for encoding, line_end in (("utf-8-sig", "\r\n"), ("latin-1", "\r"), ("utf-16", "\r\n")):
        page.click("new")
        assert not page.bring(ANNOTATED.replace("\n", line_end).encode(encoding))
        assert page["players"].text == "Légal – Saint Brié"
        expect_same_game(page.saved("pgn"), ANNOTATED)


@check
def chess960_and_null_moves_are_kept_and_can_be_played_on_from(page: Page) -> None:
    tags = '[Variant "Chess960"]\n[SetUp "1"]\n[FEN "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w KQkq - 0 1"]\n\n'
    page.bring(tags + "1. O-O-O -- 2. e4 *")
    page.click("last", "b8", "h8")
    expect_same_game(page.saved("pgn"), tags + "1. O-O-O -- 2. e4 O-O *")
    page.review()
    assert page["verdict"].text.startswith("2… O-O")


@check
def good_games_are_offered_beside_a_bad_one(page: Page) -> None:
    page.bring(f'{ANNOTATED}\n[White "Bad"]\n\n1. e4 e5 2. Ke3 *\n\n{RESIGNED}\n1. e4 (1. e5) c5 *'.encode())
    assert len(page.all("#list li")) == 3 and re.search("line 12: .*Ke3", page["faults"].text)
    page["filter"].send_keys("bob")
    page.all("#list button")[0].click()
    page.click("e2", "e4")
    page.reload()
    assert page.fits_the_width()
    page.click("games")
    page.all("#list button")[2].click()
    assert "e5" in page["message"].text and page.moves() == "1. e4 c5"
    page.click("games")
    page.all("#list button")[1].click()
    assert page.moves() == "1. d4 1. e4 1… d5 2. c4 e6 0-1"


@check
def a_large_file_is_searched_and_a_wrong_one_is_refused_at_no_cost_to_the_game(page: Page) -> None:
    page.bring((f"{RESIGNED}\n" * 20_000 + ANNOTATED).encode())
    page["filter"].send_keys("légal")
    page.all("#list button")[0].click()
    refusals = {
        "limit of 32 MB": b" " * 32_000_001,
        "limit of 100000 games": b"1. e4 *\n\n" * 100_001,
        "limit of 50000 moves": b"1. e4 " + b"{a} " * 50_000 + b"*",
        "not plain text": gzip.compress(ANNOTATED.encode(), mtime=0),
        "no game": b"",
        "Ke3": b"1. e4 e5 2. Ke3 *",
    }
    for cause, file in refusals.items():
        assert cause in page.bring(file), cause
    page.reload()
    expect_same_game(page.saved("pgn"), ANNOTATED)


@check
def names_and_comments_stay_text(page: Page) -> None:
    markup = "<i>x</i><img src=x>&amp;" + "W" * 100
    game = f'[Event "{markup}"]\n[White "{markup}"]\n\n1. e4 {{{markup}}} *\n\n'
    page.bring(game + "[<i>x</i>]\n\n" + game)
    assert markup in page["list"].text and "<i>" in page["faults"].text
    page.all("#list button")[0].click()
    page.reload()
    page.click("games")
    assert markup in page.moves() and str(page["title"].get_property("textContent")).count(markup) == 2
    assert not page.all("i, img[src=x]") and page.fits_the_width()
    page.press(Keys.ESCAPE)
    expect_same_game(page.saved("pgn"), game)


@check
def a_review_shows_its_progress_and_stops(page: Page) -> None:
    page.bring(OPERA)
    page.select(nodes="500000")
    page.click("review")
    page.wait(lambda: re.fullmatch(r"\d+ of 33", page["reviewed"].text))
    page.click("next", "stop-review")
    progress = page["reviewed"].get_property("textContent")
    time.sleep(1)
    assert page["reviewed"].get_property("textContent") == progress and page.board() == after("e4")
    assert page["review"].is_enabled() and not page["findings"].is_displayed()


def bring_review_reload_and_take_away(page: Page) -> None:
    page.bring(ANNOTATED.encode())
    page.review()
    assert not page["reviewer"].is_displayed() and page.all("#graph .blunder")
    assert "Bxd1??" in page.moves() and page["totals"].text.count("%") == 2
    # The graph has thirteen moves, and the blunder is the tenth.
    page.run("arguments[0].scrollIntoView({ block: 'center' })", page["graph"])
    offset = round(page["graph"].rect["width"] * (10 / 13 - 0.5))
    ActionChains(page.driver, 0).move_to_element_with_offset(page["graph"], offset, 0).click().perform()
    verdict, board = page["verdict"].text, page.board()
    assert verdict.startswith("5… Bxd1??") and "mate" in page["reason"].text and page.all("#arrows path")
    page.reload()
    assert (page["verdict"].text, page.board()) == (verdict, board) and page.fits_the_width()

    nodes = list(parse(page.saved("pgn")).mainline())
    assert all(node.eval() for node in nodes) and chess.pgn.NAG_BLUNDER in nodes[9].nags
    assert nodes[0].clock() == 300 and len(nodes[0].variations) >= 3 and nodes[8].variations[1].san() == "dxe5"
    page.click("with-review")
    expect_same_game(page.saved("pgn"), ANNOTATED)
    page.all("#better button")[0].click()
    assert page.board() == nodes[8].variations[1].board()


@check
def a_game_is_brought_reviewed_reloaded_and_taken_away_on_a_phone(page: Page) -> None:
    bring_review_reload_and_take_away(page)


@check
def and_on_a_laptop_where_board_moves_lines_and_review_are_in_view_together(page: Page) -> None:
    page.resize(LAPTOP)
    bring_review_reload_and_take_away(page)
    page.run("scrollTo(0, 0)")
    for name in ("board", "steps", "status", "moves", "lines", "graph", "verdict", "save-pgn"):
        assert page.is_in_view(name), name


@check
def a_reason_names_the_terms_that_were_lost(page: Page) -> None:
    page.bring("1. e4 e5 2. Qh5 Nc6 3. Qxe5+ Nxe5 *")
    page.review()
    page.all("#totals .blunder")[0].click()
    assert page["verdict"].text.startswith("3. Qxe5+??") and "material" in page["reason"].text


@check
def a_game_in_play_and_the_settings_survive_a_reload(page: Page) -> None:
    settings = {"level": "2", "evaluator": "network", "nodes": "500000", "side": "white"}
    page.select(**settings)
    page.wait(page.moves)
    moves = page.moves()
    page.reload()
    assert {name: page[name].get_property("value") for name in settings} == settings
    assert page.moves() == moves and page["files"].text.startswith("h")
    page.click("g8", "f6")
    page.wait(lambda: "2." in page.moves())
    assert parse(page.saved("pgn")).headers["White"] == "Tabia"


@check
def the_page_works_offline_and_has_the_network_once_it_was_needed(page: Page) -> None:
    usual, page.host = page.host, Host(page.host.site)
    page.reload()
    page.wait(lambda: page.run("return navigator.serviceWorker.controller !== null"))
    assert "/network.bin" not in page.host.served
    page.host.is_reachable = False
    page.reload()
    a_clicked_move_gets_a_legal_answer(page)
    page.wait(lambda: page.run("return document.querySelector('#e1 use').getBBox().width"))
    page.bring(RESIGNED)
    page.review()
    assert "hand-crafted" in page["reviewer"].text
    for page.host.is_reachable in (True, False):
        page.reload()
        page.review()
        assert not page["reviewer"].is_displayed()
    page.host = usual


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
            speed = search(page, evaluator, {"nodes": 1_000_000})["speed"]
            pairs.append((speed, 1000 * native["nodes"] / native["time_ms"]))
        browser, native_speed = (statistics.median(speeds) for speeds in zip(*pairs, strict=True))
        ratio = statistics.median(ours / theirs for ours, theirs in pairs)
        print(f"{evaluator}: {browser:,.0f} nodes a second, {native_speed:,.0f} native, ratio {ratio:.2f}")


def photograph(page: Page, path: Path) -> None:
    page.open((1280, 640))
    page.bring(OPERA)
    page.review(100_000)
    for move in page.all("#moves :is(.inaccuracy, .mistake, .blunder)"):
        move.click()
        if "cost" in page["reason"].text:
            break
    page.click("analyse")
    page.wait(lambda: re.match(r"depth 1\d", page["effort"].text))
    page.click("stop")
    # The speed is that of whatever machine takes the picture.
    page.run("arguments[0].textContent = arguments[0].textContent.split(',')[0]", page["effort"])
    page.driver.save_screenshot(str(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("site", type=Path)
    parser.add_argument("--firefox", action="store_true", help="use Firefox, and not Chromium")
    parser.add_argument("--measure", metavar="TABIA", help="also give the size, and the speed beside this build's")
    parser.add_argument("--picture", type=Path, help="also save a picture of the page")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        page = Page(Host(arguments.site), Path(folder), arguments.firefox)
        with page.driver:
            for each in CHECKS:
                page.open(PHONE)
                each(page)
                print(each.__name__.replace("_", " "), flush=True)
            if arguments.measure:
                measure(page, arguments.site, arguments.measure)
            if arguments.picture:
                photograph(page, arguments.picture)


if __name__ == "__main__":
    main()
