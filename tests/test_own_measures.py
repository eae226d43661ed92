"""Ranking and classifying a table of tokens, the phoneticians' cues, and measures over time."""

import numpy as np
import pandas as pd
import parselmouth
import pytest
import soundfile
from parselmouth.praat import call
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import helpers
from helpers import InputError
from helpers.analysis import time_course
from helpers.paths import DATA, download_folder
from tests import synthetic
from tests.report_runner import result_tables


@pytest.fixture(scope="module")
def vowels(tmp_path_factory):
    return synthetic.peterson_barney(tmp_path_factory.mktemp("pb") / "pb.Table")


def test_peterson_and_barney(vowels):
    measures, labels = helpers.read_tokens(vowels)
    assert (
        list(measures) == ["F0", "F1", "F2", "F3"] and {"Type", "Sex"} < set(labels) and labels.speaker.nunique() == 76
    )
    first = helpers.rank(measures, labels).query("selector == 'correlation' and rank == 1").set_index("feature")
    assert first.loc[["high", "back"], ["measure", "sign"]].to_numpy().tolist() == [["F1", -1], ["F2", -1]]
    is_high = labels.phone.isin(list("iɪuʊ"))
    expected = -measures.F1.corr(is_high), measures.F1[is_high].mean(), measures.F1[~is_high].mean()
    assert first.loc["high", ["score", "mean_with", "mean_without"]].tolist() == pytest.approx(expected)
    alone = (
        helpers.classify(measures, labels)
        .query("n_features == 1 and classifier == 'svm-weighted'")
        .set_index("feature")
    )
    assert alone.chosen[["high", "back"]].tolist() == ["F1", "F2"] and alone.balanced_low["high"] > 0.8


def test_a_build_gives_what_python_gives(vowels):
    tables = result_tables(vectors=vowels, by="sex", where="type=m,w", permutations=0, assignments=9)
    measures, labels = helpers.read_tokens(vowels, where={"Type": ["m", "w"]})
    classes = tables["classification"].query("split == 'speaker'").reset_index(drop=True)
    for built, own in [
        (tables["ranking"], helpers.rank(measures, labels)),
        (classes, helpers.classify(measures, labels, split="speaker")),
        (tables["comparison"], helpers.compare(measures, labels, by="sex")),
    ]:
        pd.testing.assert_frame_equal(built[own.columns], own, check_dtype=False)
    assert len(tables["tokens"]) == 61 * 20 and (tables["tokens"].F1 == measures.F1).all()


