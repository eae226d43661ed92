"""Plots over the points in time of `time_points.POINTS`."""

from collections.abc import Iterable

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.analysis.significance import ABOVE
from helpers.analysis.time_points import POINTS, TOGETHER
from helpers.site.plots import legend, panels
from helpers.site.style import BAND, CLASSIFIERS, GREY, colour

_TICKS = ["−20\nms", "20\n%", "50\n%", "80\n%", "end", "+20\nms"]


def over_time(titles: Iterable[str], measure: str, more_ticks: tuple[str, ...] = ()) -> tuple[Figure, list[Axes]]:
    """Return a figure and its panels, with the points in time along their common x axis."""
    figure, axes = panels(titles, height=2.3, sharex=True, sharey=True)
    axes[0].set_xticks(range(len(_TICKS) + len(more_ticks)), [*_TICKS, *more_ticks])
    figure.supxlabel("before, within and after the segment")
    figure.supylabel(measure)
    return figure, axes


def accuracies(rows: pd.DataFrame) -> Figure:
    """Draw rows of ``time-classification.csv``, in one panel for each feature."""
    figure, axes = over_time(rows.feature.unique(), "balanced accuracy (%)", ("all",))
    shade = CLASSIFIERS["lda"][1]
    for ax, (_, own) in zip(axes, rows.groupby("feature", sort=False), strict=True):
        columns = ["balanced_accuracy", "balanced_low", "balanced_high"]
        value, low, high = 100 * own.set_index("point").loc[[*POINTS, TOGETHER], columns].to_numpy().T
        ax.axhline(50, color=GREY, linewidth=0.6)
        ax.vlines(range(len(value)), low, high, color=shade, linewidth=1)
        ax.plot(value[:-1], "o-", color=shade, ms=4)
        ax.plot(len(POINTS), value[-1], "D", color=shade, ms=5)
    return figure


def consistencies(rows: pd.DataFrame) -> Figure:
    """Draw rows of ``time-alignment.csv``, in one panel for each contrast."""
    figure, axes = over_time(rows.contrast.unique(), "consistency")
    shade = colour("acoustic")
    for ax, (_, own) in zip(axes, rows.groupby("contrast", sort=False), strict=True):
        own = own.reset_index()
        ax.fill_between(own.index, own.chance_low, own.chance_high, color=BAND, lw=0, label="95% of rotations")
        ax.vlines(own.index, own.consistency_low, own.consistency_high, color=shade, linewidth=1)
        ax.plot(own.consistency, "o-", color=shade, mfc="white", ms=4.5)
        ax.plot(own.consistency[own.verdict == ABOVE], "o", color=shade, ms=4.5, label="above chance")
    legend(figure)
    return figure
