"""Plots of classifiers and their accuracy."""

from collections.abc import Callable
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers.errors import InputError
from helpers.site.plots import checked_rows, legend, panels, titles, wrap
from helpers.site.style import CLASSIFIERS, FOR_CLASSIFIERS, GREY, STYLE
from helpers.wording import FEATURES


def spelt_out(table: pd.DataFrame) -> pd.Series:
    """Return each row's feature, unabbreviated. Those of a user's table, in the group ``all``, keep their names."""
    return table.feature.where(table.group == "all", table.feature.replace(FEATURES))


def feature_names(table: pd.DataFrame) -> pd.Series:
    """Return each row's feature, with its group where two groups share the name."""
    names = spelt_out(table)
    shared = table.group.groupby(names).transform("nunique") > 1
    return names.where(~shared, names + " (" + table.group + ")")


def accuracies(table: pd.DataFrame, by: pd.Series) -> Figure:
    """Draw rows of ``classification.csv`` as balanced accuracies with intervals, in a panel for each value of `by`."""
    names = feature_names(table)
    order = {name: i for i, name in enumerate(names.unique())}
    unknown = [name for name in table.classifier.unique() if name not in CLASSIFIERS]
    others = zip(unknown, cycle(FOR_CLASSIFIERS), cycle("^vPX<"))
    looks = CLASSIFIERS | {name: (str(name), shade, marker) for name, shade, marker in others}
    lowest = table.filter(["balanced_accuracy", "baseline"]).min(axis=None)
    figure, axes = panels(
        by.unique(), 4, 1.2 + (0.16 + 0.06 * table.classifier.nunique()) * len(order), sharex=True, sharey=True
    )
    for ax, (_, panel) in zip(axes, table.groupby(by, sort=False), strict=True):
        if "baseline" in panel and panel.baseline.notna().any():  # for held-out phones, chance is not a half
            y = names[panel.index].map(order)
            ax.plot(100 * panel.baseline, y, "|", color=GREY, ms=10, mew=2, label="arbitrary classes")
        else:
            ax.axvline(50, color=GREY, linewidth=1)
        by_classifier = panel.groupby("classifier", sort=False)
        for place, (classifier, rows) in enumerate(by_classifier):
            label, shade, marker = looks[classifier]
            y = names[rows.index].map(order) + min(0.26, 0.8 / len(by_classifier)) * (
                place - (len(by_classifier) - 1) / 2
            )
            ax.hlines(y, 100 * rows.balanced_low, 100 * rows.balanced_high, color=shade)
            ax.plot(100 * rows.balanced_accuracy, y, marker, color=shade, markersize=4, label=label, clip_on=False)
        ax.set_yticks(range(len(order)), [wrap(name, 30) for name in order])
        ax.set(ylim=(len(order) - 0.4, -0.6), xlim=(min(45, 100 * lowest - 5), 100))
        ax.grid(axis="y", color="#eeeeee")
    legend(figure)
    figure.supxlabel("balanced accuracy (%)")
    return figure


def plot_classification(table: pd.DataFrame, by: str | None = None) -> Figure:
    """Draw each feature's balanced accuracy with its interval over speakers, with one mark for each classifier.

    Held-out phones show their ``phone_recall``, beside that of arbitrary classes.

    Args:
        table: From `classify`, or rows of ``classification.csv``. Several can be concatenated.
        by: The column whose values are the panels. By default each ``split``, ``n_features``, ``selector``, ``input``
            and ``source`` has one.

    Example:
        >>> results = helpers.classify(*helpers.read_tokens("vowels.Table"), sizes=[1, "all"])
        >>> [ax.get_title() for ax in helpers.plot_classification(results).axes]
        ['1 measure', '4 measures']
    """
    rows = checked_rows(table, ["group", "feature", "classifier", "balanced_accuracy"], by, "classify")
    rows = rows.reindex(columns=rows.columns.union(["split", "balanced_low", "balanced_high"], sort=False))
    if "phone_recall" in rows:
        is_by_phone = rows.phone_recall.notna()
        rows.loc[is_by_phone, "balanced_accuracy"] = rows.phone_recall
        rows.loc[is_by_phone, ["balanced_low", "balanced_high"]] = np.nan  # those are of the accuracy over tokens
    wordings: dict[str, Callable[[Any], str]] = {
        "split": lambda split: "random tokens" if split == "stratified" else f"new {split}s",
        "n_features": lambda count: f"{count:.0f} measure{'s' * int(count > 1)}",
        **dict.fromkeys(("selector", "input", "source"), str),
    }
    rows["panel"] = rows[by].astype(str) if by else titles(rows, wordings)
    if rows.duplicated(["panel", "group", "feature", "classifier"]).any():
        raise InputError("table: a panel would show a result twice. Choose fewer rows, or another column as by.")
    with plt.style.context(STYLE):
        return accuracies(rows, rows.panel)
