from collections import Counter

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers.analysis import artificial_language
from helpers.analysis.feature_systems import built_in
from helpers.measuring import phonotactics
from helpers.reading.transcripts import pronounce
from tests.synthetic import CONSONANTS

TABLE = built_in("english").loc[[*CONSONANTS, *"iɑu"]]
PHONES = sorted(TABLE.index)
SPEECH = artificial_language.speak(artificial_language.transitions(TABLE, 1, 0), 0, 300, 9)
WINDOWS = phonotactics.count_windows((f"s{i % 2}", utterance) for i, utterance in enumerate(SPEECH))


def test_windows_stay_inside_utterances_and_may_keep_boundaries():
    assert phonotactics.count_windows([("s", list("a#b")), ("s", ["c"])]).to_dict() == {
        ("s", "", "", "a", "b", ""): 1,
        ("s", "", "a", "b", "", ""): 1,
        ("s", "", "", "c", "", ""): 1,
    }
    assert ("s", "a", "#", "b", "", "") in phonotactics.count_windows([("s", list("a#b"))], boundaries=True)


def test_words_become_phones(tmp_path):
    (path := tmp_path / "t.txt").write_text("The cat, zzxq sat. Go")
    assert ["".join(phones) for _, phones in pronounce([path])] == ["#ðə#kæt#", "#sæt#", "#ɡoʊ#"]


@pytest.mark.parametrize("ppmi", [False, True])
def test_the_svd_is_that_of_the_obvious_table(ppmi):
    blocks = []
    for offsets in ([-1], [-2, -1], [1], [1, 2], [-1, 1], [-2, -1, 1, 2]):
        places = [i for i in range(9) if i + offsets[0] >= 0 and i + offsets[-1] < 9]
        counts = pd.Series(Counter((u[i], "".join(u[i + o] for o in offsets)) for u in SPEECH for i in places))
        counts = counts.unstack(fill_value=0).loc[PHONES].to_numpy()
        block = counts / counts.sum(axis=1, keepdims=True)
        blocks.append(np.log(np.maximum(block / (counts.sum(axis=0) / counts.sum()), 1)) if ppmi else block)
    u, s, _ = np.linalg.svd(np.hstack(blocks), full_matrices=False)
    assert np.allclose(phonotactics.Contexts(WINDOWS, PHONES).svd(6, ppmi=ppmi).abs(), np.abs(u * s)[:, :6])


def test_weighting_a_speaker_out_is_leaving_them_out():
    weighted = phonotactics.Contexts(WINDOWS, PHONES).svd(5, weights=np.array([2.0, 0]))
    assert np.allclose(weighted.abs(), phonotactics.svd_vectors(WINDOWS.loc[["s0"]], PHONES, 5).abs())


def test_a_full_size_embedding_reaches_the_conditional_entropy():
    counts = phonotactics.neighbour_counts(WINDOWS, PHONES) + 1
    entropy = -(counts * np.log(counts / counts.sum(axis=2, keepdims=True))).sum() / counts.sum()
    assert phonotactics.train_embedding(counts, 18, (0, 0))[1] == pytest.approx(entropy, abs=1e-3)
    assert phonotactics.train_embedding(counts, 2, (0, 0))[1] > entropy + 0.01


def test_planted_agreement_is_in_the_speech_and_is_found():
    speech = artificial_language.speak(artificial_language.transitions(TABLE, 50, 0), 0, 1000)
    clusters = [(a, b) for u in speech for a, b in zip(u, u[1:], strict=False) if {a, b} <= set(CONSONANTS)]
    assert np.mean([TABLE.voice[a] == TABLE.voice[b] for a, b in clusters]) > 0.9
    windows = phonotactics.count_windows(("s", utterance) for utterance in speech)
    scores = [helpers.alignment(run).auc.iloc[-1] for run in phonotactics.neural_vectors(windows, PHONES, 5, runs=3)]
    assert np.mean(scores) > 0.75
