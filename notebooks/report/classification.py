# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Cues and classification
#
# Which measures go with a feature, and can the feature be recognised in a single token? The methods are those of
# {cite:t}`kisler2013`.

# %% tags=["parameters"]
# Parameters
source = "user"  # The dataset's name
dataset = {}  # Its files, and how to read them
folds = 10  # Of the cross-validation
assignments = 1999  # The most arbitrary classes of phones
resamples = 1000  # Of the speakers, for each interval
seed = 0  # For every random choice

# %% tags=["remove-cell"]
import pandas as pd

from helpers.analysis.significance import ALPHA
from helpers.site import notebook, page, plots_classes, report_page
from helpers.site.report_page import amount, by_input, place, with_sizes

report_page.start(
    "classification",
    source,
    dataset,
    folds=folds,
    assignments=assignments,
    resamples=resamples,
    seed=seed,
)

# %% [markdown]
# ## Which measure goes with each feature?
#
# Each feature divides the tokens into those that have it and those that lack it. We correlate every measure with that
# division. The correlation *r* runs from −1 to 1, and is positive if the measure is higher with the feature.

# %%
import helpers

data = helpers.read_dataset(source, seed=seed, **dataset)
token_sets = [each for each in data.token_sets if each.has_classes]

rankings = {}
for each in token_sets:
    classes = {"features": each.features, "phones": each.phones}
    rankings[each.input] = helpers.rank(
        each.all_measures, each.labels, min_class_size=folds, **classes
    )

# %% tags=["remove-cell"]
# The eight cues of a corpus have a file of their own, apart from its other measures.
parts = {"cues": {}, "ranking": {}}
for each in token_sets:
    rows = rankings[each.input]
    is_cue = ~rows.measure.isin(each.measures.columns)
    for name, own in {"cues": rows[is_cue], "ranking": rows[~is_cue]}.items():
        ranks = own.groupby(["group", "feature", "selector"]).cumcount() + 1
        parts[name] |= {each.input: own.assign(rank=ranks)} if len(own) else {}
for name, tables in parts.items():
    if tables:
        notebook.save(name, by_input(tables))


def some_phones(phones: pd.Index) -> str:
    shown = [*phones[:5], *["…"] * (len(phones) > 5)]
    return page.plain("[" + "\N{NO-BREAK SPACE}".join(shown) + "]")


def best(kind: str, name: str, count: int) -> pd.DataFrame:
    ranking = report_page.measure_names(parts[kind][name], name)
    rows = ranking[(ranking.selector == "correlation") & (ranking["rank"] <= count)]
    return rows.assign(
        title=plots_classes.feature_names(rows), r=rows.sign * rows.score
    )


# %% tags=["remove-input", "finding"]
for each in token_sets:
    has_cues = each.input in parts["cues"]
    others = best("ranking", each.input, 1).set_index("title")
    leaders = best("cues", each.input, 1) if has_cues else others.reset_index()
    lines = []
    for row in leaders.sort_values("score", ascending=False).itertuples():
        sides = pd.Series(each.targets[row.group, row.feature])
        n_tokens = each.labels.phone.isin(sides.index).sum()
        known = report_page.phones_with(each.all_measures[row.measure], each.labels)
        sides = sides[sides.index.isin(known)]
        means = [
            f"{amount(mean, row.measure, each.input)} in {some_phones(sides.index[sides == side])}"
            for mean, side in ((row.mean_with, True), (row.mean_without, False))
        ]
        line = (
            f"- **{page.plain(row.title)}:** {page.plain(row.name)} (r = {row.r:.2f})"
        )
        line += f", with a mean of {means[0]} and {means[1]}"
        if row.n_tokens < 0.9 * n_tokens:
            line += f", over the {row.n_tokens:,} tokens that have it"
        if others.score.get(row.title, 0) > row.score + 0.02:
            rival = others.loc[row.title]
            line += f". Of the other measures, {page.plain(rival['name'])} does better (r = {rival.r:.2f})"
        lines.append(f"{line}.")
    measured = page.counted(each.measures.shape[1], "measure")
    if has_cues:
        measured = f"the phonetic cues, such as durations and voicing, and {each.measures.shape[1]} other measures"
    page.say(f"""
    In {place(each.input)} we ranked {measured}. This describes the data, and is no test.
    The {"cue" if has_cues else "measure"} that goes most closely with each feature is:
    """)
    page.say("\n".join(lines))

