# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Groups
#
# Do groups of tokens make a contrast in the same way? We compare three things:
#
# - A cue's *effect* is its mean in the first phones of the pairs less its mean in the second, as in b–p.
# - The *direction* is the way in which all the measures change together.
# - *Consistency* is how alike that change is from one pair to the next, where 1 is identical.
#
# The tests are over speakers, and need five in each group.

# %% tags=["parameters"]
# Parameters
source = "user"  # The dataset's name
dataset = {}  # Its files, how to read them, and the column to group by
seed = 0  # For every random choice

# %% tags=["remove-cell"]
import warnings

import pandas as pd

from helpers.analysis.comparison import groups_of
from helpers.analysis.significance import ALPHA, MIN_SPEAKERS
from helpers.site import notebook, page, plots_groups, privacy, report_page
from helpers.site.report_page import amount, by_input, place

report_page.start("groups", source, dataset, seed=seed)
warnings.filterwarnings("ignore", "Left out, since no pair")  # the page says so

# %%
import helpers

data = helpers.read_dataset(source, seed=seed, **dataset)
token_sets = [each for each in data.token_sets if each.has_groups]

in_all, in_cues = {}, {}
for each in token_sets:
    pairs, phones = each.inventory.contrasts, each.inventory.phones
    options = {"by": data.by, "contrasts": pairs, "phones": phones, "seed": seed}
    in_all[each.input] = helpers.compare(each.all_measures, each.labels, **options)
    if each.cues is not None:
        in_cues[each.input] = helpers.compare(each.cues, each.labels, **options)

# %% tags=["remove-cell"]
MOST_LISTED, MOST_ROWS = 6, 40
notebook.save("comparison", by_input(in_all))
whole, leading, is_numbered, shown_as = {}, {}, {}, {}
for each in token_sets:
    name = each.input
    names = privacy.shown_groups(each.labels, groups_of(each.labels, data.by))
    shown_as[name] = names
    is_numbered[name] = list(names) != list(names.values())
    for tables, rows in ((whole, in_all), (leading, in_all | in_cues)):
        rows = rows[name].replace({"first_group": names, "second_group": names})
        tables[name] = report_page.measure_names(rows, name)


def left_out(rows: pd.DataFrame, name: str) -> str:
    """Say which groups and contrasts had no part in any test."""
    [each] = (each for each in token_sets if each.input == name)
    tested, sides = rows.dropna(subset="p_holm"), ["first_group", "second_group"]
    groups = sorted({*rows[sides].stack()} - {*tested[sides].stack()})
    absent = sorted({*shown_as[name].values()} - {*rows[sides].stack()})
    contrasts = each.inventory.contrasts.contrast.drop_duplicates()
    lost = contrasts[~contrasts.isin(rows.contrast)]
    few = (
        f"A test needs {MIN_SPEAKERS} known speakers in a group, so we only describe …."
    )
    numbered = """A group that could be a speaker or a recording is shown by its number in alphabetical order, and
    `results/comparison.csv` has its name."""
    return f"""{page.either(few, groups, "")} {page.either("No pair of … is spoken in every group.", lost, "")}
    {page.either("Too few speakers of … have both phones of any pair, so we leave that out.", absent, "")}
    {numbered if is_numbered[name] else ""}""".strip()


def stated(row: tuple, name: str) -> str:
    first, second = page.plain(row.first_group), page.plain(row.second_group)
    contrast = f"**{page.plain(row.contrast)}:**"
    if row.quantity == "direction":
        return f"""- {contrast} the direction. The cosine between *{first}* and *{second}* is {row.between:.2f}, and
        that within a group {row.within:.2f}, where 1 is the same direction."""
    sizes = [amount(size, row.measure, name) for size in (row.in_first, row.in_second)]
    what = "the consistency"
    if row.quantity == "cue":
        [each] = (each for each in token_sets if each.input == name)
        known = report_page.phones_with(each.all_measures[row.measure], each.labels)
        pairs = row.minimal_pairs.split()
        pair = page.plain(max(pairs, key=lambda pair: known >= {*pair.split("–")}))
        what = f"the effect of {page.plain(row.name)}, in pairs such as {pair},"
    return f"- {contrast} {what} is {sizes[0]} for *{first}* and {sizes[1]} for *{second}*."


# %% [markdown]
# ## Do the groups differ?

