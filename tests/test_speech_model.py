import shutil
from dataclasses import replace
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

import helpers
from helpers import open_data
from helpers.measuring import speech_model
from helpers.measuring.filterbank import Filterbank
from helpers.measuring.pieces import Segments, per_token
from helpers.measuring.speech_model import SpeechModel, frame_geometry, pooling_weights
from helpers.parameters import Parameters
from tests.synthetic import write_corpus

with_torch = pytest.mark.skipif(not find_spec("transformers"), reason='needs pip install ".[model]"')


def test_the_usual_geometry():
    assert frame_geometry([10, 3, 3, 3, 3, 2, 2], [5, 2, 2, 2, 2, 2, 2]) == (320, 400)


def test_which_frames_belong_to_a_segment():
    """Frames are centred at 12.5, 32.5, 52.5 and 72.5 ms. The last two segments hold no centre."""
    weights = pooling_weights(np.array([0, 0.04, 0.055, 0.09]), np.array([0.04, 0.055, 0.06, 0.1]), 4, 320, 400)
    assert weights.tolist() == [[0.5, 0.5, 0, 0], [0, 0, 1, 0], [0, 0, 1, 0], [0, 0, 0, 1]]


def test_without_torch_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(speech_model, "find_spec", lambda _: None)
    with pytest.raises(helpers.InputError, match=r'pip install ".\[model\]"'):
        SpeechModel.open("anything")


def save_tiny_model(folder, kind="Wav2Vec2", **settings):
    import torch
    import transformers

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    convolutions = {
        "conv_dim": [8] * 3,
        "conv_kernel": [10, 8, 5],
        "conv_stride": [8, 5, 4],
        "feat_extract_norm": "layer",
    }
    network = getattr(transformers, f"{kind}Model")(
        getattr(transformers, f"{kind}Config")(**sizes, **convolutions, **settings)
    )
    network.save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor(do_normalize=False).save_pretrained(folder)
    return network.eval()


@with_torch
@pytest.mark.parametrize("stable", [False, True])
@pytest.mark.parametrize("kind", ["Wav2Vec2", "Hubert", "WavLM"])
def test_frames_are_where_the_network_has_them(tmp_path, kind, stable):
    import torch

    network = save_tiny_model(tmp_path / "model", kind, do_stable_layer_norm=stable)
    hop, field = frame_geometry(network.config.conv_kernel, network.config.conv_stride)
    sound = torch.randn(1, 8000, requires_grad=True)
    network.feature_extractor(sound)[0, 0, 7].backward()
    heard = np.flatnonzero(sound.grad[0])
    assert (heard[0], heard[-1] + 1) == (7 * hop, 7 * hop + field)

    write_corpus(
        tmp_path / "corpus",
        {"a": (sound.detach().numpy()[0] / 9, [(0, 0.1, "ʃ"), (0.1, 0.497, "a"), (0.497, 0.5, "t")])},
    )
    ours = per_token(helpers.read_corpus(tmp_path / "corpus"), SpeechModel.open(str(tmp_path / "model")))
    samples = torch.from_numpy(soundfile.read(tmp_path / "corpus" / "a.wav", dtype="float32")[0])
    frames = network(samples[None]).last_hidden_state[0].detach().numpy()
    expected = [frames[:10].mean(axis=0), frames[10:].mean(axis=0), frames[-1]]
    assert np.allclose(ours.filter(like="layer02"), expected, atol=1e-4)
    for layer, states in enumerate(network(samples[None], output_hidden_states=True).hidden_states[:2]):
        assert np.allclose(ours.filter(like=f"layer{layer:02}").iloc[0], states[0, :10].mean(0).detach(), atol=1e-4)


