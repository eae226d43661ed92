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
# To find out what it has learnt, we take each of these familiar things away. Every test here uses the 15 best
# measures by correlation.

# %% tags=["parameters"]
# Parameters
folds = 10  # Folds of cross-validation
assignments = 1999  # The most arbitrary classes for held-out phones
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import pandas as pd
from sklearn.model_selection import GroupKFold

from helpers import published
from helpers.analysis import measure_lists
from helpers.cache import cached
from helpers.site import kernel, page, plots, plots_classes, style

study = kernel.start("held_out")
first = study.having("classes")[0]
speakers = first.tokens.index.get_level_values("speaker")  # one per token
recalls = study.results("recalls", first)  # one row per feature and held-out phone

# %% [markdown]
# ## Does it work for a new speaker, or a new sentence?
#
# We make folds of whole speakers, so that nobody is heard in both training and test. Where the corpus says which
# sentence was read, we do the same with sentences. Chance is still a balanced accuracy of 50%.

# %%
if speakers.nunique() > 1:
    splits = GroupKFold(min(folds, speakers.nunique())).split(speakers, groups=speakers)
    for train, test in list(splits)[:3]:
        heard, new = set(speakers[train]), set(speakers[test])
        print(f"{len(heard)} heard, {len(new)} tested, {len(heard & new)} in both")

# %% tags=["hide-input"]
for token_set in study.having("classes"):
    place = page.plain(token_set.title)
    usual = study.results("classification", token_set).query(
        "selector == 'correlation'"
    )
    results = pd.concat(
        [usual, study.results("held out", token_set)], ignore_index=True
    ).dropna(subset="accuracy")
    results = results.query("classifier == 'svm-weighted'")
    results = results[results.n_features == token_set.usual]
    page.figure(
        plots_classes.accuracies(
            results,
            results.split.map(
                lambda split: "stratified" if split == "stratified" else f"new {split}"
            ),
        ),
        "held-out",
        f"""The weighted SVM on the {token_set.usual} best measures of {place}. Tokens, speakers or texts are dealt into
        up to {folds} folds. {page.interval_note(results)}""",
        alt="Balanced accuracy for each feature, with one panel for each way of making folds.",
    )

    svm = results.assign(feature=plots_classes.feature_names(results))
    cells = page.accuracies(svm)
    shown = (
        svm.assign(cell=cells, majority=svm.majority.map(page.percent))
        .groupby(["feature", "majority", "split"], sort=False)
        .cell.first()
    )
    page.table(
        shown.unstack(sort=False).reset_index(),
        "held-out",
        "The same classifier, measures and folds: accuracy in %, with the figure's balanced accuracy in brackets.",
        results,
    )
    balanced = svm.pivot(index="feature", columns="split", values="balanced_accuracy")
    for split in ("speaker", "text"):
        if split in balanced:
            change = 100 * (balanced[split] - balanced.stratified)
            page.say(
                f"With a new {split}, the weighted SVM's balanced accuracy changes by {change.mean():+.1f} points on "
                f"average, and by {change.min():+.1f} at worst ({page.plain(change.idxmin())})."
            )
        else:
            page.say(
                f"No {split} could be held out, because the labels do not identify enough of them."
            )

# %% [markdown]
# ## Does it work for a new phone?
#
# Now we hold out every token of one phone. A classifier that has learnt *nasal* from [m] and [n] should recognise it
# in [ŋ]. A phone's *recall* is the share of its tokens that get the right class.
#
# The majority class is no baseline here. Removing a phone makes its own class rarer in training, which pushes the
# classifier towards the wrong answer, so that even noise scores far below a half. We do two things instead. First,
# each training set gives equal weight to both classes, and to the phones within a class. Second, we repeat the whole
# test for *every other way* to divide the phones into classes of the same sizes, or a sample of them if there are more
# than the parameter `assignments` allows. A real feature should carry over to new phones better than an arbitrary list
# does. The classifier here is a *linear discriminant*, a flat boundary that follows from the classes' means and
# covariance, and so is quick enough to fit thousands of times.

