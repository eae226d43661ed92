"""One colour for each representation and classifier, throughout the book. All are colour-blind-safe."""

from collections.abc import Iterable
from itertools import cycle

INK, GREY, BAND = "#222222", "#8a8a8a", "#dddddd"
COLOURS = {  # Okabe and Ito's palette
    "acoustic": "#0072B2",
    "articulatory": "#E69F00",
    "phonotactic-nn": "#009E73",
    "phonotactic-svd": "#CC79A7",
    "phonotactic-svd-boundaries": "#56B4E9",
    "model": "#D55E00",
}
CLASSIFIERS = {"c45": ("C4.5", "#997700", "s"), "svm": ("SVM", "#332288", "o")}
_FOR_USERS = ("#882255", "#117733", "#332288", "#999933", "#44AA99", "#AA4499")  # from Tol's muted palette


def assign_colours(representations: Iterable[str]) -> None:
    COLOURS.update(zip([name for name in representations if name not in COLOURS], cycle(_FOR_USERS)))


def colour(representation: str) -> str:
    return COLOURS.get(representation, COLOURS["model"])
