"""Plots of classifiers and their accuracy."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers.analysis.c45 import C45Classifier
from helpers.analysis.c45_growth import LEAF
from helpers.site.plots import WIDTH, legend, panels, wrap
from helpers.site.style import BAND, CLASSIFIERS, GREY, INK
from helpers.wording import FEATURES


def spelt_out(table: pd.DataFrame) -> pd.Series:
    """Each row's feature. Those of a user's table, which are in the group ``all``, keep their names."""
    return table.feature.where(table.group == "all", table.feature.replace(FEATURES))


def feature_names(table: pd.DataFrame) -> pd.Series:
    """Each row's feature, with its group where two groups share the name."""
    names = spelt_out(table)
    shared = table.group.groupby(names).transform("nunique") > 1
    return names.where(~shared, names + " (" + table.group + ")")


def accuracies(table: pd.DataFrame, by: pd.Series) -> Figure:
    """Rows of ``classification.csv``: a panel per value of `by`, with balanced accuracy and its speaker interval."""
    names = feature_names(table)
    order = {name: i for i, name in enumerate(names.unique())}
    figure, axes = panels(
        by.unique(), 4, 1.2 + (0.16 + 0.06 * table.classifier.nunique()) * len(order), sharex=True, sharey=True
    )
    for ax, (_, panel) in zip(axes, table.groupby(by, sort=False), strict=True):
        ax.axvline(50, color=GREY, linewidth=1)
        by_classifier = panel.groupby("classifier", sort=False)
        for place, (classifier, rows) in enumerate(by_classifier):
            label, shade, marker = CLASSIFIERS[str(classifier)]
            y = names[rows.index].map(order) + 0.26 * (place - (len(by_classifier) - 1) / 2)
            ax.hlines(y, 100 * rows.balanced_low, 100 * rows.balanced_high, color=shade)
            ax.plot(100 * rows.balanced_accuracy, y, marker, color=shade, markersize=4, label=label, clip_on=False)
        ax.set_yticks(range(len(order)), [wrap(name, 30) for name in order])
        ax.set(ylim=(len(order) - 0.4, -0.6), xlim=(min(45, 100 * table.balanced_accuracy.min() - 5), 100))
        ax.grid(axis="y", color="#eeeeee")
    legend(figure)
    figure.supxlabel("balanced accuracy (%)")
    return figure


def tree(model: C45Classifier, measures: Sequence[str], classes: Sequence[str]) -> Figure:
    """A small tree. A case goes left if it answers yes."""
    column, threshold, children = model.tree_
    figure = plt.figure(figsize=(WIDTH, 3), layout="none")
    ax = figure.add_axes((0.02, 0.02, 0.96, 0.96))
    ax.set_axis_off()
    places = iter(range(model.n_leaves_))

    def draw(node: int, depth: int) -> float:
        counts = model.counts_[node]
        if column[node] == LEAF:
            x, text = float(next(places)), f"{classes[counts.argmax()]}\n{counts.max():,} of {counts.sum():,}"
        else:
            below = [draw(child, depth + 1) for child in children[node]]
            value = np.format_float_positional(threshold[node], 3, fractional=False, trim="-")
            x, text = sum(below) / 2, f"{measures[column[node]]} ≤ {value}?"
            for end, answer in zip(below, ("yes", "no"), strict=True):
                ax.plot([x, end], [-depth, -depth - 1], color=GREY, linewidth=1)
                ax.text((x + end) / 2, -depth - 0.5, answer, ha="center", va="center", size=8, backgroundcolor="white")
        box = {"boxstyle": "round,pad=0.35", "facecolor": BAND if column[node] == LEAF else "white", "edgecolor": INK}
        ax.text(x, -depth, text, ha="center", va="center", size=9, bbox=box)
        return x

    ax.plot(draw(0, 0), 0)
    ax.margins(0.1, 0.12)
    return figure
