"""The tested code behind frepbook. The names below load on first use, so that the command starts at once."""

from importlib import import_module
from typing import Any

_HOMES = {
    "errors": ["InputError"],
    "loading": [
        *("load_vectors", "load_tokens", "load_lexicon", "load_languages", "load_language_controls"),
        *("load_sentence", "load_features", "load_published", "load_contrasts"),
    ],
    "site.book": ["load_results"],
    "reading.corpus": ["Corpus", "read_corpus"],
    "reading.vectors": ["read_vectors", "read_tokens"],
    "reading.contrasts": ["read_contrasts"],
    "reading.features": ["read_features"],
    "measuring.filterbank": ["filterbank_vectors"],
    "measuring.acoustic": ["acoustic_features"],
    "measuring.cues": ["phonetic_cues"],
    "study.lexicons": ["read_lexicon", "lexicon_vectors"],
    "study.from_parameters": ["read_dataset"],
    "study.dataset": ["Dataset"],
    "study.representations": ["Representation", "phonotactic_vectors"],
    "study.token_sets": ["TokenSet"],
    "study.inventory": ["Inventory"],
    "analysis.feature_systems": ["features_for", "contrasts_for"],
    "analysis.minimal_pairs": ["derive_contrasts"],
    "analysis.own_vectors": ["alignment", "similarities", "best_layer", "sensitivity"],
    "analysis.significance": ["holm"],
    "analysis.pooling": ["pool"],
    "analysis.own_measures": ["rank", "classify", "phone_recalls"],
    "analysis.comparison": ["compare"],
    "analysis.decoding": ["decode"],
    "analysis.time_course": ["classify_over_time", "alignment_over_time"],
    "analysis.c45": ["C45Classifier"],
    "analysis.svm": ["LinearSVM"],
    "site.plots_scores": ["plot_alignment"],
    "site.plots_classes": ["plot_classification"],
}
_MODULE_OF = {name: module for module, names in _HOMES.items() for name in names}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}. It has {', '.join(__all__)}.")
    return getattr(import_module(f"helpers.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
