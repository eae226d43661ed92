# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (held-out)=
# # A feature, or a list of phones?
#
# In stratified folds, the test tokens come from the same speakers, sentences and phones as the training tokens. A
# classifier for *nasal* can then succeed by memorising [m], [n] and [ŋ] one by one, with no grasp of what they share.
# To find out what it has learnt, we take each of these familiar things away, or *hold it out*. Every test here uses the
# 15 best measures by correlation.

# %% tags=["parameters"]
# Parameters
folds = 10  # Parts into which the tokens are divided: 2 to 100
assignments = 1999  # The most arbitrary classes to try: 0 to 99,999
resamples = 1000  # Of the speakers, for each interval: 0 (none) to 100,000
min_tokens = None  # The fewest tokens that a phone needs: from 1, or None for 5
max_tokens = 50000  # Above this, a random sample is used: 100 to 10,000,000
seed = 0  # For every random choice: a whole number from 0

# %% tags=["remove-cell"]
from helpers.site import notebook, page, plots, plots_classes, style

notebook.start(
    folds=folds,
    assignments=assignments,
    resamples=resamples,
    min_tokens=min_tokens,
    max_tokens=max_tokens,
    seed=seed,
)

# %% [markdown]
# ## Does it work for a new speaker, or a new sentence?
#
# We make folds of whole speakers, so that nobody is heard in both training and test. Then we do the same with EmoDB's
# ten sentences, which the labels call *texts*. Guessing still gives a balanced accuracy of 50%.

# %%
import numpy as np
import pandas as pd

import helpers

german = helpers.read_dataset(
    "emodb", min_tokens=min_tokens, max_tokens=max_tokens, seed=seed
)
[emodb] = german.token_sets
measures, labels = emodb.measures, emodb.labels  # both have one row per token
classes = {"features": "kisler2013", "phones": emodb.phones}
options = {"folds": folds, "resamples": resamples, "seed": seed}

by_split = {
    split: helpers.classify(measures, labels, split, sizes=[15], **classes, **options)
    for split in ("stratified", "speaker", "text")
}

# %% tags=["hide-input"]
for split in ("speaker", "text"):  # an earlier chapter has saved the stratified folds
    notebook.save("classification", by_split[split], source="emodb", input="corpus")
svm = (
    pd.concat(by_split.values(), ignore_index=True)
    .query("classifier == 'svm-weighted'")
    .dropna(subset="accuracy")
)
page.figure(
    helpers.plot_classification(svm),
    "held-out",
    f"""The weighted SVM in EmoDB, tested on random tokens, on new speakers and on new texts (sentences).
    {page.interval_note(svm)}""",
    alt="Balanced accuracy for each feature, with one panel for each way of making folds.",
)
headings = {
    "stratified": "random tokens",
    "speaker": "new speakers",
    "text": "new texts",
}
svm = svm.assign(
    feature=plots_classes.feature_names(svm), split=svm.split.map(headings)
)
balanced = svm.pivot_table("balanced_accuracy", "feature", "split", sort=False)
page.table(
    balanced.map(page.percent).reset_index(),
    "held-out",
    "The same balanced accuracies, in %.",
    svm,
)
for heading in balanced.columns.drop("random tokens"):
    change = 100 * (balanced[heading] - balanced["random tokens"])
    page.say(f"""
    With {heading}, the balanced accuracy changes by {change.mean():+.1f} points on average, and by
    {change.min():+.1f} at worst, for {change.idxmin()}.
    """)

# %% [markdown]
# ## Does it work for a new phone?
#
# Now we hold out every token of one phone. A classifier that has learnt *nasal* from [m] and [n] should recognise it in
# [ŋ]. A phone's *recall* is the share of its tokens that get the right class. The classifier here is a *linear
# discriminant*: a flat boundary like the SVM's, but one that follows from the classes' means and spreads, and is quick
# enough to fit thousands of times. It gives equal weight to both classes, and to the phones within a class.
#
# The paper's group of *consonants* has only seven phones, [m n ŋ l r j h], which will prove too few. So we also try
# *all consonants* of EmoDB, which are 20 without [ʔ]. Their classes are the usual ones, with [ç] and [j] as coronals,
# and [l] not counted as a continuant. Every sonorant is voiced, so *voice* could succeed there by telling sonorants
# from obstruents. To check that, we try voice and continuant among the 14 *obstruents* alone.

