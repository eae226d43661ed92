"""Alignment for any table of vectors or of tokens. The scores themselves are computed in `scores`."""

import warnings
from collections.abc import Mapping

import numpy as np
import pandas as pd

from helpers.analysis import freps, origins, scores
from helpers.analysis.feature_systems import Features, FeatureSystem
from helpers.analysis.freps import Scaling
from helpers.analysis.orientation import Oriented, chosen_pairs
from helpers.analysis.sensitivity import vary_choices
from helpers.analysis.token_checks import checked, checked_features, frequent_phones
from helpers.errors import InputError, check_choice, check_whole, some
from helpers.phones import is_ipa, normal_form
from helpers.totals import Totals

Tables = dict[str, pd.DataFrame]  # by the name of their representation


def _means_of(measures: pd.DataFrame, labels: pd.DataFrame, min_tokens: int | None) -> pd.DataFrame:
    """Return the mean of each phone's tokens, in a table that remembers their speakers."""
    measures, labels = checked(measures, labels)
    counts = pd.to_numeric(labels.get("count", pd.Series(1, labels.index)), errors="coerce")
    if not ((counts >= 1) & (counts % 1 == 0)).all():
        raise InputError("labels: the column count must say how many tokens each row is the mean of. Or rename it.")
    if counts.max() > 1 and labels.duplicated(["speaker", "phone"]).any():
        raise InputError(
            "labels: the column count would weigh the rows, but a speaker has several rows for one phone. "
            "Drop it if the rows are single tokens. If they are means, give one for each speaker and phone."
        )
    phones = frequent_phones(counts.groupby(labels.phone).sum(), min_tokens)
    is_lacking = measures.isna().groupby(labels.phone).all().loc[phones]
    if is_lacking.any(axis=None):
        raise InputError(
            f"vectors: {(first := is_lacking.any().idxmax())} has no value in any token of "
            f"{some(is_lacking.index[is_lacking[first]])}. Leave out those phones, or every such column: "
            f"{some(measures.columns[is_lacking.any()])}."
        )
    totals = Totals.of(measures, labels.speaker, labels.phone, counts.astype(int) if counts.max() > 1 else None)
    return origins.frequent_means(totals, min_tokens)


def _checked_vectors(vectors: pd.DataFrame) -> pd.DataFrame:
    """Return the table with its phones in their normal form, once it is seen to have one row of numbers for each."""
    if not isinstance(vectors, pd.DataFrame):
        raise InputError("vectors: expected a DataFrame with one row per phone, or a dict of them.")
    names = [normal_form(str(phone)) or str(phone) for phone in vectors.index]
    merged = vectors.index[pd.Index(names).duplicated(keep=False) & ~vectors.index.duplicated(keep=False)]
    if strays := [name for name in merged if not is_ipa(normal_form(str(name)))]:  # only digits told them apart
        raise InputError(f"vectors: {some(strays)} are not phones. The index must hold phones in IPA, such as p or ʃ.")
    vectors = vectors.set_axis(pd.Index(names, name=vectors.index.name))
    if vectors.index.has_duplicates:
        repeated = some(vectors.index[vectors.index.duplicated()].unique())
        raise InputError(f"vectors: {repeated} has several rows. Average them, or pass labels if they are tokens.")
    numbers = vectors if (vectors.dtypes == np.float64).all() else vectors.apply(pd.to_numeric, errors="coerce")
    if vectors.empty or not np.isfinite(numbers.to_numpy(float)).all():
        raise InputError("vectors: expected one row per phone, with the phone as the index and a number in every cell.")
    return numbers


def _checked_tables(vectors: Mapping[str, pd.DataFrame]) -> Tables:
    tables = {name: _checked_vectors(table) for name, table in vectors.items()}
    if not tables:
        raise InputError("vectors: the dict is empty. Give at least one table.")
    if len({frozenset(table.index) for table in tables.values()}) != 1:
        raise InputError("vectors: tables that are scored together need the same phones. Score the others apart.")
    return tables


def _scaling_of(tables: Tables, scaling: Scaling | None) -> Scaling:
    """Return the scaling that was asked for. By default columns are z-scored, unless a model has weighted them."""
    if scaling is not None:
        check_choice("scaling", scaling, ("zscore", "none", "whiten"))
        return scaling
    are_unweighted = {name == "" for table in tables.values() for name in origins.weighted_by(table)}
    if len(are_unweighted) > 1:
        raise InputError('vectors: a model has weighted some columns, and not others. Pass scaling="zscore" or "none".')
    return "zscore" if True in are_unweighted else "none"


