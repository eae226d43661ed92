"""The tested code behind frepbook. The names below load on first use, so that the command starts at once."""

from importlib import import_module
from typing import Any

_HOMES = {
    "InputError": "errors",
    "Corpus": "reading.corpus",
    "read_corpus": "reading.corpus",
    "read_vectors": "reading.vectors",
    "read_tokens": "reading.vectors",
    "read_contrasts": "reading.contrasts",
    "read_features": "reading.features",
    "filterbank_vectors": "measuring.filterbank",
    "acoustic_features": "measuring.acoustic",
    "phonetic_cues": "measuring.cues",
    "lexicon_vectors": "study.lexicons",
    "contrasts_for": "analysis.feature_systems",
    "derive_contrasts": "analysis.minimal_pairs",
    "alignment": "analysis.scores",
    "rank": "analysis.own_measures",
    "classify": "analysis.own_measures",
    "compare": "analysis.comparison",
    "C45Classifier": "analysis.c45",
    "LinearSVM": "analysis.svm",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    return getattr(import_module(f"helpers.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
