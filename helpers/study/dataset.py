"""A dataset: one body of data in one language. An open corpus and a user's files are the same kind of thing."""

from collections.abc import Callable, Collection, Mapping
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from helpers import parallel
from helpers.analysis import time_points
from helpers.analysis.classes import classes_of, why_untestable
from helpers.analysis.origins import Means
from helpers.analysis.spaces import Vectors
from helpers.analysis.token_checks import with_speaker_and_text
from helpers.cache import cached, once
from helpers.errors import InputError, check_choice
from helpers.measuring import phonotactics, recipes
from helpers.measuring.acoustic import Acoustic
from helpers.measuring.cues import cues_of
from helpers.measuring.filterbank import Filterbank
from helpers.measuring.neighbours import Neighbours
from helpers.measuring.pieces import per_speaker, per_token, token_counts
from helpers.measuring.speech_model import PooledMel, SpeechModel, split_layers
from helpers.parameters import Parameters
from helpers.phones import is_vowel
from helpers.reading.columns import as_plain_text
from helpers.reading.corpus import Corpus
from helpers.study import lexicons, stored
from helpers.study.inputs import CORPUS, LEXICON, TRANSCRIPTS, Inputs, Tokens, distinct_name
from helpers.study.inventory import Inventory
from helpers.study.representations import SVD, Representation, phonotactic_models
from helpers.study.token_sets import TokenSet, corpus_columns
from helpers.totals import Totals, only, scaling_set

EVERY_USE = ("spectra", "phonotactics", "classes", "time")
UNTRAINED = "-untrained"


class Recipe(NamedTuple):
    settings: dict[str, Any]  # a committed table is used only if it was made with these
    measure: Callable[[], Any]