# %%
recalls = helpers.phone_recalls(measures, labels, min_class_size=folds, **classes)

# %% tags=["hide-input"]
notebook.save("recalls", recalls, source="emodb", input="corpus")
drawn = recalls[recalls.group != "obstruents"]
names = plots_classes.spelt_out(drawn) + " (" + drawn.group + ")"
figure, axes = plots.panels(names.unique(), 2, 1.6, sharey=True)
sides = {
    True: ("with the feature", style.CLASSIFIERS["lda"][1]),
    False: ("without", "#bbbbbb"),
}
for ax, (_, rows) in zip(axes, drawn.groupby(names, sort=False), strict=True):
    for side, (label, shade) in sides.items():
        own = rows[rows.has_feature == side]
        ax.bar(own.phone, 100 * own.recall, color=shade, label=label)
    ax.axhline(50, color=style.INK, linewidth=0.6)
    ax.tick_params(axis="x", labelsize=min(9.5, 190 / len(rows)))
figure.supylabel("recall (%)")
plots.legend(figure)
page.figure(
    figure,
    "recalls",
    """How often each phone of EmoDB is put in its right class, by a classifier that has never heard it.
    *Consonants* are the paper's seven. The obstruents are not drawn, nor is a feature with a class of one phone.
    The line marks 50%.""",
    alt="For each feature, a bar for the recall of each held-out phone.",
)

# %% [markdown]
# What would a meaningless class score? We cannot assume 50%, because removing a phone changes what the classifier
# learns about its class. So we repeat the whole test for every other way to divide the phones into two classes of the
# same sizes, or for a sample of those ways if there are too many. These are the *arbitrary classes*. The p-value is the
# share of all divisions that do at least as well as the real feature. A feature *carries over* to new phones if that is
# at most 0.05 after Holm's correction, over the features of its group of phones.

# %%
unseen = helpers.classify(
    measures, labels, "phone", assignments=assignments, **classes, **options
)

# %% tags=["remove-input"]
notebook.save("classification", unseen, source="emodb", input="corpus")
shown = {
    "phones": unseen.group,
    "feature": plots_classes.spelt_out(unseen),
    "mean recall": unseen.phone_recall.map(page.percent),
    "mean recall of arbitrary classes": unseen.baseline.map(page.percent),
    "classes tried": unseen.assignments.astype("Int64"),
    "p": unseen.p_value.map(page.p_text),
    "corrected p": unseen.p_holm.map(page.p_text),
    "note": unseen.note,
}
caption = "Each phone held out in turn. The mean recall is in %, and both classes count equally in it."
page.table(pd.DataFrame(shown), "unseen-phones", caption, unseen)
if unseen.p_value.count():
    names = plots_classes.feature_names(unseen)
    page.say(
        page.either(
            "These carry over to new phones: ….",
            names[unseen.p_holm <= 0.05],
            "No feature is shown to carry over to new phones.",
        )
    )
    beats_all = unseen.p_value * (unseen.assignments + 1) < 1.5
    if (is_unlucky := beats_all & (unseen.p_holm > 0.05)).any():
        page.say(f"""
        For {page.listing(names[is_unlucky])}, the real classes beat every arbitrary one and still fail, because
        there are too few of those. With n arbitrary classes, p cannot fall below 1 / (n + 1), and the correction
        raises it further.
        """)

# %% [markdown]
# A feature that fails here may still be real. A low recall can also mean that a phone is not pronounced as its label
# says.
#
# ## What do the paper's class ratios imply?
#
# For each feature, {cite:t}`kisler2013` give the ratio of the tokens that have it to those that lack it. Six ratios are
# just enough to work out what share of their consonant tokens each of the seven phones had. For example, [h] is the
# only one that is not voiced, so its share follows from the ratio for *voiced* alone.

# %%
paper = helpers.load_published("kisler2013-tables").query("group == 'consonants'")
ratios = paper.groupby("feature").class_ratio.first()
has = (
    helpers.load_features("german-consonants")[ratios.index] == "+"
)  # phones × features

# The phones with a feature add up to that feature's share, and all phones to 1.
with_feature = ratios / (1 + ratios)
equations = np.vstack([has.T, np.ones(len(has))])
theirs = pd.Series(np.linalg.solve(equations, [*with_feature, 1]), has.index)

binary = has[["cons", "voiced", "cont", "nas"]]
of_its_class = theirs["h"] / (theirs @ (binary == binary.loc["h"]))  # [h]'s share

