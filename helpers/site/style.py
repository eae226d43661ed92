"""One colour for each representation and classifier, throughout the book. All are colour-blind-safe."""

from helpers.paths import ROOT

STYLE = ROOT / "book" / "frepbook.mplstyle"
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
FOR_TABLES = "#882255"  # of a user's, and below for a user's classifiers. These are Tol's too
FOR_CLASSIFIERS = ("#44AA99", "#AA4499", "#CC6677", "#117733", "#999933")


def colour(representation: str) -> str:
    return COLOURS.get(representation, COLOURS["model"] if ":layer" in representation else FOR_TABLES)
