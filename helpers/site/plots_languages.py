"""The grid of languages against contrasts."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers.analysis.pooling import passes_alone
from helpers.analysis.significance import ABOVE, NOT_TESTABLE
from helpers.site.plots import WIDTH, heat_map, legend
from helpers.site.style import GREY, INK


def by_language(rows: pd.DataFrame, languages: pd.DataFrame, contrasts: list[str]) -> Figure:
    """One model's consistency in each language and contrast. The largest families come first."""
    sizes = languages.groupby("family").family.transform("size")
    languages = languages.assign(size=-sizes).sort_values(["size", "family", "language"])
    names = languages.language + np.where(languages.transcription == "narrow", " †", "")
    rows = rows[rows.contrast.isin(contrasts)]
    cells = rows.pivot(index="source", columns="contrast", values="consistency").reindex(languages.index)[contrasts]

    figure, ax = plt.subplots(figsize=(WIDTH, 1.9 + 0.165 * len(languages)))
    colours = plt.colormaps["RdBu"].with_extremes(bad="#d9d9d9")
    heat_map(ax, cells.set_axis(names), cmap=colours, vmin=-1, vmax=1)
    ax.tick_params(labelsize=8.5, labeltop=True, labelbottom=False)
    x, y = pd.Index(contrasts).get_indexer(rows.contrast), languages.index.get_indexer(rows.source)
    is_above = (rows.verdict == ABOVE).to_numpy()
    is_alone = passes_alone(rows).to_numpy() & ~is_above
    ax.plot(x[is_above], y[is_above], "o", ms=6.5, mfc=INK, mec="white", label="above chance")
    ax.plot(x[is_alone], y[is_alone], "o", ms=4, mfc="white", mec=INK, mew=0.7, label="passes uncorrected")
    is_untested = (rows.verdict == NOT_TESTABLE).to_numpy()
    ax.plot(x[is_untested], y[is_untested], "x", ms=3, color=INK, mew=0.6, label="only two pairs: not testable")
    ax.plot([], [], "s", ms=8, color="#d9d9d9", label="not scored")
    for family, places in languages.reset_index().groupby("family").indices.items():
        ax.axhline(places[0] - 0.5, xmax=1.3, color=GREY, linewidth=0.6, clip_on=False)
        ax.text(len(contrasts) - 0.3, places[0], family, va="center", size=8.5)
    figure.colorbar(ax.images[0], ax=ax, label="consistency", location="bottom", shrink=0.5, pad=0.01, aspect=30)
    legend(figure)
    return figure
