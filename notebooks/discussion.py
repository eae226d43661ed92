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
# finding one. This chapter analyses no new data. It reads the tables that the earlier chapters have saved. Its
# numbers and verdicts follow the settings of the build, but the conclusions around them are written for the defaults.

# %% tags=["parameters"]
# Parameters
results = None  # A build's results folder, or None to run the other chapters first

# %% tags=["remove-cell"]
from helpers.site import notebook, page
from helpers.site.page import how_many, span

notebook.start(results=results)

# %%
import numpy as np
import pandas as pd

import helpers

tables = helpers.load_results(results)
scores = tables["alignment"]
sound = scores.query("source == 'librispeech' and representation == 'acoustic'")

# %% [markdown]
# ## What have we learnt?

# %% tags=["remove-input"]
weakest = sound.loc[sound.consistency.idxmin()]
new_pairs = (
    tables["decoding"].query("split == 'pair'").set_index("contrast").balanced_accuracy
)
layers = tables["best-layers"].query("not model.str.endswith('-untrained')")
heard = sound.contrast[sound.verdict == "above chance"]
best_layer = (
    layers[layers.contrast == weakest.contrast].nlargest(1, "consistency").iloc[0]
)
tested = (
    f" (*{best_layer.verdict}*, once we allow for having chosen that layer)"
    * bool(best_layer.p_holm > 0)
)
page.say(f"""
**In sound, the question matters.** In the average spectrum of English consonants,
{page.either("the test finds a shared direction for …", heard, "no contrast is above chance")}. The weakest contrast
is {weakest.contrast}, with a consistency of {weakest.consistency:.2f}. Yet {{ref}}`a classifier <decodable>`
carries it over to new pairs with a balanced accuracy of {new_pairs[weakest.contrast]:.0%}, and in the best layer of
{{ref}}`a speech model <layers>` its consistency is {best_layer.consistency:.2f}{tested}. A feature can be there to
be read off, without the test finding one direction.
""")

stops = tables["time-classification"].query("group == 'stops' and point == 'all'")
in_time = (
    tables["time-alignment"].query("contrast == 'voice'").set_index("representation")
)
page.say(f"""
**The moment matters too.** A classifier that hears a stop at {{ref}}`six points in time <time>` recognises its
voicing and its place by {span(100 * stops.gain.min(), 100 * stops.gain.max(), ".0f")} percentage points better than
one that hears only the midpoint. The voicing of stops is above chance at
{how_many((in_time.verdict == "above chance").sum(), len(in_time))} points, and its consistency runs from
{in_time.consistency.min():.2f} ({in_time.consistency.idxmin()}) to {in_time.consistency.max():.2f}
({in_time.consistency.idxmax()}).
""")

if "voice-in-groups" in tables:
    voice = tables["voice-in-groups"].query("quantity == 'direction'").set_index("by")
    outcome = (voice.p_holm <= 0.05).map(
        {
            True: "which the test finds different",
            False: "which the test does not find different",
        }
    )
    across = tables["two-languages"]
    page.say(f"""
    **Groups of speakers make a contrast in similar ways, but not always in the same way.** In {{ref}}`acted German
    <groups>`, the directions of voicing in anger and in sadness have a cosine of {voice.between["emotion"]:.2f},
    against {voice.within["emotion"]:.2f} within one emotion, {outcome["emotion"]}. Between women and men the cosine
    is {voice.between["sex"]:.2f}, against {voice.within["sex"]:.2f} within each sex, {outcome["sex"]}. Between our
    English and German corpora, the directions of {len(across)} contrasts have cosines of
    {span(across.between.min(), across.between.max())}, although those corpora differ in more than their language.
    """)

voice = tables["words"].query(
    "representation == 'lexicon-factors' and contrast == 'voice'"
)
voice = voice.groupby("condition").consistency.mean()
page.say(f"""
**In distribution, the counting matters.** In the factor model, English voicing has a consistency of
{voice["tokens, run together"]:.2f} over running speech, and of {voice["types, apart"]:.2f} when {{ref}}`each word
counts once <words>`. Without the words in *-s* and *-ed* that is {voice["types without -s and -ed"]:.2f}, so the
lexicon's voicing owes much to two suffixes.
""")

