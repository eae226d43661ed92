"""Ranking and classification for any table of tokens. The manual's page "A study of your own" has examples."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal

import pandas as pd
from sklearn.base import BaseEstimator, clone, is_classifier

from helpers.analysis import classification, ranking, ranking_table, unseen_phones
from helpers.analysis.classification import ALL, CLASSIFIERS, FROM_ONE, Grid
from helpers.analysis.feature_systems import Features, FeatureSystem
from helpers.analysis.token_checks import as_tokens, checked, checked_features, checked_speakers, frequent_phones
from helpers.errors import InputError, check_choice, check_whole, some
from helpers.phones import as_phones
from helpers.totals import count_known

SPLITS = ("stratified", "speaker", "text", "phone")


def _tokens_and_classes(
    measures: pd.DataFrame, labels: pd.DataFrame, features: Features, phones: Collection[str] | None
) -> tuple[pd.DataFrame, FeatureSystem]:
    measures, labels = checked(measures, labels)
    phones = frequent_phones(labels.phone.value_counts(), remedy="Pass phones") if phones is None else as_phones(phones)
    system = FeatureSystem.choose(phones, checked_features(features))
    if not system.targets():
        raise InputError(f"labels: no two of the phones {some(phones, 30)} differ in one feature. Pass features.")
    if system.uncovered:
        warnings.warn(f"There are no features for {some(system.uncovered, 30)}, so they are left out.", stacklevel=3)
    return as_tokens(measures, labels), system


def rank(
    measures: pd.DataFrame,
    labels: pd.DataFrame,
    *,
    features: Features = None,
    phones: Collection[str] | None = None,
    min_class_size: int = ranking_table.FEWEST_TOKENS,
) -> pd.DataFrame:
    """Rank any measures by how well each alone tells a feature's two classes apart. See "Ranking the measures".

    Args:
        measures: One row per token, as from `acoustic_features`, `phonetic_cues` or `read_tokens`. Gaps are fine.
        labels: The same rows, with a column ``phone``, such as ``corpus.segments``.
        features: A table from `read_features`, or ``"kisler2013"``. By default the classes follow from the IPA chart.
        phones: The phones to divide into classes, in IPA. By default all with 5 tokens.
        min_class_size: A feature is ranked if both its classes have this many tokens. A build takes ``folds``.

    Returns:
        The columns of ``ranking.csv``: for each ``feature``, ``selector`` (``"correlation"`` or ``"oner"``) and
        ``measure``, its ``rank`` and ``score``, a readable ``name``, the ``sign`` of its correlation, and the class
        means ``mean_with`` and ``mean_without``.

    Example:
        >>> ranking = helpers.rank(*helpers.read_tokens("vowels.Table"))
        >>> ranking.query("feature == 'high' and selector == 'correlation'").measure.iloc[0]
        'F1'
    """
    check_whole(1, min_class_size=min_class_size)
    tokens, system = _tokens_and_classes(measures, labels, features, phones)
    table = ranking_table.rank_measures(tokens, system.targets(), min_class_size)
    if table.empty:
        raise InputError(f"labels: no feature has {min_class_size} tokens in each of its two classes.")
    return table


def _several(name: str, values: Any) -> tuple[Any, ...]:
    """Return one value, or a list of them, as a tuple without repeats."""
    is_several = pd.api.types.is_list_like(values) and not isinstance(values, BaseEstimator)
    values = tuple(dict.fromkeys(values if is_several else [values]))
    if not values:
        raise InputError(f"{name}: is empty. Give at least one, or leave it out.")
    return values


def _seeded(name: str, estimator: Any, seed: int) -> Any:
    """Return a copy of a caller's classifier, with our seed wherever it has none."""
    if not isinstance(estimator, BaseEstimator) or not is_classifier(estimator):
        raise InputError(f'classifiers: "{name}" is not a scikit-learn classifier, such as RandomForestClassifier().')
    unset = [key for key, value in estimator.get_params().items() if key.endswith("random_state") and value is None]
    return clone(estimator).set_params(**dict.fromkeys(unset, seed))


def _grid(classifiers: Any, selectors: Any, sizes: Any, seed: int) -> Grid:
    """Return the grid that a caller asks for. None stands for the default of each of its three parts."""
    if not isinstance(classifiers, Mapping):
        listed = _several("classifiers", FROM_ONE.classifiers if classifiers is None else classifiers)
        classifiers = {own if isinstance(own, str) else repr(own): own for own in listed}
    names, estimators = _several("classifiers", classifiers), {}
    for name, own in classifiers.items():
        if isinstance(own, str):
            check_choice("classifiers", own, CLASSIFIERS)
        if own != name:
            estimators[name] = _seeded(name, CLASSIFIERS[own]() if isinstance(own, str) else own, seed)
    selectors = _several("selectors", FROM_ONE.selectors if selectors is None else selectors)
    sizes = [ALL if size == "all" else size for size in _several("sizes", FROM_ONE.sizes if sizes is None else sizes)]
    for selector in selectors:
        check_choice("selectors", selector, ranking.SELECTORS)
    for size in sizes:
        check_whole(1, sizes=size)
    return Grid(selectors, tuple(sizes), names, estimators)


