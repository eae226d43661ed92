from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
import pytest
import scipy.stats

import helpers
from helpers import InputError
from helpers.analysis.feature_systems import built_in, paper_contrasts
from helpers.analysis.reliability import Estimate
from helpers.analysis.spaces import Space
from helpers.measuring import phonotactics
from helpers.measuring.neighbours import Neighbours
from helpers.parameters import Parameters
from helpers.reading.transcripts import pronounce, with_boundaries
from helpers.study import lexicons
from helpers.study.representations import Factors, LogRatios
from tests.chapter_cells import functions_of
from tests.report_runner import alignment_of, datasets
from tests.synthetic import CONSONANTS
from tests.test_significance import listed

TABLE = built_in("english").loc[[*CONSONANTS, *"iɑu"]]
PHONES = sorted(TABLE.index)
CONTROLS = functions_of("controls", features=TABLE)


def artificial_speech(strength, seed, utterances):
    """Return speech in one of the artificial languages of the chapter on controls."""
    language = CONTROLS["make_language"](strength, np.random.default_rng(0))
    return CONTROLS["speak"](language, np.random.default_rng(seed), utterances)


SPEECH = [utterance[:9] for utterance in artificial_speech(1, 0, 300)]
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
    assert ["".join(phones) for _, phones in map(with_boundaries, pronounce([path]))] == ["#ðə#kæt#", "#sæt#", "#ɡoʊ#"]


def test_the_svd_is_that_of_the_obvious_table():
    blocks = []
    for offsets in ([-1], [-2, -1], [1], [1, 2], [-1, 1], [-2, -1, 1, 2]):
        places = [i for i in range(9) if i + offsets[0] >= 0 and i + offsets[-1] < 9]
        counts = pd.Series(Counter((u[i], "".join(u[i + o] for o in offsets)) for u in SPEECH for i in places))
        counts = counts.unstack(fill_value=0).loc[PHONES].to_numpy()
        blocks.append(counts / counts.sum(axis=1, keepdims=True))
    u, s, _ = np.linalg.svd(np.hstack(blocks), full_matrices=False)
    assert np.allclose(phonotactics.Contexts(WINDOWS, PHONES).svd(6).abs(), np.abs(u * s)[:, :6])


def test_weighting_a_speaker_out_is_leaving_them_out():
    weighted = phonotactics.Contexts(WINDOWS, PHONES).factors(5, weights=np.array([1.0, 0]))
    assert np.allclose(weighted, phonotactics.Contexts(WINDOWS.loc[["s0"]], PHONES).factors(5))


def test_the_factors_of_speech_are_those_of_its_utterances_as_words():
    of_words = lexicons.models(Neighbours.of(SPEECH), PHONES, PHONES, Parameters())["lexicon-factors"].table()
    assert np.allclose(Factors(WINDOWS, PHONES, PHONES, 10).table(), of_words)


def test_planted_agreement_is_in_the_speech_and_is_found():
    speech = artificial_speech(50, 0, 1000)
    clusters = [(a, b) for u in speech for a, b in zip(u, u[1:], strict=False) if {a, b} <= set(CONSONANTS)]
    assert np.mean([TABLE.voice[a] == TABLE.voice[b] for a, b in clusters]) > 0.9
    models = helpers.phonotactic_vectors(speech, embedding_size=5, runs=1)
    p_values = helpers.alignment({"pmi": models["phonotactic-pmi"]}, permutations=199).set_index("contrast").p_value
    assert p_values["voice"] <= 0.01 and p_values["nasal"] > 0.05


def test_utterances_in_python_give_the_vectors_of_a_file(tmp_path):
    from_file = helpers.read_dataset(transcripts=saved(tmp_path, SPEECH), embedding_size=3).representations
    for name, table in helpers.phonotactic_vectors(SPEECH, embedding_size=3).items():
        pd.testing.assert_frame_equal(table, from_file[name].table)
    for wrong, message in ((["k æ t"], "a list of phones"), (SPEECH[:40], "their models need 1,000")):
        with pytest.raises(helpers.InputError, match=message):
            helpers.phonotactic_vectors(wrong)


def log_ratios(speech):
    windows = phonotactics.count_windows(("s", utterance) for utterance in speech)
    return phonotactics.Contexts(windows, PHONES, phonotactics.ADJACENT, edges=True).log_ratios()


def test_the_log_ratios_are_the_obvious_ones():
    blocks = []
    for step in (-1, 1):
        counts = pd.Series(Counter((u[i], [*u, ""][i + step]) for u in SPEECH for i in range(9))).unstack(fill_value=0)
        counts = counts.sort_index().sort_index(axis=1).to_numpy()
        expected = scipy.stats.contingency.expected_freq(counts)
        blocks.append(
            np.log((counts + 1 + expected / 10) / (1.1 * expected + 1)) * np.sqrt(counts.sum(0) / counts.sum())
        )
    assert np.allclose(log_ratios(SPEECH)[0], np.hstack(blocks))


