"""One colour for each representation and classifier, throughout the book. All are colour-blind-safe."""

from itertools import cycle
from typing import Any

from helpers.study.representations import Representation
from helpers.study.study import Study

INK, GREY, BAND = "#222222", "#8a8a8a", "#dddddd"
COLOURS = {  # Okabe and Ito's palette
    "acoustic": "#0072B2",
    "articulatory": "#E69F00",
    "phonotactic-factors": "#661100",
    "phonotactic-nn": "#009E73",
    "phonotactic-svd": "#CC79A7",
    "phonotactic-svd-boundaries": "#56B4E9",
    "phonotactic-pmi": "#000000",
    "lexicon-factors": "#6699CC",  # these four, and the other factor model, from Tol's palettes
    "lexicon-nn": "#117733",
    "lexicon-pmi": "#332288",
    "lexicon-tier": "#999933",
    "model": "#D55E00",
}
CLASSIFIERS = {
    "c45": ("C4.5", "#997700", "s"),
    "svm": ("SVM", "#88CCEE", "o"),
    "svm-weighted": ("SVM, weighted", "#332288", "o"),
    "lda": ("discriminant", "#882255", "D"),
}
_FOR_USERS = ("#882255", "#44AA99", "#AA4499", "#CC6677", "#88CCEE", "#DDCC77")  # the rest of Tol's
_USERS_COLOURS: dict[str, str] = {}  # by table
_DASHES: dict[str, str] = {}  # by dataset


def assign(study: Study) -> None:
    """A colour for each of a user's tables, and a kind of line for each of their datasets."""
    names = dict.fromkeys(name for dataset in study.datasets for name in dataset.vectors)
    _USERS_COLOURS.clear()
    _DASHES.clear()
    _USERS_COLOURS.update(zip([name for name in names if name not in COLOURS], cycle(_FOR_USERS)))
    if study.parameters.datasets:
        _DASHES.update(zip([dataset.name for dataset in study.datasets], cycle(["-", "--", ":", "-."])))


def colour(representation: str) -> str:
    return (COLOURS | _USERS_COLOURS).get(representation, COLOURS["model"])


def line(representation: Representation) -> dict[str, Any]:
    return {"color": colour(representation.name), "linestyle": _DASHES.get(representation.source, "-")}
