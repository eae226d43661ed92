"""The answers of the chapter "Your data": how one dataset's files were read."""

from collections.abc import Callable

import pandas as pd
from IPython.display import Audio, display

from helpers.analysis.feature_systems import paper_contrasts
from helpers.analysis.minimal_pairs import in_inventory
from helpers.analysis.significance import MIN_SPEAKERS
from helpers.errors import some
from helpers.reading.alphabets import PAUSE_WORDS
from helpers.reading.columns import as_plain_text
from helpers.reading.segments import LABEL_REASONS
from helpers.site import page, plots_speech
from helpers.study.dataset import Dataset
from helpers.study.inventory import Inventory
from helpers.totals import count_known

_FEATURE_TABLES = {"chart": "the IPA chart", "kisler2013": "Kisler and Reichel's tables", "user": "your table"}


def questions(dataset: Dataset) -> dict[str, Callable[[Dataset], None]]:
    """The headings that apply to a dataset, each with the function that answers it."""
    of_audio = {"Who is speaking?": speakers, "Do the labels sit on the sounds?": labels}
    return (of_audio if dataset.inputs.corpus and not dataset.committed else {}) | {
        "How many tokens does each phone have?": token_counts,
        "What was left out?": left_out,
        "Which contrasts and classes do the phones have?": feature_tables,
    }


def speakers(dataset: Dataset) -> None:
    corpus = dataset.corpus
    segments, minutes = corpus.segments, sum(audio.duration for audio in corpus.audio.values()) / 60
    page.say(
        f"The corpus has {len(segments):,} tokens in {len(corpus.audio):,} recordings of {minutes:,.1f} minutes in all."
    )
    found = segments.groupby("speaker").agg(
        recordings=("recording", "nunique"), tokens=("phone", "size"), example=("recording", "first")
    )
    caption = f"The speakers found ({len(found)}; at most 60 are shown)."
    page.table(found.reset_index().head(60), "speakers", caption, found.reset_index())
    if not count_known(found):
        page.say("Speakers are unknown, so none is held out and there are no intervals. Give a rule with `-p speaker`.")
    elif len(found) < MIN_SPEAKERS:
        page.say(f"With fewer than {MIN_SPEAKERS} speakers there are no intervals over speakers.")
    if corpus.narrowband:
        page.say(f"""
        **{len(corpus.narrowband):,} recordings are sampled below 16 kHz**, such as {page.plain(corpus.narrowband[0])}.
        Their highest bands are empty, which weakens fricatives and makes them unlike recordings of full bandwidth.
        """)
    if mixed := [
        name for name in segments.recording[segments.channel == 0].unique() if corpus.audio[name].channels > 1
    ]:
        page.say(f"In {len(mixed):,} recordings the channels were averaged. Choose one with `-p channel`.")


def labels(dataset: Dataset) -> None:
    samples, shown, start = plots_speech.excerpt(dataset.corpus)
    page.say("Vowels should lie over dark bands, and fricatives over noise.")
    page.figure(
        plots_speech.labelled_spectrogram(samples, shown),
        "spectrogram",
        f"Your recording {page.plain(shown.recording.iloc[0])} from {start:.2f} s on, with your labels in IPA.",
        alt="A spectrogram of the first labelled speech in the corpus, divided into phones.",
    )
    if dataset.parameters.excerpt:
        display(Audio(samples.clip(-1, 1), rate=16_000, normalize=False))
    else:
        page.say("The site holds none of your audio. To hear this stretch here, build with `-p excerpt true`.")
    counts = dataset.corpus.segments.groupby(["phone", "label"]).size().sort_values(ascending=False, kind="stable")
    written = as_plain_text(counts.index.to_frame(index=False)).groupby("phone").label.agg(lambda own: list(own)[:8])
    readings = written.map(lambda own: ", ".join(dict.fromkeys(label.partition(";")[0] for label in own)))  # no remarks
    page.table(readings.rename("as you wrote it").reset_index(), "readings", "How your labels were read.")


