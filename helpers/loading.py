"""The book's own data, in the forms in which the readers give a user's. The chapter "The data" has the credits."""

from typing import Any

import numpy as np
import pandas as pd

from helpers import open_data, published
from helpers.analysis.feature_systems import built_in, paper_contrasts
from helpers.errors import InputError, check_choice, some
from helpers.parameters import checked_parameters
from helpers.paths import DATA
from helpers.reading.corpus import Corpus, read_corpus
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
        if others := parameters.keys() - {"download"}:
            raise InputError(f"{some(sorted(others))}: does not apply to the authors' tables, which are fixed.")
        tables = published.authors_tables(download=checked_parameters(parameters).download)
        return tables[representation].sort_index().rename_axis("phone")
    if source.startswith("wikipron/"):
        check_choice("representation", representation, lexicons.MODELS)
        lexicon = load_lexicon(source)
        if "min_tokens" not in parameters:  # these are the book's phones, so the rare ones need no warning
            parameters = {"phones": languages.modelled_phones(languages.neighbours()[source])} | parameters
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


def load_language_controls() -> pd.DataFrame:
    """Load the scores of scrambled copies and of small samples of WikiPron's lexicons, made with the default settings.

    They are stored, because making them needs the words. See the chapter "Do features show in every lexicon?".

    Returns:
        One row per ``source``, ``control``, ``number``, ``representation`` and ``contrast``. The control is
        ``"scrambled"``, with the number of the copy, or ``"sample"``, with its number of words. ``consistency``,
        ``excess``, ``scrambled_high`` and ``p_value`` are as in ``alignment.csv``, and ``is_above`` is the verdict.

    Example:
        >>> helpers.load_language_controls().control.unique().tolist()
        ['scrambled', 'sample']
    """
    return languages.committed("controls").reset_index().astype({"is_above": bool})


def load_sentence() -> tuple[Corpus, np.ndarray]:
    """Load one English sentence of three seconds, as a `Corpus` and as its samples at 16 kHz.

    Example:
        >>> sentence, samples = helpers.load_sentence()
        >>> sentence.segments.phone.head(2).tolist(), len(samples)
        (['h', 'i'], 47840)
    """
    sentence = read_corpus(DATA / "clip", DATA / "clip" / "sentence.csv")
    return sentence, sentence.audio["sentence"].read()


def load_features(name: str) -> pd.DataFrame:
    """Load one of the book's feature tables, as `read_features` would.

    Args:
        name: ``"english"`` or ``"german"``. Or ``"german-consonants"`` and ``"german-vowels"`` for the classes of
            Kisler and Reichel (2013), or ``"german-all-consonants"`` for ours.

    Example:
        >>> helpers.load_features("english").loc["m", ["nasal", "place"]].tolist()
        ['+', 'labial']
    """
    check_choice("name", name, sorted(path.stem for path in (DATA / "features").glob("*.csv")))
    return built_in(name).copy()


def load_published(name: str) -> pd.DataFrame:
    """Load results as one of the two papers gives them.

    Args:
        name: ``"dunbar2015-figure4"`` for the 24 alignment scores of that figure. ``"kisler2013-tables"`` for the
            accuracies, class ratios and three best measures of Tables 3 to 5. ``"kisler2013-vowel-lists"`` for the 15
            best measures of each vowel feature, between spaces.

    Example:
        >>> helpers.load_published("dunbar2015-figure4").columns.tolist()
        ['representation', 'contrast', 'auc']
    """
    check_choice("name", name, ("dunbar2015-figure4", "kisler2013-tables", "kisler2013-vowel-lists"))
    return pd.read_csv(DATA / "published" / f"{name}.csv")


def load_contrasts() -> pd.DataFrame:
    """Load the six contrasts of Dunbar et al. (2015), with the authors' reference pairs, as `read_contrasts` would.

    The book scores its English data on these alone.

    Example:
        >>> helpers.load_contrasts().contrast.unique().tolist()
        ['nasal', 'continuant', 'coronal-dorsal', 'coronal-labial', 'labial-dorsal', 'voice']
    """
    return paper_contrasts()
