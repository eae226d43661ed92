"""Tables of vectors, read as tokens or as one mean per phone. The manual's page "Vectors" gives the rules."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.analysis.origins import frequent_means
from helpers.errors import InputError
from helpers.reading import alphabets, context, dimensions, key_columns, recognition, selection, tables, vector_files
from helpers.reading.column_names import IPA_NAME
from helpers.reading.metadata import UNLISTED, with_metadata
from helpers.reading.numbers import checked, parse_numbers, typed
from helpers.reading.segments import NOT_CHOSEN, Skipped
from helpers.totals import UNKNOWN, Totals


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
            values, speakers = values.groupby(phones).mean(), speakers.groupby(phones).first()
            phones = values.index
        return Totals.of(values, speakers, phones)


def _read_parts(
    path: Path,
    columns: Sequence[str],
    speaker: Sequence[str],
    recognise: key_columns.Recognise,
    conditions: set[str],
    skipped: Skipped,
) -> tuple[pd.Series, pd.Series, pd.DataFrame, pd.DataFrame]:
    """Return the labels, the speakers, the measures and the other columns. Those in `conditions` are no measures."""
    cells = vector_files.from_npz(path, skipped) if path.suffix.casefold() == ".npz" else vector_files.from_text(path)
    names, parsed = list(cells.columns), parse_numbers(cells)
    is_numeric = np.isfinite(parsed).sum() >= np.isinf(parsed).sum()
    is_ours = {"source", "input", "phone", "label", "speaker"} <= {*names}  # the tokens.csv of a build
    at = names.index("phone") if is_ours else key_columns.phone_column(cells, is_numeric, recognise, path)
    labels = cells.iloc[:, at].rename("ipa" if is_ours else names[at])
    who = dimensions.listed(speaker, cells.columns, path) or key_columns.speaker_columns(cells, labels, path)
    tables.refuse_empty(cells[who].assign(label=labels), path)
    if "" in names[at + 1 :] and (stray := cells.iloc[:, names.index("", at + 1)] != "").any():
        raise InputError(f"{path}, line {stray.idxmax()}: has more cells than the header. Name every column.")
    speakers = tables.one_spelling(key_columns.joined(cells[who]) if who else pd.Series(UNKNOWN, cells.index))
    plain_speaker = who if len(who) == 1 and who[0].casefold() == "speaker" else []  # any other stays under its name
    further = [name for name in names if name not in ("", names[at], *plain_speaker)]

    if used := dimensions.listed(columns, cells.columns, path):
        used = [name for name in further if name in used and name not in who]
        skipped.update((dimensions.NOT_LISTED, name) for name in further if name not in (*used, *who))
    else:
        row_numbers = [name for name in names[:at] if name and dimensions.counts_up(parsed[name].to_numpy())]
        excluded = conditions | {*map(str.casefold, [*who, *row_numbers])} | ({"release"} if is_ours else set())
        numeric = [name for name in further if is_numeric[name] and name.casefold() not in excluded]
        skipped.update((dimensions.NOT_A_MEASURE, name) for name in further if name not in (*numeric, *who))
        texts = cells[[name for name in further if not is_numeric[name]]].assign(label=labels, speaker=speakers)
        used = dimensions.measures_among(parsed[numeric], texts, path, skipped)
    values = checked(cells[used], parsed[used], path, may_be_missing=not labels.is_unique)
    values = values if is_ours or labels.is_unique else dimensions.without_codes(values, skipped)
    others = {name: typed(cells[name]) for name in further if name not in values}
    return labels, speakers, values, pd.DataFrame(others, cells.index)


def read_table(
    path: Path,
    alphabet: str | Path | None = None,
    likely: alphabets.Alphabet | None = None,
    columns: Sequence[str] = (),
    *,
    metadata: Path | None = None,
    where: Mapping[str, Any] | None = None,
    by: str | None = None,
    speaker: str | None = None,
) -> Table:
    """`metadata` and `where` apply only to a table of tokens. A column that `where` or `by` names is no measure."""
    skipped, conditions = Skipped(), {name.casefold() for name in (*(where or ()), by or "")}

    def recognise(column: pd.Series) -> alphabets.Alphabet:
        is_ipa = IPA_NAME.search(str(column.name))
        return recognition.choose(column, path, alphabet, alphabets.load("ipa") if is_ipa else likely)

    written, speakers, values, others = _read_parts(path, columns, _as_list(speaker), recognise, conditions, skipped)
    chosen = recognise(written)
    readings = {label: chosen.read(label) for label in written.unique()}
    phones = written.map({label: reading[0] if reading else "" for label, reading in readings.items()})
    skipped.update(("pause" if readings[label] else "unknown label", label) for label in written[phones == ""])
    labels = pd.DataFrame({"phone": phones, "label": written, "speaker": speakers})
    own_names = {"text": "text"} | {name: f"{name}_table" for name in labels}
    labels = labels.join(others.rename(columns=lambda name: own_names.get(name.casefold(), name)))[phones != ""]
    labels = context.with_schwa(labels, chosen)
    for name, column in labels.filter(regex="(?i)^(previous|next)$").select_dtypes("str").items():
        with suppress(InputError):  # the column holds something else, such as classes or words
            own = recognition.choose(column.dropna(), path, likely=chosen)
            labels[name] = column.map({label: own.phone(label) or label for label in column.dropna().unique()})
    if metadata and not written.is_unique:
        labels = with_metadata(labels, metadata, skipped, ["phone", "label", *values.columns])
    if where and not written.is_unique:
        try:
            is_chosen = selection.chosen(labels, where, chosen.phone)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        labels, skipped[NOT_CHOSEN, ""] = labels[is_chosen], (~is_chosen).sum()
    dimensions.refuse_long_format(values, labels, path)
    return Table(path, values.loc[labels.index], labels, not written.is_unique, skipped, chosen)


def _as_list(columns: str | Sequence[str] | None) -> list[str]:
    return [name.strip() for name in columns.split(",")] if isinstance(columns, str) else list(columns or [])


def read_vectors(
    path: str | Path,
    *,
    alphabet: str | Path | None = None,
    min_tokens: int | None = None,
    columns: str | Sequence[str] | None = None,
    speaker: str | None = None,
) -> pd.DataFrame:
    """Read a table of vectors as one row per phone, indexed by IPA. Repeated labels are tokens, and are averaged.

    A warning names unknown labels, rare phones, missing values and unused columns, which are left out.

    Args:
        path: A CSV, TSV, word2vec text or ``.npz`` file.
        alphabet: As for `read_corpus`. By default it is recognised.
        min_tokens: The fewest rows that a phone needs. By default 5, or the median phone's if that is lower.
        columns: The dimensions. By default they are recognised, and any doubt is an error: see :ref:`vectors`.
        speaker: The column that names the speakers, or several between commas. By default it is found by its name.

    Example:
        >>> helpers.read_vectors("vowels.Table", columns=["F1", "F2"]).loc["i"].round().tolist()
        [301.0, 2648.0]
    """
    table = read_table(Path(path).expanduser(), alphabet, columns=_as_list(columns), speaker=speaker)
    totals, skipped = table.totals(), table.skipped
    means = frequent_means(totals, min_tokens)
    skipped.update({("too few tokens", phone): count for phone, count in totals.counts.drop(means.index).items()})
    skipped.warn(path)
    return means


def read_tokens(
    path: str | Path,
    columns: str | Sequence[str] | None = None,
    *,
    alphabet: str | Path | None = None,
    metadata: str | Path | None = None,
    where: selection.Where | None = None,
    speaker: str | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Read a table with one row per token, for `rank`, `classify` and `compare`.

    A warning names the rows and the columns that are left out, unless you chose that.

    Args:
        path: A CSV, TSV or ``.npz`` file.
        columns: The measures. This, `alphabet` and `speaker` are as for `read_vectors`.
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
    path, sheet = Path(path).expanduser(), Path(metadata).expanduser() if metadata else None
    conditions = selection.as_conditions(where)
    table = read_table(path, alphabet, None, _as_list(columns), metadata=sheet, where=conditions, speaker=speaker)
    if not table.is_of_tokens or table.measures.empty:
        raise InputError(f"{path}: holds no tokens. It needs several rows for each phone, and a column of numbers.")
    if unlisted := table.skipped.only(*UNLISTED.values()):
        warnings.warn(f"{metadata}: gives no values for {unlisted.in_words()}", stacklevel=2)
    reasons = {reason for reason, _ in table.skipped} - {NOT_CHOSEN, dimensions.NOT_LISTED, *UNLISTED.values()}
    table.skipped.only(*reasons).warn(path)
    return table.measures.reset_index(drop=True), table.labels.reset_index(drop=True)
