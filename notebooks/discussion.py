# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (discussion)=
# # Discussion and limits
#
# Are phonological features found in speech? That depends on where one looks, on how one counts, and on what counts as
# finding one.

# %% tags=["parameters"]
# Parameters
folds = 10  # Folds of cross-validation
seed = 0  # For every random choice in the analysis
permutations = 9999  # Rotations, or shuffles, per test against chance

# %% tags=["remove-cell"]
from helpers.analysis.significance import ABOVE, ALPHA
from helpers.site import kernel, page
from helpers.study import languages
from helpers.study.claims_dunbar import PLACE
from helpers.study.claims_kisler import TIE

study = kernel.start("discussion")
ours, claims = study.results("alignment"), study.claims()

# %% [markdown]
# ## What have we learnt?

# %% tags=["remove-input"]
sound = ours.query("source == 'librispeech'")
hardest = (
    sound[sound.contrast.isin(PLACE)].set_index("contrast").consistency.sort_values()
)
layers = study.results("best layers").sort_values("consistency")
layers = layers[~layers.model.str.endswith("-untrained")]
best = layers[layers.contrast == hardest.index[0]].iloc[-1]
new_pairs = (
    study.results("decoding")
    .query("split == 'pair'")
    .set_index("contrast")
    .balanced_accuracy.reindex(PLACE)
)
in_sample = study.results("sample alignment").set_index("contrast").consistency
heard = sound.contrast[sound.verdict == ABOVE]
tested = (
    best.verdict and f" (*{best.verdict}*, once we allow for having chosen that layer)"
)
page.say(f"""
**In sound, the question matters.** In the average spectrum of English consonants,
{page.either("the test finds a shared direction for …", heard, "no contrast is above chance")}. The hardest contrast of
place is {hardest.index[0]}, with a consistency of {hardest.iloc[0]:.2f}. On a sample of tokens where that is
{in_sample[hardest.index[0]]:.2f}, a classifier still carries it over to new pairs with a balanced accuracy of
{new_pairs[hardest.index[0]]:.0%}. In the best layer of a speech model, its consistency is
{best.consistency:.2f}{tested}. A feature can be there to be read off, without the test finding one direction.
""")
counted = study.results("words").query(
    "representation == 'lexicon-factors' and contrast == 'voice'"
)
voice = counted.groupby("condition").consistency.mean()
four_ways = languages.four_ways(study.parameters)
firm = four_ways.contrast[four_ways.firm].unique()
page.say(f"""
**In distribution, the counting matters.** In the factor model, English voicing has a consistency of
{voice["tokens, run together"]:.2f} over running speech, and of {voice["types, apart"]:.2f} when each word counts once.
Without the words in *-s* and *-ed* that is {voice["types without -s and -ed"]:.2f}, so the lexicon's voicing owes much
to two suffixes. {{ref}}`Across languages <languages>`,
{page.either("the evidence is firm only for …", firm, "this build finds no contrast to be firm")}. The first paper took
its negative result as a challenge to theories in which features emerge from a language's patterns. Lexicons answer a
part of that challenge. They hold a signal, but we gave the test its pairs, and a learner would have to find them.
""")
unseen = study.results("held out").query("group == 'all consonants'")
carried, others = (
    unseen.feature[chosen] for chosen in (unseen.p_holm <= ALPHA, unseen.p_holm > ALPHA)
)
page.say(f"""
**In classification, the baseline matters.** A high accuracy can come from a common class, or from remembering a few
phones. Only {{ref}}`a phone that the classifier has never heard <held-out>` tests the feature itself. The second
paper's seven consonants are too few for that test, so we also run it on all of EmoDB's.
{page.either("There, the features … carry over to a new consonant.", carried, "")}
{page.either("That is not shown for ….", others, "")}
""")

# %% [markdown]
# Both methods earn their keep. Alignment sets any representation against a feature table, with no training. Ranking and
# classification say which cues carry a feature, and how reliably. Each needs what its short paper had no room for: a
# valid test and a positive control for the first, and baselines, class weights and held-out phones for the second.
#
# (claims)=
# ## What became of each claim?
#
# *Reproduced* means from the authors' own data, and *replicated* means on other data. *Inconclusive* means that the
# evidence decides too little, as when a test finds nothing. The rules behind the verdicts are at the end of this page.

# %% tags=["remove-input"]
captions = {
    "Dunbar": "The claims of Dunbar et al. (2015), on their own tables and on LibriSpeech and AMI.",
    "Kisler": f"""The claims of Kisler and Reichel (2013), on EmoDB, with their two classifiers in {folds} stratified
    folds. Unless a row says otherwise, it is about the 15 best measures by correlation.""",
}
for paper, rows in claims.groupby("paper"):
    page.table(
        rows[["claim", "verdict", "our result"]],
        f"claims-{paper.lower()}",
        captions[paper],
    )

# %% [markdown]
# ## What can this book not show?
#
# **That features are in the mind.** A direction in a representation shows what a learner could use, and not what any
# learner does use. {cite:t}`dunbar2015` make the same point.
#
# **That a feature is absent.** An inventory has only a few minimal pairs per contrast, and no amount of audio adds
# more. The rotation test therefore has little power, and a result that is not above chance confirms nothing.
#
# **That freps are parallel.** A verdict shows that two classes of phones differ in a common direction. Parallel freps
# need a high consistency too, and one that leads that of wrong partners. And a feature can be at work in a language
# without parallel freps, as {ref}`Turkish vowel harmony <harmony>` shows.
#
# **That the papers' numbers were wrong.** Except for the authors' four tables, our data are not theirs. Read English,
# dictionary pronunciations and ten acted German sentences each differ from the corpus that they replace. Our acoustic
# measures share their names with openSMILE's, but not their exact values.
#
# **Anything about the sound of other languages.** Our audio is of two related languages, and its emotions are acted.
#
# ## How were the verdicts reached?
#
# The verdicts above are computed, by the rules below. They are our reading of claims that the papers state in
# words, and we wrote them with the results in view. Each part of a claim is supported, goes against it, or is left
# open. The claim is *replicated* if every part is supported, and *not replicated* if more parts go against it than for
# it. Otherwise it holds *partly* if at least half are supported, and is *inconclusive* if fewer are. A test that finds
# nothing leaves a part open where the claim is that nothing is there.

# %% tags=["remove-input"]
page.table(
    claims.loc[claims.rule != "", ["claim", "rule"]].rename(
        columns={"rule": "it holds if"}
    ),
    "rules",
    f"The rule behind each verdict. Accuracies within {TIE} points of each other tie, which leaves that part open.",
)
