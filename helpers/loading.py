"""The book's own data, in the forms in which the readers give a user's. The chapter "The data" has the credits."""

from typing import Any

import pandas as pd

from helpers import open_data, published
from helpers.analysis.feature_systems import paper_contrasts
from helpers.errors import InputError, check_choice
from helpers.study import languages, lexicons
from helpers.study.from_parameters import read_dataset
from helpers.study.inputs import Tokens

_TOKENS = {"emodb": ("measures", "cues", "filterbank"), "librispeech": ("filterbank", "sample", "time")}


def load_vectors(source: str, representation: str, **parameters: Any) -> pd.DataFrame:
    """Load one of the book's tables of vectors: the rows that it scores, indexed by IPA.

    These are the sources, and the representations of each:

    - ``dunbar2015``, which is downloaded: ``acoustic``, ``articulatory``, ``phonotactic-nn`` and ``phonotactic-svd``.
    - ``librispeech``: ``acoustic``, ``pooled-mel``, and ``wav2vec2-base-960h:layer00`` to ``layer12``. The untrained
      layers start with ``wav2vec2-base-960h-untrained``.
    - ``wikipron/tur`` and the like: ``lexicon-factors``, ``lexicon-nn``, ``lexicon-pmi`` and ``lexicon-tier``.
    - ``ami``: those four, and ``phonotactic-factors``, ``phonotactic-nn``, ``phonotactic-svd``,
      ``phonotactic-svd-boundaries`` and ``phonotactic-pmi``.

    Args:
        source: As in ``alignment.csv``. `load_languages` lists WikiPron's.
        representation: As in ``alignment.csv``.
        parameters: For LibriSpeech and AMI, those of `read_dataset`, such as ``svd_size``. For WikiPron, those of
            `lexicon_vectors`. For the authors' tables, only ``download``.

    Example:
        >>> vectors = helpers.load_vectors("dunbar2015", "articulatory")
        >>> helpers.alignment(vectors).set_index("contrast").auc["nasal"].round(3).item()
        0.66
    """
    check_choice("source", source, ["dunbar2015", "librispeech", "ami", *languages.listed().index])
    if "scaling" in parameters:
        raise InputError("scaling: changes no table of vectors. Pass it to alignment.")
    if source == "dunbar2015":
        check_choice("representation", representation, published.TABLES)
        return published.authors_tables(**parameters)[representation].sort_index().rename_axis("phone")
    if source.startswith("wikipron/"):
        check_choice("representation", representation, lexicons.MODELS)
        lexicon = load_lexicon(source)
        if "min_tokens" not in parameters:  # these are the book's phones, so the rare ones need no warning
            parameters = {"phones": languages.inventory_of(languages.neighbours()[source]).phones} | parameters
        return lexicons.lexicon_vectors(lexicon, representation, **parameters)
    data = read_dataset(source, **parameters)
    found = dict(data.representations)
    if representation not in found and data.has_layers:
        found |= {each.name: each for layers in (*data.layers.values(), [data.pooled_mel]) for each in layers}
    check_choice("representation", representation, found)
    return found[representation].table


def load_tokens(source: str, table: str | None = None, **parameters: Any) -> Tokens:
    """Load tokens of an open corpus, as the measures and the labels that `read_tokens` gives.

    These are the tables:

    - ``measures``, which is EmoDB's default: each token's 106 measures.
    - ``cues``, of EmoDB: each token's eight cues.
    - ``filterbank``, which is LibriSpeech's default, and which EmoDB has too: each speaker's mean filterbank vector of
      each phone. The labels give the ``count`` of its tokens.
    - ``sample``, of LibriSpeech: the filterbank vectors of up to 200 tokens of each consonant.
    - ``time``, of LibriSpeech: stops and diphthongs, with the 106 measures at six points in time.

    Args:
        source: ``"emodb"`` or ``"librispeech"``.
        table: One of those above.
        parameters: Those of `read_dataset`, such as ``stop_anchor``.

    Example:
        >>> measures, labels = helpers.load_tokens("emodb")
        >>> measures.shape[1], labels.columns.tolist()
        (106, ['phone', 'label', 'speaker', 'text', 'emotion', 'sex'])
    """
    check_choice("source", source, _TOKENS)
    check_choice("table", table := table or _TOKENS[source][0], _TOKENS[source])
    data = read_dataset(source, **parameters)
    if table in ("measures", "cues"):
        [tokens] = data.token_sets
        return Tokens(getattr(tokens, table), tokens.labels)
    return data.tokens(table)


def load_lexicon(source: str) -> pd.DataFrame:
    """Load the counts of neighbouring phones in one of the book's lexicons, as `read_lexicon` gives them.

    Args:
        source: ``"ami"``, or a language that `load_languages` lists, such as ``"wikipron/tur"``. Or
            ``"ami/conditions"``, whose further columns ``condition`` and ``draw`` tell apart the ways of counting in
            the chapter "Words, or speech?".

    Example:
        >>> counts = helpers.load_lexicon("wikipron/tur").set_index(["relation", "earlier", "later"])["count"]
        >>> bool(counts["tier", "y", "y"] > 10 * counts["tier", "y", "u"])  # vowel harmony
        True
    """
    of_ami = {"ami": "lexicon", "ami/conditions": "conditions"}
    check_choice("source", source, [*of_ami, *languages.listed().index])
    if source in of_ami:
        return read_dataset(open_data.AMI.name).table(of_ami[source]).reset_index()
    return languages.neighbours()[source].as_series().reset_index()


def load_languages() -> pd.DataFrame:
    """List WikiPron's lexicons by ``source``, with each one's ``language``, ``family`` and kind of ``transcription``.

    Example:
        >>> helpers.load_languages().loc["wikipron/tur", ["language", "family"]].tolist()
        ['Turkish', 'Turkic']
    """
    return languages.listed()[["language", "family", "transcription"]].copy()


def load_contrasts() -> pd.DataFrame:
    """Load the six contrasts of Dunbar et al. (2015), with the authors' reference pairs, as `read_contrasts` would.

    The book scores its English data on these alone.

    Example:
        >>> helpers.load_contrasts().contrast.unique().tolist()
        ['nasal', 'continuant', 'coronal-dorsal', 'coronal-labial', 'labial-dorsal', 'voice']
    """
    return paper_contrasts()
