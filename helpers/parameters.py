"""Every parameter, declared once. Validation, ``--help`` and the manual's table come from here."""

import difflib
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Final, Literal, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from helpers.errors import Faults, InputError

KISLER: Final = "kisler2013"  # the name of that paper's classes, as a value of `features`
DATA = ("corpus", "vectors", "transcripts", "lexicon")  # each is a body of data, which the DESCRIPTIONS describe
DESCRIPTIONS = (
    "labels",
    "contrasts",
    "features",
    "alphabet",
    "tier",
    "word_tier",
    "speaker",
    "channel",
    "columns",
    "phones",
    "metadata",
    "where",
    "by",
)
PATHS = (*DATA, "labels", "contrasts", "metadata")
NAMES_OR_PATHS: dict[str, Callable[[Path], bool]] = {  # a path if it passes this test
    "alphabet": Path.is_file,
    "model": Path.is_dir,
    "features": lambda path: path.name.casefold() != KISLER or path.is_file(),
}
REPEATABLE = ("vectors", "model", "tier", "word_tier", "where")
BUILD = "FREPBOOK_PAGE"  # the environment variable that gives a kernel its jobs, scheduler and folder for tables
# Parallel work is by process, so each of the `jobs` has these environment variables.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str | Path | int) else value)
_NAMES = BeforeValidator(lambda value: re.split(r"\s*,\s*", value.strip()) if isinstance(value, str) else value)
_OR_KISLER = BeforeValidator(lambda value: KISLER if str(value).casefold() == KISLER else value)
_WORDS = BeforeValidator(lambda value: value.replace(",", " ").split() if isinstance(value, str) else value)


def conditions_in(value: Any) -> Any:
    """Return a list of values for each column, from ``position=initial stress=1,2``, several such, or a mapping."""
    if isinstance(value, Mapping):
        return {
            str(name): [str(each) for each in (own if isinstance(own, list | tuple) else [own])]
            for name, own in value.items()
        }
    if not isinstance(value, str | list | tuple):
        return value
    text = value if isinstance(value, str) else " ".join(map(str, value))
    before, *parts = re.split(r"""(?:^|[\s,;]+)([^\s,;="']+)\s*=\s*""", text.strip())
    if before or any(not own or own.startswith("=") for own in parts[1::2]):
        raise ValueError
    conditions: dict[str, list[str]] = {}
    for name, own in zip(parts[::2], parts[1::2], strict=True):
        conditions.setdefault(name, []).extend(each.strip(' "[]') for each in own.split(","))
    return conditions


def _declare(default: Any, kind: str, text: str, **limits: Any) -> Any:
    return Field(default, title=kind, description=text, **limits)


def _whole(default: int | None, least: int, most: int, text: str) -> Any:
    return _declare(default, f"a whole number from {least:,} to {most:,}", text, ge=least, le=most)


