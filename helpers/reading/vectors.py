"""Tables of vectors, read as tokens or as one mean per phone. The manual's page "Vectors" gives the rules."""

import warnings
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from helpers.analysis.origins import frequent_means
from helpers.errors import InputError
from helpers.reading import alphabets, dimensions, recognition, selection, vector_files
from helpers.reading.metadata import with_metadata
from helpers.reading.segments import NOT_CHOSEN, Skipped
from helpers.totals import Totals


class Table(NamedTuple):
    path: Path
    measures: pd.DataFrame
    labels: pd.DataFrame  # phone, label, speaker, and the columns that are no measures
    is_of_tokens: bool  # and not of means, with each label once
    skipped: Skipped
    alphabet: alphabets.Alphabet

    def totals(self) -> Totals:
        """By speaker and phone. What that leaves out joins `skipped`."""
        values = dimensions.with_every_phone(self.measures, self.labels.phone, self.path, self.skipped)
        speakers, phones = self.labels.speaker[values.index], self.labels.phone[values.index]
        values = dimensions.varying(values, self.path, self.skipped)
        if not self.is_of_tokens:  # a table of means stays one, even where labels such as a1 and a2 are one phone
            values, speakers, phones = (
                values.groupby(phones).mean(),
                speakers.groupby(phones).first(),
                sorted({*phones}),
            )
        return Totals.of(values, speakers, phones)


def read_table(
    path: Path,
    alphabet: str | Path | None = None,
    likely: alphabets.Alphabet | None = None,
    columns: Sequence[str] = (),
    *,
    metadata: Path | None = None,
    where: Mapping[str, Any] | None = None,
    by: str | None = None,
) -> Table:
    """`metadata` and `where` apply only to a table of tokens. A column that `where` or `by` names is no measure."""
    skipped, recognise = Skipped(), partial(recognition.choose, place=path, given=alphabet, likely=likely)
    if path.suffix.casefold() == ".npz":
        written, speakers, values, others = vector_files.from_npz(path, columns, skipped)
    else:
        written, speakers, values, others = vector_files.from_text(path, columns, recognise, skipped)
    chosen = recognise(written)
    if not columns:
        conditions = {name.casefold() for name in (*(where or ()), by or "")}
        measures = values.loc[:, ~values.columns.str.casefold().isin(conditions)]
        measures = dimensions.without_identifiers(measures, written, speakers, path, skipped)
        values, others = measures, others.join(values.drop(columns=measures.columns))
    readings = {label: chosen.read(label) for label in written.unique()}
    phones = written.map({label: reading[0] if reading else "" for label, reading in readings.items()})
    skipped.update(("pause" if readings[label] else "unknown label", label) for label in written[phones == ""])
    labels = pd.DataFrame({"phone": phones, "label": written, "speaker": speakers})
    own_names = {"text": "text"} | {name: f"{name}_table" for name in labels}
    labels = labels.join(others.rename(columns=lambda name: own_names.get(name.casefold(), name)))[phones != ""]
    if metadata and not written.is_unique:
        labels = with_metadata(labels, metadata, skipped, ["phone", "label", *values.columns])
    if where and not written.is_unique:
        try:
            is_chosen = selection.chosen(labels, where, chosen.phone)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        labels, skipped[NOT_CHOSEN, ""] = labels[is_chosen], (~is_chosen).sum()
    return Table(path, values.loc[labels.index], labels, not written.is_unique, skipped, chosen)


def _as_list(columns: str | Sequence[str] | None) -> list[str]:
    return [name.strip() for name in columns.split(",")] if isinstance(columns, str) else list(columns or [])


def read_vectors(
    path: str | Path,
    *,
    alphabet: str | Path | None = None,
    min_tokens: int | None = None,
    columns: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Read a table of vectors as one row per phone, indexed by IPA. Repeated labels are tokens, and are averaged.

    A warning names unknown labels, rare phones, missing values and unused columns, which are left out.

    Args:
        path: A CSV, TSV, word2vec text or ``.npz`` file.
        alphabet: ``"ipa"``, ``"arpabet"``, ``"timit"``, ``"buckeye"``, ``"sampa"``, ``"emodb"``, or a table that
            maps labels to IPA. By default it is recognised.
        min_tokens: The fewest rows that a phone needs. By default 5, or the median phone's if that is lower.
        columns: The dimensions. By default all columns of numbers that are no identifier, time or fact of a speaker.

    Example:
        >>> helpers.read_vectors("vowels.Table", columns=["F1", "F2"]).loc["i"].round().tolist()
        [301.0, 2648.0]
    """
    table = read_table(Path(path).expanduser(), alphabet, columns=_as_list(columns))
    totals, skipped = table.totals(), table.skipped
    means = frequent_means(totals, min_tokens)
    skipped.update({("too few tokens", phone): count for phone, count in totals.counts.drop(means.index).items()})
    if skipped:
        warnings.warn(f"{path}: left out {skipped.in_words()}", stacklevel=2)
    return means


def read_tokens(
    path: str | Path,
    columns: str | Sequence[str] | None = None,
    *,
    alphabet: str | Path | None = None,
    metadata: str | Path | None = None,
    where: selection.Where | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Read a table with one row per token, for `rank`, `classify` and `compare`.

    A warning names any rows that are left out.

    Args:
        path: A CSV, TSV or ``.npz`` file.
        columns: The measures. By default all columns of numbers that are no identifier, time or fact of a speaker.
        alphabet: ``"ipa"``, ``"arpabet"``, ``"timit"``, ``"buckeye"``, ``"sampa"``, ``"emodb"``, or a table that
            maps labels to IPA. By default it is recognised.
        metadata: A table of further columns, by speaker or by recording.
        where: The tokens to keep, as for `Corpus.select`.

    Returns:
        The measures, which may have missing values, and the labels. These are ``phone`` in IPA, ``label`` as written,
        ``speaker``, and every other column of the table.

    Example:
        >>> measures, labels = helpers.read_tokens("vowels.Table", ["F1", "F2"], where={"sex": "f"})
        >>> measures.shape, labels.speaker.nunique()
        ((720, 2), 36)
    """
    further = Path(metadata).expanduser() if metadata else None
    table = read_table(
        Path(path).expanduser(),
        alphabet,
        columns=_as_list(columns),
        metadata=further,
        where=selection.as_conditions(where),
    )
    if not table.is_of_tokens or table.measures.empty:
        raise InputError(f"{path}: holds no tokens. It needs several rows for each phone, and a column of numbers.")
    if lost := table.skipped.only("unknown label", "pause"):
        warnings.warn(f"{path}: left out {lost.in_words()}", stacklevel=2)
    if unlisted := table.skipped.only("speaker without metadata", "recording without metadata"):
        warnings.warn(f"{metadata}: gives no values for {unlisted.in_words()}", stacklevel=2)
    return table.measures.reset_index(drop=True), table.labels.reset_index(drop=True)
