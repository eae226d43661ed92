"""A build's materials: the user's data or else the open data, measured as the parameters say.

Construction reads and checks the inputs. Audio is measured on first use, through the cache.
"""

from functools import cached_property

import pandas as pd

from helpers import published, totals
from helpers.analysis.feature_systems import FeatureSystem, Targets
from helpers.analysis.freps import Design
from helpers.analysis.minimal_pairs import in_inventory
from helpers.cache import cached
from helpers.errors import Faults, InputError, some
from helpers.inputs import read_inputs
from helpers.measuring import phonotactics, recipes
from helpers.measuring.pieces import per_speaker
from helpers.open_data import OpenData
from helpers.parameters import Parameters
from helpers.phones import match
from helpers.reading.transcripts import WORD_BOUNDARY, corpus_utterances


class Materials:
    def __init__(self, parameters: Parameters, faults: Faults | None = None) -> None:
        faults = Faults() if faults is None else faults
        self.parameters = parameters
        self.inputs = read_inputs(parameters, faults)
        faults.raise_any()
        self.corpus = self.inputs.corpus
        self.own = bool(parameters.corpus or parameters.vectors or parameters.transcripts)
        self.open = OpenData(self.inputs.filterbank, parameters.download)
        self.has_audio = bool(self.corpus) or not self.own

    def source(self, open_source: str) -> str:
        return "user" if self.own else open_source

    def source_of(self, representation: str) -> str:
        return self.source("ami" if representation in self.windows else "librispeech")

    @cached_property
    def authors(self) -> dict[str, pd.DataFrame]:
        """The four tables of Dunbar et al. (2015). Empty if they are absent and cannot be downloaded."""
        try:
            return published.authors_tables(download=self.parameters.download)
        except InputError:
            return {}

    @cached_property
    def windows(self) -> dict[str, pd.Series]:
        """The counts behind each phonotactic representation. Transcripts take the place of a corpus's labels."""
        spoken, bounded = self.inputs.transcripts, None
        if not self.own:
            plain, bounded = (self.open.table(name)["count"] for name in ("ami-windows", "ami-windows-boundaries"))
        elif spoken:
            plain = phonotactics.count_windows(spoken)
            if any(WORD_BOUNDARY in phones for _, phones in spoken):
                bounded = phonotactics.count_windows(spoken, boundaries=True)
        elif self.corpus:
            plain = phonotactics.count_windows(corpus_utterances(self.corpus.segments))
        else:
            return {}
        if list(plain.index.unique("right1")) == [""]:  # isolated phones have no phonotactics
            return {}
        both = {"phonotactic-nn": plain, "phonotactic-svd": plain}
        return both if bounded is None else both | {"phonotactic-svd-boundaries": bounded}

    @cached_property
    def counts(self) -> dict[str, pd.Series]:
        """Tokens per phone in each representation. A user's are known without measuring anything."""
        counts = {}
        if self.corpus:
            counts["acoustic"] = self.corpus.segments.groupby("phone").size()
        elif not self.own:
            counts["acoustic"] = totals.token_counts(OpenData().table("librispeech-filterbank"))
        counts |= {name: phonotactics.phone_counts(windows) for name, windows in self.windows.items()}
        return counts | {name: totals.token_counts(sums) for name, sums in self.inputs.vectors.items()}

    def frequent(self, representation: str, phones: list[str] | None = None) -> list[str]:
        """The phones with enough tokens. A table with one row per phone holds means, so all of its phones count."""
        counts = self.counts[representation]
        needed = 1 if representation in self.inputs.vectors and counts.max() == 1 else self.parameters.min_tokens
        try:
            return totals.scaling_set(counts, needed, phones)
        except InputError as error:
            raise InputError(f"{representation}: {error}") from None

    @cached_property
    def scaling_sets(self) -> dict[str, list[str]]:
        known = {phone for counts in self.counts.values() for phone in counts.index}
        if absent := [phone for phone in self.inputs.phones or [] if not match(phone, known)]:
            raise InputError(f"phones: the data have no {some(absent)}. They have {' '.join(sorted(known))}.")
        return {name: self.frequent(name, self.inputs.phones) for name in self.counts}

    @cached_property
    def system(self) -> FeatureSystem:
        return FeatureSystem.choose(sorted(set().union(*self.scaling_sets.values())), self.inputs.features)

    @cached_property
    def contrasts(self) -> pd.DataFrame:
        given = self.inputs.contrasts
        return self.system.contrasts(self.parameters.min_pairs) if given is None else given

    def scorable(self, representation: str) -> list[str]:
        """The contrasts that keep two pairs and a reference pair among a representation's phones."""
        phones = self.scaling_sets[representation]
        pairs = Design(in_inventory(self.contrasts, phones), phones).pairs
        return [name for name, (minimal, reference) in pairs.items() if len(minimal) > 1 and len(reference)]

    @cached_property
    def sums(self) -> dict[str, pd.DataFrame]:
        """Sums by speaker and phone, for the representations that are means of tokens."""
        sums = dict(self.inputs.vectors)
        if self.corpus:
            sums = {"acoustic": per_speaker(self.corpus, self.inputs.filterbank)} | sums
        elif not self.own:
            sums["acoustic"] = self.open.table("librispeech-filterbank")
        return {name: totals.only(table, self.scaling_sets[name]) for name, table in sums.items()}

    @cached_property
    def representations(self) -> dict[str, list[pd.DataFrame]]:
        """One vector per phone of the scaling set. There is one table per seed for the neural model, else one."""
        p, runs = self.parameters, {name: [totals.phone_means(sums)] for name, sums in self.sums.items()}
        for name, windows in self.windows.items():
            if name == "phonotactic-nn":
                tables = cached(
                    phonotactics.neural_vectors, windows, self.frequent(name), p.embedding_size, p.seed, p.runs
                )
            else:
                tables = [cached(phonotactics.svd_vectors, windows, self.frequent(name), p.svd_size)]
            runs[name] = [table[table.index.isin(self.scaling_sets[name])] for table in tables]
        return runs

    @cached_property
    def stops(self) -> pd.DataFrame | None:
        if self.corpus:
            return recipes.stops_by_anchor(self.corpus, self.inputs.filterbank)
        return None if self.own else self.open.table("librispeech-stops")

    @cached_property
    def token_sample(self) -> pd.DataFrame:
        """Filterbank vectors of single tokens, indexed by ``speaker, phone``."""
        phones = self.scaling_sets["acoustic"]
        if not self.corpus:
            return totals.only(self.open.table("librispeech-tokens"), phones)
        tested = Design(in_inventory(self.contrasts, phones), phones).phones
        return totals.only(recipes.token_sample(self.corpus, self.inputs.filterbank, tested), phones)

    @cached_property
    def layer_totals(self) -> pd.DataFrame:
        model = self.inputs.model
        sums = (
            per_speaker(self.corpus or self.open.librispeech, model) if model else self.open.table("librispeech-layers")
        )
        return totals.only(sums, self.scaling_sets["acoustic"])

    @cached_property
    def tokens(self) -> pd.DataFrame:
        """The 106 measures of the tokens that the classifiers get."""
        most, seed = self.parameters.max_tokens, self.parameters.seed
        if self.corpus:
            return recipes.token_table(self.corpus, recipes.capped(self.corpus.segments, most, seed))
        return recipes.capped(self.open.table("emodb-tokens"), most, seed)

    @cached_property
    def token_counts(self) -> pd.Series:
        """Tokens per phone in the classifiers' corpus, before any sample is taken."""
        return self.counts["acoustic"] if self.own else self.open.table("emodb-tokens").groupby("phone").size()

    @cached_property
    def token_system(self) -> FeatureSystem:
        return FeatureSystem.choose(
            totals.scaling_set(self.token_counts, self.parameters.min_tokens), self.inputs.features
        )

    @cached_property
    def targets(self) -> Targets:
        return self.token_system.targets() if self.has_audio else {}
