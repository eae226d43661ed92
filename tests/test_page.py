"""Computed sentences and maps of phones."""

import base64
import re
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from helpers.paths import ROOT
from helpers.site import page, plots
from tests.benchmarks import inputs


@pytest.mark.parametrize("n_phones", [15, 40, 150])
def test_no_symbol_on_a_map_covers_another(n_phones):
    """Most lie in one spot, as they do in a z-scored SVD."""
    points = pd.DataFrame(np.random.default_rng(0).standard_cauchy((n_phones, 2)) ** 3, inputs.inventory(n_phones))
    with plt.style.context(ROOT / "book" / "frepbook.mplstyle"):
        figure, axes = plots.panels("abcd", 2, 3.4)
        plots.phone_map(axes[0], points, points.index[::2], "black")
        figure.draw_without_rendering()
    boxes = [text.get_window_extent().padded(-1) for text in axes[0].texts]
    plt.close(figure)
    assert len(boxes) == n_phones and not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_a_sentence_is_whole_with_any_number_of_items():
    said = [page.either("We find ….", items, "We find nothing.") for items in ("", "a", "ab…")]
    assert said == ["We find nothing.", "We find a.", "We find a, b and …."]
    assert [page.how_many(count, 3) for count in (0, 1, 3)] == ["none of the 3", "1 of the 3", "all 3"]


def test_a_number_at_the_start_of_a_line_starts_no_list(monkeypatch):
    monkeypatch.setattr(page, "display", lambda data, raw: shown.update(data))
    shown = {}
    page.say("It sums to\n1. See {ref}`the manual <checks>`.\n\n- a\n- b")
    assert shown["text/html"] == "<p>It sums to 1. See the manual.</p>\n<ul>\n<li>a</li>\n<li>b</li>\n</ul>\n"


def test_a_downloaded_table_tells_excel_that_it_is_utf8(monkeypatch):
    monkeypatch.setattr(page, "display", lambda data, raw: shown.update(data))
    shown, table = {}, pd.DataFrame({"phone": ["ʃ"]})
    page.table(table, "phones", "Phones.", table)
    downloads = map(base64.b64decode, re.findall(r"base64,([^\"]+)", shown["text/markdown"]))
    assert list(downloads) == ["phone\nʃ\n".encode("utf-8-sig")] * 2