@pytest.mark.parametrize("size", [1, 2, 130])
def test_any_number_of_measures_with_missing_values(size):
    rng = np.random.default_rng(0)
    labels = pd.DataFrame({"phone": ["P", "B", "T", "D", "SH", "IY1"] * 20, "Subject": np.arange(120) // 30})
    measures = pd.DataFrame(rng.normal(size=(120, size))).add_prefix("m")
    measures["m0"] += 6 * labels.phone.isin(["B", "D"])
    measures = measures.mask(rng.random(measures.shape) < 0.1)
    best = helpers.rank(measures, labels).query("feature == 'voice'").iloc[0]
    is_stop = labels.phone.isin(list("PBTD"))
    assert (best.measure, best.sign, best.n_tokens) == ("m0", 1, measures.m0[is_stop].count())
    assert best.score == pytest.approx(measures.m0[is_stop].corr(labels.phone.isin(["B", "D"])))
    rows = helpers.classify(measures, labels).query("feature == 'voice' and classifier == 'svm-weighted'")
    assert set(rows.split) == {"speaker"}
    assert rows.n_features.tolist() == sorted({1, min(3, size), min(15, size), size}) and rows.accuracy.iloc[0] > 0.9
    assert helpers.classify(measures, labels, "phone").query("feature == 'voice'").phone_recall.item() > 0.8


def test_faults(vowels):
    measures, labels = helpers.read_tokens(vowels)
    for arguments, message in [
        ((measures, labels.drop(columns="phone")), "a phone in every row"),
        ((measures.join(labels.Sex), labels), "Sex is not a column of numbers"),
        ((measures, labels.drop(columns="speaker"), "speaker"), 'Or pass split="stratified"'),
        ((measures, labels.assign(speaker=labels.speaker[1:])), "1 tokens have no speaker"),
        ((measures[1:-1], labels[2:]), "other tokens"),
        ((measures, labels, "word"), "Choose from stratified, speaker"),
    ]:
        with pytest.raises(InputError, match=message):
            helpers.classify(*arguments)


def corpus_of(folder, samples, intervals):
    soundfile.write(folder / "a.wav", samples, 16_000, "FLOAT")
    (folder / "a.TextGrid").write_text(synthetic.textgrid([("phones", intervals)]), encoding="utf-8")
    return helpers.read_corpus(folder, alphabet="timit")


def test_cues_of_known_sounds(tmp_path):
    time, noise = np.arange(3200) / 16_000, np.random.default_rng(0).normal(0, 0.1, 16_000)
    samples = np.r_[0.3 * np.sin(2 * np.pi * 200 * time), noise, np.zeros(3200), noise[:1600]]
    intervals = [
        (0, 0.1, "aa"),
        (0.1, 0.3, "z"),
        (0.3, 1.2, "s"),
        (1.2, 1.3, "pcl"),
        (1.3, 1.4, "tcl"),
        (1.4, 1.43, "t"),
        (1.43, 1.5, "k"),
    ]
    cues = helpers.phonetic_cues(corpus_of(tmp_path, samples, intervals)).set_axis(list("azsptk"))
    assert cues.voiced_share[list("azsp")].tolist() == pytest.approx([1, 0.5, 0, 0], abs=0.08)
    assert cues.centre_of_gravity["a"] == pytest.approx(200, abs=2) and cues.loc["p"].iloc[2:].isna().all()
    flat = [4000, 8000 / 12**0.5, 0, -1.2]  # the moments of a uniform distribution
    assert cues.loc["s"].iloc[2:6].tolist() == pytest.approx(flat, rel=0.03, abs=0.06)
    assert np.allclose(
        cues.loc[["t", "k"], ["closure_duration", "release_duration"]], [[0.1, 0.03], [np.nan, 0.07]], equal_nan=True
    )


def praats_cues(corpus):
    rows = []
    for name, segments in corpus.segments.groupby("recording"):
        sound = parselmouth.Sound(str(corpus.audio[name].path))
        pitch = sound.to_pitch_cc(0.005)
        for start, end in zip(segments.start, segments.end, strict=True):
            part = sound.extract_part(start, end)
            part.subtract_mean()
            part.multiply_by_window(parselmouth.WindowShape.HAMMING)
            part = part.to_spectrum()
            moments = [
                call(part, f"Get {what}", 2)
                for what in ("centre of gravity", "standard deviation", "skewness", "kurtosis")
            ]
            frames = pitch.selected_array["frequency"][(pitch.xs() >= start) & (pitch.xs() < end)]
            rows.append([np.mean(frames > 0) if len(frames) else np.nan, *moments])
    return pd.DataFrame(rows, corpus.segments.index)


@pytest.mark.parametrize("source", ["clip", pytest.param("emodb", marks=pytest.mark.slow)])
def test_cues_against_praat(need, source):
    if source == "clip":
        corpus = helpers.read_corpus(DATA / "clip", DATA / "clip" / "sentence.csv")
    else:
        need("emodb")
        corpus = helpers.read_corpus(download_folder() / "emodb")
        corpus = corpus.select(recording=list(corpus.audio)[::6])
    ours = helpers.phonetic_cues(corpus).iloc[:, 1:6]
    theirs = praats_cues(corpus).set_axis(ours.columns, axis=1)
    errors = (ours - theirs).abs()
    print(len(ours), ours.corrwith(theirs), errors.voiced_share.mean(), (errors / theirs.abs()).median())
    assert ours.voiced_share.corr(theirs.voiced_share) > 0.8 and errors.voiced_share.mean() < 0.15
    assert (errors / theirs.abs()).iloc[:, 1:].median().max() < 0.02


def test_measuring_at_any_point(tmp_path):
    samples = np.random.default_rng(0).normal(0, 0.1, 16_000) * np.linspace(0, 1, 16_000)
    whole = corpus_of(tmp_path, samples, [(0.2, 0.6, "aa")])
    for at, shift, centre in [(0.25, 0, 0.3), (1, 0.02, 0.62), (0, -0.1, 0.1)]:
        measured = helpers.acoustic_features(whole, at, shift=shift)
        around = corpus_of(tmp_path, samples, [(centre - 0.05, centre + 0.05, "aa")])
        assert np.allclose(measured, helpers.acoustic_features(around), rtol=1e-4, atol=1e-5)
    with pytest.raises(InputError, match="at is a share"):
        helpers.acoustic_features(whole, at=50)


def test_the_discriminant_is_scikit_learns():
    rng = np.random.default_rng(0)
    y, mixing = rng.random(900) < 0.3, rng.normal(size=(6, 6))
    x = (rng.normal(size=(900, 6)) + y[:, None] * 0.5) @ mixing
    x = (x - x[:600].mean(axis=0)) / x[:600].std(axis=0)
    theirs = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=time_course.SHRINKAGE, priors=[0.5, 0.5]).fit(
        x[:600], y[:600]
    )
    ours = time_course.discriminant(x, y, [(np.arange(600), np.arange(600, 900))])[600:]
    assert (ours == theirs.predict(x[600:])).mean() > 0.99


def test_a_cue_is_found_when_it_is_there(tmp_path):
    """The place of these stops is heard only in the first 40 ms of the vowel."""
    rng, made, time = np.random.default_rng(0), {}, np.arange(640) / 16_000
    for speaker in range(3):
        stops, samples = rng.permutation(list("ptk") * 15), rng.normal(0, 0.01, (45, 8000))
        samples[:, 4000:4640] += 0.2 * np.sin(
            2 * np.pi * np.outer([{"p": 800, "t": 3000, "k": 1800}[stop] for stop in stops], time)
        )
        labels = [label for stop in stops for label in (stop, "ɑ")]
        made[f"s{speaker}/a"] = samples.ravel(), [(i / 4, (i + 1) / 4, label) for i, label in enumerate(labels)]
    synthetic.write_corpus(tmp_path, made)
    rows = helpers.classify_over_time(*helpers.read_dataset(corpus=tmp_path).tokens("time"))
    accuracy = rows.groupby("point").balanced_accuracy.mean()
    assert accuracy["20 ms after"] > 0.95 and accuracy[["20%", "50%", "all, shuffled"]].max() < 0.62
    assert set(rows.feature) == {"labial", "coronal", "dorsal"} and rows.query("point == 'all'").gain.min() > 0.3
