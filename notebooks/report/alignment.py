# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Alignment
#
# Does a feature change every phone in the same way? We subtract the vector of one phone from that of its partner, as
# in b–p and d–t, and ask whether these differences point in one direction. The method builds on {cite:t}`dunbar2015`.

# %% tags=["parameters"]
# Parameters
source = "user"  # The dataset's name
dataset = {}  # Its files, and how to read them
permutations = 9999  # Random rotations, for each test against chance
resamples = 1000  # Of the speakers, for each interval
seed = 0  # For every random choice

# %% tags=["remove-cell"]
import pandas as pd

from helpers.analysis.scores import in_family
from helpers.analysis.significance import ABOVE, MIN_PAIRS, NOT_ABOVE, NOT_TESTABLE
from helpers.site import notebook, page, report_page
from helpers.site.report_page import place, with_sizes

report_page.start(
    "alignment",
    source,
    dataset,
    permutations=permutations,
    resamples=resamples,
    seed=seed,
)

# %%
import helpers

data = helpers.read_dataset(source, seed=seed, **dataset)
scored = [each for each in data.representations.values() if len(each.contrasts)]

scores = {}
for each in scored:
    scores[each.name] = helpers.alignment(
        each.table,  # one row per phone
        each.contrasts,
        permutations,
        seed,
        scaling=each.scaling,
        resamples=resamples,
    )

# %% tags=["remove-cell"]
scores = {
    name: in_family(rows.assign(representation=name), name)
    for name, rows in scores.items()
}
notebook.save("alignment", pd.concat(scores.values()))
of_input = {}  # with the user's own tables first
for each in sorted(scored, key=lambda each: each.name not in data.vectors):
    if scores[each.name].consistency.notna().any():
        of_input.setdefault(each.inventory.input, []).append(each)
MEANINGS = {
    "acoustic": "the average spectrum",
    "phonotactic-factors": "the main patterns among a phone's neighbours",
    "phonotactic-nn": "a neural model of those neighbours",
    "phonotactic-svd": "an SVD of how often each context occurs",
    "phonotactic-svd-boundaries": "that SVD with word boundaries",
    "phonotactic-pmi": "its preference for each adjacent phone",
    "lexicon-factors": "the main patterns among a phone's neighbours within words",
    "lexicon-nn": "a neural model of those neighbours",
    "lexicon-pmi": "its preference for each adjacent phone",
    "lexicon-tier": "the nearest vowel of a vowel, or the nearest consonant of a consonant",
}


def listed(rows: pd.DataFrame, sizes: bool = True) -> str:
    rows = rows.sort_values("consistency", ascending=False)
    names = with_sizes(rows.contrast, rows.consistency) if sizes else rows.contrast
    return page.listing(dict.fromkeys(names), "")


def outcome(rows: pd.DataFrame) -> str:
    """Say what the tests of one representation found, and what they did not."""
    above, others = (listed(rows[rows.verdict == name]) for name in (ABOVE, NOT_ABOVE))
    if above:
        found = f"The pairs differ in a common direction for **{above}**."
        return found + (others and f" That is not shown for {others}.")
    return (
        others
        and f"For {others}, the pairs agree no more clearly than chance would have it."
    )


def in_brief(rows: pd.DataFrame) -> str:
    """Say the same for one of several representations, in a few words."""
    if above := listed(rows[rows.verdict == ABOVE]):
        return f"**{above}**"
    return f"none. The most consistent is {listed(rows.nlargest(1, 'consistency'))}"


def untested(rows: pd.DataFrame, sizes: bool = True) -> str:
    """Say which contrasts have a score but no test, and why."""
    is_few, is_untestable = rows.pairs < MIN_PAIRS, rows.verdict == NOT_TESTABLE
    reasons = {
        "The tests are turned off, so we only describe {}.": rows.verdict == "",
        "Two pairs are too few to test {}.": is_untestable & is_few,
        "A test of {} could not have passed, as a note explains.": is_untestable
        & ~is_few,
    }
    return " ".join(
        sentence.format(listed(rows[chosen], sizes))
        for sentence, chosen in reasons.items()
        if chosen.any()
    )


# %% [markdown]
# ## Does each contrast keep one direction?
#
# A number in brackets is the *consistency*: the mean cosine between the differences of a contrast's pairs. It is 1 if
# all point the same way, and about 0 if they point anywhere.