class DatasetParameters(BaseModel):
    """The parameters that describe an input. Each entry of ``datasets`` takes these."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    corpus: Path | None = _declare(None, "a folder", "Audio, with label files unless labels is given.")
    labels: Path | None = _declare(None, "a folder or a file", "A parallel folder of label files, or a segment table.")
    vectors: Annotated[tuple[Path, ...], _ONE_OR_MORE] = _declare(
        (), "one or more files", "Tables of a label column, then numbers."
    )
    transcripts: Path | None = _declare(None, "a file", "One utterance per line, phones between spaces.")
    lexicon: Path | None = _declare(None, "a file", "Words and their phones, one word per line.")
    contrasts: Path | None = _declare(None, "a file", "The pairs to test. By default they follow from the features.")
    features: Annotated[Literal["kisler2013"] | Path, _OR_KISLER] | None = _declare(
        None, f"a file, or {KISLER}", "A feature table. By default the features follow from the IPA chart."
    )
    alphabet: str | None = _declare(
        None,
        "a name or a file",
        "ipa, arpabet, timit, buckeye, sampa, xsampa, emodb, or your table. By default recognised.",
    )
    tier: Annotated[tuple[str, ...], _ONE_OR_MORE] = _declare(
        (), "one or more names or numbers", "The tier of phones. By default found by name."
    )
    word_tier: Annotated[tuple[str, ...], _ONE_OR_MORE] = _declare(
        (), "one or more names or numbers", "The tier of words. By default found by name."
    )
    speaker: str | None = _declare(
        None,
        "a rule",
        "Where a path names its speaker: folder, folder:N, prefix, prefix:N, none, or a regular expression. "
        "Without a corpus, the table's columns that do.",
    )
    channel: str | None = _declare(None, "a rule", "The channel to measure: a number, mix, tiers, or Ann=1,Bob=2.")
    columns: Annotated[tuple[str, ...], _NAMES] = _declare(
        (),
        "names between commas",
        "The measures of a table, or else of a corpus. By default recognised, or for a corpus all.",
    )
    phones: Annotated[tuple[str, ...], _WORDS] | None = _declare(
        None, "phones between spaces", "The scaling set. By default all with enough tokens.", min_length=1
    )
    metadata: Path | None = _declare(None, "a file", "Further columns for the tokens, by speaker or by recording.")
    where: Annotated[dict[str, tuple[str, ...]], BeforeValidator(conditions_in)] = _declare(
        {}, "conditions such as position=initial next=vowel stress=1,2", "Which tokens to study. By default all."
    )
    by: str | None = _declare(None, "a column", "Groups of tokens to compare, such as emotion or sex.")
    min_tokens: int | None = _whole(None, 1, 10**9, "Rarer phones are left out. By default 5, and in a lexicon 50.")
    min_pairs: int | None = _whole(
        None, 2, 100, "The fewest pairs in a derived contrast. By default 2, or 3 from a table."
    )
    mel_bands: int = _whole(40, 2, 80, "Mel bands of the acoustic representation.")
    frames: int = _whole(11, 1, 41, "Frames of the acoustic representation, 10 ms apart.")
    window: float = _declare(25.0, "a number from 5 to 100", "The length of a frame, in milliseconds.", ge=5, le=100)
    stop_anchor: Annotated[float, Field(ge=0, le=1)] | Literal["release"] = _declare(
        0.5, "a number from 0 to 1, or release", "Where in a stop the frames are centred."
    )
    embedding_size: int = _whole(10, 2, 200, "Dimensions of the factor model and the neural model.")
    svd_size: int | None = _whole(
        None, 2, 500, "Dimensions of the SVD model. By default 30, or under 38 phones a third as many as phones."
    )
    model: Annotated[tuple[str, ...], _ONE_OR_MORE] = _declare(
        (), "one or more names or folders", "Hugging Face wav2vec2, HuBERT or WavLM models to run."
    )


class Parameters(DatasetParameters):
    datasets: dict[str, DatasetParameters] = _declare(
        {}, "names, each with its own parameters", "Several datasets, side by side."
    )
    runs: int = _whole(20, 20, 1000, "Random starts of the neural model, of which the best fit is kept.")
    scaling: Literal["zscore", "none", "whiten"] = _declare(
        "zscore", "zscore, none or whiten", "Applied before scoring."
    )
    seed: int = _whole(0, 0, 2**32 - 1, "For every random choice in the analysis.")
    permutations: int = _whole(
        9999, 0, 99_999, "Rotations, or shuffles, per test against chance. 0 turns the tests off."
    )
    resamples: int = _whole(1000, 0, 100_000, "Resamples of speakers per interval. 0 turns intervals off.")
    folds: int = _whole(10, 2, 100, "Folds of cross-validation.")
    assignments: int = _whole(
        1999, 0, 99_999, "The most arbitrary classes for held-out phones. If there are fewer, all are used."
    )
    simulations: int = _whole(1000, 10, 10**6, "Per cell, in the chapter that calibrates the tests.")
    planted: int = _whole(20, 1, 1000, "Artificial languages per strength, in the controls.")
    max_tokens: int = _whole(50_000, 100, 10**7, "Above this many tokens, the classifiers get a seeded sample.")
    jobs: int | None = _whole(None, 1, 1024, "Processes on this machine. By default one per core, up to 8.")
    scheduler: str | None = _declare(None, "an address", "A Dask scheduler, whose workers then measure and classify.")
    excerpt: bool = _declare(
        False, "true or false", "Whether a report shows three seconds of your audio, as sound and spectrogram."
    )
    download: bool = _declare(True, "true or false", "Whether absent open data may be downloaded.")

    @property
    def has_data(self) -> bool:
        """Whether the flat parameters name any data."""
        return any(getattr(self, name) for name in DATA)

    @property
    def asks_for_report(self) -> bool:
        """Whether they name files of a user's, for which a build writes a report in place of the book."""
        return bool(self.has_data or self.datasets or self.contrasts or self.features)

    def for_dataset(self, name: str) -> "Parameters":
        """Return a dataset's own values, over the study's. A description beside data is of that data alone."""
        not_inherited = {"datasets", *DATA, *(DESCRIPTIONS if self.has_data else ())}
        if not self.datasets[name].vectors and any(other.vectors for other in self.datasets.values()):
            not_inherited.add("columns")  # beside any table, they are that table's
        own = self.datasets[name].model_dump(exclude_unset=True)
        return Parameters(**self.model_dump(exclude=not_inherited) | own)

    def only(self, *names: str) -> "Parameters":
        """Return parameters with these values, and with the defaults for all else."""
        return Parameters(**self.model_dump(include=set(names)))

    def as_json(self, *, only_changed: bool = False) -> dict[str, Any]:
        """Return values that give these parameters again. A dataset lists just what it sets, and inherits the rest."""
        values = self.model_dump(mode="json", exclude_defaults=only_changed)
        datasets = {name: own.model_dump(mode="json", exclude_unset=True) for name, own in self.datasets.items()}
        return values | {"datasets": datasets} if datasets else values


# The parameters that decide what a dataset's tables hold. The others only decide how those are analysed.
DATASET_SETTINGS = (*DatasetParameters.model_fields, "scaling", "runs", "seed", "max_tokens", "folds", "download")
Model = TypeVar("Model", bound=DatasetParameters)