def _pairs_of(tables: Tables, contrasts: pd.DataFrame | None, features: Features) -> Oriented:
    """Return the pairs to score. If there are none, the error says what would give some."""
    first = next(iter(tables.values()))
    phones, features = list(first.index), checked_features(features)
    oriented = chosen_pairs(phones, contrasts, features)
    uncovered = FeatureSystem.choose(phones, features).uncovered if contrasts is None else []
    remedy = f"There are no features for {some(uncovered, 30)}: pass features, or contrasts." if uncovered else ""
    if oriented.contrasts.empty:
        if all(map(str.isdecimal, phones)):
            raise InputError(
                "vectors: the index has numbers, and no phones. If the rows are tokens, pass their labels."
            )
        if rare := first.attrs.get("too few tokens"):
            remedy = f"Too few tokens left out {some(rare, 30)}: lower min_tokens. {remedy}"
        raise InputError(
            f"contrasts: no two pairs differ alike among {some(phones, 30)}. {remedy or 'Pass contrasts.'}"
        )
    if uncovered:
        warnings.warn(f"Some phones are in no contrast. {remedy}", stacklevel=3)
    return oriented


def alignment(
    vectors: pd.DataFrame | Mapping[str, pd.DataFrame],
    contrasts: pd.DataFrame | None = None,
    permutations: int = 0,
    seed: int = 0,
    *,
    labels: pd.DataFrame | None = None,
    scaling: Scaling | None = None,
    features: Features = None,
    resamples: int = 1000,
    shuffles: int | None = None,
    scrambled: bool = True,
    min_tokens: int | None = None,
) -> pd.DataFrame:
    """Score how well each contrast keeps one direction in the vectors. See the chapter "Alignment".

    Tokens give intervals over speakers, and ``reliability``. So does a table from one of our functions, which remembers
    its tokens for as long as you only choose rows. Any other change loses those columns, and leaves the method alone.

    Args:
        vectors: One row per phone, indexed by IPA; or with `labels`, one row per token. Every phone takes part in the
            scaling. A dict of such tables, by name, is corrected as one family of tests.
        contrasts: Pairs as ``contrast, first, second`` in IPA and optionally ``role``, as from `read_contrasts` or
            `derive_contrasts`. By default they are chosen for the inventory, as in a build.
        permutations: Rotations for the test of consistency. 0 is no test, and a build takes 9,999.
        seed: For the rotations, shuffles, resamples and scrambled data.
        labels: The tokens' ``phone``, and optionally their ``speaker``. A column ``count`` says that each row is
            one speaker's mean of so many tokens, and weighs as much as they do.
        scaling: ``"zscore"``, ``"none"`` or ``"whiten"``. By default ``"zscore"``, but ``"none"`` for columns that a
            model has weighted and named, as in ``lexicon-factors:0``.
        features: A table from `read_features`. It gives the default contrasts, and the order within a pair.
        resamples: Of the speakers, of whom intervals need five, and none unknown. 0 is no intervals.
        shuffles: Of the phones, for the band of ``auc``. By default as many as `permutations`.
        scrambled: Whether log-ratios and their factors must also beat scrambled data. That needs the model's own
            table, so one that you have changed is an error unless you pass ``False``.
        min_tokens: With `labels`, the fewest tokens that a phone needs. By default 5.

    Returns:
        One row per contrast, with the columns of ``alignment.csv``. For a dict, ``representation`` names the table.
        The verdict is ``above chance``, ``not above chance`` or ``not testable``, with any reason in ``note``. Holm's
        correction is over each ``group`` of contrasts: consonants, and vowels. Twins are dropped. A score then needs
        two pairs, and a test three. A warning names any phones that are left out.

    Example:
        >>> measures, labels = helpers.load_tokens("librispeech")
        >>> scores = helpers.alignment(measures, labels=labels, permutations=999).set_index("contrast")
        >>> scores[["consistency", "consistency_low", "consistency_high"]].loc["voice"].round(2).tolist()
        [0.71, 0.66, 0.79]
    """
    check_whole(permutations=permutations, seed=seed, resamples=resamples, shuffles=shuffles or 0)
    given = vectors if isinstance(vectors, Mapping) else {"": vectors}
    if labels is not None:
        given = {name: _means_of(measures, labels, min_tokens) for name, measures in given.items()}
    elif min_tokens is not None:
        raise InputError("min_tokens: applies only to tokens. Pass their labels too.")
    tables = _checked_tables(given)
    models = {name: model for name, table in tables.items() if (model := origins.model_of(table))}
    for name, table in tables.items():
        controlled = origins.weighted_by(table) - {"", "lexicon-nn", "phonotactic-nn"}
        if scrambled and controlled and (name not in models or isinstance(models[name], origins.Means)):
            raise InputError(
                f"vectors: this table of {some(sorted(controlled))} was changed or saved since the model made it, so "
                "it cannot be set against scrambled data. Score the model's own table, or pass scrambled=False. "
                "In a build, give the lexicon or the transcripts themselves."
            )
    table = scores.score_vectors(
        tables,
        models,
        _pairs_of(tables, contrasts, features),
        permutations=permutations,
        shuffles=shuffles,
        resamples=resamples,
        scrambled=scrambled,
        seed=seed,
        scaling=_scaling_of(tables, scaling),
    )
    return table if isinstance(vectors, Mapping) else table.drop(columns="representation")