# %% tags=["remove-input"]
for each in token_sets:
    for kind, what in {"cues": "phonetic cues", "ranking": "measures"}.items():
        if each.input in parts[kind]:
            top = best(kind, each.input, 3)
            shown = {
                "feature": top.title.where(top["rank"] == 1, " "),
                "measure": top.name,
                "r": top.r,
            }
            for side in ("with", "without"):
                values = zip(top[f"mean_{side}"], top.measure, strict=True)
                shown[f"mean {side}"] = [amount(*own, each.input) for own in values]
            if kind == "ranking" and each.cues is not None:
                what = f"of the {each.measures.shape[1]} measures at a token's midpoint"
            page.table(
                pd.DataFrame(shown).assign(tokens=top.n_tokens),
                kind,
                f"The three best {what} for each feature, in {place(each.input)}.",
                parts[kind][each.input],
            )
    if each.input == "corpus" and "release_duration" in each.all_measures:
        if each.all_measures.release_duration.notna().any():
            page.say("""
            *Release duration* runs from a stop's burst to the end of its label. Where the label ends as voicing begins,
            as it usually does before a vowel, this is the voice onset time (VOT). Unlike VOT it is never negative:
            voicing during the closure shows in the *voiced share* instead.
            """)
        else:
            page.say("""
            These labels mark no release within a stop. So there is no *release duration*, which is the cue that would
            stand for voice onset time (VOT).
            """)
    if each.cues is not None:
        page.say("""
        The classifiers below get the measures at the midpoint. To give them the cues, or any other choice, name those
        as in `-p columns duration,voiced_share,F1`.
        """)
    classes = [
        (
            *target,
            " ".join(phone for phone in sides if sides[phone]),
            " ".join(phone for phone in sides if not sides[phone]),
        )
        for target, sides in each.targets.items()
    ]
    classes = pd.DataFrame(classes, columns=["group", "feature", "with", "without"])
    classes["feature"] = plots_classes.feature_names(classes)
    origin = {"chart": "the IPA chart", "user": "your feature table"}
    page.table(
        classes.drop(columns="group"),
        "classes",
        f"""The two classes of each feature in {place(each.input)}. They come from
        {origin.get(each.classes.name, "the tables of Kisler and Reichel")}.""",
    )

# %% [markdown]
# A correlation with a rare class is small even if the measure separates that class well, so compare the measures within
# one feature.
#
# ## Can each feature be recognised in a new token?
#
# A classifier learns from the best measures of some tokens, and is tested on the rest. We hold out random tokens, then
# whole speakers and whole sentences where those are known, and at last one phone at a time. *Balanced accuracy* is the
# mean of the two classes' own accuracies, so that guessing gives 50%.

# %%
results, held_out, recalls = {}, {}, {}
for each in token_sets:
    tokens = each.measures, each.labels
    classes = {"features": each.features, "phones": each.phones}
    options = {"folds": folds, "resamples": resamples, "seed": seed, **classes}
    results[each.input] = helpers.classify(
        *tokens,
        "stratified",
        selectors=["correlation", "oner"],
        sizes=[3, 15, "all"],
        **options,
    )
    sizes = [1, 3, 15] if each.cues is None else [15]
    held_out[each.input] = [
        helpers.classify(*tokens, split, sizes=sizes, **options)
        for split in each.known_splits
    ] + [helpers.classify(*tokens, "phone", assignments=assignments, **options)]
    recalls[each.input] = helpers.phone_recalls(
        *tokens, min_class_size=folds, **classes
    )

# %% tags=["remove-cell"]
held_out = {name: pd.concat(own, ignore_index=True) for name, own in held_out.items()}
notebook.save("classification", by_input(results))
notebook.save("classification", by_input(held_out))
notebook.save("recalls", by_input(recalls))

everything, weighted = {}, {}
for name, rows in results.items():
    rows = pd.concat([rows, held_out[name]], ignore_index=True)
    everything[name] = rows = rows.assign(title=plots_classes.feature_names(rows))
    weighted[name] = rows.query(
        "classifier == 'svm-weighted' and selector == 'correlation' and accuracy.notna()"
    )

