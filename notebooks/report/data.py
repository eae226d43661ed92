# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # How the files were read
#
# This page says which phones, speakers and measures were found in the files, and what was left out.

# %% tags=["parameters"]
# Parameters
source = "user"  # The dataset's name
dataset = {}  # Its files, and how to read them
seed = 0  # For the sample of a large corpus
excerpt = False  # Whether to show three seconds of speech

# %% tags=["remove-cell"]
import pandas as pd
from IPython.display import Audio, display

from helpers.analysis.feature_systems import paper_contrasts
from helpers.analysis.minimal_pairs import in_inventory, without_references
from helpers.analysis.significance import MIN_SPEAKERS
from helpers.errors import InputError, some
from helpers.reading.audio import RATE
from helpers.reading.columns import as_plain_text
from helpers.site import page, plots_speech, privacy, report_page
from helpers.site.report_page import place
from helpers.totals import count_known

report_page.start("data", source, dataset, seed=seed, excerpt=excerpt)
if not isinstance(excerpt, bool):
    raise InputError(f'excerpt: "{excerpt}" is not True or False.')

# %%
import helpers

data = helpers.read_dataset(source, seed=seed, **dataset)
counts = {name: each.counts for name, each in data.inventories.items()}

# %% [markdown]
# ## What was read?

# %% tags=["remove-input", "finding"]
speakers = {name: totals.sums for name, totals in data.vectors.items()}
if data.inputs.corpus:
    speakers["corpus"] = data.speaker_counts
is_of_means = {name: name not in data.inputs.tokens for name in data.vectors}


def described(name: str) -> str:
    tokens = counts[name]
    size = f"{tokens.sum():,} tokens of {len(tokens)} phones"
    if name == "lexicon":
        size = f"{data.lexicon.words:,} words, each counted once, with {size}"
    elif is_of_means.get(name):
        size = f"one row for each of {len(tokens)} phones"
    if name in speakers and not is_of_means.get(name):
        known = count_known(speakers[name])
        size += (
            f", from {page.counted(known, 'speaker') if known else 'unknown speakers'}"
        )
    if name in data.vectors:
        columns = data.vectors[name].sums.columns
        size += f", and {page.counted(len(columns), 'measure')}: {page.plain(some(columns, 12))}"
    verb = "have" if name == "transcripts" else "has"
    return f"{page.capital(place(name))} {verb} {size}."


page.say(" ".join(map(described, counts)))
if conditions := data.parameters.where:
    shown = privacy.shown_parameters({"where": conditions})["where"]
    words = [
        name if own == privacy.HIDDEN else f"{name} ({', '.join(own)})"
        for name, own in shown.items()
    ]
    page.say(f"The tokens were chosen by {page.listing(words)}.")
for each in data.token_sets:
    if len(each.labels) < each.inventory.counts.sum():
        page.say(f"""
        Ranking, classifiers and groups use a seeded sample of {len(each.labels):,} tokens of {place(each.input)}.
        """)

# %% tags=["remove-input"]
if data.committed:
    credits = {
        "librispeech": "LibriSpeech {cite:p}`panayotov2015`: read English, whose phone boundaries are model-labelled",
        "ami": "AMI {cite:p}`carletta2005`: English meetings, with each word in its dictionary pronunciation",
        "emodb": "EmoDB {cite:p}`burkhardt2005`: acted German, with the corpus's own phone labels",
    }
    page.say(f"You gave no data, so this is the open corpus {credits[source]}.")
for name, report in data.inputs.reports.items():
    page.say(
        f"The labels of {place(name)} were read as *{page.plain(report.alphabet)}*."
    )
if data.vectors:
    page.say("To use other columns of a table, name them with `-p columns`.")
for name, table in speakers.items():
    if not is_of_means.get(name) and count_known(table) < MIN_SPEAKERS:
        way = (
            "give a rule with `-p speaker`"
            if name == "corpus"
            else "add a column `speaker`"
        )
        remedy = "" if count_known(table) else f" To name them, {way}."
        page.say(
            f"{page.capital(place(name))} gets no intervals, since those need {MIN_SPEAKERS} known speakers.{remedy}"
        )

corpus = data.corpus if data.inputs.corpus and not data.committed else None
if corpus:
    segments = corpus.segments
    minutes = sum(audio.duration for audio in corpus.audio.values()) / 60
    page.say(f"""
    The corpus has {minutes:,.1f} minutes of audio in {page.counted(len(corpus.audio), "recording")}. The median token
    lasts {1000 * segments.duration.median():,.0f} ms.
    """)
    if narrowband := sum(audio.rate < RATE for audio in corpus.audio.values()):
        page.say(f"""
        **The sampling rate is below 16 kHz in {page.counted(narrowband, "recording")}.** Their highest
        bands are empty, which weakens fricatives and makes them unlike recordings of full bandwidth.
        """)
    averaged = segments.recording[segments.channel == 0].unique()
    if mixed := sum(corpus.audio[name].channels > 1 for name in averaged):
        page.say(
            f"In {page.counted(mixed, 'recording')} the channels were averaged. Choose one with `-p channel`."
        )
if any(map(count_known, speakers.values())) and not data.committed:
    page.say("""
    This site names no speaker and no recording. The build prints the speakers that it found, and `results/tokens.csv`
    gives the speaker of each token.
    """)
if with_tokens := {name: own for name, own in counts.items() if own.max() > 1}:
    page.figure(
        plots_speech.token_counts(with_tokens),
        "tokens",
        "Tokens per phone. The scale is logarithmic.",
        alt="Bar charts of the phones of each input, from the most to the least frequent.",
    )