@dataclass(eq=False, repr=False)
class Dataset:
    """One body of data, as `read_dataset` returns it. Each of its tables is made on first use.

    Attributes:
        representations: Each `Representation` by name, except for the layers of speech models.
        layers: By speech model, a list with a `Representation` for each layer. Each model has an untrained copy, whose
            name ends in ``-untrained``.
        pooled_mel: The `Representation` that is the other baseline for the layers.
        stops: The acoustic vectors of the stops at five anchors, for `sensitivity`. None without any.
        token_sets: A `TokenSet` for the corpus, and one for each table of tokens.
        inventories: The `Inventory` of each input, by name.
        corpus: The `Corpus`, if it has one.
        windows: How often each run of five phones occurs, by ``speaker, left2, left1, phone, right1, right2``. An empty
            string lies beyond the utterance. None without any running speech.
        by: The column whose groups a build compares, if any.
        skipped: All that the readers left out, as in ``skipped.csv``.

    Example:
        >>> helpers.read_dataset(corpus="my-corpus").skipped.reason.tolist()
        ['pause']
    """

    name: str
    title: str  # its name in a sentence
    parameters: Parameters
    inputs: Inputs
    uses: Collection[str] = EVERY_USE  # what it is studied for, as far as its inputs allow
    committed: Mapping[str, Path] = field(default_factory=dict)  # its tables in ``data/measured``, by recipe
    committed_model: str = ""  # the speech model whose layers are among them

    def __repr__(self) -> str:
        return f"<Dataset {self.name} of {', '.join(self.inventories)}>"

    @cached_property
    def filterbank(self) -> Filterbank:
        return Filterbank(**self.parameters.model_dump(include={"mel_bands", "frames", "window", "stop_anchor"}))

    @cached_property
    def corpus(self) -> Corpus:
        if not self.inputs.corpus:
            raise InputError(f"corpus: the dataset {self.name} has no audio.")
        self.filterbank.check(corpus := self.inputs.corpus())
        return corpus

    def _windows(self, boundaries: bool) -> pd.Series | None:
        if self.inputs.windows:
            return self.inputs.windows(boundaries)
        has_runs = self.inputs.corpus and not boundaries and self.corpus.has_whole_runs
        return cached(recipes.label_windows, self.corpus) if has_runs else None

    def _sample(self) -> pd.DataFrame:
        tested_vowels = list(filter(is_vowel, self.inventories[CORPUS].design.phones))
        return cached(recipes.token_sample, self.corpus, self.filterbank, tested_vowels)

    def recipe(self, table: str) -> Recipe:
        """Return how one table is measured from the inputs."""
        bank, p, model = self.filterbank, self.parameters, self.committed_model
        unanchored = replace(bank, stop_anchor=0.5)
        return {
            "counts": Recipe({}, lambda: cached(token_counts, self.corpus)),
            "filterbank": Recipe(asdict(bank), lambda: cached(per_speaker, self.corpus, bank)),
            "stops": Recipe(asdict(unanchored), lambda: cached(recipes.stops_by_anchor, self.corpus, unanchored)),
            "sample": Recipe(asdict(bank), self._sample),
            "measures": Recipe({}, lambda: cached(recipes.token_table, self.corpus, p.max_tokens, p.seed)),
            "cues": Recipe({}, lambda: cached(recipes.cue_table, self.corpus, p.max_tokens, p.seed)),
            "time": Recipe({}, lambda: cached(recipes.over_time, self.corpus, self._in_motion, time_points.POINTS)),
            "windows": Recipe({"boundaries": False}, partial(self._windows, False)),
            "windows-boundaries": Recipe({"boundaries": True}, partial(self._windows, True)),
            "lexicon": Recipe({}, self.inputs.lexicon or (lambda: None)),
            "conditions": Recipe({}, self.inputs.conditions or (lambda: None)),
            "pooled-mel": Recipe({}, lambda: cached(per_speaker, self.corpus, PooledMel())),
            "untrained": Recipe({"model": model}, lambda: self._run(replace(SpeechModel.open(model), trained=False))),
            "layers": Recipe({"model": model}, lambda: self._run(SpeechModel.open(model))),
        }[table]

    def table(self, name: str) -> Any:
        """Return the committed table of this name if it was made with our settings, and otherwise measure it."""
        settings, measure = self.recipe(name)
        found = stored.made_with(self.committed[name], settings) if name in self.committed else None
        return measure() if found is None else found

    @cached_property
    def speaker_counts(self) -> pd.Series:
        """Tokens of the corpus, by speaker and phone."""
        return self.table("counts")

    @property
    def text_input(self) -> str:
        """The input of the phonotactic models. Transcripts take the place of a corpus's labels."""
        return TRANSCRIPTS if self.inputs.windows else CORPUS

    @cached_property
    def windows(self) -> pd.Series | None:
        return self.table("windows") if "phonotactics" in self.uses else None

    @cached_property
    def why_no_phonotactics(self) -> str:
        """Empty if the windows are enough for the phonotactic models."""
        if self.windows is None:
            return "there are no sequences of phones"
        index, inventory = self.windows.index, self.inventories[self.text_input]
        alone = index.isin([""], level="left1") & index.isin([""], level="right1")
        tokens, needed = self.windows[~alone].sum(), phonotactics.tokens_needed(len(inventory.frequent))
        if tokens < needed:
            return f"{tokens:,} tokens stand beside another, and phonotactic models of these phones need {needed:,}"
        return ""

    @cached_property
    def lexicon(self) -> Neighbours | None:
        """A file's, or else the words of the transcripts."""
        return Neighbours.from_series(self.table("lexicon")) if self.inputs.lexicon else None

    @property
    def why_no_lexicon(self) -> str:
        """Empty if there is a lexicon that is enough for its models."""
        return (
            lexicons.why_too_small(self.lexicon, self.parameters.min_tokens) if self.lexicon else "there are no words"
        )

    @cached_property
    def vectors(self) -> dict[str, Totals]:
        return self.inputs.vectors()

    @cached_property
    def inventories(self) -> dict[str, Inventory]:
        """By input."""
        p, counts = self.parameters, {}
        if self.inputs.corpus:
            counts[CORPUS] = self.speaker_counts.groupby("phone").sum()
        counts |= {name: totals.counts for name, totals in self.vectors.items()}
        if self.inputs.windows and self.windows is not None:
            counts[TRANSCRIPTS] = phonotactics.phone_counts(self.windows)
        choices = self.inputs.choices
        found = {name: Inventory(name, own, choices[name], p.min_tokens, p.min_pairs) for name, own in counts.items()}
        if self.lexicon and not self.why_no_lexicon:
            needed, chosen = lexicons.tokens_per_phone(self.lexicon, p.min_tokens), choices.get(LEXICON)
            found[LEXICON] = Inventory(
                LEXICON, self.lexicon.phone_counts, chosen or choices[TRANSCRIPTS], needed, p.min_pairs
            )
        return found

    def represent(self, name: str, of: str, make: Callable[[], Vectors], *, weighted: bool = False) -> Representation:
        """Return a representation of the input `of`. One whose model has `weighted` its columns is not scaled again."""
        scaling = "none" if weighted else self.parameters.scaling
        return Representation(self.name, name, self.inventories[of], scaling, make, weighted)

    def _means(self, of: str, totals: Totals) -> Means:
        return Means(totals.only(self.inventories[of].phones))

    def _phonotactic(self, windows: pd.Series) -> list[Representation]:
        inventory, found = self.inventories[self.text_input], []
        for name, model in phonotactic_models(windows, inventory.frequent, inventory.phones, self.parameters).items():
            found.append(self.represent(name, self.text_input, partial(replace, model), weighted=name != SVD))
            if name == SVD and (bounded := self.table("windows-boundaries")) is not None:
                with_boundaries = partial(replace, model, windows=bounded)
                found.append(self.represent(f"{SVD}-boundaries", self.text_input, with_boundaries))
        return found

    def _lexical(self, lexicon: Neighbours) -> list[Representation]:
        inventory = self.inventories[LEXICON]
        return [
            self.represent(name, LEXICON, partial(replace, model), weighted=True)
            for name, model in lexicons.models(lexicon, inventory.frequent, inventory.phones, self.parameters).items()
        ]

    @cached_property
    def representations(self) -> dict[str, Representation]:
        """All but the layers of speech models, which have a chapter of their own."""
        found = []
        if self.has_spectra:
            found.append(self.represent("acoustic", CORPUS, lambda: self._means(CORPUS, self.table("filterbank"))))
        found += [self.represent(name, name, partial(self._means, name, table)) for name, table in self.vectors.items()]
        found += [] if self.why_no_phonotactics else self._phonotactic(self.windows)
        found += self._lexical(self.lexicon) if self.lexicon and not self.why_no_lexicon else []
        return {representation.name: representation for representation in found}

    def _run(self, model: SpeechModel) -> Totals:
        def measure() -> Totals:
            with parallel.workers(1) if not self.parameters.scheduler and model.on_gpu else nullcontext():
                return per_speaker(self.corpus, model)

        return once(measure, per_speaker, self.corpus, model)

    def _layers(self, model: str, totals: Totals) -> list[Representation]:
        return [
            self.represent(f"{model}:{layer}", CORPUS, partial(self._means, CORPUS, own))
            for layer, own in split_layers(totals).items()
        ]

    @cached_property
    def layers(self) -> dict[str, list[Representation]]:
        """By speech model. Each has an untrained copy as a baseline, under its name with `UNTRAINED` after it."""
        measured: dict[str, Totals] = {}
        for model in self.inputs.models:
            name = distinct_name(Path(model.name), Path(model.name).name, list(measured))
            measured |= {name: self._run(model), name + UNTRAINED: self._run(replace(model, trained=False))}
        if not measured and self.committed_model:
            name = Path(self.committed_model).name
            measured = {name: self.table("layers"), name + UNTRAINED: self.table("untrained")}
        return {model: self._layers(model, totals) for model, totals in measured.items()}

    @cached_property
    def pooled_mel(self) -> Representation:
        """The other baseline for the layers."""
        return self.represent("pooled-mel", CORPUS, lambda: self._means(CORPUS, self.table("pooled-mel")))

    @cached_property
    def token_sample(self) -> pd.DataFrame:
        """Filterbank vectors of single tokens, indexed by ``speaker, phone``."""
        return only(self.table("sample"), self.inventories[CORPUS].phones)

    @cached_property
    def checksums(self) -> dict[str, str]:
        """The SHA-256 of each input file, and the revision of each model."""
        return self.inputs.checksums() | {model.name: model.revision for model in self.inputs.models}

    @property
    def by(self) -> str | None:
        return self.parameters.by

    @property
    def stops(self) -> pd.DataFrame | None:
        return self.table("stops") if self.has_scorable_spectra else None

    def tokens(self, table: str) -> Tokens:
        """Return further measures of the corpus, and their labels.

        Args:
            table: ``"time"`` for its stops before vowels and its diphthongs, measured at six points. ``"sample"`` for
                the filterbank vectors of up to 200 tokens of each consonant and tested vowel. ``"filterbank"`` for
                each speaker's mean of each phone, with the ``count`` of its tokens among the labels.

        Example:
            >>> measures, labels = helpers.read_dataset(corpus="my-corpus").tokens("sample")
            >>> measures.shape[1], labels.columns.tolist()
            (440, ['speaker', 'phone'])
        """
        check_choice("table", table, ("time", "sample", "filterbank"))
        if table == "filterbank":
            sums = self.table(table).sums.astype(float).rename_axis(index={"tokens": "count"})
            rows = sums.div(sums.index.get_level_values("count"), axis=0)
        else:
            rows = self.token_sample if table == "sample" else self.table(table)
        return Tokens(rows.reset_index(drop=True), rows.index.to_frame(index=False))

    @property
    def skipped(self) -> pd.DataFrame:
        tables = [report.skipped.assign(input=name) for name, report in self.inputs.reports.items()]
        return (pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()).reindex(
            columns=["input", "reason", "item", "count"]
        )

    def _rows(self, table: pd.DataFrame, block: slice | None) -> pd.DataFrame:
        """Return one block of the rows, or else the seeded sample of at most `max_tokens`."""
        rows = table.iloc[block] if block else recipes.capped(table, self.parameters.max_tokens, self.parameters.seed)
        return rows.reset_index(drop=True)

    def _measured(self, name: str, block: slice | None) -> pd.DataFrame:
        """Return the corpus's ``measures`` or its ``cues``. Our table of a user's corpus holds only the sample."""
        if not block or self.committed:
            return self._rows(self.table(name), block)
        segments = self.corpus.segments.iloc[block]
        table = cues_of(self.corpus, segments) if name == "cues" else per_token(self.corpus, Acoustic(), segments)
        return table.astype("float32").reset_index(drop=True)

    def _corpus_tokens(self, block: slice | None) -> Tokens:
        if not self.committed:
            return Tokens(self._measured("measures", block), as_plain_text(self._rows(self.corpus.segments, block)))
        facts = self.table("cues").index.droplevel("phone")
        labels = self.table("measures").index.to_frame(index=False).join(facts.to_frame(index=False))
        return Tokens(self._measured("measures", block), self._rows(labels, block))

    def _cues(self, block: slice | None) -> pd.DataFrame:
        return self._measured("cues", block).astype(float).round(6)  # so that 0.07 s is written as that

    def _chosen_tokens(self, columns: list[str], block: slice | None) -> Tokens:
        measures, labels = self._corpus_tokens(block)
        ours = self._cues(block).join(measures)
        chosen = ours.join(labels[labels.columns.difference(ours.columns)])[columns]
        return Tokens(chosen, labels.drop(columns=columns, errors="ignore"))

    def _table_tokens(self, name: str, block: slice | None) -> Tokens:
        measures, labels = (self._rows(table, block) for table in self.inputs.tokens[name])
        return Tokens(measures, with_speaker_and_text(labels))

    @cached_property
    def token_sets(self) -> list[TokenSet]:
        """Of the corpus, and of each table of tokens. Each has at most `max_tokens`."""
        p, found = self.parameters, []
        if self.inputs.corpus and "classes" in self.uses:
            of_corpus = partial(TokenSet, self.name, self.title, p, self.inventories[CORPUS])
            if p.columns and not p.vectors:
                found.append(of_corpus(partial(self._chosen_tokens, corpus_columns(p.columns, self.corpus.segments))))
            else:
                found.append(of_corpus(self._corpus_tokens, self._cues))
        for name in self.inputs.tokens:
            title = f"{name} ({self.title})"
            found.append(TokenSet(self.name, title, p, self.inventories[name], partial(self._table_tokens, name)))
        return found

    @property
    def _in_motion(self) -> list[str]:
        return time_points.phones_in_motion(scaling_set(self.inventories[CORPUS].counts))

    @cached_property
    def has_time_course(self) -> bool:
        """Whether two classes of its stops or diphthongs have enough tokens to be told apart."""
        if not self.inputs.corpus or "time" not in self.uses:
            return False
        phones = (
            self.table("time").index.to_frame()
            if self.committed
            else recipes.in_motion(self.corpus.segments, self._in_motion)
        )
        tasks = (
            classes_of(phones.set_index("phone"), sides)[1]
            for sides in time_points.targets(phones.phone.unique()).values()
        )
        return any(not why_untestable(y, max(self.parameters.folds, time_points.FEWEST_TOKENS)) for y in tasks)

    @property
    def has_spectra(self) -> bool:
        return bool(self.inputs.corpus) and "spectra" in self.uses

    @property
    def has_scorable_spectra(self) -> bool:
        return self.has_spectra and bool(self.inventories[CORPUS].scorable)

    @property
    def has_layers(self) -> bool:
        return bool(self.inputs.models or self.committed_model) and self.has_scorable_spectra

    @property
    def has_sample(self) -> bool:
        """Whether its sample of tokens has the tested phones. The committed one has consonants only."""
        if not self.has_scorable_spectra:
            return False
        return not ("sample" in self.committed and any(map(is_vowel, self.inventories[CORPUS].design.phones)))

    @property
    def has_conditions(self) -> bool:
        """Whether its words are counted in several ways, as AMI's are."""
        return bool(self.inputs.conditions and self.inventories[TRANSCRIPTS].scorable)

    @property
    def has_contrasts(self) -> bool:
        return any(representation.inventory.scorable for representation in self.representations.values())
