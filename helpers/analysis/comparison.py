"""Comparing groups of tokens. Explained in the chapter "Does a feature change with the speaker's state?"."""

import warnings
from collections.abc import Collection
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.analysis import jackknife
from helpers.analysis.feature_systems import Features
from helpers.analysis.minimal_pairs import Pair, group_of, pair_names, pairs_of
from helpers.analysis.orientation import chosen_pairs
from helpers.analysis.significance import MIN_SPEAKERS, holm_within
from helpers.analysis.speaker_freps import LEAST_SIGNAL, SpeakerFreps, weighted_means
from helpers.analysis.token_checks import checked, checked_features, checked_speakers, frequent_phones
from helpers.errors import InputError, some
from helpers.phones import as_phones
from helpers.reading.selection import PHONE_COLUMNS, as_text, check_words, column_named
from helpers.reading.tables import one_spelling
from helpers.totals import UNKNOWN
from helpers.wording import measure_name

MAX_GROUPS = 20
HALVINGS = 50
DIRECTION, CONSISTENCY, CUE = "direction", "consistency", "cue"
COLUMNS = [
    *("by", "contrast", "first_group", "second_group", "quantity", "measure", "name", "in_first", "in_second"),
    *("between", "within", "difference", "ci_low", "ci_high", "p_value", "p_holm"),
    *("first_speakers", "second_speakers", "shared_speakers", "minimal_pairs", "note"),
]
_HALVES = ("\0 one half", "\0 the other")  # of its tokens: they stand for speakers in a group that has only one


class GroupFreps(NamedTuple):
    """One contrast in one group of tokens. A frep is taken within each speaker, and every speaker counts once."""

    speakers: pd.Index
    scaled: SpeakerFreps
    effects: np.ndarray  # each measure's mean difference between the first and second phones, under `jackknife.weights`
    with_cue: np.ndarray  # for each measure, how many speakers have it


def _group_freps(speakers: pd.Index, freps: np.ndarray, usable: np.ndarray, scales: np.ndarray) -> GroupFreps:
    """`freps` is speakers × pairs × measures, and `usable` says which pairs and measures every group has.

    A measure whose scale is NaN takes no part in directions. Within a frep, a missing value gets the group's mean.
    """
    means, n_pairs = weighted_means(freps, jackknife.weights(len(speakers))), usable.sum(axis=0)
    effects = np.sum(means, axis=1, where=usable) / np.where(n_pairs > 0, n_pairs, np.nan)
    has_value = ~np.isnan(freps)
    filled = np.where(~has_value & has_value.any(axis=2, keepdims=True), means[0], freps)
    scaled = SpeakerFreps((filled / scales)[:, :, ~np.isnan(scales)])
    return GroupFreps(speakers, scaled, effects, has_value.any(axis=1).sum(axis=0))


def groups_of(labels: pd.DataFrame, by: str) -> pd.Series:
    """Each token's group, as text. Missing where it has none."""
    values = labels[column_named(by, labels, "by")].astype(object)
    check_words(labels, values.name)
    groups = values.map({value: as_text(value) for value in values.dropna().unique()})
    if groups.name not in (*PHONE_COLUMNS, "label"):
        groups = one_spelling(groups.dropna().astype(str)).reindex(groups.index)  # Male and male are one group
    if not 2 <= groups.nunique() <= MAX_GROUPS:
        raise InputError(
            f"by: {groups.name} has the values {some(sorted(groups.dropna().unique()))}, and from 2 to {MAX_GROUPS} "
            "groups can be compared. Choose another column, or some of its values with where."
        )
    return groups


def _minor_groups(labels: pd.DataFrame, groups: pd.Series) -> list[str]:
    """Return the groups that are far smaller than the two largest, or have too few speakers for a test beside them."""
    tokens, speakers = groups.value_counts(), labels.speaker.groupby(groups).nunique()
    has_few_speakers = (speakers < MIN_SPEAKERS) & (speakers.nlargest(2).min() >= MIN_SPEAKERS)
    is_minor = has_few_speakers | (tokens < tokens[~has_few_speakers].nlargest(2).min() / 5)
    return list(is_minor.index[is_minor])


