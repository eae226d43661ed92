# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["if-default"]
# (discussion)=
# # Discussion and limits

# %% tags=["parameters"]
# Parameters
seed = 0  # For every random choice in the analysis
permutations = 9999  # Shuffles per test against chance

# %% tags=["remove-cell"]
import pandas as pd

from helpers.analysis.significance import ABOVE
from helpers.site import kernel, page
from helpers.study import claims

study = kernel.start("discussion")
ours = study.results("alignment")
theirs = study.results("reproduction") if study.authors else ours[:0]

# %% [markdown]
# ## What have we learnt?

# %% tags=["remove-input"]
sound = ours.query("source == 'librispeech'")
layers = study.results("layers").groupby("contrast").auc.max()
place = sound[sound.contrast.isin(claims.PLACE)]
new_pairs = (
    study.results("decoding")
    .query("split == 'pair'")
    .set_index("contrast")
    .balanced_accuracy.reindex(claims.PLACE)
)
page.say(f"""
Whether a feature is "in" speech depends on where one looks, and on what counts as finding it. In the average
spectrum of English consonants, the test finds a shared direction for
{page.listing(sound.contrast[sound.verdict == ABOVE], "no contrast")}. Place shows how much the question matters.
Its three contrasts score {page.span(place.auc.min(), place.auc.max())} in that spectrum. A classifier carries them
over to new pairs with a balanced accuracy of {page.span(100 * new_pairs.min(), 100 * new_pairs.max(), ".0f")}%. And
in the best layers of a speech model they score {page.span(layers[claims.PLACE].min(), layers[claims.PLACE].max())}.
""")

# %% [markdown]
# Both methods earn their keep. Alignment compares any two kinds of data without training anything. Ranking and
# classification say which cues carry a feature, and how reliably. Each needs something that its short paper had no
# room for: alignment needs its own level of chance and a positive control for each phonotactic model, and
# classification needs baselines and held-out phones.
#
# ## What can this book not show?
#
# **That features are in the mind.** A direction in a representation shows what a learner could use, and not what any
# learner does use. {cite:t}`dunbar2015` make the same point.
#
# **That a feature is absent.** An inventory has only a few minimal pairs per contrast, and no amount of audio adds
# more. The permutation test therefore has little power. It also treats the tested consonants as interchangeable, so a
# representation that merely groups them by manner can depart from chance on other contrasts too.
#
# **That the papers' numbers were wrong.** Except for the authors' four tables, our data are not theirs. Read English,
# dictionary pronunciations and ten acted German sentences each differ from the corpus that they replace. Our acoustic
# measures share their names with openSMILE's, but not their exact values.
#
# **Anything about other languages, or about transitions.** We cover two related languages, with one feature table
# each. The 106 measures describe the middle of a segment, although many cues to place lie at its edges.
#
# ## How were the verdicts reached?
#
# The table on the front page is computed, by the rules below. They are our reading of claims that the papers state in
# words, and we wrote them with the results in view. Where only part of a rule is met, or a test is itself borderline,
# so is the verdict.

# %% tags=["remove-input"]
rules = pd.concat(
    [
        claims.dunbar_claims(ours, theirs),
        claims.kisler_claims(study.results("classification"), study.results("ranking")),
    ]
)
page.table(
    rules.loc[rules["replicated if"] != "", ["claim", "replicated if"]].rename(
        columns={"replicated if": "it holds if"}
    ),
    "rules",
    "The rule behind each verdict.",
)
