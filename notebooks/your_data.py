# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (data)=
# # Your data
#
# This chapter shows how your files were read. Check it before you trust any result: a wrong speaker, alphabet or unit
# of time gives numbers that look as plausible as the right ones.

# %% tags=["parameters", "remove-cell"]
# Set parameters here, as in: seed = 1

# %% tags=["hide-input"]
import pandas as pd
from IPython.display import Audio, display

from helpers import totals
from helpers.analysis.significance import MIN_SPEAKERS
from helpers.site import page, plots_speech

study = page.start(globals())

# %% tags=["remove-input"]
corpus, inputs = study.corpus, study.inputs
if not study.own:
    page.say("""
    You gave contrasts or features but no data. The book therefore uses open corpora: English audio from LibriSpeech
    {cite:p}`panayotov2015` with model-labelled phones, English transcripts from AMI {cite:p}`carletta2005`, and
    German audio from EmoDB {cite:p}`burkhardt2005`.
    """)
else:
    alphabets = "; ".join(
        f"{page.plain(name)} as *{page.plain(found)}*"
        for name, found in inputs.alphabets.items()
    )
    page.say(f"The labels were read in these alphabets: {alphabets}.")
if corpus:
    segments = corpus.segments
    minutes = sum(audio.duration for audio in corpus.audio.values()) / 60
    page.say(f"""
    ## Who is speaking?

    The corpus has {len(segments):,} phone tokens in {len(corpus.audio):,} recordings, which last {minutes:,.1f}
    minutes.
    """)
    by_speaker = segments.groupby("speaker")
    speakers = by_speaker.agg(
        recordings=("recording", "nunique"),
        tokens=("phone", "size"),
        example=("recording", "first"),
    )
    page.table(
        speakers.reset_index().head(60),
        "speakers",
        f"The speakers found ({len(speakers)}; at most 60 are shown).",
        speakers.reset_index(),
    )
    if not totals.count_known(speakers):
        page.say(
            "Speakers are unknown, so none is held out and there are no intervals. Give a rule with `-p speaker`."
        )
    elif len(speakers) < MIN_SPEAKERS:
        page.say(
            f"With fewer than {MIN_SPEAKERS} speakers there are no intervals over speakers."
        )
    if corpus.narrowband:
        page.say(f"""
        **{len(corpus.narrowband):,} recordings are sampled below 16 kHz**, such as
        {page.plain(corpus.narrowband[0])}. Their highest bands are empty, which weakens fricatives and makes them
        unlike recordings of full bandwidth.
        """)
    if mixed := [
        name
        for name in segments.recording[segments.channel == 0].unique()
        if corpus.audio[name].channels > 1
    ]:
        page.say(
            f"In {len(mixed):,} recordings the channels were averaged. Choose one with `-p channel`."
        )

# %% tags=["remove-input"]
if corpus:
    samples, shown, start = plots_speech.excerpt(corpus)
    page.say(
        "## Do the labels sit on the sounds?\n\nVowels should lie over dark bands, and fricatives over noise."
    )
    page.figure(
        plots_speech.labelled_spectrogram(samples, shown),
        "spectrogram",
        f"Your recording {page.plain(segments.recording.iloc[0])} from {start:.2f} s on, with your labels in IPA.",
        alt="A spectrogram of the first labelled speech in the corpus, divided into phones.",
    )
    display(Audio(samples.clip(-1, 1), rate=16_000, normalize=False))
    readings = segments.groupby("phone").label.agg(
        lambda labels: ", ".join(labels.value_counts().index[:8])
    )
    page.table(
        readings.rename("as you wrote it").reset_index(),
        "readings",
        "How your labels were read.",
    )

# %% [markdown]
# ## How many tokens does each phone have?

# %% tags=["remove-input"]
counts = {
    name: tokens for name, tokens in study.counts.items() if name not in study.windows
}
if study.windows and (inputs.transcripts or not study.own):
    counts["phonotactic-svd"] = study.counts["phonotactic-svd"]
titles = {"acoustic": "audio", "phonotactic-svd": "transcripts"}
page.figure(
    plots_speech.token_counts(
        {
            f"{titles.get(name, name)} ({page.corpus_name(study.source_of(name))})": tokens
            for name, tokens in counts.items()
        }
    ),
    "tokens",
    "Tokens per phone. The scale is logarithmic.",
    alt="Bar charts of the phones of each input, from the most to the least frequent.",
)

# %% [markdown]
# ## What was left out?

# %% tags=["remove-input"]
left_out = [
    (name, *row)
    for name, skipped in inputs.skipped.items()
    for row in skipped.itertuples(index=False)
]
for name, tokens in counts.items():
    for phone, count in tokens.drop(study.scaling_sets[name]).items():
        left_out.append(
            (
                titles.get(name, name),
                "not in phones" if phone in study.frequent(name) else "too few tokens",
                phone,
                count,
            )
        )
left_out = pd.DataFrame(left_out, columns=["input", "reason", "item", "count"])
if left_out.empty:
    page.say("Nothing was left out.")
else:
    items = left_out.assign(
        items=left_out.item.replace("", "(empty)")
        + left_out["count"].map(" ({:,})".format)
    )
    summary = items.groupby(["input", "reason"]).agg(
        count=("count", "sum"),
        items=(
            "items",
            lambda names: ", ".join(names[:30]) + (", …" if len(names) > 30 else ""),
        ),
    )
    page.table(
        summary.reset_index(),
        "skipped",
        "Everything that was left out. The CSV lists each item.",
        left_out,
    )

# %% [markdown]
# ## Which feature table describes the phones?

# %% tags=["remove-input"]
names = {
    "english": "our English table",
    "german": "our German table",
    "panphon": "PanPhon's table",
    "user": "your table",
}
systems = {"contrasts": study.system} if inputs.contrasts is None else {}
systems |= {"classification targets": study.token_system} if study.has_audio else {}
if inputs.contrasts is not None:
    page.say("The contrasts are the ones that you listed.")
for purpose, system in systems.items():
    page.say(
        f"The {purpose} come from **{names[system.name]}**, which has {len(system.table)} of the phones."
    )
findings = [system.indistinct() for system in systems.values()]
if any(len(found) for found in findings):
    page.table(
        pd.concat(findings).drop_duplicates(),
        "indistinct",
        "What the inventory and the table cannot tell apart.",
    )
if "contrasts" not in study.has:
    page.say(
        "No contrast has two pairs and a reference pair among these phones, so there are no alignment scores."
    )
if study.has_audio and "classes" not in study.has:
    page.say(
        f"No feature has {study.parameters.folds} tokens in each of two classes, so nothing is classified."
    )