@pytest.mark.parametrize("utterances", [50, 300])
def test_their_reliability_is_the_agreement_of_two_corpora(utterances):
    one, other = (Estimate(*log_ratios(artificial_speech(4, seed, utterances))) for seed in (1, 2))
    pairs = paper_contrasts().query("role == 'minimal'")
    x, y = (
        each.vectors.loc[pairs["first"]].to_numpy() - each.vectors.loc[pairs["second"]].to_numpy()
        for each in (one, other)
    )
    cosines = (x * y).sum(axis=1) / np.linalg.norm(x, axis=1) / np.linalg.norm(y, axis=1)
    assert one.reliability(pairs).mean() == pytest.approx(cosines.mean(), abs=0.08)


def saved(folder, speech):
    (folder / "t.txt").write_text("\n".join(map(" ".join, speech)), encoding="utf-8")
    return folder / "t.txt"


def test_a_small_inventory_keeps_its_data_in_the_default_svd(tmp_path):
    speech = artificial_speech(50, 0, 1000)
    both = (helpers.read_dataset(transcripts=saved(tmp_path, speech), svd_size=size) for size in (None, 30))
    kept, erased = (helpers.alignment(data.representations["phonotactic-svd"].table, permutations=999) for data in both)
    assert kept.set_index("contrast").p_value["voice"] < 0.02 and kept.consistency.max() > 0.3
    assert set(erased.verdict) == {"not testable"} and "erases the data" in erased.note[0]


def text_with_rare_long_consonants(seed, long_ones_follow=""):
    """Syllables drawn at random, but for a rule, if one is given, that long consonants follow only certain vowels."""
    rng, short = np.random.default_rng(seed), list("ptkmnsl")
    consonants, weights = [*short, *(phone + "ː" for phone in short)], np.repeat([20, 1], 7) * rng.lognormal(0, 0.5, 14)
    onsets, vowels = rng.choice(consonants, (1500, 3), p=weights / weights.sum()), rng.choice(list("aeiou"), (1500, 3))
    if long_ones_follow:
        vowels[np.char.endswith(onsets, "ː")] = long_ones_follow
    return np.stack([vowels, onsets], axis=2).reshape(1500, 6).tolist()


@pytest.mark.slow
def test_frequency_alone_gives_no_finding_and_a_rule_still_does(tmp_path):
    rows = "".join(f"long,{phone}ː,{phone}\n" for phone in "ptkmnsl")
    (pairs := tmp_path / "pairs.csv").write_text(f"contrast,first,second\n{rows}", encoding="utf-8")
    text = saved(tmp_path, text_with_rare_long_consonants(0))
    null = alignment_of(transcripts=text, contrasts=pairs, embedding_size=5, permutations=999).set_index(
        "representation"
    )
    assert set(null.verdict) == {"not above chance"} and "frequency alone" in null.note["phonotactic-pmi"]
    # Frequency alone already gives over 0.9, which leaves a rule little room.
    models = (helpers.phonotactic_vectors(text_with_rare_long_consonants(seed, "a"), runs=1) for seed in range(5))
    ruled = pd.concat(helpers.alignment(own["phonotactic-pmi"], helpers.read_contrasts(pairs), 999) for own in models)
    assert (ruled.verdict == "above chance").sum() >= 3 and (ruled.excess > 0).all()


@pytest.mark.slow
@pytest.mark.parametrize("model", [LogRatios, partial(Factors, size=10)], ids=["pmi", "factors"])
def test_false_alarms_from_frequency(model):
    pairs, beats_scrambles = listed(*(f"{phone}ː {phone}" for phone in "ptkmnsl")), []
    for seed in range(150):
        windows = phonotactics.count_windows(("s", line) for line in text_with_rare_long_consonants(seed))
        phones = list(phonotactics.phone_counts(windows).index)
        vectors = model(windows, phones, phones)
        space = Space(vectors.fit(), pairs, "none")
        beats_scrambles.append(space.consistency.item() > space.consistency_in(vectors.scrambled(seed)).max().item())
    print("false alarms", rate := np.mean(beats_scrambles))
    assert rate <= 0.07


def test_a_few_hundred_phones_are_not_scored(tmp_path, toy_folder):
    with pytest.raises(InputError, match="900 tokens stand beside another, and phonotactic models .* need 1,000"):
        datasets(transcripts=saved(tmp_path, SPEECH[:100]))
    assert list(helpers.read_dataset(corpus=toy_folder).representations) == ["acoustic"]