def token_counts(dataset: Dataset) -> None:
    reports = dataset.inputs.reports.items()
    if alphabets := "; ".join(f"{page.plain(name)} as *{page.plain(report.alphabet)}*" for name, report in reports):
        page.say(f"The labels were read in these alphabets: {alphabets}.")
    if dataset.lexicon:
        page.say(f"The lexicon has {dataset.lexicon.words:,} words, each counted once.")
    for name, totals in dataset.vectors.items():
        names = totals.sums.columns
        page.say(
            f"The dimensions of *{page.plain(name)}* are {page.plain(some(names, 40))}. Choose them with `columns`."
        )
    page.figure(
        plots_speech.token_counts({name: inventory.counts for name, inventory in dataset.inventories.items()}),
        "tokens",
        f"Tokens per phone in {page.plain(dataset.title)}. The scale is logarithmic.",
        alt="Bar charts of the phones of each input, from the most to the least frequent.",
    )


def _publishable(label: str) -> str:
    """A label that is no phone may be a name or a remark, so the site shows only the usual and the very short ones."""
    return label if PAUSE_WORDS.fullmatch(label) or sum(map(str.isalnum, label)) <= 2 else "longer labels"


def left_out(dataset: Dataset) -> None:
    reports = dataset.inputs.reports.items()
    rows = [
        (name, reason, _publishable(item) if reason in LABEL_REASONS else item, count)
        for name, report in reports
        for reason, item, count in report.skipped.itertuples(index=False)
    ]
    tables = [
        choices.features for choices in dataset.inputs.choices.values() if isinstance(choices.features, pd.DataFrame)
    ]
    rows += [
        ("features", "column that is not a feature", name, 1)
        for table in tables[:1]
        for name in table.attrs["left out"]
    ]
    for name, inventory in dataset.inventories.items():
        for phone, count in inventory.counts.drop(inventory.phones).items():
            rows.append((name, "not in phones" if phone in inventory.frequent else "too few tokens", phone, count))
    if not rows:
        page.say("Nothing was left out.")
        return
    table = pd.DataFrame(rows, columns=["input", "reason", "item", "count"])
    table = table.groupby(["input", "reason", "item"], sort=False, as_index=False).sum()
    counted = table.assign(items=table.item.replace("", "(empty)") + table["count"].map(" ({:,})".format))
    summary = counted.groupby(["input", "reason"]).agg(
        count=("count", "sum"),
        items=("items", lambda names: ", ".join(names[:30]) + (", …" if len(names) > 30 else "")),
    )
    page.table(
        summary.reset_index(),
        "skipped",
        "Everything that was left out. `results/skipped.csv` has the longer labels.",
        table,
    )


def _origin_of_contrasts(inventory: Inventory) -> str:
    paper = in_inventory(paper_contrasts(), inventory.phones)
    if inventory.contrasts.equals(paper):
        return "**the six of the first paper**"
    if inventory.choices.contrasts is not None:
        return "the ones that you listed"
    if inventory.system.name == "user":
        return "derived from **your table**"
    has_papers = inventory.contrasts[: len(paper)].equals(paper)
    return (
        "**the six of the first paper**, and others from **the IPA chart**"
        if has_papers
        else "derived from **the IPA chart**"
    )


def feature_tables(dataset: Dataset) -> None:
    inventories = {each.inventory.input: each.inventory for each in dataset.representations.values()}
    for name, inventory in inventories.items():
        page.say(f"The contrasts of *{page.plain(name)}* are {_origin_of_contrasts(inventory)}.")
        if not inventory.scorable:
            page.say(f"In *{page.plain(name)}* no contrast has two pairs and a reference pair, so it has no scores.")
        if missing := inventory.missing:
            page.say("These contrasts are missing from it:")
            page.say("\n".join(f"- {page.plain(contrast)}: {page.plain(why)}" for contrast, why in missing.items()))
    if dataset.windows is not None and dataset.why_no_phonotactics:
        page.say(f"There are no phonotactic scores: only {dataset.why_no_phonotactics}.")
    if dataset.lexicon and dataset.why_no_lexicon:
        page.say(f"There are no scores for a lexicon: {dataset.why_no_lexicon}.")
    systems = [inventory.system for inventory in inventories.values() if inventory.choices.contrasts is None]
    for each in (each for each in dataset.token_sets if each.targets):
        systems.append(each.classes)
        page.say(
            f"The classes of *{page.plain(each.inventory.input)}* come from **{_FEATURE_TABLES[each.classes.name]}**."
        )
        if not each.has_classes:
            page.say(f"No feature has {each.parameters.folds} tokens in each of two classes, so nothing is classified.")
    findings = [system.indistinct() for system in systems]
    if any(map(len, findings)):
        caption = "What the inventory and the features cannot tell apart."
        page.table(pd.concat(findings).drop_duplicates(), "indistinct", caption)