def similarities(
    vectors: pd.DataFrame, contrasts: pd.DataFrame | None = None, *, scaling: Scaling | None = None
) -> pd.DataFrame:
    """List the similarities on which the paper's score rests. See the chapter "Alignment".

    Args:
        vectors: One row per phone. The other arguments are those of `alignment`.

    Returns:
        One row for each two freps, with the ``contrast``, their ``similarity`` (the cosine without its sign), and
        whether they are both of that contrast (``is_within``) or one is a reference frep.

    Example:
        >>> found = helpers.similarities(helpers.load_vectors("librispeech", "acoustic"))
        >>> found[found.contrast == "voice"].is_within.value_counts().to_dict()
        {False: 78, True: 15}
    """
    tables, rows = _checked_tables({"": vectors}), []
    scaled, pairs = freps.scaled(tables[""], _scaling_of(tables, scaling)), _pairs_of(tables, contrasts, None).contrasts
    for contrast in pairs.contrast.unique():
        within, between = freps.similarities(scaled, pairs, contrast)
        rows += [(contrast, True, value) for value in within] + [(contrast, False, value) for value in between]
    return pd.DataFrame(rows, columns=["contrast", "is_within", "similarity"])


def best_layer(
    layers: Mapping[str, pd.DataFrame],
    contrasts: pd.DataFrame | None = None,
    permutations: int = 0,
    seed: int = 0,
    *,
    scaling: Scaling | None = None,
) -> pd.DataFrame:
    """Find each contrast's most consistent layer, and test it against the best that each rotation gives in any.

    See the chapter "Where does a speech model keep each feature?".

    Args:
        layers: Tables of vectors with the same phones, by name.
        contrasts: As for `alignment`, like the other arguments.

    Returns:
        The columns of ``best-layers.csv``, with one row per contrast.

    Example:
        >>> names = [f"wav2vec2-base-960h:layer{number:02}" for number in (0, 2, 12)]
        >>> layers = {name: helpers.load_vectors("librispeech", name) for name in names}
        >>> helpers.best_layer(layers, permutations=999).set_index("contrast").best["voice"]
        'wav2vec2-base-960h:layer00'
    """
    check_whole(permutations=permutations, seed=seed)
    tables = _checked_tables(layers)
    pairs = _pairs_of(tables, contrasts, None).contrasts
    return scores.best_of(tables, pairs, permutations=permutations, seed=seed, scaling=_scaling_of(tables, scaling))


def sensitivity(
    vectors: pd.DataFrame,
    contrasts: pd.DataFrame | None = None,
    *,
    stops: pd.DataFrame | None = None,
    scaling: Scaling | None = None,
) -> pd.DataFrame:
    """Score the vectors again under other scaling sets, reference pairs and stop anchors. See "How sure are we?".

    Args:
        vectors: One row per phone.
        contrasts: As for `alignment`.
        stops: The vectors of the stops at other anchors, as ``stops`` of a `Dataset` has them.
        scaling: As for `alignment`.

    Returns:
        The columns of ``sensitivity.csv``, with one row per ``choice``, ``option`` and ``contrast``.

    Example:
        >>> varied = helpers.sensitivity(helpers.load_vectors("librispeech", "acoustic"))
        >>> varied.choice.unique().tolist()
        ['scaling set', 'reference pairs']
    """
    tables = _checked_tables({"": vectors})
    return vary_choices(tables[""], _pairs_of(tables, contrasts, None).contrasts, stops, _scaling_of(tables, scaling))