# %% tags=["remove-input", "finding"]
for name, rows in leading.items():
    groups = sorted({*rows.first_group, *rows.second_group})
    cues = page.counted(
        rows.measure[rows.quantity == "cue"].nunique(),
        "phonetic cue" if name in in_cues else "measure",
    )
    tested = rows.dropna(subset="p_holm").sort_values("p_value", kind="stable")
    differing = tested[tested.p_holm <= ALPHA]
    opening = f"""We divided {place(name)} by {page.plain(rows.by.iloc[0])}, into {page.listing(groups)}, and compared
    {page.counted(rows.contrast.nunique(), "contrast")} in {cues}."""
    if tested.empty:
        page.say(f"{opening} Nothing was tested.")
    elif differing.empty:
        page.say(f"""
        {opening} None of the {len(tested):,} tests finds a difference, once we correct for their number. That does not
        show that the groups are alike: the intervals say how large a difference could have been missed. The nearest
        to a difference is:
        """)
        page.say(stated(next(tested.itertuples()), name))
    else:
        page.say(f"""
        {opening} We find a difference in {len(differing):,} of the {len(tested):,} tests, after correcting for their
        number{f". The {MOST_LISTED} clearest are" if len(differing) > MOST_LISTED else ""}:
        """)
        page.say(
            "\n".join(
                stated(row, name) for row in differing.head(MOST_LISTED).itertuples()
            )
        )
    if name in in_cues and (tests := whole[name].p_holm.count()):
        differing = whole[name].query("p_holm <= @ALPHA").sort_values("p_value")
        page.say(f"""
        In a wider search, over all {whole[name].measure.nunique() - 1} measures, we find a difference in
        {len(differing) or "none"} of {tests:,} tests.{" The clearest is:" * (len(differing) > 0)}
        """)
        for row in differing.head(1).itertuples():
            page.say(stated(row, name))
    if remarks := left_out(rows, name):
        page.say(remarks)

# %% tags=["remove-input"]
for name, rows in leading.items():
    between = rows.first_group + " : " + rows.second_group
    several = between.nunique() > 1
    rows = rows.assign(groups=between)
    for quantity, caption in {
        "cue": "The effect of each cue",
        "consistency": "Consistency, corrected for noise,",
    }.items():
        own = rows[rows.quantity == quantity].dropna(subset="difference")
        caption += f" in two groups of {place(name)}. The intervals are not corrected for their number."
        if quantity == "consistency":
            own = own.dropna(subset="p_holm")
            caption += """ The correction can carry a value past 1. It fails with few speakers or much noise, and such
            comparisons are not shown."""
        if own.empty:
            continue
        if len(own) > MOST_ROWS:
            caption += f" These {MOST_ROWS} have the lowest p-values of {len(own):,}."
        top = own.sort_values("p_value", kind="stable").head(MOST_ROWS).sort_index()
        top = top.sort_values(
            "minimal_pairs", key=lambda pairs: -pairs.str.count(" "), kind="stable"
        )
        amounts = {
            column: [
                amount(*pair, name)
                for pair in zip(top[column].fillna(0), top.measure, strict=True)
            ]
            for column in ("in_first", "in_second", "ci_low", "ci_high")
        }
        first, second = (
            ("first", "second") if several else between.iloc[0].split(" : ", 1)
        )
        shown = top[
            ["contrast", *["name"] * (quantity == "cue"), *["groups"] * several]
        ]
        shown = shown.rename(columns={"name": "cue"})
        shown[f"in {first}"], shown[f"in {second}"] = (
            amounts["in_first"],
            amounts["in_second"],
        )
        if top.p_holm.notna().any():
            limits = pd.Series(
                map("{} to {}".format, amounts["ci_low"], amounts["ci_high"]), top.index
            )
            shown["95% interval of the difference"] = limits.where(top.ci_low.notna())
            shown["corrected p"] = top.p_holm.map(page.p_text)
        page.table(shown, f"groups-{quantity}", caption, own.drop(columns="groups"))
    directions = rows[rows.quantity == "direction"].dropna(subset="between")
    if len(directions := directions.nsmallest(30, "difference").sort_index()):
        names = directions.contrast + (", " + directions.groups if several else "")
        page.figure(
            plots_groups.directions(directions, names),
            "directions",
            f"""How alike the directions of two groups are in {place(name)}, beside how alike two halves of one group's
            speakers are. A dot is filled if they differ after the correction. At most the 30 widest gaps are shown.""",
            alt="Dots for the cosine between two groups, each joined to a mark for the cosine within a group.",
        )
    if name in in_cues and whole[name].p_holm.count():
        page.say("""
        This page corrects for the tests of the phonetic cues alone. `results/comparison.csv` has all the measures, so
        its corrected p-values are higher. To compare only some measures, name them with `-p columns`.
        """)

# %% [markdown]
# A difference between groups need not come from what names them. They may also differ in their words, or in how they
# were recorded.
