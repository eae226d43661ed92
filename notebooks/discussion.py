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
permutations = 9999  # Rotations, or shuffles, per test against chance

# %% tags=["remove-cell"]
from helpers.analysis.significance import ABOVE
from helpers.site import kernel, page
from helpers.study.claims_dunbar import PLACE
from helpers.study.claims_kisler import TIE

study = kernel.start("discussion")
ours = study.results("alignment")

# %% [markdown]
# ## What have we learnt?

# %% tags=["remove-input"]
sound = ours.query("source == 'librispeech'")
hardest = (
    sound[sound.contrast.isin(PLACE)].set_index("contrast").consistency.sort_values()
)
layers = study.results("best layers").sort_values("consistency")
best = layers[layers.contrast == hardest.index[0]].iloc[-1]
new_pairs = (
    study.results("decoding")
    .query("split == 'pair'")
    .set_index("contrast")
    .balanced_accuracy.reindex(PLACE)
)
page.say(f"""
Whether a feature is "in" speech depends on where one looks, and on what counts as finding it. In the average
spectrum of English consonants, the test finds a shared direction for
{page.listing(sound.contrast[sound.verdict == ABOVE], "no contrast")}. Place shows how much the question matters.
In that spectrum, {hardest.index[0]} has a consistency of {hardest.iloc[0]:.2f}. Yet a classifier of single tokens
carries it over to new pairs with a balanced accuracy of {new_pairs[hardest.index[0]]:.0%}. And it reaches
{best.consistency:.2f} in the best layer of a speech model{best.verdict and f" ({best.verdict}, after choosing it)"}.
""")

# %% [markdown]
# Where one looks matters even more for distribution. Running speech shows next to nothing, as the first paper found.
# The same words, counted once each, do show features, and so do the lexicons of other families. That answers part of
# the paper's challenge to emergent features, and {ref}`languages` says which part.
#
# Both methods earn their keep. Alignment sets any representation against a feature table, with no training. Ranking and
# classification say which cues carry a feature, and how reliably. Each needs something that its short paper had no room
# for: alignment needs a valid test and a positive control for each phonotactic model, and classification needs
# baselines, class weights and held-out phones.
#
# ## What can this book not show?
#
# **That features are in the mind.** A direction in a representation shows what a learner could use, and not what any
# learner does use. {cite:t}`dunbar2015` make the same point.
#
# **That a feature is absent.** An inventory has only a few minimal pairs per contrast, and no amount of audio adds
# more. The rotation test therefore has little power, and a result that is not above chance confirms nothing.
#
# **That the papers' numbers were wrong.** Except for the authors' four tables, our data are not theirs. Read English,
# dictionary pronunciations and ten acted German sentences each differ from the corpus that they replace. Our acoustic
# measures share their names with openSMILE's, but not their exact values.
#
# **Anything about the sound of other languages.** Our audio is of two related languages, and its emotions are acted.
#
# ## How were the verdicts reached?
#
# The table on the front page is computed, by the rules below. They are our reading of claims that the papers state in
# words, and we wrote them with the results in view. Each part of a claim is supported, goes against it, or is left
# open. The claim is *replicated* if every part is supported, and *not replicated* if more parts go against it than for
# it. Otherwise it holds *partly* if at least half are supported, and is *inconclusive* if fewer are. A borderline test
# leaves a part open, and so does a test that finds nothing where the claim is that nothing is there.

# %% tags=["remove-input"]
rules = study.claims()
page.table(
    rules.loc[rules.rule != "", ["claim", "rule"]].rename(
        columns={"rule": "it holds if"}
    ),
    "rules",
    f"The rule behind each verdict. Accuracies within {TIE} points of each other tie, which leaves that part open.",
)
