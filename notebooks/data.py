# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (data)=
# # The data
#
# Both papers used corpora that cannot be passed on freely. This chapter introduces the open ones that take their place,
# and says where the likeness ends. A result on these corpora is a *replication*: it asks whether a finding holds
# elsewhere, and cannot show that a published number was wrong.

# %% tags=["remove-cell"]
import pandas as pd
from IPython.display import Audio

from helpers.site import notebook, page, plots_speech

notebook.start()

# %% [markdown]
# ## What does labelled speech look like?
#
# Every analysis starts from *segments*: stretches of a recording, each with the label of a speech sound, or *phone*.
# One spoken occurrence of a phone is a *token*. Labels come in many alphabets, so they are first turned into IPA. Here
# are the first segments of one sentence, "He was not an ill-disposed young man", with their times in seconds.
# `helpers.read_corpus` gives the same table for recordings of your own.

# %%
import helpers

sentence, samples = helpers.load_sentence()
sentence.segments[["start", "end", "label", "phone"]].head()

# %% tags=["hide-input"]
page.figure(
    plots_speech.labelled_spectrogram(samples, sentence.segments),
    "spectrogram",
    """A sentence from a public-domain LibriVox reading of *Sense and Sensibility*. Darker is louder, and a stretch
    without a label is a pause. The boundaries are model-labelled, by the PocketSphinx aligner.""",
    alt="A spectrogram of three seconds of English, divided into phones that are labelled in IPA.",
)
Audio(samples, rate=16_000)

# %% [markdown]
# Listen while you look. The vowels are the dark stretches with horizontal bands, the formants. [s] and [z] are noise
# high up, and the closure of [p] is nearly blank. A stop is one segment, although it is two events: a silence and a
# release. That will matter when we choose where to measure it.
#
# ## Which corpora stand in for which?
#
# The book comes with its measurements of three corpora, so you need not download any audio. We start by counting the
# tokens of each phone in them.

# %%
_, english = helpers.load_tokens("librispeech")  # a row for each speaker and phone
_, german = helpers.load_tokens("emodb", "filterbank")  # likewise
meetings = helpers.read_dataset("ami").inventories["transcripts"]

counts = {
    "LibriSpeech": english.groupby("phone")["count"].sum(),
    "AMI": meetings.counts,
    "EmoDB": german.groupby("phone")["count"].sum(),
}

# %% tags=["remove-input"]
corpora = {
    "corpus": list(counts),
    "speech": ["read English", "English meetings", "acted German"],
    "stands in for": ["TIMIT", "Buckeye", "Kiel Corpus"],
    "speakers": [english.speaker.nunique(), "not identified", german.speaker.nunique()],
    "phones": [len(own) for own in counts.values()],
    "tokens": [own.sum() for own in counts.values()],
}
page.table(
    pd.DataFrame(corpora),
    "corpora",
    """The open corpora, as used here. Dunbar et al. used TIMIT (read English) and Buckeye (English interviews).
    Kisler and Reichel used the Kiel Corpus (spontaneous German).""",
)

# %% [markdown]
# **LibriSpeech** {cite:p}`panayotov2015` (CC BY 4.0) gives the sound of English. We use 439 utterances of its
# *test-clean* part, 49 minutes in all. Its phone boundaries are model-labelled: they come from the Montreal Forced
# Aligner 3.3.9, trained from scratch on 119 minutes of *test-clean* with CMUdict, a pronouncing dictionary. On 160
# hand-labelled TIMIT sentences that it had not seen, that model puts 94.1% of consonant midpoints inside the
# hand-labelled segment, and its median boundary error is 7.5 ms (scored on the 88% of consonants whose labels agree).
# The labels are dictionary phonemes, so a flapped or unreleased /t/ is still *t*. Utterances with /ʒ/ were chosen
# first, so the phone frequencies are not natural. 33 files contain stretches of digital silence, and 3.5% of the
# segments are shorter than 30 ms.
#
# **AMI** {cite:p}`carletta2005` (CC BY 4.0, as quoted by others; we have not seen its licence file) gives the
# distribution of English phones. It consists of word transcripts of 171 meetings. Each word becomes its first CMUdict
# pronunciation, and a sequence breaks at the end of a sentence or at a word that the dictionary lacks. Buckeye records
# what was said, whereas these are dictionary forms, and many of the speakers are not native.
#
# **EmoDB** {cite:p}`burkhardt2005` gives German tokens, with the corpus's own phone labels. Actors read only ten
# sentences, in several emotions, so the same words recur throughout. It has no /ø/, and does not separate /aː/ from /a/
# or /ɛː/ from /ɛ/. We found no key to its labels and inferred one, which leaves 467 tokens without a phone. The table
# does not count those. 533 recordings have usable labels. We follow the CC BY 4.0 licence that its first author gives;
# audEERING, which also distributes it, gives it as CC0, and neither statement names the label files.
#
# Two further sources are not speech corpora.
#
# **WikiPron** {cite:p}`lee2020` gives the lexicons of 58 languages, from the pronunciations that volunteers have
# entered in Wiktionary. We take its licence to be Wiktionary's, CC BY-SA. The book carries counts of neighbouring
# phones, and no words. We group the languages into families as Glottolog 5.1 does. The Finnish list is an older copy
# than the others.
#
# **The authors' tables.** {cite:t}`dunbar2015` published the four tables of per-phone vectors behind their results,
# made from TIMIT {cite:p}`garofolo1993`, Buckeye {cite:p}`pitt2005` and the articulatory measurements of
# {cite:t}`mielke2012`. No licence is stated for them, so the book downloads them and never passes them on. They are our
# only articulatory data.
#
# ## How many tokens does each phone have?

# %% tags=["hide-input"]
page.figure(
    plots_speech.token_counts(counts),
    "tokens",
    "Tokens per phone. The scale is logarithmic.",
    alt="Three bar charts of phones from the most to the least frequent, one for each corpus.",
)
read, acted = counts["LibriSpeech"], counts["EmoDB"]
page.say(f"""
In LibriSpeech, [{read.idxmax()}] has {read.max():,} tokens and [{read.idxmin()}] has {read.min():,}. The first
method gives each phone the mean of its tokens, so a rare phone counts as much as a common one, with a noisier mean.
The second method classifies single tokens, so common phones dominate it: [{acted.idxmax()}] alone is
{acted.max() / acted.sum():.0%} of EmoDB.
""")

# %% [markdown]
# ## Summary
#
# Three open corpora replace three closed ones. They differ from the originals in speaking style, in size and in how
# they were labelled, so the papers' exact numbers will not carry over. We ask whether their patterns do.
#
# ## Exercises
#
# 1. Find the release of the [t] of *not* in the spectrogram. How far through the segment does it lie?
# 2. Which limit of EmoDB would flatter a classifier that is tested on randomly chosen tokens?