ways, harmony = tables["four-ways"], tables["harmony"].query("harmony")
uncertain = ways.contrast[~ways.firm & (ways.verdict == "above chance")].unique()
n_languages = scores.source[scores.source.str.startswith("wikipron/")].nunique()
page.say(f"""
**Across languages, lexicons hold a partial signal.** Pooled over {{ref}}`{n_languages} languages <languages>`,
{page.either("the evidence is firm for …", ways.contrast[ways.firm].unique(), "no contrast is firm")}.
{page.either("For …, it depends on the model or on the pairs.", uncertain, "")} The method finds vowel harmony in
{how_many((harmony.verdict == "above chance").sum(), len(harmony))} languages that have it, so a feature that it
misses may still be at work. The first paper took its negative result as a challenge to theories in which features
emerge from a language's patterns. Lexicons answer a part of that challenge. But we gave the test its pairs, and a
learner would have to find them.
""")

unseen = tables["classification"].query("group == 'all consonants'")
carried, others = (
    unseen.feature[chosen] for chosen in (unseen.p_holm <= 0.05, unseen.p_holm > 0.05)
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
# **That the papers' numbers were wrong.** Except for the authors' four tables, our data are not theirs. English read
# aloud, dictionary pronunciations and ten acted German sentences each differ from the corpus that they replace. Our
# acoustic measures share their names with openSMILE's, but not their exact values.
#
# **Anything about the sound of other languages.** Our audio is of two related languages, and its emotions are acted.
#
# (claims)=
# ## What became of each claim?
#
# The papers state their claims in words. We turn each into a rule with several parts, such as one for each contrast.
# These rules are our own reading, and we wrote them with the results in view. Each part is supported, goes against the
# claim, or is left open. Then the claim is:
#
# - *replicated* if every part is supported, or *reproduced* if that is on the authors' own data;
# - *not replicated* if more parts go against it than for it;
# - otherwise *partly* true if at least half are supported, and *inconclusive* if fewer are;
# - *not testable* if we lack the data.

# %%
claims = {}


def judge(
    key: str, claim: str, rule: str, parts: object, holds: str = "replicated"
) -> None:
    """Record a verdict. A part is True if supported, False if against, or else None."""
    parts = list(parts)
    supported, against = parts.count(True), parts.count(False)
    if not parts:
        verdict = "not testable"
    elif supported == len(parts):
        verdict = holds
    elif against > supported:
        verdict = f"not {holds}"
    else:
        verdict = "partly" if 2 * supported >= len(parts) else "inconclusive"
    claims[key] = {"claim": claim, "rule": rule, "verdict": verdict}


def decide(supported: object, against: object) -> list[bool | None]:
    """Return the parts of a claim, from where it is supported and where it is not."""
    return np.where(supported, True, np.where(against, False, None)).tolist()


# %% [markdown]
# ### The first paper
#
# Where it claims that a feature is present, we count a contrast that is not above chance against the claim. That is
# harsh, since the test has little power. Other claims say that a feature is absent, and a test that finds nothing
# cannot support that. It would take an interval that lies wholly below a negligible consistency, which we set at 0.2.
# AMI and the authors' tables have no intervals, so such a claim can only stay open, or fail. A part goes against it if
# that contrast is above chance after Holm's correction over all of the claim's tests.


# %%
def present(rows: pd.DataFrame) -> list[bool | None]:
    verdicts = rows.verdict[rows.p_value.notna()]
    return decide(verdicts == "above chance", verdicts == "not above chance")


def absent(rows: pd.DataFrame) -> list[bool | None]:
    rows = rows.dropna(subset="p_value")
    is_found = helpers.holm(rows.p_value) <= 0.05  # corrected over the whole claim
    return decide((rows.consistency_high < 0.2) & ~is_found, is_found)


theirs = scores[scores.source == "dunbar2015"]  # no rows without the download
ami = scores[scores.source == "ami"]
is_place = scores.contrast.str.contains("labial|coronal")
is_manner = scores.contrast.isin(["nasal", "continuant"])
each_above, each_below = "each is above chance", "each interval lies below 0.2"

published = helpers.load_published("dunbar2015-figure4")
figure4 = theirs.merge(
    published, on=["representation", "contrast"], suffixes=("", "_paper")
)
errors = (figure4.auc - figure4.auc_paper).abs()
judge(
    "figure 4",
    "The scores are those of Figure 4",
    "each agrees to six decimals",
    errors < 1e-6,
    "reproduced",
)

place, not_place = sound[is_place[sound.index]], sound[~is_place[sound.index]]
judge(
    "manner heard", "Sound aligns with manner and voice", each_above, present(not_place)
)
is_lower = place.ci_high < not_place.ci_low.min()
judge(
    "place heard",
    "Sound aligns less well with place",
    "the interval of each score for place lies below those for manner and voice",
    decide(is_lower, place.auc >= not_place.auc.min()),
)

is_mouth = scores.representation == "articulatory"
made, not_made = scores[is_mouth & ~is_manner], scores[is_mouth & is_manner]
judge(
    "place made",
    "Articulation aligns with place and voice",
    each_above,
    present(made),
    "reproduced",
)
judge(
    "manner made",
    "Articulation does not align with manner",
    each_below,
    absent(not_made),
    "reproduced",
)

company = scores[scores.representation.isin(["phonotactic-nn", "phonotactic-svd"])]
judge(
    "company",
    "The phonotactics of running speech hardly align with features",
    each_below,
    absent(company),
)
lowest = helpers.holm(company.p_value).min()

svd = ami[ami.representation.str.startswith("phonotactic-svd")]  # with and without
change = svd.groupby("contrast").consistency.diff().abs().max()
svd = svd.dropna(subset="p_value")
found = (svd.verdict == "above chance").groupby(svd.contrast).sum()
judge(
    "boundaries",
    "Word boundaries make no difference",
    "each contrast is found both with and without them",
    decide(found == 2, found == 1),
)

cells = theirs.representation + " " + theirs.contrast
low = theirs.p_below[
    cells.isin(["acoustic coronal-dorsal", "phonotactic-nn nasal"])
].dropna()
judge(
    "low scores",
    "Acoustic coronal-dorsal and the neural nasal score lower than chance would",
    "each score is below 95% of its shuffles (one above half goes against it)",
    decide(low < 0.05, low > 0.5),
    "reproduced",
)


# %% tags=["remove-input"]
def summary(rows: pd.DataFrame, where: str) -> str:
    if rows.empty:
        return "The authors' tables are absent from this build."
    count = how_many((rows.verdict == "above chance").sum(), len(rows))
    tested = f", and the test finds {count}" if rows.p_value.notna().any() else ""
    return f"In {where}, consistency is {span(rows.consistency.min(), rows.consistency.max())}{tested}."


def show_claims(paper: str, ours: dict[str, str], caption: str) -> None:
    rows = pd.DataFrame([claims[key] | {"result": text} for key, text in ours.items()])
    notebook.save("claims", rows, paper=paper)
    rules = rows.loc[rows.rule != "", ["claim", "rule"]].rename(
        columns={"rule": "it holds if"}
    )
    page.table(rules, f"rules-{paper}", "The rule for each claim.")
    shown = rows[["claim", "verdict", "result"]].rename(
        columns={"result": "our result"}
    )
    page.table(shown, f"claims-{paper}", caption)


outcomes = {
    "figure 4": f"From the authors' tables, we get all {len(errors)} to within {errors.max():.7f}."
    if len(errors)
    else summary(theirs, ""),
    "manner heard": summary(not_place, "LibriSpeech"),
    "place heard": f"""The paper's score is {span(place.auc.min(), place.auc.max())} for place, and
    {span(not_place.auc.min(), not_place.auc.max())} for manner and voice. It is clearly lower for
    {how_many(is_lower.sum(), len(place))}. {summary(place, "the three contrasts of place")}""",
    "place made": summary(made, "the authors' table"),
    "manner made": summary(not_made, "the authors' table"),
    "company": f"""{summary(company[company.source == "ami"], "AMI")}
    {summary(company[company.source != "ami"], "the authors' tables")}"""
    + (
        f" Corrected over all {len(company)} tests, the lowest p is {page.p_text(lowest)}."
        if company.p_value.notna().any()
        else ""
    ),
    "boundaries": f"In AMI, they move the SVD's consistency by up to {change:.2f}."
    + " But it finds nothing either way." * bool(len(found) and not found.any()),
    "low scores": f"""Shuffled phones score as low in {" and ".join(f"{share:.0%}" for share in low)} of trials. The
    authors also warn of chance."""
    if len(low)
    else "This build does not test it.",
}
outcomes = {key: " ".join(text.split()) for key, text in outcomes.items()}
show_claims(
    "dunbar2015",
    outcomes,
    "The claims of Dunbar et al. (2015), on their own tables and on LibriSpeech and AMI.",
)

# %% [markdown]
# ### The second paper
#
# We judge its claims on EmoDB, with its own two classifiers in stratified folds. Unless a claim says otherwise, it is
# about the 15 best measures by correlation. Two accuracies within half a point of each other are a tie, which leaves
# that part open. That is about one standard error, for a few thousand tokens. A classifier *overfits* if it learns
# accidents of its training tokens, and so does much better on those than on new ones. First come the claims about
# accuracies.


# %%
def exceeds(differences: object) -> list[bool | None]:
    return decide(np.array(differences) > 0.5, np.array(differences) < -0.5)


both = ["accuracy", "balanced_accuracy"]
classified = tables["classification"].query("split == 'stratified'").copy()
shares = [*both, "train_accuracy", "majority"]
classified[shares] *= 100  # in per cent
is_privative = classified.feature.str.isupper()
classified["kind"] = classified.group.mask(
    is_privative, "privative " + classified.group
)
papers = classified[classified.classifier.isin(["c45", "svm"])]
by_r = papers[papers.selector == "correlation"]
best15 = by_r[by_r.n_features == 15]

judge("tables", "The accuracies are those of Tables 3 to 5", "", [])
published = helpers.load_published("kisler2013-tables").rename(
    columns={"accuracy": "paper"}
)
beside = best15.merge(published)
is_near = (beside.accuracy - 100 * beside.paper).abs() <= 5
judge(
    "level",
    "15 measures classify 76–93% of tokens",
    "each accuracy is within 5 points of the paper's",
    is_near,
)
idle = (best15.accuracy < best15.majority + 1).sum()

means = best15.groupby("kind")[both].mean()
fair = classified.query("classifier == 'svm-weighted' and selector == 'correlation'")
fair = (
    fair[fair.n_features == 15].groupby("kind").balanced_accuracy.agg(["mean", "min"])
)
each_lower = "accuracy and balanced accuracy are each lower"
for kind, subject in {
    "privative consonants": "Consonants' places",
    "vowels": "Binary vowel features",
}.items():
    judge(
        kind,
        f"{subject} are harder to recognise than binary consonant features",
        each_lower,
        exceeds(means.loc["consonants"] - means.loc[kind]),
    )
worst = best15[best15.kind == "vowels"].groupby("feature")[both].mean().min()
judge(
    "rounding",
    "Lip rounding is as easy to recognise as the binary vowel features",
    "accuracy and balanced accuracy are each above those of the worst of them",
    exceeds(means.loc["privative vowels"] - worst),
)

binary = by_r[by_r.kind == "consonants"]
curve = binary.groupby(["n_features", "classifier"])[both].mean()
early, late = curve.loc[15] - curve.loc[3], curve.loc[106] - curve.loc[15]
judge(
    "gains",
    "Binary consonant features gain more from 3 to 15 measures than from 15 to 106",
    "the first gain is larger, for each classifier and each kind of accuracy",
    exceeds((early - late).stack()),
)

few = binary[binary.n_features < 106].pivot(
    index=["feature", "n_features"], columns="classifier", values="accuracy"
)
tree_leads = exceeds(few.c45 - few.svm)
judge(
    "tree wins",
    "With 3 or 15 measures, the tree (C4.5) beats the SVM on consonants",
    "it is more accurate for each binary feature and size",
    tree_leads,
)

full = binary[binary.n_features == 106]
drop = (full.train_accuracy - full.accuracy).groupby(full.classifier).mean()
judge(
    "overfits",
    "With all 106 measures, the tree overfits more than the SVM",
    "it loses more than the SVM from training to test, and gains less from 15 to 106",
    exceeds([drop.c45 - drop.svm, *(late.loc["svm"] - late.loc["c45"])]),
)

# %% [markdown]
# Then come the claims about which measures rank highest.

# %%
from itertools import combinations


def best(count: int, selector: str = "correlation") -> pd.Series:
    """Return the set of the best measures, for each group and feature."""
    ranking = tables["ranking"]
    top = ranking[(ranking.selector == selector) & (ranking["rank"] <= count)]
    return top.groupby(["group", "feature"]).measure.agg(set)


def of_binary(count: int, group: str) -> list[set[str]]:
    return [
        top
        for (own, feature), top in best(count).items()
        if own == group and feature.islower()
    ]


matches = tables["mfcc-matches"]
shifted, unshifted = (matches.in_ours[matches["shift"] == shift] for shift in (-1, 0))
judge(
    "mfcc",
    "Certain MFCCs mark each vowel feature",
    "each MFCC of the paper's five lists is in our list for that feature",
    shifted,
)

common = {}
for claimed, size in ((3, 3), (9, 15)):
    common[size] = len(set.intersection(*of_binary(size, "consonants")))
    judge(
        f"top {size}",
        f"Binary consonant features share {claimed} of their top {size} measures",
        f"each of the {claimed} is shared here too",
        np.arange(claimed) < common[size],
    )

overlap = {
    group: np.mean([len(a & b) for a, b in combinations(of_binary(15, group), 2)])
    for group in ("consonants", "vowels")
}
fewer = overlap["consonants"] - overlap["vowels"]
judge(
    "alike",
    "Vowel features rank the measures less alike",
    "two of them share at least one measure fewer than two consonant features",
    decide([fewer >= 1], [fewer <= 0]),
)
judge("chroma", "Chroma measures rank high", "", [])

subsets = papers[papers.n_features < 106].pivot(
    index=["group", "feature", "n_features", "classifier"],
    columns="selector",
    values="accuracy",
)
gap = (subsets.correlation - subsets.oner).abs().mean()
same = best(15).combine(best(15, "oner"), lambda a, b: len(a & b)).mean()
judge(
    "oner",
    "Another way of ranking, OneR, changes little",
    "accuracy differs by under 1 point, and the lists share 12 of 15, on average",
    [gap < 1, same >= 12],
)

if classified.accuracy.isna().any():  # with a small sample, some features are untested
    for key in list(claims)[list(claims).index("tables") :]:
        claims[key]["verdict"] = "not testable"

# %% tags=["remove-input"]
names = {"c45": "tree", "svm": "SVM"}
paths = [
    "The {} goes from {:.1f}% to {:.1f}% and then {:.1f}%.".format(
        title, *curve.accuracy[:, key]
    )
    for key, title in names.items()
]
holders = [
    f"the {title}"
    for key, title in names.items()
    if (early - late).balanced_accuracy[key] > 0.5
]
labial, top15 = means.loc["privative vowels"], best(15).explode()
outcomes = {
    "tables": "We do not have the Kiel Corpus.",
    "level": f"""We get {span(best15.accuracy.min(), best15.accuracy.max(), ".0f")}%, and are within 5 points of the
    paper in {how_many(is_near.sum(), len(is_near))} cases. In {idle or "none"}, always giving the commoner answer
    comes within 1 point, or does better.""",
}
for key in ("privative consonants", "vowels"):
    raw, balanced = (
        f"{means[column][key]:.0f}% against {means[column]['consonants']:.0f}%"
        for column in both
    )
    outcomes[
        key
    ] = f"""Against the binary consonant features, we get an accuracy of {raw}, and a balanced accuracy
    of {balanced}. With our weighted SVM, that is {fair["mean"][key]:.0f}% against
    {fair["mean"]["consonants"]:.0f}%."""
raw, balanced = (
    f"{labial[column]:.0f}% against at least {worst[column]:.0f}%" for column in both
)
outcomes |= {
    "rounding": f"""Its accuracy is {raw}, and its balanced accuracy {balanced}. With our weighted SVM, that is
    {fair["mean"]["privative vowels"]:.0f}% against at least {fair["min"]["vowels"]:.0f}%.""",
    "gains": f"""{" ".join(paths)} In balanced accuracy, the claim holds for
    {" and ".join(holders) or "neither"}.""",
    "tree wins": f"""Of {len(tree_leads)} comparisons, the tree wins {tree_leads.count(True)} and the SVM
    {tree_leads.count(False)}. The others tie.""",
    "overfits": f"From training to test tokens, the tree loses {drop.c45:.1f} points, and the SVM {drop.svm:.1f}.",
    "mfcc": f"""Our lists hold {how_many(shifted.sum(), len(shifted))} if their numbers are shifted by one, and
    otherwise {unshifted.sum()}. We chose that shift after looking.""",
}
for key, count in common.items():
    outcomes[f"top {key}"] = (
        f"They share {count or 'none'}. But the paper's corpus has far more [h] than EmoDB."
    )
outcomes |= {
    "alike": f"""Two vowel features share {overlap["vowels"]:.1f} of their top 15, and two consonant features
    {overlap["consonants"]:.1f}.""",
    "chroma": f"""Ours fill {how_many(top15.str.startswith("chroma").sum(), len(top15))} top places, but their
    filters are not openSMILE's.""",
    "oner": f"""Accuracy differs by {gap:.2f} points, against the paper's 0.46. The two rankings share {same:.1f} of
    their top 15.""",
}
outcomes = {key: " ".join(text.split()) for key, text in outcomes.items()}
if classified.accuracy.isna().any():
    outcomes = dict.fromkeys(
        outcomes, "Some features have too few tokens under these parameters."
    )
show_claims(
    "kisler2013", outcomes, "The claims of Kisler and Reichel (2013), on EmoDB."
)