# %% [markdown]
# The paper's group of *consonants* has only seven: [m n ŋ l r j h]. They can be divided in so few ways that no feature
# could pass the corrected test. So we also try *all consonants* of EmoDB, which are 20 without [ʔ]. Their classes are
# the usual ones, with [ç] and [j] as coronals, and [l] as no continuant. Every sonorant is voiced, so *voice* could
# pass by telling sonorants from obstruents. To check that, we try two features among the 14 *obstruents* alone.

# %%
by_class = recalls.groupby(["group", "feature", "has_feature"]).recall.mean()
by_feature = by_class.groupby(["group", "feature"]).mean()
by_feature.to_frame("mean recall").head(4)

# %% tags=["hide-input"]
for token_set in study.having("classes"):
    place = page.plain(token_set.title)
    summary = study.results("held out", token_set).query("split == 'phone'")
    recalls = study.results("recalls", token_set).query("group != 'obstruents'")
    if len(recalls):
        names = plots_classes.feature_names(recalls)
        figure, axes = plots.panels(names.unique(), 2, 1.6, sharey=True)
        for ax, (_, rows) in zip(axes, recalls.groupby(names, sort=False), strict=True):
            for side, label, shade in (
                (True, "with the feature", style.CLASSIFIERS["lda"][1]),
                (False, "without", "#bbbbbb"),
            ):
                ax.bar(
                    rows.phone[rows.has_feature == side],
                    100 * rows.recall[rows.has_feature == side],
                    color=shade,
                    label=label,
                )
            ax.axhline(50, color=style.INK, linewidth=0.6)
            ax.tick_params(axis="x", labelsize=min(9.5, 190 / len(rows)))
        figure.supylabel("recall (%)")
        plots.legend(figure)
        page.figure(
            figure,
            "recalls",
            f"""How often each phone of {place} is put in its right class, by a discriminant that never heard it. It has
            the {token_set.usual} measures that are best for the other phones.""",
            alt="For each feature, a bar for the recall of each held-out phone.",
        )

    shown = {
        "phones": summary.group,
        "feature": plots_classes.spelt_out(summary),
        "mean recall": summary.phone_recall.map(page.percent),
        "arbitrary classes": summary.baseline.map(page.percent),
        "how many": summary.assignments.astype("Int64"),
        "p": summary.p_value.map(page.p_text),
        "Holm": summary.p_holm.map(page.p_text),
        "note": summary.note,
    }
    caption = f"""The discriminant on the {token_set.usual} best measures of {place}, with each phone held out in turn.
    Recall is in %, and Holm's correction is over the features of one group of phones."""
    page.table(pd.DataFrame(shown), "unseen-phones", caption, summary)
    if summary.p_value.count():
        names, is_first = (
            plots_classes.feature_names(summary),
            summary.p_value * (summary.assignments + 1) < 1.5,
        )
        page.say(
            page.either(
                "After the correction, new phones are classed better by *…* than by arbitrary classes.",
                names[summary.p_holm <= 0.05],
                "After the correction, no feature carries over to new phones better than arbitrary classes do.",
            )
        )
        if (unlucky := is_first & (summary.p_holm > 0.05)).any():
            page.say(f"""
            No arbitrary class beats *{page.listing(names[unlucky])}* either, but there are too few for significance.
            With n arbitrary classes, p cannot fall below 1 / (n + 1), and the correction raises it further.
            """)

# %% [markdown]
# A feature that fails here may still be real. A low recall can also mean that a phone is not pronounced as its label
# says.

# %% [markdown]
# With the default settings, manner and voicing carry over to a new consonant, and backness to a new vowel. The place of
# a consonant is not shown to. The paper's seven consonants alone would have shown nothing for any feature.
#
# ## What do the paper's class ratios imply?
#
# {cite:t}`kisler2013` give the ratio of the two classes for each feature. That is enough to work out their baselines,
# and something about their corpus.

