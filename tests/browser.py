"""Open every page of a site from disk in Chromium, and list what is wrong with it."""

import re
import shutil
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import sync_playwright

from helpers.paths import ROOT

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_LEAKS = r"np\.(float|int|str)|\bnan\b|\bNaN\b|Traceback|\w+Warning|"
_LEAKS += r"\$|\\[a-z]{3,}|\{(ref|cite|table|figure)|```|\*\*(?!conditions)[A-Za-z]"
_INSPECT = """() => {
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll("code, .cell_input, .highlight-sh, .highlight-bat").forEach(node => node.remove());
    const all = selector => [...document.querySelectorAll(selector)];
    return {
        text: article.textContent,
        links: all("a[href]").map(link => link.href),
        ids: all("[id]").map(node => node.id),
        faults: [
            ...all("img").filter(image => !image.naturalWidth).map(() => "a broken image"),
            ...all("article img").filter(image => !/^.{20,300}$/.test(image.alt)).map(() => "no alt text"),
            ...all("article figure").filter(figure => !figure.querySelector(".caption-number")).map(() => "no caption"),
            ...all(".math").filter(math => !math.querySelector("mjx-container")).map(() => "unrendered mathematics"),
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


def inspect_site(html, allowed=()):
    """The faults, and each page's text."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    faults, pages = [], {}
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium, args=_QUIET).new_page(
            viewport={"width": 390, "height": 800}
        )
        tab.on("console", lambda message: message.type == "error" and faults.append((tab.url, message.text)))
        tab.on("pageerror", lambda error: faults.append((tab.url, str(error))))
        tab.route(re.compile("^https?:"), lambda route: (faults.append((tab.url, route.request.url)), route.abort()))
        for path in sorted(html.rglob("*.html")):
            if "_static" not in path.parts and path.stem not in ("search", "genindex"):
                tab.goto(path.as_uri())
                tab.evaluate("() => window.MathJax?.startup?.promise")
                pages[path] = tab.evaluate(_INSPECT)
    for path, page in pages.items():
        faults += [(path.name, fault) for fault in (*page["faults"], *leaks(page["text"], allowed))]
        faults += [
            (path.name, "a path") for root in (ROOT, html.parent) if str(root) in path.read_text(encoding="utf-8")
        ]
        for link in (url for url in map(urlparse, page["links"]) if url.scheme == "file"):
            target = Path(url2pathname(link.path))
            if not target.exists() or (link.fragment and target in pages and link.fragment not in pages[target]["ids"]):
                faults.append((path.name, link.geturl()))
    return faults, {path.stem: " ".join(page["text"].split()) for path, page in pages.items()}