# %% tags=["remove-input", "finding"]
for each in token_sets:
    usual = weighted[each.input].query("n_features == @each.usual")
    if usual.empty:
        page.say(f"In {place(each.input)}, no feature has enough tokens to classify.")
        continue
    split = "speaker" if (usual.split == "speaker").any() else "stratified"
    rows = usual[usual.split == split].sort_values("balanced_accuracy")[::-1]
    tested_on = "speakers that it has never heard"
    if split == "stratified":
        tested_on = "new tokens, since no speaker could be held out"
    sizes = with_sizes(rows.title, rows.balanced_accuracy, ".0%")
    unclear = rows.title[rows.balanced_low <= 0.5]
    given = page.counted(each.usual, "measure")
    if each.usual < each.measures.shape[1]:
        given = f"best {each.usual} of the {each.measures.shape[1]} measures"
    page.say(f"""
    We trained a classifier on the {given} of {place(each.input)}, and tested it on {tested_on}. On a scale where
    guessing gives 50%, these are its scores: {page.listing(sizes)}.
    {page.either("For …, the 95% interval over speakers does not lie above 50%.", unclear, "")}
    """)
    failed = everything[each.input].query("split == @split and accuracy.isna()")
    for note, own in failed.drop_duplicates("title").groupby("note"):
        reason = note.removeprefix("not testable: ")
        page.say(f"We could not test {page.listing(own.title)}: {reason}.")
    unseen = everything[each.input].query("split == 'phone' and p_holm.notna()")
    if unseen.empty:
        continue
    carried = unseen[unseen.p_holm <= ALPHA]
    tests = unseen.groupby("group").p_holm.transform("size")
    hopeless = (unseen.p_holm > ALPHA) & (tests / (unseen.assignments + 1) > ALPHA)
    opening = "A classifier may only have memorised the phones, without learning what they share."
    is_capped = (hopeless & (unseen.assignments == assignments)).any()
    cause = "`assignments` is too low" if is_capped else "there are too few phones"
    if hopeless.all():
        page.say(f"{opening} We cannot rule that out, because {cause}.")
        continue
    outcome = page.either(
        "For …, it does better than with arbitrary classes of phones.",
        with_sizes(carried.title, carried.phone_recall, ".0%"),
        "For none does it clearly do better than with arbitrary classes of phones.",
    )
    if len(carried) < len(unseen):
        outcome += " A feature that fails this hard test may still be real."
    page.say(f"""
    {opening} So we also tested {page.counted(len(unseen), "feature")} on phones that it has never heard. {outcome}
    {page.either(f"For …, it could hardly pass, because {cause}.", unseen.title[hopeless], "")}
    """)

# %% tags=["remove-input"]
for each in token_sets:
    rows, where = everything[each.input], place(each.input)
    usual = weighted[each.input].query("n_features == @each.usual")
    unseen = rows.query("split == 'phone'")
    if len(usual):
        page.figure(
            helpers.plot_classification(usual),
            "accuracy",
            f"""A support vector machine (SVM) that weighs both classes alike, on {page.counted(each.usual, "measure")}
            of {where}, in up to {folds} folds. {page.interval_note(usual)} `results/classification.csv` also has the
            two classifiers of Kisler and Reichel.""",
            alt="Balanced accuracy for each feature, with one panel for each kind of held-out tokens.",
        )
    fewer = weighted[each.input].query("split == 'speaker' and n_features <= 3")
    if len(fewer):
        cells = fewer.chosen + " (" + fewer.balanced_accuracy.map(page.percent) + ")"
        keys = [fewer.title.rename("feature"), "best " + fewer.n_features.astype(str)]
        page.table(
            cells.groupby(keys, sort=False).first().unstack(sort=False).reset_index(),
            "few-measures",
            "The measures that most folds chose, with the balanced accuracy that they give for new speakers, in %.",
            fewer.drop(columns="title"),
        )
    shown = {
        "feature": unseen.title,
        "recall": unseen.phone_recall.map(page.percent),
        "arbitrary classes": unseen.baseline.map(page.percent),
        "how many": unseen.assignments.astype("Int64"),
        "corrected p": unseen.p_holm.map(page.p_text),
    }
    shown |= {"note": unseen.note} if unseen.note.any() else {}
    page.table(
        pd.DataFrame(shown),
        "new-phones",
        f"""Each phone of {where} is held out in turn, and classed by a linear discriminant. Recall is the share of its
        tokens that get the right class, in %, as a mean over phones and classes. It is compared with the recall for
        other ways to divide the same phones. The full data give each phone's recall.""",
        recalls[each.input],
    )
