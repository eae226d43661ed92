"""Feature tables: a phone column, then one column per feature."""

import re
from pathlib import Path

import pandas as pd

from helpers.errors import InputError
from helpers.reading import alphabets, recognition, tables
from helpers.reading.numbers import MINUS_SIGNS

_SPELLINGS = {
    "+": ("+", "1", "+1", "1.0", "✓", "✔", "√", "x", "true", "yes"),
    "-": ("-", "-1", "-1.0", "false", "no", "✗", "✘"),
    "0": ("0", "0.0"),
}
_UNSPECIFIED = ("na", "n/a", "nan")
_VALUES = {spelling: value for value, spellings in _SPELLINGS.items() for spelling in spellings}
_DESCRIPTIONS = re.compile(  # the last are PHOIBLE's
    r"|unnamed: 0|(note|comment|remark|example|source|allophone)s?|description|name|language|id|.+[ _.]id"
    r"|inventoryid|glyphid|glottocode|iso6393|languagename|specificdialect|marginal|segmentclass",
    re.IGNORECASE,
)


def _is_no_feature(name: str, column: pd.Series) -> bool:
    """Return whether it holds remarks, or nearly every phone has a value of its own, as with a code or a frequency."""
    is_remark = any(map(_DESCRIPTIONS.fullmatch, (name, re.sub("[ _.-]", "", name))))
    return is_remark or column.nunique() > max(5, 0.8 * len(column))


def _values(column: pd.Series, table_has_minus: bool, path: Path) -> pd.Series:
    """A column as ``+``, ``-``, ``0`` (unspecified) or named values."""
    unspecified = column.isin(_UNSPECIFIED)
    column = column.mask(unspecified, "")
    values = column.map(lambda cell: _VALUES.get(cell, cell))
    if (values[column != "x"] == "+").any():  # an x marks a feature, unless something else already does
        values[column == "x"] = "-"
    named = ~values.isin(["+", "-", "0", ""]) & ~values.str.fullmatch(r"[-+0](,[-+0])+")  # contours such as +,-
    mostly_signs = (values == "+").any() and named.sum() < values.isin(["+", "-"]).sum() / 2
    if named.any() and mostly_signs and not values[named].str.isdecimal().all():
        raise InputError(
            f'{path}, line {named.idxmax()}, column "{column.name}": "{values[named].iloc[0]}" stands among + and - '
            "values. Write +, - or 0."
        )
    if named.any():
        return column.replace(["", "-"], "0")
    if not (values == "-").any():  # privative, or a table of ones and zeros: whatever is not marked is off
        return values.replace(["", "0"] if not table_has_minus else [""], "-").mask(unspecified, "0")
    return values.replace("", "0")


def read_features(path: str | Path, *, alphabet: str | Path | None = None) -> pd.DataFrame:
    """Read a feature table as one row per phone, indexed by IPA, with ``+``, ``-``, ``0`` or named values.

    ``0`` means unspecified. In a column without any minus, such as one of check marks, an empty cell is ``-``.
    Columns of remarks and identifiers are no features, and ``attrs["left out"]`` names them.

    Args:
        path: A CSV or TSV file.
        alphabet: The alphabet to prefer, if the labels fit several. The names are those of `read_corpus`.

    Example:
        >>> helpers.read_features("my-features.csv").loc["b"].to_dict()
        {'voice': '+', 'place': 'labial', 'ROUND': '-'}
    """
    path = Path(path).expanduser()
    cells = tables.with_header(tables.below_title(tables.cells_in(tables.read_text(path), path)), path)
    at = tables.label_column(list(cells.columns))
    labels = cells.iloc[:, at]
    tables.refuse_empty(labels.to_frame("phone"), path)
    others = [(i, name) for i, name in enumerate(cells.columns) if i != at]
    left_out = {i: name for i, name in others if _is_no_feature(name, cells.iloc[:, i])}
    cells = cells.iloc[:, [i for i, _ in others if i not in left_out]]
    if cells.empty:
        raise InputError(f"{path}: has no features. Expected a column of phones, then one column per feature.")
    cells = cells.apply(lambda column: column.str.lstrip("'").str.translate(MINUS_SIGNS).str.casefold())
    table = cells.apply(_values, table_has_minus=cells.isin(["-", "-1", "-1.0"]).any(axis=None), path=path)
    chosen = recognition.choose(labels, path, likely=alphabets.load(alphabet or "ipa"))
    phones = labels.map(lambda label: chosen.phone(label) or label)
    conflicts = phones.duplicated() & ~pd.concat([phones, table], axis=1).duplicated()
    table = table.set_axis(pd.Index(phones, name="phone"))[~phones.duplicated().to_numpy()]
    table.attrs["left out"] = list(left_out.values())
    # Published tables contradict themselves on a few rare symbols. That is a fault only for data that have them.
    table.attrs["conflicts"] = {
        phone: f"{path}, line {line}: [{phone}] has other values above. Keep one row."
        for line, phone in phones[conflicts].items()
    }
    return table
