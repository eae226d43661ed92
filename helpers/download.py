"""The open data that the book does not carry. Every file is checked against its SHA-256 before it is used."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests
from tqdm import tqdm

from helpers.errors import InputError
from helpers.paths import DATA, download_folder

with warnings.catch_warnings(action="ignore"):  # in a notebook it asks for widgets, which we do not use
    import pooch

REGISTRY = DATA / "registry.txt"


def fetch(source: str, *, download: bool = True) -> list[Path]:
    """The files of one source, after downloading any that are absent or damaged."""
    entries = [line.split() for line in REGISTRY.read_text().splitlines() if line.startswith(f"{source}/")]
    names, hashes, urls = zip(*entries, strict=True)
    registry = dict(zip(names, hashes, strict=True))
    store = pooch.create(download_folder(), "", registry=registry, urls=dict(zip(names, urls, strict=True)))
    paths = [store.abspath / name for name in names]
    wanting = [
        name
        for name, path in zip(names, paths, strict=True)
        if not (path.is_file() and pooch.file_hash(str(path)) == store.registry[name])
    ]
    problem = f"{source}: {len(wanting)} of its {len(names)} files are absent or damaged in {store.abspath}"
    way_out = f"Run frepbook download {source} with a network, or point FREPBOOK_DATA at a complete copy."
    if wanting and not download:
        raise InputError(f"{problem}, and download is false. {way_out}")
    pooch.get_logger().setLevel("WARNING")
    pool = ThreadPoolExecutor(4)
    try:
        for name in wanting:
            (store.abspath / name).parent.mkdir(parents=True, exist_ok=True)
        done = pool.map(lambda name: store.fetch(name, downloader=pooch.HTTPDownloader(timeout=20)), wanting)
        list(tqdm(done, f"Downloading {source}", len(wanting), leave=False, delay=1, unit="file"))
    except (requests.RequestException, ValueError, OSError) as error:
        cause = "its checksum is wrong" if type(error) is ValueError else type(error).__name__
        raise InputError(f"{problem}, and a download failed ({cause}). {way_out}") from None
    finally:
        pool.shutdown(cancel_futures=True)
    return paths
