# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["if-classes"]
# (held-out)=
# # A feature, or a list of phones?
#
# In stratified folds, the test tokens come from the same speakers, sentences and phones as the training tokens. A
# classifier for *nasal* can then succeed by memorising [m], [n] and [ŋ] one by one, with no grasp of what they share.
# To find out what it has learnt, we take each of these familiar things away. Every test here uses the 15 best
# measures by correlation.

# %% tags=["parameters"]
# Parameters
corpus = None  # Audio, with label files unless labels is given
features = None  # A feature table
folds = 10  # Folds of cross-validation
assignments = 49  # Arbitrary classes of phones, as the baseline for held-out phones
seed = 0  # For every random choice in the analysis

# %% tags=["hide-input"]
import pandas as pd
from sklearn.model_selection import GroupKFold

from helpers import published
from helpers.analysis import unseen_phones
from helpers.site import kernel, page, plots, plots_classes, style

study = kernel.start("held_out")
first = study.having("classes")[0]
speakers = first.tokens.index.get_level_values("speaker")  # one per token
recalls = study.results("recalls", first).query("classifier == 'svm'")

# %% [markdown]
# ## Does it work for a new speaker, or a new sentence?
#
# We make folds of whole speakers, so that nobody is heard in both training and test. Where the corpus says which
# sentence was read, we do the same with sentences. The majority class is still the baseline.

# %%
if speakers.nunique() > 1:
    splits = GroupKFold(min(folds, speakers.nunique())).split(speakers, groups=speakers)
    for train, test in list(splits)[:3]:
        heard, new = set(speakers[train]), set(speakers[test])
        print(
            f"{len(heard)} in training, {len(new)} tested, {len(heard & new)} in both"
        )

# %% tags=["hide-input"]
for dataset in study.having("classes"):
    where = page.plain(dataset.title)
    usual = study.results("classification", dataset).query(
        "selector == 'correlation' and n_features == 15"
    )
    results = pd.concat(
        [usual, study.results("held out", dataset)], ignore_index=True
    ).dropna(subset="accuracy")
    page.figure(
        plots_classes.accuracies(
            results,
            results.split.map(
                lambda split: "stratified" if split == "stratified" else f"new {split}"
            ),
        ),
        "held-out",
        f"What is left in {where} when something is held out. {page.interval_note(results)}",
        alt="Balanced accuracy for each feature, with one panel for each way of making folds.",
    )

    svm = results.query("classifier == 'svm' and split != 'phone'")
    svm = svm.assign(feature=plots_classes.feature_names(svm))
    cells = page.accuracies(svm)
    shown = (
        svm.assign(cell=cells, majority=svm.majority.map(page.percent))
        .groupby(["feature", "majority", "split"], sort=False)
        .cell.first()
    )
    page.table(
        shown.unstack(sort=False).reset_index(),
        "held-out",
        "The SVM's accuracy in %, with balanced accuracy in brackets.",
        results,
    )
    balanced = svm.pivot(index="feature", columns="split", values="balanced_accuracy")
    for split in ("speaker", "text"):
        if split in balanced:
            change = 100 * (balanced[split] - balanced.stratified)
            page.say(
                f"With a new {split}, balanced accuracy changes by {change.mean():+.1f} points on average, "
                f"and by {change.min():+.1f} at worst ({page.plain(change.idxmin())})."
            )
        else:
            page.say(
                f"No {split} could be held out, because the corpus does not identify enough of them."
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
# test for *arbitrary* classes of phones, of the same sizes. A real feature should carry over to new phones better
# than an arbitrary list does.

# %%
by_class = recalls.groupby(
    ["group", "feature", "has_feature"], sort=False
).recall.mean()
by_class.groupby(["group", "feature"], sort=False).mean().to_frame("mean recall").head(
    4
)

# %% tags=["hide-input"]
for dataset in study.having("classes"):
    where = page.plain(dataset.title)
    summary = study.results("held out", dataset).query("split == 'phone'")
    recalls = study.results("recalls", dataset).query("classifier == 'svm'")
    if len(recalls):
        names = plots_classes.feature_names(recalls)
        figure, axes = plots.panels(names.unique(), 2, 1.6, sharey=True)
        for ax, (_, rows) in zip(axes, recalls.groupby(names, sort=False), strict=True):
            for side, label, shade in (
                (True, "with the feature", style.CLASSIFIERS["svm"][1]),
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
            f"""How often each phone of {where} is put in its right class, by an SVM that never heard it. Each
            training set has {unseen_phones.PER_CLASS} tokens of each class, drawn at random.""",
            alt="For each feature, a bar for the recall of each held-out phone.",
        )

    svm = summary.query("classifier == 'svm'")
    shown = {
        "feature": plots_classes.feature_names(svm),
        "mean recall": svm.phone_recall.map(page.percent),
        "arbitrary classes": svm.baseline.map(page.percent),
        "how many": svm.assignments.astype("Int64"),
        "p": svm.p_value.map(page.p_text),
        "note": svm.note,
    }
    page.table(
        pd.DataFrame(shown),
        "unseen-phones",
        "The SVM on held-out phones, in %. The CSV has the tree too.",
        summary,
    )
    if svm.p_value.notna().any():
        page.say(f"""
        At p ≤ 0.05, {page.listing(shown["feature"][svm.p_value <= 0.05], "no feature")} carried over to new phones
        better than arbitrary classes did. These p-values are not corrected for their number, and they are coarse: with
        n arbitrary classes none can fall below 1 / (n + 1), so few if any would survive a correction. A low recall may
        also mean that a phone is not pronounced as its label
        says.
        """)

# %% [markdown] tags=["if-default"]
# ## What do the paper's class ratios imply?
#
# {cite:t}`kisler2013` give the ratio of the two classes for each feature. That is enough to work out their baselines,
# and something about their corpus.

# %% tags=["if-default", "hide-input"]
paper = published.kisler_tables().query("group == 'consonants' and n_features == 15")
ratio = paper.groupby("feature").class_ratio.first()

# %% tags=["if-default"]
always_no = 1 / (1 + ratio["LAB"])
share_of_h = 1 / (1 + ratio["voiced"])  # [h] is the only phone that is not voiced

# %% tags=["if-default", "remove-input"]
filled = share_of_h * (1 + ratio[["cons", "voiced", "nas"]])  # [h] is minus for these
filled["cont"] = share_of_h * (1 + 1 / ratio["cont"])
labial = paper.query("feature == 'LAB'").accuracy
consonants = first.inventories["corpus"].counts[
    list(first.targets["consonants", "voiced"])
]
page.say(f"""
Always answering "not labial" would score {always_no:.1%} on their consonants. They report {labial.max():.2%} and
{labial.min():.2%}, so that result gives no evidence that LAB was recognised.

[h] must be {share_of_h:.0%} of their consonant tokens, against {consonants.get("h", 0) / consonants.sum():.1%} in
EmoDB. It is then at least {filled.min():.0%} of its class for each of *cons*, *voiced*, *cont* and *nas*. So all
four tasks
largely become "is this [h]?", which may explain why they share their three best measures.

Why so much [h]? The Kiel Corpus labels the release of a plosive as `-h`, and those releases may have been counted.
**That is a conjecture**, which cannot be checked without the corpus.
""")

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
