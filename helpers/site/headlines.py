"""The front page's findings, in plain words. Their headings follow from the results too."""

from collections.abc import Iterable

import pandas as pd

from helpers.analysis.chart_contrasts import PAPERS
from helpers.analysis.classification import USUAL, WEIGHTED
from helpers.analysis.significance import ABOVE, ALPHA
from helpers.site import page
from helpers.study import languages
from helpers.study.study import Study
from helpers.study.word_controls import MATCHED

_IN_WORDS = {
    "voice": "voicing",
    "nasal": "nasality",
    "continuant": "unblocked airflow",
    "sonorant": "sonority",
    "back": "vowel backness",
    "high": "vowel height",
    "tense": "tenseness",
    "low": "vowel lowness",
    "LAB": "lip rounding",
}
_PLACES = {"labial": "lips", "coronal": "tongue tip", "dorsal": "tongue back"}


def _found(scores: pd.DataFrame, representation: str) -> list[str]:
    return list(scores.contrast[(scores.representation == representation) & (scores.verdict == ABOVE)])


def _in_words(contrasts: Iterable[str]) -> list[str]:
    """Return the names of contrasts or features as a reader of the front page would understand them."""
    return [
        _IN_WORDS.get(name) or f"place ({' against '.join(map(_PLACES.__getitem__, name.split('-')))})"
        for name in contrasts
    ]


def _sound(study: Study, scores: pd.DataFrame) -> str:
    heard = len(_found(scores, "acoustic"))
    made = len(_found(scores, "articulatory"))
    heading = "Most features show in the sound" if heard > len(PAPERS) / 2 else "We find few features in the sound"
    text = f"""**{heading}.** We test six differences between English consonants. Recordings of
    read speech show {page.how_many(heard, len(PAPERS))} {{ref}}`more clearly than chance would <uncertainty>`."""
    return text + (f" Measurements of the mouth and throat show {made or 'none'}." if study.authors else "")


def _distribution(study: Study, scores: pd.DataFrame) -> str:
    speech, words = (_found(scores, name) for name in ("phonotactic-factors", "lexicon-factors"))
    rows = study.results("words").query("representation == 'lexicon-factors' and contrast == 'voice'")
    voice, suffixless = rows.groupby("condition").consistency.mean(), "without -s and -ed"
    without, control = voice[f"types {suffixless}"], voice[MATCHED + suffixless]
    heading = "English words show voicing" if "voice" in words else "We do not find voicing in English words"
    heading += ", largely through two suffixes" if "voice" in words and without < 0.6 * control else ""
    return f"""**{heading}.** A model that knows only which sounds stand beside which finds
    {page.listing(_in_words(speech), "none of the six")} in conversation, and {page.listing(_in_words(words))} when
    {{ref}}`each word counts once <words>`. The consistency of voicing, where 1 is perfect, goes from
    {voice["tokens, run together"]:.2f} to {voice["types, apart"]:.2f}. It falls back to {without:.2f} without the words
    in *-s* and *-ed*, whose endings agree with the stem in voice, but only to {control:.2f} without as many random
    words."""


def _languages(study: Study) -> str:
    rows = languages.four_ways(study.parameters)
    sizes = rows.query("pairs_from == 'chart' and representation == 'lexicon-factors'").set_index("contrast")
    firm = sizes.index[sizes.firm][::-1]
    uncertain = _in_words(rows.contrast[~rows.firm & (rows.verdict == ABOVE)].unique())
    size = page.span(sizes.consistency[firm].min(), sizes.consistency[firm].max())
    found = page.either(
        f"vocabularies show … in each of four ways of testing, with a consistency of {size}",
        _in_words(firm),
        "no contrast shows in all four ways of testing",
    )
    others = page.either("For …, the verdict depends on the model or on the pairs of sounds.", uncertain, "")
    return f"""**Across languages, the evidence is firm for {page.how_many(len(firm), len(PAPERS))}.** Averaged over the
    families of {{ref}}`{study.lexicons.source.nunique()} languages <languages>`, {found}. {others}"""


def _classes(study: Study) -> str:
    usual = study.results("classification").dropna(subset="accuracy")
    usual = usual[(usual.selector == "correlation") & (usual.n_features == USUAL) & (usual.classifier == WEIGHTED)]
    unseen = study.results("held out").dropna(subset="p_holm").query("group in ('all consonants', 'vowels')")
    if usual.empty or unseen.empty:
        return ""
    unseen, balanced = unseen.sort_values("group", kind="stable"), usual.balanced_accuracy
    carried, others = (_in_words(unseen.feature[chosen]) for chosen in (unseen.p_holm <= ALPHA, unseen.p_holm > ALPHA))
    heading = "Some features carry over to new sounds" if carried else "No feature is shown to carry over to new sounds"
    return f"""**{heading}.** A classifier that listens for a German feature is right
    {page.span(100 * balanced.min(), 100 * balanced.max(), ".0f")}% of the time, on a scale where guessing gives 50%.
    But the real test is {{ref}}`a sound that it has never heard <held-out>`.
    {page.either("There, it does better with … than with arbitrary groups of sounds.", carried, "")}
    {page.either("That is not shown for ….", others, "")}"""


def findings(study: Study, scores: pd.DataFrame) -> str:
    """A list in Markdown. `scores` are the rows of ``alignment.csv`` that the front page's figure shows too."""
    tests = []
    if study.parameters.permutations:
        tests = [_sound(study, scores), _distribution(study, scores), _languages(study)]
    return "\n".join(f"- {' '.join(text.split())}" for text in (*tests, _classes(study)) if text)