def describe() -> list[tuple[str, str, str, str]]:
    """Return each parameter's name, type, default and meaning."""
    return [
        (
            name,
            str(field.title),
            "" if field.default in (None, (), {}) else str(field.default).lower(),
            str(field.description),
        )
        for name, field in Parameters.model_fields.items()
    ]


def _plain(value: Any) -> Any:
    """Return NumPy's numbers and arrays, tuples and the like, as plain numbers and lists."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _located(name: str, value: Any, folder: Path) -> Any:
    if isinstance(value, list):
        return [_located(name, item, folder) for item in value]
    if not isinstance(value, str | Path) or not value:
        return value
    path = (folder / Path(value).expanduser()).absolute()
    return str(path if name in PATHS or NAMES_OR_PATHS[name](path) else value)


def declared_name(written: object) -> str:
    return re.sub("[- ]", "_", str(written).strip().casefold())


def resolved(values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Return the values under their declared names, with relative paths taken from `folder`."""
    result = {}
    for written, value in values.items():
        name, value = declared_name(written), _plain(value)
        if name in result:
            raise InputError(f"{name}: is given twice, in different spellings. Keep one.")
        if name in PATHS or name in NAMES_OR_PATHS:
            value = _located(name, value, folder)
        elif name in ("scaling", "stop_anchor", "window") and isinstance(value, str):
            value = value.casefold().replace(",", ".")
        elif name == "datasets":
            value = _read_yaml(value, name) if isinstance(value, str) else value
            if isinstance(value, Mapping):
                value = {key: resolved(own, folder) if isinstance(own, Mapping) else own for key, own in value.items()}
        result[name] = value
    return result


def _valid(model: type[Model], values: Mapping[str, Any], faults: Faults) -> Model:
    given = {name: value for name, value in values.items() if value is not None}
    switches = [name for name, field in model.model_fields.items() if field.annotation is bool]
    wrong = {name for name, value in given.items() if value == "" or (isinstance(value, bool) and name not in switches)}
    try:
        model(**given)
    except ValidationError as error:
        wrong |= {str(detail["loc"][0]) for detail in error.errors()}
    for name in sorted(wrong):
        if field := model.model_fields.get(name):
            faults.append(f'{name}: "{given[name]}" is not {field.title}.')
        elif name in Parameters.model_fields:
            faults.append(f"{name}: applies to the whole study. Move it out of datasets.")
        else:
            [nearest] = difflib.get_close_matches(name, model.model_fields, 1, 0)
            faults.append(f"{name}: no such parameter. Did you mean {nearest}? See frepbook build --help.")
    return model(**{name: value for name, value in given.items() if name not in wrong})


def validate(values: Mapping[str, Any], faults: Faults) -> Parameters:
    """Return the parameters. Each one that is unknown or ill-typed adds a fault, and is left at its default."""
    if not isinstance(values.get("datasets"), Mapping):
        return _valid(Parameters, values, faults)
    datasets = {}
    for name, own in values["datasets"].items():
        with faults.about(name) as own_faults:
            dataset = _valid(DatasetParameters, own if isinstance(own, Mapping) else {}, own_faults)
            if str(name).strip() and any(getattr(dataset, kind) for kind in DATA):
                datasets[str(name)] = dataset
            elif not own_faults:
                own_faults.append(
                    "a dataset needs a name, and corpus, vectors, transcripts or lexicon: north: {corpus: north/}"
                )
    return _valid(Parameters, {**values, "datasets": datasets}, faults)


def checked_parameters(values: Mapping[str, Any]) -> Parameters:
    """Return the parameters that a caller passed to one of our functions, or raise all their faults."""
    parameters = validate(resolved(values, Path.cwd()), faults := Faults())
    faults.raise_any()
    return parameters


class _TextLoader(yaml.BaseLoader):
    """Values stay text, so ``no`` and ``007`` survive. A repeated name is refused, where YAML would keep the last."""

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        values = super().construct_mapping(node, deep)
        names = [key.value for key, _ in node.value]
        if repeated := [name for name in values if names.count(name) > 1]:
            raise yaml.YAMLError(f"It gives {repeated[0]} twice. Keep one, and write several files as [a.csv, b.csv].")
        return {name: None if value in ("", "~", "null") else value for name, value in values.items()}


def _read_yaml(text: str, place: object) -> Any:
    try:
        return yaml.load(text, _TextLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{place}: is not valid YAML. {' '.join(str(error).split())}") from None


def read_parameter_file(path: Path) -> dict[str, Any]:
    """Return the values in a YAML file of ``name: value``, or a build's ``run.json``."""
    from helpers.reading.tables import read_text

    values = _read_yaml(read_text(path), path)
    if not isinstance(values, dict):
        raise InputError(f"{path}: expected lines of the form name: value.")
    if isinstance(values.get("parameters"), dict):
        values = values["parameters"]
    return resolved(values, path.absolute().parent)
