"""The panels, legends and small plots that several notebooks share."""

import math
import textwrap
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.errors import InputError, check_choice, some
from helpers.site.style import BAND, GREY, INK, colour

WIDTH = 7.6  # inches


def wrap(text: object, width: int = 26) -> str:
    return textwrap.fill(str(text), width, max_lines=3, placeholder="…")


def checked_rows(table: pd.DataFrame, needed: list[str], by: str | None, maker: str) -> pd.DataFrame:
    """Return the rows of a caller's results that have a value to draw, in the last of the `needed` columns."""
    if not isinstance(table, pd.DataFrame) or not set(needed) <= set(table) or table[needed[-1]].isna().all():
        raise InputError(f"table: expected rows with {some(needed)}, as {maker} returns them.")
    if by is not None:
        check_choice("by", by, list(table.columns))
    return table.dropna(subset=needed[-1]).reset_index(drop=True)


def titles(rows: pd.DataFrame, wordings: Mapping[str, Callable[[Any], str]]) -> pd.Series:
    """Return a panel's title for each row, from those of these columns that vary, or else from the first."""
    present = [name for name in wordings if name in rows]
    varying = [name for name in present if rows[name].nunique() > 1] or present[:1]
    words = [rows[name].map(wordings[name], na_action="ignore").astype(str).fillna("") for name in varying]
    return pd.Series([", ".join(filter(None, own)) for own in zip(*words, strict=True)], rows.index)


def panels(titles: Iterable[str], across: int = 3, height: float = 2.4, **shared: Any) -> tuple[Figure, list[Axes]]:
    """Return a figure and its panels: one for each title, in rows of up to `across`."""
    titles = list(titles)
    across = max(1, min(across, len(titles)))
    down = max(1, math.ceil(len(titles) / across))
    figure, axes = plt.subplots(down, across, figsize=(WIDTH, height * down), squeeze=False, **shared)
    for ax, title in zip(axes.flat, titles, strict=False):
        ax.set_title(wrap(title, (84 if len(title) <= 84 // across else 70) // across))  # long ones would touch
    for i in range(len(titles), axes.size):
        axes.flat[i].remove()
        axes.flat[i - across].tick_params(labelbottom=True)
    return figure, list(axes.flat)[: len(titles)]


def legend(figure: Figure) -> None:
    """Add a legend with one entry for each label in any panel, in as many columns as fit."""
    keys = {label: key for ax in figure.axes for key, label in zip(*ax.get_legend_handles_labels(), strict=True)}
    for columns in range(max(1, min(len(keys), 5)), 0, -1):
        box = figure.legend(keys.values(), keys, loc="outside upper center", ncols=columns)
        if columns == 1 or box.get_window_extent().width <= figure.bbox.width:
            return
        box.remove()


def heat_map(ax: Axes, table: pd.DataFrame, label: str | None = None, numbers: bool = False, **limits: Any) -> None:
    """Draw a table as coloured cells. With a `label`, add a colour bar; with `numbers`, write them in the cells."""
    image = ax.imshow(table.to_numpy(float), aspect="auto", **limits)
    ax.set_xticks(range(table.shape[1]), [wrap(name) for name in table.columns], rotation=90)
    ax.set_yticks(range(table.shape[0]), [wrap(name, 36) for name in table.index])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    for (row, column), value in np.ndenumerate(table.to_numpy(float)) if numbers else ():
        shade = INK if np.asarray(image.norm(value)) > 0.55 else "white"
        ax.text(column, row, "" if np.isnan(value) else f"{value:.2f}", ha="center", va="center", color=shade, size=8)
    if label:
        ax.figure.colorbar(image, ax=ax, label=label)


def _apart(places: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return a place for each box in the unit square: its own, or the nearest at which it covers no earlier box."""
    grid = np.stack(np.meshgrid(*[np.linspace(0.03, 0.97, 120)] * 2), -1).reshape(-1, 2)
    moved, is_free = places.copy(), np.ones(len(grid), bool)
    for i, (place, size) in enumerate(zip(places, sizes, strict=True)):
        if (np.abs(moved[:i] - place) < (sizes[:i] + size) / 2).all(axis=1).any() and is_free.any():
            moved[i] = grid[is_free][np.square(grid[is_free] - place).sum(axis=1).argmin()]
        is_free &= (np.abs(grid - moved[i]) >= (size + sizes[i + 1 :].max(axis=0, initial=0)) / 2).any(axis=1)
    return moved


def phone_map(ax: Axes, points: pd.DataFrame, highlighted: Collection[str], shade: str) -> None:
    """Draw each phone's symbol at its first two coordinates, or moved aside on a line if another is there."""
    points = points.set_axis(range(points.shape[1]), axis=1).reindex(columns=[0, 1], fill_value=0)
    widths = points.index.map(lambda phone: sum(not unicodedata.combining(letter) for letter in phone)).to_numpy()
    order = np.argsort(-widths, kind="stable")  # wide ones first, while there is room
    points, widths = points.iloc[order], widths[order]
    ax.scatter(points[0], points[1], s=0)
    ax.margins(0.1)
    ax.autoscale_view()
    panel = np.array(ax.bbox.size) / ax.figure.dpi * 72  # in points. The layout only enlarges it
    size = min(10.5, np.sqrt(0.25 * panel.prod() / widths.sum()))
    places = ax.transLimits.transform(points)
    moved = _apart(places, np.column_stack([0.62 * widths + 0.3, np.full(len(points), 1.1)]) * size / panel)
    is_moved = (moved != places).any(axis=1)
    ax.plot(*np.stack([places, moved], axis=1)[is_moved].T, color="#aaaaaa", linewidth=0.5, transform=ax.transAxes)
    for phone, (x, y) in zip(points.index, moved, strict=True):
        font: dict[str, Any] = {"color": shade, "weight": "bold"} if phone in highlighted else {"color": "#666666"}
        ax.text(x, y, phone, ha="center", va="center", size=size, transform=ax.transAxes, in_layout=False, **font)


def similarity_strip(ax: Axes, rows: pd.DataFrame, shade: str) -> None:
    """Draw one contrast's rows from `helpers.similarities` as two strips of dots, with a line at each median."""
    for height, ink in ((1, shade), (0, GREY)):
        values = rows.similarity[rows.is_within == bool(height)]
        jitter = np.random.default_rng(0).uniform(-0.22, 0.22, len(values))
        ax.scatter(values, height + jitter, s=18 if height else 8, color=ink, alpha=0.8, linewidths=0)
        ax.vlines(values.median(), height - 0.35, height + 0.35, color=INK, linewidth=1.2)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.5, 1.5))
    ax.set_yticks([0, 1], ["between", "within"])
    ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    ax.figure.supxlabel("similarity |cos|")


def roc(ax: Axes, similarities: Mapping[str, pd.DataFrame], contrast: str) -> None:
    """Draw a contrast's ROC curve in each representation, from its table of `helpers.similarities`."""
    from sklearn.metrics import roc_curve  # slow to import, and no page of a report needs it

    ax.plot([0, 1], [0, 1], color=BAND)
    widths = np.linspace(4.5, 1, len(similarities))  # ever thinner, so that no curve can hide an earlier one
    for (name, table), width in zip(similarities.items(), widths, strict=True):
        rows = table[table.contrast == contrast]
        if rows.is_within.nunique() == 2:
            curve = roc_curve(rows.is_within, rows.similarity)[:2]
            ax.plot(*curve, color=colour(name), linewidth=width, label=name, clip_on=False)
    ax.set(xlim=(0, 1), ylim=(0, 1), aspect="equal", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