def _speaker_means(measures: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Of one group, by ``phone, speaker``."""
    speakers = labels.speaker
    if speakers.nunique() < 2 or (speakers == UNKNOWN).any():
        speakers = (labels.groupby("phone").cumcount() % 2).map(dict(enumerate(_HALVES)))
    return measures.groupby([labels.phone, speakers.rename("speaker")]).mean()


def _freps(means: pd.DataFrame, pairs: list[Pair]) -> np.ndarray:
    """Speakers × pairs × measures."""
    speakers = means.index.levels[1]
    cells = means.reindex(pd.MultiIndex.from_product([[phone for pair in pairs for phone in pair], speakers]))
    by_side = cells.to_numpy().reshape(len(pairs), 2, len(speakers), -1)
    return (by_side[:, 0] - by_side[:, 1]).transpose(1, 0, 2)


def _on_the_same_pairs(
    means: dict[str, pd.DataFrame], pairs: list[Pair], scales: np.ndarray
) -> tuple[dict[str, GroupFreps], list[Pair]]:
    """A pair counts if three speakers of every group have both its phones, or two in a group of two."""
    freps = {group: _freps(own, pairs) for group, own in means.items()}
    counts = {group: (~np.isnan(own)).sum(axis=0) for group, own in freps.items()}  # pairs × measures
    usable = np.all([own >= min(3, max(2, len(freps[group]))) for group, own in counts.items()], axis=0)
    if not (kept := usable.any(axis=1)).any():
        return {}, []
    # A measure takes part in directions if it is nearly always there. A release's duration is not, beside fricatives.
    is_whole = np.all(
        [(own >= 0.8 * own.max(axis=1, keepdims=True))[kept].all(axis=0) for own in counts.values()], axis=0
    )
    scales, found = np.where(is_whole & usable[kept].all(axis=0), scales, np.nan), {}
    for group, own in freps.items():
        has_any = ~np.isnan(own[:, kept]).all(axis=(1, 2))
        found[group] = _group_freps(means[group].index.levels[1][has_any], own[has_any][:, kept], usable[kept], scales)
    return found, [pair for pair, is_kept in zip(pairs, kept, strict=True) if is_kept]


def _likeness(both: list[GroupFreps], seed: int) -> tuple[float, float]:
    """The mean cosine between the directions of two halves of the speakers: from the two groups, and from one."""
    rng, speakers = np.random.default_rng(seed), both[0].speakers.union(both[1].speakers)
    strata = speakers.isin(both[0].speakers) + 2 * speakers.isin(both[1].speakers)  # in one group, the other, or both
    orders = [np.lexsort((rng.random(len(speakers)), strata)) for _ in range(HALVINGS)]
    in_first_half = np.argsort(orders, axis=1) % 2  # every other speaker, so that each group is halved
    units = []
    for group in both:
        own = in_first_half[:, speakers.get_indexer(group.speakers)]
        halves = np.array([group.scaled.mean_frep(own), group.scaled.mean_frep(1 - own)])
        lengths = np.linalg.norm(halves, axis=2, keepdims=True)
        units.append(halves / np.where(lengths > 0, lengths, np.nan))
    (a1, a2), (b1, b2) = units
    cosines = pd.DataFrame({"between": (a1 * b2 + a2 * b1).sum(axis=1), "within": (a1 * a2 + b1 * b2).sum(axis=1)}) / 2
    between, within = cosines.mean() if a1.size else (np.nan, np.nan)
    return between, within


def _two_groups(first: GroupFreps, second: GroupFreps, measures: pd.Index, seed: int) -> pd.DataFrame:
    """The row of the direction, that of the consistency, and one for each cue."""
    both = [first, second]
    in_both = first.speakers.intersection(second.speakers)
    shared = first.speakers.get_indexer(in_both), second.speakers.get_indexer(in_both)
    in_first, in_second = (np.column_stack([group.scaled.consistency, group.effects]) for group in both)
    test = jackknife.t_test(in_first, in_second, shared)
    p_of_direction = jackknife.vector_test(first.scaled.direction, second.scaled.direction, shared)
    between, within = _likeness(both, seed)

    counts = [0 if _HALVES[0] in group.speakers else len(group.speakers) for group in both]
    with_cue = np.minimum(first.with_cue, second.with_cue)
    has_speakers = (np.r_[counts[0], counts[0], with_cue] >= MIN_SPEAKERS) & (min(counts) >= MIN_SPEAKERS)
    notes = np.where(has_speakers, "", f"not tested: a group has fewer than {MIN_SPEAKERS} known speakers").tolist()
    if not notes[1] and any(group.scaled.signal[0].mean() < LEAST_SIGNAL for group in both):
        notes[1] = "not tested: the freps of a group are mostly noise, which cannot be corrected for"
    is_tested = np.array(notes) == ""
    no_value = np.full(1 + len(measures), np.nan)
    tested = {"ci_low": (np.nan, test.low), "ci_high": (np.nan, test.high), "p_value": (p_of_direction, test.p_value)}
    table = pd.DataFrame(
        {
            "quantity": [DIRECTION, CONSISTENCY, *[CUE] * len(measures)],
            "measure": ["", "", *measures],
            "in_first": np.r_[np.nan, in_first[0]],
            "in_second": np.r_[np.nan, in_second[0]],
            "between": np.r_[between, no_value],
            "within": np.r_[within, no_value],
            "difference": np.r_[between - within, in_first[0] - in_second[0]],
            **{name: np.where(is_tested, np.r_[values], np.nan) for name, values in tested.items()},
            "first_speakers": counts[0],
            "second_speakers": counts[1],
            "shared_speakers": len(in_both) if min(counts) else 0,
            "note": notes,
        }
    )
    return table[table.difference.notna() | (table.quantity != CUE)]


def compare_groups(
    measures: pd.DataFrame, labels: pd.DataFrame, by: str, contrasts: pd.DataFrame, phones: list[str], seed: int
) -> pd.DataFrame:
    """`compare`, for checked tokens. `phones` are the scaling set."""
    groups, is_used = groups_of(labels, by), labels.phone.isin(phones)
    minor = _minor_groups(labels, groups)  # these have no say in the scaling, or in the pairs of the others
    phone_means = measures[is_used & ~groups.isin(minor)].groupby(labels.phone).mean()
    scales = phone_means.std(ddof=0).where(phone_means.max() > phone_means.min()).to_numpy()
    means = {str(group): _speaker_means(measures.loc[own.index], own) for group, own in labels[is_used].groupby(groups)}
    tables = []
    for contrast in parallel.progress(contrasts.contrast.unique(), "Comparing the groups"):
        scored = {}  # by the groups that must share the pairs
        for first, second in combinations(means, 2):
            sharing = tuple(group for group in means if group not in minor or group in (first, second))
            if sharing not in scored:
                own_means = {group: means[group] for group in sharing}
                scored[sharing] = _on_the_same_pairs(own_means, pairs_of(contrasts, contrast), scales)
            freps, pairs = scored[sharing]
            if pairs:
                rows = _two_groups(freps[first], freps[second], measures.columns, seed)
                rows = rows.assign(by=groups.name, contrast=contrast, first_group=first, second_group=second)
                tables.append(rows.assign(minimal_pairs=" ".join(pair_names(pairs)), kind=group_of(pairs)))
    if not tables:
        sizes = some(f"{group} ({count:,})" for group, count in groups.value_counts(ascending=True).items())
        raise InputError(
            f"by: no pair of phones is spoken in every group, with both phones by the same speakers. The groups "
            f"and their tokens are {sizes}. Choose some of them with where, or give contrasts."
        )
    table = pd.concat(tables, ignore_index=True)
    p_holm = holm_within(table.p_value, [table.quantity, table.kind])
    return table.assign(p_holm=p_holm, name=table.measure.map(measure_name))[COLUMNS]


def compare(
    measures: pd.DataFrame,
    labels: pd.DataFrame,
    by: str,
    *,
    contrasts: pd.DataFrame | None = None,
    features: Features = None,
    min_tokens: int | None = None,
    phones: Collection[str] | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Compare how groups of tokens make each contrast. See "Does a feature change with the speaker's state?".

    All groups are scored on the same pairs and one scaling, in which a very small group has no say. Tests are over
    speakers, of whom two groups may share all, some or none. A group with fewer than five is described and not tested.
    A warning names the rare phones, the contrasts and the groups that are left out for lack of pairs.

    Args:
        measures: One row per token. Values may be missing.
        labels: The same rows, with ``phone``, ``speaker`` and the column `by`.
        by: The column whose values are the groups. A token without a value is left out.
        contrasts: As for `alignment`. Fewer contrasts mean fewer tests to correct for.
        features: As for `alignment`.
        min_tokens: The fewest tokens that a phone needs, in all groups together. By default 5.
        phones: The phones over which the measures are scaled, in place of those with `min_tokens`.
        seed: For the halves of the speakers.

    Returns:
        The columns of ``comparison.csv``. Each contrast and two groups have a row for the ``quantity``
        ``"direction"``, one for ``"consistency"``, and one for each ``"cue"``.

    Example:
        >>> compared = helpers.compare(*helpers.load_tokens("emodb", "cues"), by="sex")
        >>> compared.quantity.unique().tolist()
        ['direction', 'consistency', 'cue']
    """
    measures, labels = checked(measures, labels)
    checked_speakers(labels)
    phones = frequent_phones(labels.phone.value_counts(), min_tokens) if phones is None else as_phones(phones)
    pairs = chosen_pairs(phones, contrasts, checked_features(features)).contrasts
    if pairs.empty:
        raise InputError(f"contrasts: no two pairs differ alike among {some(phones, 30)}. Pass contrasts.")
    table = compare_groups(measures, labels, by, pairs, phones, seed)
    if lost := [name for name in pairs.contrast.unique() if name not in set(table.contrast)]:
        warnings.warn(f"Left out, since no pair is spoken in every group: {some(lost, 30)}.", stacklevel=2)
    if lost := sorted({*groups_of(labels, by).dropna()} - {*table.first_group, *table.second_group}):
        warnings.warn(f"Left out, since no pair is spoken often enough in the group: {some(lost)}.", stacklevel=2)
    return table
