import os

import pytest

from helpers.download import fetch
from helpers.errors import InputError
from tests import synthetic


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Downloads are looked for where they usually are, but results never come from the user's cache."""
    from helpers.paths import download_folder

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FREPBOOK_DATA", str(download_folder()))
        patch.setenv("FREPBOOK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def need():
    def check(source):
        try:
            fetch(source, download=False)
        except InputError:
            pytest.skip(f"needs the {source} data: frepbook download {source}")

    return check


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
