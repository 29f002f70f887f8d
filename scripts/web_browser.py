"""A host for the page of examples/web, and a headless browser that uses the page as a visitor does."""

from __future__ import annotations

import os
import shutil
import threading
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import chess
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

# What is left of each screen inside the browser's own bars.
PHONE = (360, 640)
LAPTOP = (1366, 650)
CHROMIUM_FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update "
    "disable-sync hide-scrollbars"
)


class Host(ThreadingHTTPServer):
    """Serves a folder to this machine alone. To a browser each host is a site that it has never seen."""

    def __init__(self, site: Path) -> None:
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=site))
        self.site, self.address = site, f"http://127.0.0.1:{self.server_port}/"
        self.is_reachable = True
        self.served: list[str] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(SimpleHTTPRequestHandler):
    server: Host

    def do_GET(self) -> None:
        if self.server.is_reachable:
            self.server.served.append(self.path)
            try:
                super().do_GET()
            except ConnectionError:
                pass  # A worker that is stopped drops its downloads.

    def log_message(self, format: str, *args: object) -> None:
        pass


def start_chromium(downloads: Path) -> WebDriver:
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert browser and driver, "install chromium and chromium-driver"
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in CHROMIUM_FLAGS.split():
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium will not start as root with it.
    preferences = {
        "download.default_directory": str(downloads),
        "profile.default_content_setting_values.automatic_downloads": 1,
    }
    options.add_experimental_option("prefs", preferences)
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def start_firefox(downloads: Path) -> WebDriver:
    browser, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    assert browser and driver, "install firefox-esr and geckodriver"
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.enable_bidi = True  # No window of Firefox is as narrow as a phone, but this protocol sizes the page alone.
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


class Page:
    def __init__(self, host: Host, folder: Path, is_firefox: bool) -> None:
        self.host, self.folder, self.downloads = host, folder, folder / "downloads"
        self.downloads.mkdir()
        self.driver = (start_firefox if is_firefox else start_chromium)(self.downloads)

    def __getitem__(self, name: str) -> WebElement:
        return self.driver.find_element("id", name)

    def all(self, selector: str) -> list[WebElement]:
        return self.driver.find_elements("css selector", selector)

    def run(self, script: str, *arguments: object) -> Any:
        return self.driver.execute_script(script, *arguments)

    def wait(self, condition: Callable[[], object]) -> None:
        WebDriverWait(self.driver, 120, poll_frequency=0.05).until(lambda _: condition())

    def resize(self, size: tuple[int, int]) -> None:
        viewport = {"width": size[0], "height": size[1]}
        if isinstance(self.driver, webdriver.Chrome):
            metrics = {**viewport, "deviceScaleFactor": 1, "mobile": False}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        else:
            self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=viewport)

    def open(self, size: tuple[int, int] = PHONE) -> None:
        """As a visitor who has nothing stored."""
        self.driver.get(self.host.address + "pieces.svg")
        self.run("localStorage.clear(); sessionStorage.clear()")
        self.resize(size)
        self.reload()

    def reload(self) -> None:
        self.driver.get(self.host.address)
        self.wait(lambda: "Loading" not in self["status"].text)

    def board(self) -> chess.Board:
        return chess.Board(str(self["fen"].get_property("value")))

    def moves(self) -> str:
        return " ".join(self["moves"].text.split())

    def click(self, *names: str) -> None:
        for name in names:
            self[name].click()

    def press(self, *keys: str) -> None:
        ActionChains(self.driver).send_keys(*keys).perform()

    def press_with_control(self, key: str) -> None:
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def tap(self, name: str) -> None:
        self.run("arguments[0].scrollIntoView({ block: 'nearest' })", self[name])
        finger = PointerInput("touch", "finger")  # type: ignore[no-untyped-call]
        ActionChains(self.driver, 0, [finger]).click(self[name]).perform()

    def select(self, **values: str) -> None:
        for name, value in values.items():
            Select(self[name]).select_by_value(value)
        self.run("document.activeElement.blur()")

    def set_up(self, fen: str) -> None:
        self["fen"].clear()
        self["fen"].send_keys(fen, Keys.ENTER)

    def bring(self, games: str | bytes) -> str:
        """Pastes text or opens a file, and gives the page's refusal, if it has one."""
        self.click("open")
        if isinstance(games, str):
            self.run("arguments[0].value = arguments[1]", self["pasted"], games)
            self.click("load")
        else:
            (self.folder / "games.pgn").write_bytes(games)
            self["file"].send_keys(str(self.folder / "games.pgn"))
        self.wait(lambda: not self["bring"].is_displayed() or "refused" in self["reading"].text)
        refusal = self["reading"].text
        if refusal:
            self.press(Keys.ESCAPE)
        return refusal

    def review(self, nodes: int = 10_000) -> None:
        self.select(nodes=str(nodes))
        self.click("review")
        self.wait(lambda: self["findings"].is_displayed() and self["review"].is_displayed())

    def saved(self, kind: str) -> str:
        self.click(f"save-{kind}")
        self.wait(lambda: [file.suffix for file in self.downloads.iterdir() if file.stat().st_size] == [f".{kind}"])
        [file] = self.downloads.glob(f"*.{kind}")
        text = file.read_text(encoding="utf-8")
        file.unlink()
        return text

    def copied(self, kind: str) -> str:
        self.click(f"copy-{kind}")
        self.wait(lambda: "copied" in self["message"].text)
        self.click("dismiss", "open", "pasted")
        self.press_with_control("a")
        self.press_with_control("v")
        text = str(self["pasted"].get_property("value"))
        self.press(Keys.ESCAPE)
        return text

    def is_in_view(self, name: str) -> bool:
        box = self.run("return arguments[0].getBoundingClientRect()", self[name])
        width, height = self.run("return [innerWidth, innerHeight]")
        return bool(0 <= box["top"] < box["bottom"] <= height and 0 <= box["left"] < box["right"] <= width)

    def fits_the_width(self) -> bool:
        return bool(self.run("return document.documentElement.scrollWidth <= innerWidth"))
