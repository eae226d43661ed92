"""The measurements, against librosa, SciPy, Praat and signals with known answers."""

import os
import subprocess
import sys

import librosa
import numpy as np
import pandas as pd
import parselmouth
import pytest
import scipy.linalg
import scipy.signal

import helpers
from helpers.measuring import acoustic
from helpers.measuring.filterbank import Filterbank
from helpers.measuring.pieces import Segments, per_token
from helpers.open_data import EMODB
from helpers.phones import is_vowel
from tests.synthetic import write_corpus

SPEECH = helpers.load_sentence()[0].audio["sentence"].read()
FRAMES = np.arange(10, 280, 7)
SECOND = np.arange(16_000) / 16_000


def measure(samples, times=(0.5,)):
    return pd.DataFrame(acoustic.measure(samples.astype(np.float32), np.array(times)), columns=acoustic.NAMES)


def librosa_power():
    emphasised = scipy.signal.lfilter([1, -0.97], 1, SPEECH)
    return np.abs(librosa.stft(emphasised, n_fft=512, hop_length=160, win_length=400, window=np.hamming(400))) ** 2


def librosa_log_mel(bands):
    return np.log(
        librosa.feature.melspectrogram(S=librosa_power(), sr=16_000, n_mels=bands, htk=True, norm=None) + 1e-9
    )


def test_the_filterbank_is_librosas():
    segments = Segments(FRAMES / 100 - 0.02, FRAMES / 100 + 0.02, FRAMES * np.nan, ["a"] * len(FRAMES))
    expected = [librosa_log_mel(40)[:, frame - 5 : frame + 6].T.ravel() for frame in FRAMES]
    assert np.abs(Filterbank()(SPEECH, segments) - expected).max() < 1e-3


def test_the_anchor_moves_stops_only():
    segments = Segments(np.zeros(3), np.ones(3), np.array([0.8, np.nan, np.nan]), ["t", "kʰ", "s"])
    assert Filterbank(stop_anchor=0.25).centres(segments).tolist() == [0.25, 0.25, 0.5]
    assert Filterbank(stop_anchor="release").centres(segments).tolist() == [0.9, 0.5, 0.5]


@pytest.mark.parametrize("name", ["mfcc", "chroma"])
def test_series_and_deltas_are_librosas(name):
    if name == "mfcc":
        series = librosa.feature.mfcc(S=librosa_log_mel(26), n_mfcc=13)
    else:
        series = librosa.feature.chroma_stft(S=librosa_power(), sr=16_000, tuning=0, norm=1)
    ours = measure(SPEECH, FRAMES / 100)
    for delta in ("", "Δ", "ΔΔ"):
        error = np.abs(ours.filter(regex=rf"^{name}{delta}\d").to_numpy() - series.T[FRAMES]).max()
        print(name, delta, error)
        assert error < 1e-3
        series = librosa.feature.delta(series, width=5)


def test_predictors_and_line_spectra_are_scipys():
    emphasised, ours = scipy.signal.lfilter([1, -0.97], 1, SPEECH), measure(SPEECH, FRAMES / 100)
    for row, centre in enumerate(FRAMES * 160):
        frame = emphasised[centre - 200 : centre + 200] * np.hamming(400)
        r = np.correlate(frame, frame, "full")[399:408]
        a = np.r_[1, -scipy.linalg.solve_toeplitz(r[:8], r[1:]), 0]
        assert ours.filter(like="lpcCoeff").iloc[row].tolist() == pytest.approx(a[1:9], abs=1e-4)
        angles = np.sort(np.angle(np.r_[np.roots(a + a[::-1]), np.roots(a - a[::-1])]))
        hertz = angles[(angles > 1e-6) & (angles < np.pi - 1e-6)] * 8000 / np.pi
        assert ours.filter(like="lspFreq").iloc[row].tolist() == pytest.approx(hertz, abs=0.1)


def test_a_sine_wave():
    tone = measure(0.1 * np.sin(2 * np.pi * 440 * SECOND + 0.3)).iloc[0]
    assert tone[["RMSenergy", "LOGenergy", "F0", "voiceProb"]].tolist() == pytest.approx(
        [0.005**0.5, np.log(0.005), 440, 1], rel=1e-3
    )
    assert tone.Intensity == pytest.approx(10 * np.log10(0.005 / 4e-10), abs=0.05)
    assert pytest.approx([880 / 16_000] * 2, abs=0.003) == [tone.ZCR, tone.MCR]
    assert tone.filter(regex=r"^chroma\d").idxmax() == "chroma9"  # A
    offset = measure(0.5 + 0.1 * np.sin(2 * np.pi * 440 * SECOND + 0.3)).iloc[0]
    assert (offset.ZCR, offset.MCR) == (0, tone.MCR)


