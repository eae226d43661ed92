import os
from functools import cache

import pytest

from helpers import parallel
from helpers.download import fetch
from helpers.errors import InputError
from helpers.paths import ROOT, cache_folder, download_folder
from tests import synthetic

USUAL_CACHE = cache_folder()
parallel.collect_garbage_seldom()


def use_cache(patch, folder):
    """It starts without results, but shares the machine code of the usual cache, which would be slow to make."""
    (USUAL_CACHE / "numba").mkdir(parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    (folder / "numba").symlink_to(USUAL_CACHE / "numba")
    patch.setenv("FREPBOOK_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Downloads are looked for where they usually are, but results never come from the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FREPBOOK_DATA", str(download_folder()))
        yield use_cache(patch, tmp_path_factory.mktemp("cache"))


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    return use_cache(monkeypatch, tmp_path / "cache")


@pytest.fixture(scope="session")
def need():
    @cache
    def check(source):
        try:
            fetch(source, download=False)
        except InputError:
            pytest.skip(f"needs the {source} data: frepbook download {source}")

    return check


@pytest.fixture(scope="session")
def default_book(need):
    need("dunbar2015")
    front = ROOT / "_build" / "html" / "index.html"
    sources = [*(ROOT / "helpers").rglob("*.py"), *(ROOT / "notebooks").glob("*.py")]
    if not front.exists() or front.stat().st_mtime < max(path.stat().st_mtime for path in sources):
        pytest.skip("needs the default book, built since the last change: make book")
    return ROOT / "_build"


@pytest.fixture(scope="session")
def toy_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy") / "mein Körpus"
    synthetic.write_corpus(folder, synthetic.recordings())
    return folder


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("FREPBOOK_NO_SKIP"):
        report.outcome, report.longrepr = "failed", f"skipped, which FREPBOOK_NO_SKIP forbids: {report.longrepr}"
    return report
