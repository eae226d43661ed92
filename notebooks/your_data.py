# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["if-custom"]
# (data)=
# # Your data
#
# This chapter shows how your files were read. Check it before you trust any result: a wrong speaker, alphabet or unit
# of time gives numbers that look as plausible as the right ones.

# %% tags=["parameters"]
# Parameters
corpus = None  # Audio, with label files unless labels is given
labels = None  # A parallel folder of label files, or a segment table
vectors = []  # Tables of a label column, then numbers
transcripts = None  # One utterance per line, phones between spaces
lexicon = None  # Words and their phones, one word per line
datasets = {}  # Several datasets, side by side
alphabet = None  # ipa, arpabet, timit, buckeye, sampa, emodb, or your table
tier = []  # The tier of phones
speaker = None  # Where a path names its speaker: folder, folder:N, prefix, prefix:N, none, or a regular expression
columns = []  # The dimensions of the vectors
metadata = None  # Further columns for the tokens, by speaker or by recording
where = {}  # Which tokens to study
excerpt = False  # Whether the site holds three seconds of your own audio
min_tokens = None  # Rarer phones are left out

# %% tags=["hide-input"]
from helpers.site import data_report, kernel, page

study = kernel.start("your_data")

# %% tags=["remove-input"]
if study.datasets[0].committed:
    page.say("""
    You gave contrasts or features but no data. The book therefore uses open corpora: English audio from LibriSpeech
    {cite:p}`panayotov2015` with model-labelled phones, English transcripts from AMI {cite:p}`carletta2005`, and
    German audio from EmoDB {cite:p}`burkhardt2005`.
    """)
for dataset in study.datasets:
    if len(study.datasets) > 1:
        page.say(f"## {page.plain(dataset.title)}")
    for question, answer in data_report.questions(dataset).items():
        page.say(f"{'###' if len(study.datasets) > 1 else '##'} {question}")
        answer(dataset)
