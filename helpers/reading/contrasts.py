"""Tables of contrasts: ``contrast, first, second``, and optionally ``role``."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from helpers.analysis.minimal_pairs import with_references
from helpers.errors import Faults
from helpers.reading import alphabets, recognition
from helpers.reading.tables import one_spelling, read_columns, unquote

_COLUMNS = {"contrast": ("fname", "feature"), "first": ("x1",), "second": ("x2",)}


def read_contrasts(
    path: str | Path, *, alphabet: str | Path | None = None, only: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """Read pairs of phones, grouped into contrasts, as ``contrast, role, first, second`` in IPA.

    A contrast without reference pairs of its own gets the other contrasts' pairs: of vowels for a contrast of
    vowels, and of consonants for one of consonants.

    Args:
        path: A CSV or TSV file.
        alphabet: The alphabet to prefer, if the labels fit several. The names are those of `read_corpus`.
        only: For a build's ``contrasts.csv`` that lists several inputs: which to take, as in
            ``{"source": "north", "input": "corpus"}``. A value that the file lacks narrows nothing.

    Example:
        >>> helpers.read_contrasts("my-pairs.csv").iloc[0].tolist()
        ['voice', 'minimal', 'b', 'p']
    """
    path = Path(path).expanduser()
    optional = ["role", *(only or {})]
    table = read_columns(path, _COLUMNS, optional, may_be_empty=optional)
    for column, value in (only or {}).items():
        if column in table and (wanted := table[column].map(unquote) == value).any():
            table = table[wanted]
    chosen = recognition.choose([*table["first"], *table["second"]], path, likely=alphabets.load(alphabet or "ipa"))
    table = table.reindex(columns=["contrast", "role", "first", "second"], fill_value="")
    table["role"] = table.role.str.casefold().replace("", "minimal")
    table["contrast"] = one_spelling(table.contrast.map(unquote))
    for side in ("first", "second"):
        table[side] = [chosen.phone(label) or label for label in table[side]]
    faults, roles = Faults(), dict[tuple[str, frozenset[str]], str]()
    for line, contrast, role, first, second in table.itertuples():
        if role not in ("minimal", "reference"):
            faults.append(f'{path}, line {line}: the role "{role}" is unknown. Write minimal or reference.')
        elif first == second:
            faults.append(f"{path}, line {line}: both phones are [{first}]. A pair needs two different phones.")
        elif roles.setdefault((contrast, frozenset((first, second))), role) != role:
            faults.append(f"{path}, line {line}: {first}–{second} is both minimal and reference. Keep one role.")
    faults.raise_any()
    return with_references(table)
