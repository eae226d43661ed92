"""Plots of rows of ``comparison.csv``."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers.analysis.significance import ALPHA
from helpers.site.plots import legend, panels, wrap
from helpers.site.style import BAND, GREY, colour


def directions(rows: pd.DataFrame, names: pd.Series) -> Figure:
    """Draw each direction's cosine between the two groups, beside its cosine within a group."""
    figure, [ax] = panels([""], height=1.2 + 0.22 * len(rows))
    y, differs, shade = np.arange(len(rows)), (rows.p_holm <= ALPHA).to_numpy(), colour("acoustic")
    ax.hlines(y, rows.between, rows.within, color=BAND, linewidth=3)
    ax.plot(rows.within, y, "|", color=GREY, ms=10, mew=2, label="within a group")
    ax.plot(rows.between, y, "o", color=shade, mfc="white", label="between the groups")
    if differs.any():
        ax.plot(rows.between[differs], y[differs], "o", color=shade, label="between, and found to differ")
    ax.set_yticks(y, [wrap(name, 44) for name in names])
    ax.set(
        ylim=(len(rows) - 0.5, -0.5),
        xlim=(min(0.5, rows[["between", "within"]].min(axis=None) - 0.05), 1.02),
        xlabel="cosine",
    )
    legend(figure)
    return figure