all_measures, all_labels = helpers.load_tokens("emodb")
spoken = all_labels.phone[all_labels.phone.isin(has.index)]
ours = spoken.value_counts(normalize=True)[has.index]
(100 * pd.DataFrame({"the paper's (%)": theirs, "EmoDB's (%)": ours})).round(1).T

# %% tags=["remove-input"]
labial = paper.query("feature == 'LAB'").accuracy
page.say(f"""
Always answering "not labial" would score {1 - with_feature["LAB"]:.1%} on their consonants. Their two classifiers
score {labial.max():.2%} and {labial.min():.2%}, so that result gives no evidence that the place was recognised.

And [h] must be {theirs["h"]:.0%} of their consonant tokens, against {ours["h"]:.1%} in EmoDB. It is then at least
{of_its_class.min():.0%} of its class for each of *consonantal*, *voiced*, *continuant* and *nasal*. So all four
tasks largely become "is this [h]?", which may explain why the paper finds the same three best measures for all
four.
""")

# %% [markdown]
# That can be tested. We draw corpora from EmoDB's tokens with the paper's shares of the phones, rank the measures
# again, and count how many of their three best the four features share. Two controls change the share of [h] alone.


# %%
def with_h(shares: pd.Series, share_of_h: float) -> pd.Series:
    """Return the shares with another one for [h], and the rest in proportion."""
    changed = shares * (1 - share_of_h) / (1 - shares["h"])
    changed["h"] = share_of_h
    return changed


def shared_measures(shares: pd.Series, rng: np.random.Generator) -> set[str]:
    """Draw a corpus, and return the measures that are in all four top threes."""
    chances = spoken.map(shares / ours) / len(spoken)
    drawn = rng.choice(spoken.index, len(spoken), p=chances)
    x = all_measures.loc[drawn].to_numpy(float)
    y = binary.loc[spoken[drawn]].to_numpy(float)
    r = np.corrcoef(x, y, rowvar=False)[-4:, :-4]  # features × measures
    tops = all_measures.columns.to_numpy()[np.argsort(-np.abs(r))[:, :3]]
    return set.intersection(*map(set, tops))


corpora = {
    "EmoDB's": ours,
    "EmoDB's, with the paper's [h]": with_h(ours, theirs["h"]),
    "the paper's, with EmoDB's [h]": with_h(theirs, ours["h"]),
    "the paper's": theirs,
}
rng = np.random.default_rng(seed)
shared = {
    name: pd.Series([shared_measures(shares, rng) for _ in range(50)])
    for name, shares in corpora.items()
}

# %% tags=["remove-input"]
rows = []
for title, draws in shared.items():
    is_usual = draws.explode().value_counts() > len(draws) / 2
    usual = ", ".join(sorted(is_usual.index[is_usual]))
    rows.append((title, f"{corpora[title]['h']:.0%}", draws.map(len).mean(), usual))
shown = pd.DataFrame(
    rows, columns=["shares of the phones", "[h]", "shared of 3", "usually shared"]
)
caption = f"How many of their three best measures the four features share, as a mean over {len(draws)} drawn corpora."
page.table(shown, "h-shares", caption)
few, many = (shown["shared of 3"][numbers] for numbers in ([0, 2], [1, 3]))
page.say(f"""
With as much [h] as the paper had, the four features share {page.span(many.min(), many.max())} of their three best
measures, and with as little as EmoDB has, {page.span(few.min(), few.max())}.
{"So [h] alone could produce much of the paper's finding." if many.min() > few.max() + 1 else ""}
""")

# %% [markdown]
# Why so much [h]? The Kiel Corpus labels the release of a plosive as `-h`, and those releases may have been counted.
# **That is a conjecture.** It fits the two turns of that corpus that we have seen, and
# {ref}`the manual <kiel>` shows how an owner of the corpus can test it.
#
# ## Summary
#
# New speakers and new sentences test whether a classifier is robust. Only a new phone tests whether it has learnt a
# feature, and that test needs its own baseline. With the default settings, manner and voicing carry over to a new
# consonant, and backness to a new vowel. The place of a consonant is not shown to. The paper's seven consonants alone
# would have shown nothing for any feature.
#
# ## Exercises
#
# 1. Find the phone with the lowest recall. Which phones of the other class does it sound like?
# 2. Seven phones are divided into classes of two and five. What is the smallest p-value that this test can give?
