"""One set of real recordings, written out in every format."""

import numpy as np
import pytest

import helpers
from helpers.open_data import LIBRISPEECH
from tests.synthetic import write_corpus


@pytest.fixture(scope="module")
def speech(need):
    need("librispeech")
    corpus, made = LIBRISPEECH.corpus(download=False), {}
    for name, rows in list(corpus.segments.groupby("recording"))[::4]:
        intervals, time = [], 0
        for row in rows.itertuples():
            intervals += [(time, row.start, "")] * (row.start > time) + [(row.start, time := row.end, row.label)]
        made[f"{rows.speaker.iloc[0]}/{name.split('/')[-1]}"] = corpus.audio[name].read(), intervals
    return made


def scores(folder, speech, form, **options):
    write_corpus(folder, speech, form, **options)
    corpus = helpers.read_corpus(folder, folder / "segments.csv" if form == "table" else None)
    return helpers.alignment(helpers.filterbank_vectors(corpus)).auc.to_numpy()


@pytest.fixture(scope="module")
def expected(speech, tmp_path_factory):
    return scores(tmp_path_factory.mktemp("textgrid"), speech, "textgrid")


@pytest.mark.parametrize("form", ["timit", "buckeye", "xlabel", "htk", "emodb", "table"])
def test_every_format_gives_the_same_scores(tmp_path, speech, expected, form):
    assert scores(tmp_path, speech, form).tolist() == expected.tolist()


def test_cd_quality_stereo_gives_nearly_the_same_scores(tmp_path, speech, expected):
    gap = np.abs(scores(tmp_path, speech, "textgrid", rate=44_100, channels=2) - expected).max()
    print(f"largest difference {gap:.4f}")
    assert gap < 0.02