def classify(
    measures: pd.DataFrame,
    labels: pd.DataFrame,
    split: Literal["stratified", "speaker", "text", "phone"] | None = None,
    *,
    classifiers: Mapping[str, Any] | Sequence[Any] | None = None,
    selectors: Sequence[str] | None = None,
    sizes: Sequence[int | Literal["all"]] | None = None,
    features: Features = None,
    phones: Collection[str] | None = None,
    folds: int = 10,
    assignments: int = 1999,
    resamples: int = 1000,
    seed: int = 0,
) -> pd.DataFrame:
    """Recognise each feature in held-out tokens, from the best few measures and from all. See "Classification".

    Args:
        measures: One row per token. A missing value gets the mean of its training fold.
        labels: The same rows, with ``phone``, and optionally ``speaker`` and ``text``.
        split: What is held out: ``"speaker"``, ``"text"``, ``"phone"``, or ``"stratified"`` for random tokens. By
            default the speaker, if several are known. ``"phone"`` trains thousands of classifiers, and so always takes
            a linear discriminant on the 15 best measures.
        classifiers: A list, or a dict by name, of scikit-learn classifiers and of our ``"c45"``, ``"svm"`` and
            ``"svm-weighted"``. By default it is those three. Yours get the measures unscaled, so put any scaler in a
            pipeline. One without a ``random_state`` gets `seed`.
        selectors: How each training fold ranks the measures: any of ``"correlation"`` (the default), ``"oner"``,
            ``"residual"`` and ``"pca"``.
        sizes: How many of the best measures a classifier gets. By default ``[1, 3, 15, "all"]``.
        features: As for `rank`.
        phones: As for `rank`.
        folds: Of the cross-validation.
        assignments: For held-out phones: the most arbitrary classes that a feature is compared with.
        resamples: Of the speakers, for the intervals. 0 is none.
        seed: For the folds and the resamples.

    Returns:
        The columns of ``classification.csv``. Read ``balanced_accuracy``, and among our classifiers that of
        ``"svm-weighted"``. ``chosen`` names the measures that most folds used.

    Example:
        >>> from sklearn.ensemble import RandomForestClassifier
        >>> measures, labels = helpers.read_tokens("vowels.Table")
        >>> forest = {"forest": RandomForestClassifier(20)}
        >>> results = helpers.classify(measures, labels, classifiers=forest, sizes=["all"], folds=3)
        >>> results.set_index("feature").loc["high", ["classifier", "split"]].tolist()
        ['forest', 'speaker']
    """
    check_whole(2, folds=folds)
    check_whole(assignments=assignments, resamples=resamples, seed=seed)
    grid = _grid(classifiers, selectors, sizes, seed)
    tokens, system = _tokens_and_classes(measures, labels, features, phones)
    if split in (None, "speaker"):
        checked_speakers(tokens.index.to_frame())
    split = split or ("speaker" if count_known(tokens) > 1 else "stratified")
    check_choice("split", split, SPLITS)
    if split in ("speaker", "text") and count_known(tokens, split) < 2:
        raise InputError(f'labels: needs a {split} in every row, and two or more in all. Or pass split="stratified".')
    options = {"folds": folds, "resamples": resamples, "seed": seed}
    if split != "phone":
        return classification.cross_validate(tokens, system.targets(), grid, split=split, **options)
    if any(option is not None for option in (classifiers, selectors, sizes)):
        raise InputError('split: "phone" has its own classifier. Leave out classifiers, selectors and sizes.')
    return unseen_phones.hold_out_phones(tokens, system.held_out_targets(), assignments=assignments, **options)[0]


def phone_recalls(
    measures: pd.DataFrame,
    labels: pd.DataFrame,
    *,
    features: Features = None,
    phones: Collection[str] | None = None,
    min_class_size: int = 10,
) -> pd.DataFrame:
    """Find how often each phone gets its right class from a classifier that has never heard it.

    These are the recalls behind ``classify(..., split="phone")``. See "A feature, or a list of phones?".

    Args:
        measures: As for `rank`, like the other arguments.

    Returns:
        The columns of ``recalls.csv``: ``group``, ``feature``, ``phone``, ``has_feature`` and ``recall``.

    Example:
        >>> recalls = helpers.phone_recalls(*helpers.load_tokens("emodb"), features="kisler2013")
        >>> recalls.query("group == 'all consonants' and feature == 'nasal' and has_feature").phone.tolist()
        ['m', 'n', 'ŋ']
    """
    check_whole(1, min_class_size=min_class_size)
    tokens, system = _tokens_and_classes(measures, labels, features, phones)
    options = {"assignments": 0, "folds": min_class_size, "resamples": 0}
    return unseen_phones.hold_out_phones(tokens, system.held_out_targets(), **options)[1]