# %% tags=["remove-input"]
if corpus:
    page.say("## Do the labels sit on the sounds?")
    if excerpt:
        samples, labelled, _ = plots_speech.excerpt(corpus)
        page.figure(
            plots_speech.labelled_spectrogram(samples, labelled),
            "spectrogram",
            """The first labelled speech of the corpus, with its labels in IPA. Vowels should lie over dark bands, and
            fricatives over noise.""",
            alt="A spectrogram of the first labelled speech in the corpus, divided into phones.",
        )
        display(Audio(samples.clip(-1, 1), rate=16_000, normalize=False))
    else:
        page.say("""
        To check that, build with `-p excerpt true`. This page then shows three seconds of speech with their labels, as
        a spectrogram and as sound. They can identify the speaker, so they are left out by default.
        """)
    by_label = segments.groupby(["phone", "label"]).size()
    written = by_label.sort_values(ascending=False, kind="stable").index
    written = as_plain_text(written.to_frame(index=False))
    written["label"] = written.label.str.partition(";")[0]  # without any remark
    readings = written.drop_duplicates().groupby("phone").head(6)
    readings = readings.groupby("phone").label.agg(", ".join)
    page.table(
        readings.rename("as you wrote it").reset_index(),
        "readings",
        "The commonest labels of each phone.",
    )

# %% [markdown]
# ## What was left out?

# %% tags=["remove-input"]
rows = list(privacy.shown_skipped(data.skipped).itertuples(index=False))
for name, inventory in data.inventories.items():
    for phone, count in inventory.counts.drop(inventory.phones).items():
        reason = "not in phones" if phone in inventory.frequent else "too few tokens"
        rows.append((name, reason, phone, count))
features = next(iter(data.inventories.values())).choices.features
if isinstance(features, pd.DataFrame):
    left_out = features.attrs["left out"]
    rows += [("features", "column that is not a feature", name, 1) for name in left_out]
if rows:
    table = pd.DataFrame(rows, columns=["input", "reason", "which", "count"])
    table = table.groupby(["input", "reason"], as_index=False).agg(
        count=("count", "sum"),
        which=("which", lambda items: some(filter(None, items), 30)),
    )
    caption = "Everything that was left out."
    if len(data.skipped):
        caption += " A label or a file could name someone, so only `results/skipped.csv` lists those."
    shown = table if table.which.any() else table.drop(columns="which")
    page.table(shown, "skipped", caption)
else:
    page.say("Nothing was left out.")

# %% [markdown]
# ## Which pairs of phones are compared?
#
# A *contrast* is a set of pairs that differ in the same way, as b–p, d–t and z–s do in voice. A score needs two pairs,
# and a test against chance needs three.

# %% tags=["remove-input"]
scored = {
    each.inventory.input: each.inventory for each in data.representations.values()
}
inventories = scored | {each.input: each.inventory for each in data.token_sets}
alike = {}  # inputs with the same pairs share a table
for name, inventory in inventories.items():
    key = inventory.contrasts.to_csv(), str(inventory.missing)
    alike.setdefault(key, (inventory, []))[1].append(place(name))
for inventory, places in alike.values():
    pairs, where = without_references(inventory.contrasts), " and ".join(places)
    pairs = pairs[pairs[["first", "second"]].isin(inventory.phones).all(axis=1)]
    papers = in_inventory(paper_contrasts(), inventory.phones)
    origin = "They follow from the IPA chart."
    if inventory.contrasts[: len(papers)].equals(papers):
        origin = "The consonants have the six contrasts of Dunbar et al., and any others follow from the IPA chart."
    elif inventory.choices.contrasts is not None:
        origin = "They are those of your list that have both phones in the data."
    elif inventory.system.name == "user":
        origin = "They follow from your feature table."
    if len(pairs):
        names = pairs["first"] + "–" + pairs["second"]
        listed = names.groupby(pairs.contrast, sort=False).agg(", ".join)
        caption = f"The pairs of {where}. {origin}"
        page.table(listed.rename("pairs").reset_index(), "pairs", caption)
    if not inventory.scorable:
        page.say(f"No contrast of {where} has enough pairs for a score.")
    if reasons := [f"{name}: {why}" for name, why in inventory.missing.items()]:
        page.say(f"One might expect these contrasts too, but {where} cannot give them:")
        page.say("\n".join(f"- {page.plain(reason)}" for reason in reasons))

if data.windows is not None and data.why_no_phonotactics:
    page.say(
        f"Which phones stand beside which was not analysed: only {data.why_no_phonotactics}."
    )
if data.lexicon and data.why_no_lexicon:
    page.say(f"The words were not analysed as a lexicon: {data.why_no_lexicon}.")
systems = [each.system for each in scored.values() if each.choices.contrasts is None]
for each in data.token_sets:
    systems += [each.classes] if each.targets else []
    if not each.has_classes:
        remedy = ""
        if each.classes.name == "kisler2013":
            remedy = """Its classes are those of Kisler and Reichel, who leave out stops and most fricatives. Give
            others with `-p features`."""
        page.say(f"""
        Nothing in {place(each.input)} is ranked or classified, since no feature has {data.parameters.folds} tokens in
        each of two classes. {remedy}
        """)
if any(len(system.indistinct()) for system in systems):
    page.table(
        pd.concat(system.indistinct() for system in systems).drop_duplicates(),
        "indistinct",
        "What these phones and features cannot tell apart.",
    )
