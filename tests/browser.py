"""Open every page of a site in Chromium, on a phone's screen, and list what is wrong with it."""

import base64
import io
import re
import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlparse
from urllib.request import url2pathname

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from helpers.paths import ROOT
from helpers.reading.tables import unquote

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_LEAKS = r"np\.(float|int|str)|\bnan\b|\bNaN\b|Traceback|\w+Warning|"
_LEAKS += r"\$|\\[a-z]{3,}|\{(ref|cite|table|figure)|```|\*\*(?!conditions|parameters|options)[A-Za-z]|Out\[\d| -- "
_INSPECT = """() => {
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll("code, .cell_input, .highlight-sh, .highlight-bat").forEach(node => node.remove());
    const all = selector => [...document.querySelectorAll(selector)];
    const isClipped = box => box.scrollWidth > box.clientWidth + 1 && getComputedStyle(box).overflowX != "visible";
    const hasHint = box => box.previousElementSibling?.matches(".scroll-hint:not([hidden])");
    const lookOf = node => ["color", "fontWeight"].map(name => getComputedStyle(node)[name]).join();
    return {
        tables: all("table[id^=tab-]").map(table => [
            [...table.querySelectorAll("th")].map(cell => cell.textContent),
            table.closest(".cell_output").querySelector(`a[download="${table.id.slice(4)}.csv"]`)?.href,
            table.tBodies[0].rows.length,
        ]),
        text: article.textContent,
        links: all("a[href]").map(link => link.href),
        ids: all("[id]").map(node => node.id),
        faults: [
            ...all("img").filter(image => !image.naturalWidth).map(() => "a broken image"),
            ...all("article img").filter(image => !/^.{20,300}$/.test(image.alt)).map(() => "no alt text"),
            ...all("article figure").filter(figure => !figure.querySelector(".caption-number")).map(() => "no caption"),
            ...all(".math").filter(math => !math.querySelector("mjx-container")).map(() => "unrendered mathematics"),
            ...all("article div:has(table), article a:has(img)").filter(box => isClipped(box) && !hasHint(box))
                .map(() => "clipped, with no sign of it"),
            ...all("article figure img").filter(image => image.width < 600).map(() => "labels too small to read"),
            ...all("article figure").filter(figure => !figure.nextElementSibling.querySelector("a[href$='.pdf']"))
                .map(() => "no PDF"),
            ...all("article .caption-text").filter(caption => lookOf(caption) != lookOf(all("article")[0]))
                .map(() => "a faint caption"),
            ...all(".stderr, mjx-merror").map(node => node.className),
            ...(document.documentElement.scrollWidth > innerWidth ? ["wider than the screen"] : []),
        ],
    };
}"""


def leaks(text, allowed=()):
    """Markup, missing values and Python that show in a page's text. Strings in `allowed` are the user's own."""
    for own in allowed:
        text = text.replace(own, "")
    return [text[max(0, leak.start() - 30) : leak.end() + 30] for leak in re.finditer(_LEAKS, text)]


@contextmanager
def served(html):
    """The address of the site, on a server of our own."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            self.send_error(204) if self.path == "/favicon.ico" else super().do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=html)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@contextmanager
def phone(home):
    """A tab that can load only what is under `home`, and the list of its errors and of all else that it asks for."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        browser, faults = playwright.chromium.launch(executable_path=chromium, args=_QUIET), []
        tab = browser.new_page(viewport={"width": 390, "height": 800}, has_touch=True)
        tab.on("console", lambda message: message.type == "error" and faults.append((tab.url, message.text)))
        tab.on("pageerror", lambda error: faults.append((tab.url, str(error))))
        elsewhere = re.compile(f"^(?!{re.escape(home)})https?:")
        tab.route(elsewhere, lambda route: (faults.append((tab.url, route.request.url)), route.abort()))
        yield tab, faults


def _differs_from_its_csv(headings, address, n_rows):
    saved = pd.read_csv(io.BytesIO(base64.b64decode(address.partition(",")[2])))
    return [unquote(name) for name in saved.columns] != headings or len(saved) != n_rows


def inspect_site(html, allowed=(), home=None):
    """The faults, and each page's text. By default the site is opened from disk."""
    home, pages = home or f"{html.as_uri()}/", {}
    with phone(home) as (tab, faults):
        for path in sorted(html.rglob("*.html")):
            if "_static" not in path.parts and path.stem not in ("search", "genindex"):
                tab.goto(home + path.relative_to(html).as_posix())
                tab.evaluate("() => window.MathJax?.startup?.promise")
                tab.evaluate("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
                pages[path] = tab.evaluate(_INSPECT)
    for path, page in pages.items():
        faults += [(path.name, fault) for fault in (*page["faults"], *leaks(page["text"], allowed))]
        faults += [(path.name, table[0]) for table in page["tables"] if _differs_from_its_csv(*table)]
        faults += [
            (path.name, "a path") for root in (ROOT, html.parent) if str(root) in path.read_text(encoding="utf-8")
        ]
        for link in (urlparse(url) for url in page["links"] if url.startswith((home, "file:"))):
            target = html / url2pathname(link.path.removeprefix(urlparse(home).path))
            if not target.exists() or (link.fragment and target in pages and link.fragment not in pages[target]["ids"]):
                faults.append((path.name, link.geturl()))
    return faults, {path.stem: " ".join(page["text"].split()) for path, page in pages.items()}
