"""The claims of Dunbar et al. (2015), beside rows of ``alignment.csv``."""

from collections.abc import Iterator

import pandas as pd

from helpers import published
from helpers.analysis import significance
from helpers.analysis.significance import ABOVE, ALPHA, NOT_ABOVE
from helpers.study.verdicts import Claim, Evidence, as_table, verdict
from helpers.wording import how_many, p_text, span

MANNER, PLACE = ["nasal", "continuant"], ["coronal-dorsal", "coronal-labial", "labial-dorsal"]
MODELS = ["phonotactic-nn", "phonotactic-svd"]
NEGLIGIBLE = 0.2  # a consistency that is too low to count as a direction
_ABSENT = "The authors' tables are absent from this build."
_PRESENT_RULE = "each is above chance"
_ABSENT_RULE = (
    f"the interval of each consistency lies below {NEGLIGIBLE}. These data have no intervals, so it can only fail: "
    "if a contrast is above chance after Holm's correction over the whole claim"
)


def _present(rows: pd.DataFrame) -> Evidence:
    return [{ABOVE: True, NOT_ABOVE: False}.get(found) for found in rows.dropna(subset="p_value").verdict]


def _absent(rows: pd.DataFrame) -> Evidence:
    """Failing a test shows nothing; only a narrow interval does. The tests are corrected over the whole claim."""
    rows = rows.dropna(subset="p_value")
    found = significance.holm(rows.p_value.to_numpy(float)) <= ALPHA
    return [
        False if above else high < NEGLIGIBLE or None for above, high in zip(found, rows.consistency_high, strict=True)
    ]


def _summary(rows: pd.DataFrame) -> str:
    count = how_many((rows.verdict == ABOVE).sum(), len(rows))
    found = f", and the test finds {count}" if rows.p_value.notna().any() else ""
    return f"consistency is {span(rows.consistency.min(), rows.consistency.max())}{found}"


def _figure4(theirs: pd.DataFrame) -> Claim:
    both = theirs.merge(published.figure4(), on=["representation", "contrast"])
    errors = (both.auc_x - both.auc_y).abs()
    result = f"From the authors' tables, we get all {len(both)} to within {errors.max():.7f}." if len(both) else _ABSENT
    return Claim(
        "The scores are those of Figure 4", result, verdict(errors < 1e-6, "reproduced"), "each agrees to six decimals"
    )


def _sound(sound: pd.DataFrame) -> Iterator[Claim]:
    place, others = sound[sound.contrast.isin(PLACE)], sound[~sound.contrast.isin(PLACE)]
    result = f"In LibriSpeech, {_summary(others)}."
    yield Claim("Sound aligns with manner and voice", result, verdict(_present(others)), _PRESENT_RULE)

    lowest = others.ci_low.min()
    evidence = [
        row.ci_high < lowest or (False if row.auc >= others.auc.min() else None)
        for row in place.dropna(subset="auc").itertuples()
    ]
    result = (
        f"In LibriSpeech, the paper's score is {span(place.auc.min(), place.auc.max())} for place, and "
        f"{span(others.auc.min(), others.auc.max())} for manner and voice. It is clearly lower for "
        f"{how_many(evidence.count(True), len(evidence))} contrasts of place. Yet their {_summary(place)}."
    )
    rule = "the interval of each place score lies below those of manner and voice"
    yield Claim("Sound aligns less well with place", result, verdict(evidence), rule)


def _articulation(rows: pd.DataFrame) -> Iterator[Claim]:
    manner, others = rows[rows.contrast.isin(MANNER)], rows[~rows.contrast.isin(MANNER)]
    found, missed = (f"In the authors' table, {_summary(part)}." if len(part) else _ABSENT for part in (others, manner))
    yield Claim(
        "Articulation aligns with place and voice", found, verdict(_present(others), "reproduced"), _PRESENT_RULE
    )
    yield Claim("Articulation does not align with manner", missed, verdict(_absent(manner), "reproduced"), _ABSENT_RULE)


def _distribution(ami: pd.DataFrame, theirs: pd.DataFrame) -> Iterator[Claim]:
    ours, buckeye = (rows[rows.representation.isin(MODELS)] for rows in (ami, theirs))
    result = f"In AMI, {_summary(ours)}." + (f" In the authors' tables, {_summary(buckeye)}." if len(buckeye) else "")
    both = pd.concat([ours, buckeye])
    if both.p_value.notna().any():
        lowest = min(1, both.p_value.min() * len(both))
        result += f" Corrected over all {len(both)} tests, the lowest p is {p_text(lowest)}."
    yield Claim(
        "The phonotactics of running speech hardly align with features", result, verdict(_absent(both)), _ABSENT_RULE
    )

    without, bounded = (ami[ami.representation == f"phonotactic-svd{ending}"] for ending in ("", "-boundaries"))
    outcomes = {frozenset([ABOVE]): True, frozenset([ABOVE, NOT_ABOVE]): False}
    evidence = [
        outcomes.get(frozenset(both)) for both in zip(without.verdict, bounded.verdict, strict=True) if all(both)
    ]
    change = abs(without.consistency.to_numpy() - bounded.consistency).max()
    result = f"In AMI, they move the SVD's consistency by up to {change:.2f}."
    result += " But it finds nothing either way." if evidence and set(evidence) == {None} else ""
    yield Claim("Word boundaries make no difference", result, verdict(evidence), "each contrast is found both ways")


def _low_scores(theirs: pd.DataFrame) -> Claim:
    named = (theirs.representation + " " + theirs.contrast).isin(["acoustic coronal-dorsal", "phonotactic-nn nasal"])
    shares = theirs.p_below[named].dropna()
    result = f"Shuffled phones score as low in {' and '.join(f'{share:.0%}' for share in shares)} of trials."
    result = f"{result} The authors also warn of chance." if len(shares) else "This build does not test it."
    evidence = [share < ALPHA or (None if share <= 0.5 else False) for share in shares]
    rule = "each is below 95% of its shuffles; one above their median goes against it"
    return Claim("Two low scores suggest a negative correlation", result, verdict(evidence, "reproduced"), rule)


def dunbar_claims(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """From our results on the open corpora, and those on the authors' tables, which may be empty."""
    return as_table(
        [
            _figure4(theirs),
            *_sound(ours[ours.source == "librispeech"]),
            *_articulation(theirs[theirs.representation == "articulatory"]),
            *_distribution(ours[ours.source == "ami"], theirs),
            _low_scores(theirs),
        ]
    )
