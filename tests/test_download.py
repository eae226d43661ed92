import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from helpers import InputError, download

CONTENT = b"label,x\n" * 1000


@pytest.fixture
def server(tmp_path, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests += 1
            busy = self.server.requests <= self.server.busy
            self.send_response(429 if busy else 404 if "gone" in self.path else self.server.status)
            self.send_header("Retry-After", self.server.wait)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(self.server.body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.status, server.requests = CONTENT, 200, 0
        server.busy, server.wait = 0, "0"
        monkeypatch.setattr(download, "RETRY", download.RETRY.new(backoff_factor=0.001))
        line = f"toy/a.csv {hashlib.sha256(CONTENT).hexdigest()} http://127.0.0.1:{server.server_port}/a.csv"
        (tmp_path / "registry.txt").write_text(line)
        monkeypatch.setattr(download, "REGISTRY", tmp_path / "registry.txt")
        monkeypatch.setenv("FREPBOOK_DATA", str(tmp_path / "data"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_file_is_downloaded_once(server):
    assert [download.fetch("toy")[0].read_bytes() for _ in range(2)] == [CONTENT] * 2
    assert server.requests == 1


@pytest.mark.parametrize(
    "body, status", [(CONTENT[:500], 200), (CONTENT.upper(), 200), (CONTENT, 404)], ids=["cut", "wrong", "gone"]
)
def test_a_bad_download_is_never_kept(server, tmp_path, body, status):
    server.body, server.status = body, status
    with pytest.raises(InputError, match="download failed"):
        download.fetch("toy")
    assert list((tmp_path / "data" / "toy").iterdir()) == []


def test_a_damaged_file_is_never_used(server):
    [path] = download.fetch("toy")
    path.write_bytes(b"damaged")
    with pytest.raises(InputError, match="absent or damaged.*download is false"):
        download.fetch("toy", download=False)
    assert server.requests == 1 and download.fetch("toy")[0].read_bytes() == CONTENT


def test_a_busy_host_is_asked_again_after_the_time_that_it_names(server, monkeypatch):
    waits, server.busy, server.wait = [], 3, "7"
    monkeypatch.setattr("urllib3.util.retry.time", SimpleNamespace(sleep=waits.append))
    assert download.fetch("toy")[0].read_bytes() == CONTENT and waits == [7, 7, 7]


def test_a_host_that_stays_busy_is_named(server):
    server.busy = 99
    with pytest.raises(InputError, match="1 of its 1 files .* answered 429"):
        download.fetch("toy")
    assert server.requests == 9


def test_only_the_files_that_are_still_absent_are_counted(server):
    line = download.REGISTRY.read_text()
    download.REGISTRY.write_text("\n".join(line.replace("a.csv", name) for name in ("a", "b", "gone")))
    with pytest.raises(InputError, match="1 of its 3 files"):
        download.fetch("toy")