def test_a_known_harmonics_to_noise_ratio():
    noise = np.random.default_rng(0).normal(0, 0.1, 16_000)
    voiced = measure(np.sqrt(0.2) * np.sin(2 * np.pi * 125 * SECOND) + noise, np.arange(0.1, 0.9, 0.05))
    assert voiced.HNR.mean() == pytest.approx(10, abs=1)
    assert (measure(noise, np.arange(0.1, 0.9, 0.05)).F0 == 0).all()


def test_known_formants():
    samples = scipy.signal.lfilter([1], [1, -0.97], np.arange(16_000) % 160 == 0)
    for hertz in (500, 1500, 2500, 3500, 4500):
        radius = np.exp(-np.pi * 100 / 16_000)
        samples = scipy.signal.lfilter([1], [1, -2 * radius * np.cos(2 * np.pi * hertz / 16_000), radius**2], samples)
    values = measure(samples / 100).filter(like="FFLpc").iloc[0].tolist()
    assert values[:4] == pytest.approx([500, 1500, 2500, 3500], rel=0.04)
    assert values[4:] == pytest.approx([100] * 3, rel=0.6)


def test_pieces_of_a_long_recording_join_up(tmp_path):
    samples = np.tile(SPEECH, 16)
    intervals = [(i / 10, (i + 1) / 10, "ʃa"[i % 2]) for i in range(470)]
    write_corpus(tmp_path, {"long": (samples, intervals)})
    corpus = helpers.read_corpus(tmp_path)
    whole = measure(corpus.audio["long"].read(), np.arange(470) / 10 + 0.05)
    assert np.allclose(helpers.acoustic_features(corpus), whole, rtol=1e-3, atol=1e-3)
    means = per_token(corpus, Filterbank()).groupby(corpus.segments.phone).mean()
    assert np.allclose(helpers.filterbank_vectors(corpus), means, atol=1e-4)


@pytest.mark.slow
def test_agreement_with_praat_on_real_speech(need):
    need("emodb")
    corpus, rows = EMODB.corpus(download=False), []
    for name, segments in list(corpus.segments.groupby("recording"))[::6]:
        sound, times = parselmouth.Sound(str(corpus.audio[name].path)), ((segments.start + segments.end) / 2).to_numpy()
        pitch, harmonicity = sound.to_pitch_cc(), sound.to_harmonicity_cc(periods_per_window=2)
        formants = sound.to_formant_burg()
        theirs = [
            (
                pitch.get_value_at_time(t),
                harmonicity.get_value(t),
                *(formants.get_value_at_time(i, t) for i in (1, 2, 3, 4)),
                *(formants.get_bandwidth_at_time(i, t) for i in (1, 2, 3)),
            )
            for t in times
        ]
        table = measure(corpus.audio[name].read(), times).assign(vowel=segments.phone.map(is_vowel).to_numpy())
        rows.append(table.join(pd.DataFrame(theirs, columns=["f0", "hnr", *range(7)])))
    table = pd.concat(rows, ignore_index=True)
    voiced = table[(table.F0 > 0) & table.f0.notna()]
    periodic, vowels = voiced[voiced.hnr > 0], voiced[voiced.vowel]
    agreement = {
        "same voicing": ((table.F0 > 0) == table.f0.notna()).mean(),
        "F0 within 5%": ((voiced.F0 / voiced.f0 - 1).abs() < 0.05).mean(),
        "HNR r": periodic.HNR.corr(periodic.hnr),
        **{f"F{i + 1} within 10%": ((vowels[f"FFLpc{i}"] / vowels[i] - 1).abs() < 0.1).mean() for i in range(4)},
        **{f"B{i - 3} rank r": vowels[f"FFLpc{i}"].corr(vowels[i], "spearman") for i in range(4, 7)},
    }
    print(len(table), len(vowels), agreement, "HNR median gap", (periodic.HNR - periodic.hnr).abs().median())
    assert min(agreement.values()) > 0.8


@pytest.mark.slow
def test_the_run_that_compiles_gives_the_same_bits_as_later_ones(tmp_path):
    code = """
import sys, numpy as np
from helpers.measuring import acoustic
samples = (np.random.default_rng(0).normal(size=16_000) + 3 * np.sin(np.arange(16_000) / 20)).astype("float32")
sys.stdout.buffer.write(acoustic.measure(samples, np.linspace(0.1, 0.9, 100)).tobytes())
"""
    environment = os.environ | {"FREPBOOK_CACHE": str(tmp_path)}
    first, later = (subprocess.check_output([sys.executable, "-c", code], env=environment) for _ in range(2))
    assert first == later and len(first) >= 100 * 106 * 4
