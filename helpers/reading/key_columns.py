"""Which columns of a table of vectors hold its phones, and which its speakers."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from pathlib import Path

import pandas as pd

from helpers.errors import InputError, some
from helpers.reading import alphabets, tables
from helpers.reading.column_names import IPA_NAME, LABEL, RECORDING, SPEAKER, kind_of, named
from helpers.reading.recognition import shows_ipa

Recognise = Callable[[pd.Series], alphabets.Alphabet]


def phone_column(cells: pd.DataFrame, is_numeric: pd.Series, recognise: Recognise, path: Path) -> int:
    """Return the place of the phones: among the columns that are named like labels, or else among those of text."""
    folded = [name.casefold() for name in cells.columns]
    texts = [at for at, name in enumerate(cells.columns) if not is_numeric.iloc[at] and kind_of(name) != LABEL]
    likely = [
        at for at, name in enumerate(folded) if name.removesuffix("s") in tables.LABEL_NAMES or IPA_NAME.search(name)
    ]
    candidates, phones, in_ipa = likely or texts, {}, []
    if len(candidates) < 2:
        return candidates[0] if candidates else tables.label_column(folded)
    for at in candidates:
        with suppress(InputError):
            alphabet, labels = recognise(cells.iloc[:, at]), cells.iloc[:, at].unique()
            phones[at] = cells.iloc[:, at].map({label: alphabet.phone(label) for label in labels})
            in_ipa += [at] if alphabet.name == "ipa" and (IPA_NAME.search(folded[at]) or shows_ipa(labels)) else []
    readings = pd.DataFrame(phones)
    if likely and len(in_ipa) == 1:
        return in_ipa[0]
    disagree = (readings.drop_duplicates().nunique(axis=1) > 1).any()
    if disagree or not (likely or phones):
        raise InputError(
            f"{path}: any of the columns {some(cells.columns[list(phones) or candidates])} could hold the phones. "
            "Name the right one phone, and give the others names of another kind, such as spelling."
        )
    return max(candidates, key=lambda at: readings.count().get(at, 0))


def speaker_columns(cells: pd.DataFrame, labels: pd.Series, path: Path) -> list[str]:
    """Return the columns that together tell who speaks. Some tools number the speakers anew in each recording."""
    who, recordings = named(SPEAKER, cells.columns)[:1], named(RECORDING, cells.columns)[:1]
    if not who:  # as in FAVE. A word or a stimulus would have one phone, and a person has several
        names = (name for name in cells.columns if name.casefold() == "name")
        return [name for name in names if labels.groupby(cells[name]).nunique().median() > 2]
    if recordings and (speakers := cells[who[0]]).nunique() < 5 and speakers.str.fullmatch(r"\w").all():
        by_recording = speakers.groupby(cells[recordings[0]])
        if by_recording.ngroups > 1 and by_recording.min().nunique() == 1:
            if who[0].casefold() == "speaker_num":  # new-fave's
                return recordings + who
            if by_recording.nunique().max() > 1:
                raise InputError(
                    f"{path}: {who[0]} starts again in each {recordings[0]}. If those are different people, give "
                    f'-p speaker "{recordings[0]},{who[0]}". If they are the same, give -p speaker "{who[0]}".'
                )
    return who


def joined(columns: pd.DataFrame) -> pd.Series:
    """Return one name for each row, such as ``interview3/2``."""
    return reduce(lambda first, second: first + "/" + second, (column.astype(str) for _, column in columns.items()))
