"""The layers of a wav2vec2, HuBERT or WavLM model, averaged over each segment.

Explained in the chapter "Where does a speech model keep each feature?". Needs the ``model`` extra.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import InputError
from helpers.measuring.pieces import PIECE, Segments
from helpers.reading.audio import RATE
from helpers.reading.corpus import checksum

_KINDS = ("wav2vec2", "hubert", "wavlm")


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


@cache
def _load(name: str, revision: str) -> tuple[Any, bool]:
    """The network, and whether it expects standardised audio."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        network = transformers.AutoModel.from_pretrained(name, use_safetensors=True, dtype=torch.float32)
        normalise = transformers.AutoFeatureExtractor.from_pretrained(name).do_normalize
    except (OSError, ValueError) as error:
        raise InputError(
            f'model: "{name}" needs safetensors weights and a preprocessor_config.json. Save the model and its '
            f"feature extractor with save_pretrained. ({str(error).splitlines()[0]})"
        ) from None
    return network.to("cuda" if torch.cuda.is_available() else "cpu").eval(), normalise


@dataclass(frozen=True)
class SpeechModel:
    name: str
    revision: str  # the hub's commit, or the checksums of a folder's files
    layers: int
    size: int

    @classmethod
    def open(cls, name: str) -> "SpeechModel":
        if not (find_spec("torch") and find_spec("transformers")):
            raise InputError('model: needs torch and transformers. In the frepbook folder, run: pip install ".[model]"')
        import transformers

        try:
            config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f'model: "{name}" is not a model folder, and could not be fetched from Hugging Face. '
                f"Check the name. ({str(error).splitlines()[0]})"
            ) from None
        if config.model_type not in _KINDS:
            raise InputError(f'model: "{name}" is a {config.model_type} model. Use one of {", ".join(_KINDS)}.')
        files = [path for path in sorted(Path(name).glob("*")) if path.suffix in (".json", ".safetensors")]
        revision = (
            " ".join(map(checksum, files)) or Path(transformers.utils.cached_file(name, "config.json")).parent.name
        )
        return cls(name, revision, config.num_hidden_layers + 1, config.hidden_size)

    @property
    def on_gpu(self) -> bool:
        import torch

        return torch.cuda.is_available()

    @property
    def columns(self) -> list[str]:
        return [f"layer{layer:02}:{unit}" for layer in range(self.layers) for unit in range(self.size)]

    def __call__(self, samples: np.ndarray, segments: Segments) -> np.ndarray:
        import torch

        network, normalise = _load(self.name, self.revision)
        hop, field = frame_geometry(network.config.conv_kernel, network.config.conv_stride)
        samples = samples[: 2 * PIECE * RATE]  # one freakishly long segment must not exhaust the memory
        if normalise:
            samples = (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)
        samples = np.pad(samples, (0, max(0, 2 * field - len(samples))))
        with torch.inference_mode():
            states = network(torch.from_numpy(samples)[None].to(network.device), output_hidden_states=True)
        frames = torch.cat(states.hidden_states, dim=2)[0].cpu().numpy()
        return pooling_weights(segments.start, segments.end, len(frames), hop, field).astype(np.float32) @ frames


def split_layers(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A table with the columns of all layers, as one table per layer."""
    layers = table.columns.str.partition(":").get_level_values(0)
    return {layer: table.loc[:, layers == layer] for layer in layers.unique()}
