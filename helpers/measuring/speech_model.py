"""The layers of a wav2vec2, HuBERT or WavLM model, averaged over each segment.

Explained in the chapter "Where does a speech model keep each feature?". Needs the ``model`` extra.
"""

import json
import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from helpers.cache import once
from helpers.errors import InputError, some
from helpers.fingerprints import checksum, stamps
from helpers.measuring import spectra
from helpers.measuring.pieces import PIECE, Segments
from helpers.reading.audio import RATE
from helpers.totals import Totals

_KINDS = ("wav2vec2", "hubert", "wavlm")
USUAL_HOP, USUAL_FIELD = 320, 400  # samples: a frame every 20 ms, which sees 25 ms


def frame_geometry(kernels: Sequence[int], strides: Sequence[int]) -> tuple[int, int]:
    """The hop and the receptive field of a stack of unpadded convolutions, in samples."""
    hop = field = 1
    for kernel, stride in zip(kernels, strides, strict=True):
        field += (kernel - 1) * hop
        hop *= stride
    return hop, field


def pooling_weights(start: np.ndarray, end: np.ndarray, n_frames: int, hop: int, field: int) -> np.ndarray:
    """Segments × frames. A segment averages the frames centred in [start, end), or takes the nearest if none is."""
    centres = (np.arange(n_frames) * hop + field / 2) / RATE
    inside = (centres >= start[:, None]) & (centres < end[:, None])
    empty = np.flatnonzero(~inside.any(axis=1))
    inside[empty, np.abs(centres - (start + end)[empty, None] / 2).argmin(axis=1)] = True
    return inside / inside.sum(axis=1, keepdims=True)


@lru_cache(maxsize=2)
def _load(name: str, revision: str, trained: bool) -> tuple[Any, bool]:
    """The network, and whether it expects standardised audio. Untrained, it has the weights that training starts at."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")  # or it asks the hub to convert other weights
    try:
        extractor, report = transformers.AutoFeatureExtractor.from_pretrained(name), {}
        if trained:
            network, report = transformers.AutoModel.from_pretrained(
                name, dtype=torch.float32, weights_only=True, output_loading_info=True
            )
        else:
            with torch.random.fork_rng(devices=[]):
                torch.manual_seed(0)
                config = transformers.AutoConfig.from_pretrained(name)
                network = transformers.AutoModel.from_config(config, dtype=torch.float32)
    except Exception as error:  # each format of weights fails in a way of its own
        raise InputError(
            f'model: "{name}" cannot be loaded ({str(error).strip().splitlines()[0][:200]}). It needs a '
            "preprocessor_config.json, and plain weights that fit its config.json, as save_pretrained writes them."
        ) from None
    if missing := sorted(set(report.get("missing_keys", [])) - {"masked_spec_embed"}):  # that one only serves training
        raise InputError(
            f'model: the weights of "{name}" lack {some(missing, 3)}, which would stay random. '
            "Save the speech model itself with save_pretrained."
        )
    if extractor.sampling_rate != RATE:
        raise InputError(f'model: "{name}" expects audio at {extractor.sampling_rate:,} Hz. Use one for {RATE:,} Hz.')
    return network.to("cuda" if torch.cuda.is_available() else "cpu").eval(), extractor.do_normalize


def _layers(network: Any, samples: Any) -> list[Any]:
    """The input to the first transformer block, and then each block's output.

    The last is the encoder's own output, and so includes its final layer norm if it has one. Releases of transformers
    differ on that, which is why their ``hidden_states`` are not used.
    """
    states, blocks = [], network.encoder.layers
    with ExitStack() as hooks:
        for block in blocks:
            hooks.enter_context(block.register_forward_pre_hook(lambda _, inputs: states.append(inputs[0])))
        hooks.enter_context(network.encoder.register_forward_hook(lambda _, __, output: states.append(output[0])))
        network(samples)
    return states


@dataclass(frozen=True)
class SpeechModel:
    name: str
    revision: str  # the hub's commit, or the checksums of a folder's files
    layers: int
    size: int
    libraries: tuple[str, ...]  # the versions of torch and transformers
    trained: bool = True

    @classmethod
    def open(cls, name: str) -> "SpeechModel":
        """Check a model. Its weights are loaded once for each revision, so that later chapters need not wait."""
        if not (find_spec("torch") and find_spec("transformers")):
            raise InputError('model: needs torch and transformers. In the frepbook folder, run: pip install ".[model]"')
        from huggingface_hub import hf_hub_download

        try:
            folder = Path(name) if Path(name).is_dir() else Path(hf_hub_download(name, "config.json")).parent
            config = json.loads((folder / "config.json").read_bytes())
        except (OSError, ValueError) as error:
            raise InputError(
                f'model: "{name}" is not a model folder, and could not be fetched from Hugging Face. '
                f"Check the name. ({str(error).splitlines()[0]})"
            ) from None
        if (kind := config.get("model_type")) not in _KINDS:
            raise InputError(f'model: "{name}" is a {kind} model. Use one of {", ".join(_KINDS)}.')
        files = [path for path in sorted(Path(name).glob("*")) if path.suffix in (".json", ".safetensors", ".bin")]
        revision = once(lambda: " ".join(map(checksum, files)), checksum, stamps(files)) if files else folder.name
        libraries = version("torch"), version("transformers")
        once(lambda: _load(name, revision, True)[1], _load, name, revision, libraries)
        return cls(name, revision, config["num_hidden_layers"] + 1, config["hidden_size"], libraries)

    @property
    def on_gpu(self) -> bool:
        import torch

        return torch.cuda.is_available()

    @property
    def columns(self) -> list[str]:
        return [f"layer{layer:02}:{unit}" for layer in range(self.layers) for unit in range(self.size)]

    def __call__(self, samples: np.ndarray, segments: Segments) -> np.ndarray:
        import torch

        network, normalise = _load(self.name, self.revision, self.trained)
        hop, field = frame_geometry(network.config.conv_kernel, network.config.conv_stride)
        samples = samples[: 2 * PIECE * RATE]  # one freakishly long segment must not exhaust the memory
        if normalise:
            samples = (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)
        samples = np.pad(samples, (0, max(0, 2 * field - len(samples))))
        with torch.inference_mode():
            states = _layers(network, torch.from_numpy(samples)[None].to(network.device))
        frames = torch.cat(states, dim=2)[0].cpu().numpy()
        return pooling_weights(segments.start, segments.end, len(frames), hop, field).astype(np.float32) @ frames


@dataclass(frozen=True)
class PooledMel:
    """A baseline for the layers: log mel energies, in frames placed and pooled as the usual model's are."""

    bands: int = 40

    @property
    def columns(self) -> list[str]:
        return [f"band{band}" for band in range(self.bands)]

    def __call__(self, samples: np.ndarray, segments: Segments) -> np.ndarray:
        count = max(1, (len(samples) - USUAL_FIELD) // USUAL_HOP + 1)
        centres = (np.arange(count) * USUAL_HOP + USUAL_FIELD / 2) / RATE
        frames = spectra.log_mel(spectra.power_spectra(samples, centres, USUAL_FIELD), self.bands)[:, 0]
        return pooling_weights(segments.start, segments.end, count, USUAL_HOP, USUAL_FIELD) @ frames


def split_layers(totals: Totals) -> dict[str, Totals]:
    """The totals of all layers, as one for each layer."""
    columns = totals.sums.columns
    layers = columns.str.partition(":").get_level_values(0)
    return {layer: totals.columns(columns[layers == layer]) for layer in layers.unique()}
