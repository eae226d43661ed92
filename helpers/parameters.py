"""Every parameter, declared once. Validation, ``--help`` and the manual's table all come from here."""

import difflib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from helpers.errors import Faults, InputError

PATHS = ("corpus", "labels", "vectors", "transcripts", "contrasts", "features")
NAMES_OR_PATHS = ("alphabet", "model")
Paths = Annotated[tuple[Path, ...], BeforeValidator(lambda value: [value] if isinstance(value, str | Path) else value)]
Words = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: value.replace(",", " ").split() if isinstance(value, str) else value)
]


def _declare(default: Any, kind: str, text: str, **limits: Any) -> Any:
    return Field(default, title=kind, description=text, **limits)


def _whole(default: int | None, least: int, most: int, text: str) -> Any:
    return _declare(default, f"a whole number from {least:,} to {most:,}", text, ge=least, le=most)


class Parameters(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    corpus: Path | None = _declare(None, "a folder", "Audio, with label files unless labels is given.")
    labels: Path | None = _declare(None, "a folder or a file", "A parallel folder of label files, or a segment table.")
    vectors: Paths = _declare((), "one or more files", "Tables of a label column, then numbers. Repeat -p for several.")
    transcripts: Path | None = _declare(None, "a file", "One utterance per line, phones between spaces.")
    contrasts: Path | None = _declare(None, "a file", "The pairs to test. By default they follow from the features.")
    features: Path | None = _declare(None, "a file", "A feature table. By default ours, or else PanPhon's.")
    alphabet: str | None = _declare(
        None, "a name or a file", "ipa, arpabet, timit, buckeye, sampa, emodb, or your table. By default recognised."
    )
    tier: str | None = _declare(None, "a name or a number", "The TextGrid tier of phones. By default found by name.")
    speaker: str | None = _declare(
        None,
        "a rule",
        "Where a path names its speaker: folder, folder:N, prefix, prefix:N, none, or a regular expression.",
    )
    channel: str | None = _declare(None, "a rule", "The channel to measure: a number, mix, tiers, or Ann=1,Bob=2.")
    phones: Words | None = _declare(
        None, "phones between spaces", "The scaling set. By default all with enough tokens."
    )
    min_tokens: int | None = _whole(None, 1, 10**9, "Rarer phones are left out. By default 5, or the median if lower.")
    min_pairs: int = _whole(3, 2, 100, "The fewest pairs in a contrast that is derived from features.")
    mel_bands: int = _whole(40, 2, 80, "Mel bands of the acoustic representation.")
    frames: int = _whole(11, 1, 41, "Its frames, 10 ms apart.")
    window: float = _declare(25.0, "a number from 5 to 100", "The length of its frames, in milliseconds.", ge=5, le=100)
    stop_anchor: Annotated[float, Field(ge=0, le=1)] | Literal["release"] = _declare(
        0.5, "a number from 0 to 1, or release", "Where in a stop its frames are centred."
    )
    embedding_size: int = _whole(10, 2, 200, "Dimensions of the neural phonotactic model.")
    runs: int = _whole(20, 20, 1000, "Seeds over which the neural model's scores are averaged.")
    svd_size: int = _whole(30, 2, 500, "Dimensions of the SVD phonotactic model.")
    scaling: Literal["zscore", "none", "whiten"] = _declare(
        "zscore", "zscore, none or whiten", "Applied before scoring."
    )
    seed: int = _whole(0, 0, 2**32 - 1, "For every random choice in the analysis.")
    permutations: int = _whole(9999, 0, 99_999, "Shuffles per test against chance. 0 turns the tests off.")
    resamples: int = _whole(1000, 0, 100_000, "Resamples of speakers per interval. 0 turns the intervals off.")
    folds: int = _whole(10, 2, 100, "Folds of cross-validation.")
    assignments: int = _whole(49, 0, 9999, "Arbitrary classes of phones, as the baseline for held-out phones.")
    max_tokens: int = _whole(50_000, 100, 10**7, "Above this many tokens, the classifiers get a seeded sample.")
    model: str | None = _declare(None, "a name or a folder", "A Hugging Face wav2vec2, HuBERT or WavLM model to run.")
    jobs: int | None = _whole(None, 1, 1024, "Processes on this machine. By default one per core, up to 8.")
    scheduler: str | None = _declare(None, "an address", "A Dask scheduler, whose workers then measure and classify.")
    download: bool = _declare(True, "true or false", "Whether absent open data may be downloaded.")


def describe() -> list[tuple[str, str, str, str]]:
    """Each parameter's name, type, default and meaning."""
    return [
        (
            name,
            str(field.title),
            "" if field.default in (None, ()) else str(field.default).lower(),
            str(field.description),
        )
        for name, field in Parameters.model_fields.items()
    ]


def resolved(values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The values under their declared names, with relative paths taken from `folder`."""

    def absolute(path: Any) -> Any:
        return str((folder / Path(path).expanduser()).absolute()) if isinstance(path, str | Path) and path else path

    result = {}
    for written, value in values.items():
        name = re.sub("[- ]", "_", str(written).strip().casefold())
        if name in PATHS:
            value = [absolute(path) for path in value] if isinstance(value, list | tuple) else absolute(value)
        elif name in NAMES_OR_PATHS and isinstance(value, str | Path) and value:
            is_there = Path.is_file if name == "alphabet" else Path.is_dir
            value = absolute(value) if is_there(Path(absolute(value))) else str(value)
        elif name in ("scaling", "stop_anchor", "window") and isinstance(value, str):
            value = value.casefold().replace(",", ".")
        result[name] = value
    return result


def validate(values: Mapping[str, Any], faults: Faults) -> Parameters:
    """The parameters. Each one that is unknown or ill-typed adds a fault, and is left at its default."""
    given = {name: value for name, value in values.items() if value is not None}
    wrong = {name for name, value in given.items() if value == "" or (isinstance(value, bool) and name != "download")}
    try:
        Parameters(**given)
    except ValidationError as error:
        wrong |= {str(detail["loc"][0]) for detail in error.errors()}
    for name in sorted(wrong):
        if field := Parameters.model_fields.get(name):
            faults.append(f'{name}: "{given[name]}" is not {field.title}.')
        else:
            [nearest] = difflib.get_close_matches(name, Parameters.model_fields, 1, 0)
            faults.append(f"{name}: no such parameter. Did you mean {nearest}? See frepbook build --help.")
    return Parameters(**{name: value for name, value in given.items() if name not in wrong})


def read_parameter_file(path: Path) -> dict[str, Any]:
    """A YAML file of ``name: value``, or a build's ``run.json``. Values stay text, so ``no`` and ``007`` survive."""
    from helpers.reading.tables import read_text

    try:
        node = yaml.compose(text := read_text(path), yaml.BaseLoader)
        values = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{path}: is not valid YAML. {' '.join(str(error).split())}") from None
    if not isinstance(values, dict):
        raise InputError(f"{path}: expected lines of the form name: value.")
    if node and len(node.value) > len(values):
        raise InputError(
            f"{path}: gives a parameter twice. Keep one line, and write several vectors as [a.csv, b.csv]."
        )
    if isinstance(values.get("parameters"), dict):
        values = values["parameters"]
    values = {name: None if value in ("", "~", "null") else value for name, value in values.items()}
    return resolved(values, path.absolute().parent)
