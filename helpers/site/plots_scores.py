"""Plots of consistency and of the paper's score, from rows of ``alignment.csv``."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from helpers.analysis.significance import ABOVE, NOT_ABOVE, NOT_TESTABLE
from helpers.errors import InputError, check_choice
from helpers.site.plots import checked_rows, legend, panels, titles, wrap
from helpers.site.style import BAND, GREY, INK, STYLE, colour

AXIS_NAMES = {"consistency": "consistency", "auc": "alignment score (AUC)"}
_BAND_AND_INTERVAL = {
    "consistency": ["chance_low", "chance_high", "consistency_low", "consistency_high"],
    "auc": ["null_low", "null_high", "ci_low", "ci_high"],
}


def _dot(verdict: str, shade: str) -> dict[str, Any]:
    """Return the look of a dot: filled if above chance, a cross if not testable, and otherwise hollow."""
    marker, face = "x" if verdict == NOT_TESTABLE else "o", shade if verdict == ABOVE else "white"
    return {"marker": marker, "linestyle": "", "color": shade, "mfc": face, "mew": 1.4}


def score_rows(ax: Axes, rows: pd.DataFrame, contrasts: list[str], shade: str, score: str = "consistency") -> None:
    """Draw one representation's scores, each on its chance band and with its speaker interval."""
    band_low, band_high, low, high = rows.reindex(columns=_BAND_AND_INTERVAL[score]).to_numpy(float).T
    y = np.array([contrasts.index(name) for name in rows.contrast])
    ax.hlines(y, band_low, band_high, color=BAND, linewidth=10)
    ax.axvline(0 if score == "consistency" else 0.5, color=GREY, linewidth=0.6)
    ax.hlines(y, low, high, color=shade, linewidth=1.5)
    for height, value, verdict in zip(y, rows[score], rows.verdict, strict=True):
        ax.plot(value, height, **_dot(verdict, shade))
    ax.set_xticks([-1, -0.5, 0, 0.5, 1], ["−1", "−0.5", "0", "0.5", "1"])
    ax.set_yticks(range(len(contrasts)), [wrap(name, 36) for name in contrasts])
    ax.set_ylim(len(contrasts) - 0.4, -0.6)


def consistency_limits(rows: pd.DataFrame) -> tuple[float, float]:
    return min(-0.5, rows[["consistency", "chance_low"]].min(axis=None)) - 0.08, 1.08


def scores(
    table: pd.DataFrame,
    by: str = "representation",
    shade: str | None = None,
    corrected: bool = True,
    across: int = 4,
    score: str = "consistency",
) -> Figure:
    """Draw the scores in one panel for each value of `by`, in `shade` or in its representation's colour."""
    contrasts = list(table.contrast.unique())
    height = 1.1 + len(contrasts) * (0.22 if max(map(len, contrasts)) <= 36 else 0.4)
    figure, axes = panels(table[by].unique(), across, height, sharex=True, sharey=True)
    for ax, (_, rows) in zip(axes, table.groupby(by, sort=False), strict=True):
        score_rows(ax, rows, contrasts, shade or colour(rows.representation.iloc[0]), score)
    axes[0].set_xlim(consistency_limits(table) if score == "consistency" else (-0.04, 1.04))
    figure.supxlabel(AXIS_NAMES[score])
    if score == "auc" and table.null_low.notna().any():
        figure.legend(handles=[Patch(color=BAND, label="95% of shuffles")], loc="outside upper center")
    if table.verdict.any():
        words = {} if corrected else {ABOVE: "passes, uncorrected", NOT_ABOVE: "does not pass"}
        verdicts = filter(None, table.verdict.sort_values().unique())
        keys = [Line2D([], [], label=words.get(name, name), **_dot(name, INK)) for name in verdicts]
        band = [Patch(color=BAND, label="95% of rotations")] if table.chance_low.notna().any() else []
        figure.legend(handles=[*keys, *band], loc="outside upper center", ncols=4)
    return figure


def plot_alignment(table: pd.DataFrame, by: str | None = None, *, score: str = "consistency") -> Figure:
    """Draw each contrast's score as a dot, with its interval over speakers, on a grey band that shows chance.

    Args:
        table: From `alignment` or `pool`, or rows of ``alignment.csv``. Several can be concatenated.
        by: The column whose values are the panels. By default each ``source`` and ``representation`` has one.
        score: ``"consistency"``, whose dot is filled if it is above chance, or the paper's ``"auc"``.

    Example:
        >>> scores = helpers.alignment(helpers.load_vectors("librispeech", "acoustic"), permutations=999)
        >>> helpers.plot_alignment(scores).savefig("alignment.pdf")
    """
    check_choice("score", score, AXIS_NAMES)
    rows = checked_rows(table, ["contrast", score], by, "alignment")
    optional = ["representation", "verdict", *_BAND_AND_INTERVAL[score]]
    rows = rows.reindex(columns=rows.columns.union(optional, sort=False))
    rows = rows.assign(representation=rows.representation.astype(str).fillna(""), contrast=rows.contrast.astype(str))
    # No verdict rests on the paper's score.
    rows["verdict"] = rows.verdict.astype(str).fillna("") if score == "consistency" else ""
    rows["panel"] = rows[by].astype(str) if by else titles(rows, {"representation": str, "source": str})
    if rows.duplicated(["panel", "contrast"]).any():
        raise InputError("table: a panel would show a contrast twice. Pass a column that parts the rows as by.")
    with plt.style.context(STYLE):
        return scores(rows, "panel", score=score)


def layers(trained: pd.DataFrame, untrained: pd.DataFrame, baselines: pd.DataFrame, score: str) -> Figure:
    """Draw a score across the layers of a model and of its untrained copy, in one panel for each contrast."""
    contrasts = trained.dropna(subset=score).contrast.unique()
    limits = _BAND_AND_INTERVAL[score][2:]
    figure, axes = panels(contrasts, height=2.0, sharex=True, sharey=True)
    for ax, contrast in zip(axes, contrasts, strict=True):
        rows, copy = (table[table.contrast == contrast].reset_index() for table in (trained, untrained))
        if score == "consistency":
            ax.fill_between(rows.index, rows.chance_low, rows.chance_high, color=BAND, lw=0, label="95% of rotations")
        for row, dashes in zip(baselines[baselines.contrast == contrast].itertuples(), ("--", ":"), strict=False):
            ax.axhline(getattr(row, score), color=colour("acoustic"), linestyle=dashes, label=row.representation)
        ax.plot(copy[score], ".-", color=INK, linewidth=0.8, mfc="white", label="untrained")
        ax.vlines(rows.index, *rows[limits].T.to_numpy(), color=colour("model"), linewidth=1)
        ax.plot(rows[score], ".-", color=colour("model"), label="trained")
        ax.locator_params(axis="x", integer=True)
    axes[0].set_ylim(top=1.05)
    figure.supxlabel("layer")
    figure.supylabel(AXIS_NAMES[score])
    legend(figure)
    return figure