@with_torch
def test_weights_are_loaded_whole_and_safely_or_refused_at_once(tmp_path):
    import torch
    import transformers

    weights, clip = save_tiny_model(tmp_path / "good").state_dict(), helpers.load_sentence()[0]

    def opened(name, saved, rate=16_000):
        shutil.copytree(tmp_path / "good", tmp_path / name, ignore=shutil.ignore_patterns("*.safetensors"))
        torch.save(saved, tmp_path / name / "pytorch_model.bin")
        transformers.Wav2Vec2FeatureExtractor(do_normalize=False, sampling_rate=rate).save_pretrained(tmp_path / name)
        return SpeechModel.open(str(tmp_path / name))

    assert per_token(clip, opened("bin", weights)).equals(per_token(clip, SpeechModel.open(str(tmp_path / "good"))))
    with pytest.raises(helpers.InputError, match="lack encoder.*would stay random"):
        opened("renamed", {f"module.{key}": value for key, value in weights.items()})
    with pytest.raises(helpers.InputError, match="expects audio at 8,000 Hz"):
        opened("telephone", weights, 8000)
    with pytest.raises(helpers.InputError, match="cannot be loaded"):
        opened("pickled", weights | {"settings": SimpleNamespace()})


@with_torch
def test_a_long_recording_goes_through_in_short_pieces(tmp_path):
    save_tiny_model(tmp_path / "model")
    write_corpus(tmp_path / "corpus", {"a": (np.full(90 * 16_000, 0.1), [(i, i + 1, "ʃa"[i % 2]) for i in range(90)])})
    model, lengths = SpeechModel.open(str(tmp_path / "model")), []
    speech_model._load(model.name, model.revision, True)[0].register_forward_pre_hook(
        lambda _, x: lengths.append(x[0].shape[1])
    )
    assert per_token(helpers.read_corpus(tmp_path / "corpus"), model).shape == (90, 48)
    assert len(lengths) == 5 and max(lengths) == 24 * 16_000


@with_torch
def test_the_untrained_copy_is_seeded_and_has_none_of_the_weights(tmp_path):
    import torch

    for name in "ab":
        network = save_tiny_model(tmp_path / name)
        for weights in network.parameters():
            torch.nn.init.normal_(weights, std=ord(name) / 500)
        network.save_pretrained(tmp_path / name)
    models = [SpeechModel.open(str(tmp_path / name)) for name in "ab"]
    corpus = helpers.load_sentence()[0]
    a, b, untrained_a, untrained_b = (per_token(corpus, replace(m, trained=t)) for t in (True, False) for m in models)
    assert untrained_a.equals(untrained_b) and not np.allclose(a, b) and not np.allclose(a, untrained_a)


def test_pooled_mel_is_the_mean_of_filterbank_frames():
    samples = helpers.load_sentence()[0].audio["sentence"].read()
    centres = np.array([0.3125, 0.3325, 0.3525])  # those of a model's frames, between 0.3 and 0.36 s
    frames = Filterbank(frames=1)(samples, Segments(centres, centres, centres, list("aaa")))
    pooled = speech_model.PooledMel()(samples, Segments(np.array([0.3]), np.array([0.36]), np.array([np.nan]), ["a"]))
    assert np.allclose(pooled, frames.mean(axis=0), atol=1e-4)


@with_torch
@pytest.mark.slow
@pytest.mark.parametrize("table", ["layers", "untrained"])
def test_the_real_model_on_a_few_recordings_resembles_the_committed_means(need, table):
    from huggingface_hub import try_to_load_from_cache

    need("librispeech")
    if not isinstance(weights := try_to_load_from_cache(open_data.MODEL, "model.safetensors"), str):
        pytest.skip(f"needs the model: hf download {open_data.MODEL}")
    corpus = open_data.LIBRISPEECH.corpus(download=False)
    segments = corpus.segments[corpus.segments.recording.isin(list(corpus.audio)[::90])]
    tokens = per_token(
        corpus,
        replace(SpeechModel.open(weights.removesuffix("model.safetensors")), trained=table == "layers"),
        segments,
    )
    common = segments.phone.value_counts().index[:15]
    ours = tokens.groupby(segments.phone).mean().loc[common]
    committed = open_data.LIBRISPEECH.dataset(Parameters()).table(table).means.loc[common]
    for layer in (f"layer{number:02}" for number in range(13)):
        mine, theirs = ours.filter(like=layer), committed.filter(like=layer)
        r = np.corrcoef(mine - mine.mean(), theirs - theirs.mean())[:15, 15:]
        assert (r.argmax(axis=1) == range(15)).mean() > (0.8 if table == "layers" else 0.4), layer