# %% tags=["hide-input"]
paper = published.kisler_tables().query("group == 'consonants' and n_features == 15")
ratio = paper.groupby("feature").class_ratio.first()

# %%
always_no = 1 / (1 + ratio["LAB"])
share_of_h = 1 / (1 + ratio["voiced"])  # [h] is the only phone that is not voiced

# %% tags=["remove-input"]
filled = share_of_h * (1 + ratio[["cons", "voiced", "nas"]])  # [h] is minus for these
filled["cont"] = share_of_h * (1 + 1 / ratio["cont"])
labial = paper.query("feature == 'LAB'").accuracy
consonants = first.inventory.counts[list(first.targets["consonants", "voiced"])]
page.say(f"""
Always answering "not labial" would score {always_no:.1%} on their consonants. They report {labial.max():.2%} and
{labial.min():.2%}, so that result gives no evidence that the place was recognised.

[h] must be {share_of_h:.0%} of their consonant tokens, against {consonants.get("h", 0) / consonants.sum():.1%} in
EmoDB. It is then at least {filled.min():.0%} of its class for each of *consonantal*, *voiced*, *continuant* and
*nasal*. So all four tasks largely become "is this [h]?", which may explain why they share their three best
measures.
""")

# %% [markdown]
# That can be tested. The six ratios fix the share of all seven phones, so we draw corpora from EmoDB's tokens with
# those shares, and rank the measures again. Two controls change [h] alone.

# %% tags=["remove-input"]
classes = {
    feature: has
    for (group, feature), has in first.targets.items()
    if group == "consonants"
}
if len(classes["voiced"]) == 7:
    theirs, ours = (
        measure_lists.implied_shares(classes, ratio),
        consonants / consonants.sum(),
    )
    corpora = {
        "EmoDB's": ours,
        "EmoDB's, with the paper's [h]": measure_lists.with_share(
            ours, "h", theirs["h"]
        ),
        "the paper's, with EmoDB's [h]": measure_lists.with_share(
            theirs, "h", ours["h"]
        ),
        "the paper's": theirs,
    }
    binary = {
        ("consonants", feature): has
        for feature, has in classes.items()
        if feature.islower()
    }
    rows = []
    for title, shares in corpora.items():
        shared = pd.Series(
            cached(
                measure_lists.shared_leaders, first.tokens, binary, shares, seed=seed
            )
        )
        usual = shared.explode().value_counts() > len(shared) / 2
        rows.append(
            (
                title,
                f"{shares['h']:.0%}",
                shared.map(len).mean(),
                ", ".join(sorted(usual.index[usual])),
            )
        )
    drawn = pd.DataFrame(
        rows, columns=["shares of the phones", "[h]", "shared of 3", "usually shared"]
    )
    caption = f"How many of their top 3 measures the four binary features share, over {len(shared)} drawn corpora."
    page.table(drawn, "h-shares", caption)
    few, many = (drawn["shared of 3"][numbers] for numbers in ([0, 2], [1, 3]))
    page.say(f"""
    With as much [h] as the paper had, the four features share at least {many.min():.1f} of their top three measures,
    and with as little as EmoDB has, at most {few.max():.1f}.
    {"So [h] alone could produce much of the paper's finding." if many.min() > few.max() + 1 else ""}
    """)

# %% [markdown]
# Why so much [h]? The Kiel Corpus labels the release of a plosive as `-h`, and those releases may have been counted.
# **That is a conjecture**, which cannot be checked without the corpus.

# %% [markdown]
# ## Summary
#
# New speakers and new sentences test whether a classifier is robust. Only a new phone tests whether it has learnt a
# feature, and that test needs its own baseline. A class with a single phone cannot be tested in this way.
#
# ## Exercises
#
# 1. Find the phone with the lowest recall. Which phones of the other class does it sound like?
# 2. Seven phones are divided into classes of two and five. What is the smallest p-value that this test can give?
