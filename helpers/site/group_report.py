"""What the chapter "Does a feature change with the speaker's state?" says of rows of ``comparison.csv``."""

import pandas as pd

from helpers.analysis.comparison import CONSISTENCY, CUE, DIRECTION
from helpers.analysis.significance import ALPHA, MIN_SPEAKERS
from helpers.site import page, plots_groups

MOST_SHOWN = 12


def _differences(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of consistencies or cues, as they are shown."""
    return pd.DataFrame(
        {
            "first group": rows.in_first.map(page.figures),
            "second group": rows.in_second.map(page.figures),
            "difference": rows.difference.map(page.figures),
            "95% interval": [
                f"{page.figures(low)} to {page.figures(high)}" if low < high else ""
                for low, high in zip(rows.ci_low, rows.ci_high, strict=True)
            ],
            "Holm": rows.p_holm.map(page.p_text).mask(rows.note.str.contains("noise"), "too noisy"),
        }
    )


def overview(table: pd.DataFrame, title: str) -> None:
    groups = table.first_group + " : " + table.second_group
    table, several = table.assign(groups=groups), groups.nunique() > 1
    measured = f"all {table.measure[table.quantity == CUE].nunique()} measures of {page.plain(title)}"
    directions = table[table.quantity == DIRECTION].dropna(subset="between")
    if len(directions):
        usual = "voice" if (directions.contrast == "voice").any() else directions.contrast.iloc[0]
        shown = directions[directions.contrast == usual].nsmallest(30, "difference") if several else directions
        what, whom = f"*{page.plain(usual)}*", "each two groups"
        if not several:
            what, whom = "each contrast", page.listing(table.iloc[0][["first_group", "second_group"]])
        page.figure(
            plots_groups.directions(shown, shown.groups if several else shown.contrast),
            "directions",
            f"The direction of {what} in {measured}, for {whom}. Only one that differs after the correction is filled.",
            alt="Dots for the cosine between two groups, each joined to a mark for the cosine within a group.",
        )
    tests = table.groupby("quantity", sort=False).p_holm.agg(made="count", found=lambda p: (p <= ALPHA).sum())
    if not tests.made.any():
        page.say(
            f"Nothing was tested, because each comparison has a group with fewer than {MIN_SPEAKERS} known speakers."
        )
    else:
        counts = {
            name: f"{row.found:,} of {row.made:,}"
            for name, row in tests.reindex([DIRECTION, CONSISTENCY, CUE], fill_value=0).iterrows()
        }
        page.say(f"""
        After the correction, {counts[DIRECTION]} directions differ, {counts[CONSISTENCY]} consistencies, and
        {counts[CUE]} effects of a cue.
        """)
        differing = directions[directions.p_holm <= ALPHA].head(MOST_SHOWN)
        if several and len(differing):
            page.say(f"The directions are those of {page.listing(differing.contrast + ' (' + differing.groups + ')')}.")
    for quantity, caption in ((CONSISTENCY, f"Consistency in {measured}"), (CUE, "The effects of single measures")):
        rows = (
            table[table.quantity == quantity]
            .dropna(subset="difference")
            .sort_values("p_value", kind="stable")
            .head(MOST_SHOWN)
        )
        names = rows[["contrast", *(["name"] if quantity == CUE else []), "groups"]].rename(columns={"name": "cue"})
        if len(rows):
            page.table(
                names.join(_differences(rows)),
                f"groups-{quantity}",
                f"{caption}, in two groups, with the lowest p-values first. The intervals are uncorrected.",
                rows,
            )


def two_groups(table: pd.DataFrame, title: str) -> None:
    """Of voice, in the eight cues."""
    direction, rows = table.iloc[0], table[table.quantity != DIRECTION]
    shown = _differences(rows).rename(
        columns={"first group": direction.first_group, "second group": direction.second_group}
    )
    shown.insert(0, "quantity", rows.name.where(rows.quantity == CUE, rows.quantity))
    caption = f"""{direction.contrast.capitalize()} in {title}, in the eight cues. A cue's effect is voiced less
    voiceless, in seconds for durations and in Hz for frequencies."""
    page.table(shown, "two-groups", caption, table)
    cues, p_holm = rows[rows.quantity == CUE], direction.p_holm
    page.say(f"""
    In these cues, the cosine between the two directions is {direction["between"]:.2f}, against {direction.within:.2f}
    within a group. The test {"finds" if p_holm <= ALPHA else "does not find"} them different
    (p {"= " * int(p_holm >= 0.001)}{page.p_text(p_holm)}). Of {len(cues)} cues,
    {(cues.in_first * cues.in_second > 0).sum()} have an effect of the same sign in both. After the correction,
    {page.either("the size of the effect differs for …", cues.name[cues.p_holm <= ALPHA], "no effect differs in size")}.
    """)