# %% tags=["remove-input", "finding"]
for name, members in of_input.items():
    rows = pd.concat(scores[each.name] for each in members).dropna(subset="consistency")
    tested = rows[rows.verdict.isin([ABOVE, NOT_ABOVE])]
    verb, counted = ("tested", tested) if len(tested) else ("scored", rows)
    opening = f"""We {verb} {page.counted(counted.contrast.nunique(), "contrast")} among the {len(members[0].table)}
    phones of {place(name)}"""
    if len(members) == 1:
        where = "" if name in data.vectors else f", in {MEANINGS[members[0].name]}"
        page.say(f"{opening}{where}. {outcome(rows)} {untested(rows)}")
    elif tested.empty:
        page.say(f"{opening}, in {len(members)} ways. {untested(rows, sizes=False)}")
    else:
        page.say(f"""
        {opening}: {page.listing(tested.contrast.unique())}. Each phone is described in {len(members)} ways, and in each
        we list the contrasts whose pairs differ in a common direction.
        """)
        by_model = rows.groupby("representation", sort=False)
        lines = (
            f"- By {MEANINGS[key]} (*{key}*): {in_brief(own)}." for key, own in by_model
        )
        page.say("\n".join(lines))
        page.say(f"""
        Each way is a separate chance to pass, so a contrast that only one of them finds is weak evidence.
        {untested(rows, sizes=False)}
        """)
    unscored = scores[members[0].name].query("consistency.isna()").contrast
    if len(unscored):
        page.say(
            f"There is no score for {page.listing(unscored)}, for want of two pairs in these data."
        )
    if len(missed := tested[tested.verdict == NOT_ABOVE]):
        pairs = " to ".join(map(str, sorted({missed.pairs.min(), missed.pairs.max()})))
        page.say(f"""
        A miss does not show that a feature is absent. These rest on {pairs} pairs, and with so few the test can miss
        even a high consistency.
        """)

# %% tags=["remove-input"]
for name, members in of_input.items():
    rows = pd.concat(scores[each.name] for each in members)
    page.figure(
        helpers.plot_alignment(rows),
        "consistency",
        f"Consistency in {place(name)}. {page.interval_note(rows)}",
        alt="A dot for the consistency of each contrast, in front of a grey band that shows chance.",
    )
    for each in members:
        rows = scores[each.name]
        limits = map(page.span, rows.consistency_low, rows.consistency_high)
        shown = {
            "contrast": rows.contrast,
            "pairs": rows.pairs,
            "consistency": rows.consistency,
            "95% interval": pd.Series(limits, rows.index).where(
                rows.consistency_low.notna()
            ),
            "wrong partners": rows.wrong_partners,
            "AUC": rows.auc,
            "corrected p": rows.p_holm.map(page.p_text, na_action="ignore"),
            "verdict": rows.verdict.where(rows.verdict != ""),
        }
        caption = f"The scores of *{page.plain(each.name)}*."
        page.table(
            pd.DataFrame(shown).dropna(axis=1, how="all"), "scores", caption, rows
        )

page.say("""
*Above chance* shows that a contrast's two classes of phones differ in a common direction. That the differences are
parallel shows in the size of the consistency, and in its lead over *wrong partners*: the consistency when each phone is
paired with another's partner. *AUC* is the score of Dunbar et al., which asks whether a contrast's differences are more
like each other than like those of other contrasts.
""")
notes = pd.concat(scores.values()).assign(note=lambda rows: rows.note.str.split("; "))
notes = notes.explode("note").query(
    f"note not in ['', 'a test needs {MIN_PAIRS} pairs']"
)
notes = notes[~notes.note.str.startswith("lost reference")]
if len(notes):
    notes = notes.groupby(["contrast", "note"], sort=False).representation.agg(
        ", ".join
    )
    page.table(notes.rename("in").reset_index(), "notes", "Notes on the scores.")

# %% [markdown]
# ## Would other choices change the scores?
#
# Some choices have no right answer, such as which phones to scale the vectors over. We vary one at a time.

# %%
first = next(each for each in scored if each.inventory.scorable)
varied = helpers.sensitivity(
    first.table, first.contrasts, stops=data.stops, scaling=first.scaling
)

# %% tags=["remove-input"]
varied.insert(0, "representation", first.name)
notebook.save("sensitivity", varied)
by_choice = varied.groupby(["choice", "contrast"], sort=False)[["consistency", "auc"]]
moved = (by_choice.max() - by_choice.min()).groupby("choice", sort=False).max()
options = varied.groupby("choice").option.unique().map(", ".join)
page.table(
    moved.rename(columns={"auc": "AUC"}).assign(options=options).reset_index(),
    "choices",
    f"The most that each choice moves any score of *{page.plain(first.name)}*.",
    varied,
)
