"""Time and peak memory as the input grows. Each case runs in a process of its own, on one thread and an empty cache.

    python -m tests.benchmarks.scaling [corpus] [recording] [grid]

`corpus` and `recording` need LibriSpeech. Unix only.
"""

import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import soundfile

import helpers
from helpers.analysis.classification import PAPERS, Grid, cross_validate
from helpers.open_data import LIBRISPEECH
from tests.synthetic import textgrid


def peak_megabytes():
    status = Path("/proc/self/status")  # unlike ru_maxrss, this does not inherit the parent's peak
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def vectors(folder):
    os.environ["FREPBOOK_CACHE"] = str(folder / "cache")
    helpers.filterbank_vectors(helpers.load_sentence()[0])  # loads the compiled code
    start, before = time.process_time(), peak_megabytes()
    corpus = helpers.read_corpus(folder)
    reading, read = time.process_time() - start, peak_megabytes()
    helpers.filterbank_vectors(corpus)
    hours = sum(audio.duration for audio in corpus.audio.values()) / 3600
    table = corpus.segments.memory_usage(deep=True).sum() / 2**20
    return (
        f"{hours:.2f} h in {len(corpus.audio)} files: {time.process_time() - start:.1f} s ({reading:.1f} s to read), "
        f"{peak_megabytes():.0f} MB. Per hour, the segments take {table / hours:.2f} MB, "
        f"and reading them adds {(read - before) / hours:.2f} MB to the peak"
    )


def alone(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        print(pool.submit(function, *arguments).result(), flush=True)


def corpus():
    """LibriSpeech with TextGrids, and 10 and 100 hours of it. Each repeat is shifted a little, so no cache can help."""
    speech = LIBRISPEECH.corpus()
    for repeats in (1, 12, 122):
        with TemporaryDirectory() as name:
            for (recording, rows), i in product(speech.segments.groupby("recording"), range(repeats)):
                (path := Path(name, rows.speaker.iloc[0], f"{i}-{Path(recording).name}")).parent.mkdir(exist_ok=True)
                path.with_suffix(".flac").symlink_to(speech.audio[recording].path)
                intervals = list(zip(rows.start + i / 1e6, rows.end, rows.label, strict=True))
                path.with_suffix(".TextGrid").write_text(textgrid([("phones", intervals)]))
            alone(vectors, Path(name))


def recording():
    """LibriSpeech's utterances end to end, as one recording of 2 hours, and as 100 hours in 500 of 12 minutes."""
    speech = LIBRISPEECH.corpus()
    for seconds, copies in ((7200, 1), (720, 500)):
        with TemporaryDirectory() as name:
            with soundfile.SoundFile(Path(name, "0.wav"), "w", 16_000, 1) as file:
                tables = []
                for utterance, rows in list(speech.segments.groupby("recording")) * 3:
                    if (offset := file.frames / 16_000) < seconds:
                        tables.append(rows.assign(start=rows.start + offset, end=rows.end + offset))
                        file.write(speech.audio[utterance].read())
            rows = pd.concat(tables)
            for copy in range(copies):
                intervals = list(zip(rows.start + copy / 1e6, rows.end, rows.label, strict=True))
                Path(name, f"{copy}.TextGrid").write_text(textgrid([("phones", intervals)]))
                if copy:
                    Path(name, f"{copy}.wav").symlink_to("0.wav")
            alone(vectors, Path(name))


def whole_grid():
    emodb, rng = helpers.read_dataset("emodb").token_sets[0], np.random.default_rng(0)
    tested = emodb.tokens[emodb.tokens.index.isin(set().union(*emodb.targets.values()), level="phone")]
    tokens = tested.sample(200_000, replace=True, random_state=0)
    tokens += rng.standard_normal(tokens.shape, np.float32) * tested.std().to_numpy(np.float32) / 2
    start = time.process_time()
    rows = len(cross_validate(tokens, emodb.targets, Grid(classifiers=PAPERS)))
    return f"{rows} results from {len(tokens):,} tokens: {time.process_time() - start:.0f} s, {peak_megabytes():.0f} MB"


def grid():
    """The second paper's whole grid, on EmoDB's sonorants and vowels drawn 200,000 times with noise added."""
    alone(whole_grid)


if __name__ == "__main__":
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    for case in sys.argv[1:] or ["corpus", "recording", "grid"]:
        globals()[case]()
