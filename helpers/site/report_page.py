"""Which pages a report has, and what their hidden cells share. They are in ``notebooks/report``."""

import re
import zlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd

import helpers
from helpers.errors import InputError
from helpers.site import notebook, page
from helpers.wording import figures

# The pages in their order, each with what it needs, and the test of whether a dataset has that.
PAGES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "data": ("", lambda data: True),
    "classification": ("enough tokens to classify", lambda data: any(each.has_classes for each in data.token_sets)),
    "groups": ("tokens, a contrast, and by", lambda data: any(each.has_groups for each in data.token_sets)),
    "alignment": ("a contrast with two pairs", lambda data: data.has_contrasts),
    "time": ("a corpus with enough stops before vowels, or diphthongs", lambda data: data.has_time_course),
    "layers": ("a corpus, a model and a contrast", lambda data: data.has_layers),
    "decoding": ("a corpus and a contrast", lambda data: data.has_sample),
    "redundancy": (
        "a corpus with enough tokens to classify, and no choice of columns",
        lambda data: any(each.load_cues and each.has_classes for each in data.token_sets),
    ),
    "words": ("the open corpus ami", lambda data: data.has_conditions),
}
_DURATIONS = ("duration", "closure_duration", "release_duration")
_FREQUENCIES = "centre_of_gravity|spectral_sd|F0|FFLpc.|lspFreq."


def prefix_of(source: str) -> str:
    """Return what stands before the names of a dataset's pages and figures. It is safe in a file's name."""
    if source == "user":
        return ""
    letters = "-".join(re.findall("[a-z0-9]+", source.lower()))[:30]
    return f"{source}-" if source == letters else f"{letters}-{zlib.crc32(source.encode()):08x}-".lstrip("-")


def start(kind: str, source: str, dataset: Mapping[str, Any], **parameters: Any) -> None:
    """Start a page as `notebook.start` does, and check that its dataset can feed it."""
    notebook.start(source=source, dataset=dataset, **parameters)
    page.number_anew(prefix_of(source))
    if notebook.build_settings():  # a build runs only the pages that a dataset can feed
        return
    if not isinstance(dataset, Mapping):
        raise InputError('dataset: expected names and values, as in: -y "dataset: {corpus: my-corpus, by: sex}"')
    needs, is_fed = PAGES[kind]
    if not is_fed(helpers.read_dataset(source, **dataset)):
        raise InputError(f'dataset: the page "{kind}" needs {needs}.')


def by_input(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Return the tables as one, whose last column names the ``input`` of each row."""
    return pd.concat([table.assign(input=name) for name, table in tables.items()], ignore_index=True)


def place(input_name: str) -> str:
    """Return how a sentence names one input of a dataset, in Markdown."""
    is_table = input_name not in ("corpus", "transcripts", "lexicon")
    return f"the table *{page.plain(input_name)}*" if is_table else f"the {input_name}"


def measure_names(rows: pd.DataFrame, input_name: str) -> pd.DataFrame:
    """Return the rows with a warning in the ``name`` of our F0, whose mean tells of voicing as much as of pitch."""
    is_f0 = (rows.measure == "F0") & (input_name == "corpus")
    return rows.assign(name=rows.name.mask(is_f0, "F0 (0 where voiceless)"))


def phones_with(values: pd.Series, labels: pd.DataFrame) -> set[str]:
    """Return the phones that have a value of a measure. Only stops have a release, for example."""
    return set(labels.phone[values.notna()])


def amount(value: float, measure: str, input_name: str) -> str:
    """Return a measure's value, with its unit where it is one of ours."""
    if input_name == "corpus" and measure in _DURATIONS:
        return f"{figures(1000 * value)}\N{NO-BREAK SPACE}ms"
    is_frequency = input_name == "corpus" and re.fullmatch(_FREQUENCIES, measure)
    return figures(value) + ("\N{NO-BREAK SPACE}Hz" if is_frequency else "")


def with_sizes(names: Iterable[object], sizes: Iterable[float], form: str = "z.2f") -> list[str]:
    """Return each name with its size in brackets, for `page.listing`."""
    return [f"{name} ({size:{form}})".replace("(-", "(−") for name, size in zip(names, sizes, strict=True)]
