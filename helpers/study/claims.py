"""The claims of the two papers, beside what the open data say. Each verdict follows from a rule stated with it."""

from collections.abc import Iterator, Sequence

import pandas as pd

from helpers import published
from helpers.analysis.classification import best_measures, overlap, selector_gap
from helpers.analysis.significance import ABOVE, ALPHA, BORDERLINE, NOT_ABOVE
from helpers.wording import p_text, span

Claim = tuple[str, str, str, str]
COLUMNS = ["claim", "our result", "verdict", "replicated if"]
MANNER, PLACE = ["nasal", "continuant"], ["coronal-dorsal", "coronal-labial", "labial-dorsal"]
_BOTH = ["accuracy", "balanced_accuracy"]
_ABSENT = "The authors' tables are absent from this build."


def _verdict(parts: Sequence[bool], holds: str = "replicated") -> str:
    """Borderline if only some parts of a claim hold."""
    return holds if all(parts) else "borderline" if any(parts) else "not replicated"


def _tested(rows: pd.DataFrame, expected: str | Sequence[str], holds: str = "replicated") -> str:
    if rows.empty or rows.p_value.isna().any():
        return "not testable"
    agrees, open_ = rows.verdict == expected, rows.verdict == BORDERLINE
    return _verdict([(agrees & ~open_).all(), (agrees | open_).any()], holds)


def _summary(rows: pd.DataFrame) -> str:
    borderline = (rows.verdict == BORDERLINE).sum()
    tests = f", {(rows.verdict == ABOVE).sum()} of {len(rows)} above chance" if rows.p_value.notna().any() else ""
    return f"{span(rows.auc.min(), rows.auc.max())}{tests}{f', {borderline} borderline' if borderline else ''}"


def _dunbar(ours: pd.DataFrame, theirs: pd.DataFrame) -> Iterator[Claim]:
    both = theirs.merge(published.figure4(), on=["representation", "contrast"])
    error = (both.auc_x - both.auc_y).abs().max()
    result = f"From the authors' tables, all {len(both)} to within {error:.7f}." if len(both) else _ABSENT
    verdict = _verdict([error < 1e-6], "reproduced") if len(both) else "not testable"
    yield "The 24 scores of Figure 4", result, verdict, "all agree to six decimals"

    sound = ours[ours.source == "librispeech"]
    rows = sound[~sound.contrast.isin(PLACE)]
    yield (
        "Sound aligns with manner and voice",
        f"LibriSpeech: {_summary(rows)}.",
        _tested(rows, ABOVE),
        "all beat chance",
    )
    weakest, rows = rows.auc.min(), sound[sound.contrast.isin(PLACE)]
    verdict = "not testable" if rows.auc.isna().any() else _verdict(list(rows.auc < weakest))
    yield (
        "Sound aligns poorly with place",
        f"LibriSpeech: {_summary(rows)}.",
        verdict,
        "each place score is below all manner and voice scores",
    )

    rows = theirs[theirs.representation == "articulatory"]
    manner = rows.contrast.isin(MANNER)
    result = f"Authors' table: {_summary(rows[~manner])}; manner {_summary(rows[manner])}." if len(rows) else _ABSENT
    verdict = _tested(rows, [NOT_ABOVE if is_manner else ABOVE for is_manner in manner], "reproduced")
    yield "Articulation aligns with place and voice, not manner", result, verdict, "just those beat chance"

    ami, buckeye = ours[ours.source == "ami"], theirs[theirs.representation.str.startswith("phonotactic")]
    result = f"AMI: {_summary(ami)}." + (f" Authors' tables: {_summary(buckeye)}." if len(buckeye) else "")
    yield (
        "Phonotactics score little above chance",
        result,
        _tested(pd.concat([ami, buckeye]), NOT_ABOVE),
        "none beats chance",
    )

    without, bounded = (ami[ami.representation == f"phonotactic-svd{ending}"] for ending in ("", "-boundaries"))
    result = f"AMI: scores move by up to {abs(without.auc.to_numpy() - bounded.auc).max():.2f}."
    result += "" if ABOVE in {*without.verdict, *bounded.verdict} else " Neither beats chance, so this is a weak test."
    yield "Word boundaries make no difference", result, _tested(bounded, list(without.verdict)), "no verdict changes"

    low = theirs[
        (theirs.representation + " " + theirs.contrast).isin(["acoustic coronal-dorsal", "phonotactic-nn nasal"])
    ]
    result = f"Authors' tables: p = {' and '.join(map(p_text, low.p_below))}, uncorrected." if len(low) else _ABSENT
    verdict = _verdict(list(low.p_below < ALPHA), "reproduced") if low.p_below.notna().any() else "not testable"
    result += " The authors also warn of chance." if len(low) else ""
    yield "Two low scores suggest a negative correlation", result, verdict, "both have p < 0.05"


def dunbar_claims(alignment: pd.DataFrame, reproduction: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(_dunbar(alignment, reproduction), columns=COLUMNS)


def _kisler(classification: pd.DataFrame, ranking: pd.DataFrame) -> Iterator[Claim]:
    rows = classification[classification.selector == "correlation"]
    rows = rows.assign(kind=rows.group.where(~rows.feature.str.isupper(), "privative " + rows.group))
    best15 = rows[rows.n_features == 15]
    yield (
        "The accuracies of Tables 3 to 5",
        "We do not have the Kiel Corpus.",
        "not testable",
        "",
    )

    both = best15.merge(published.kisler_tables(), on=["group", "feature", "n_features", "classifier"])
    near = ((both.accuracy_x - both.accuracy_y).abs() <= 0.05).sum()
    result = (
        f"{span(100 * best15.accuracy.min(), 100 * best15.accuracy.max(), '.0f')}%; {near} of {len(both)} within 5 "
    )
    idle = (best15.accuracy < best15.majority + 0.01).sum()
    result += f"points of the paper, but {idle} gain under 1 point on the majority class."
    verdict = _verdict([near >= len(both) * 3 / 4, near >= len(both) / 2])
    yield (
        "15 measures classify 76–93% of tokens",
        result,
        verdict,
        "three quarters are within 5 points (borderline: half)",
    )

    top3, top15 = best_measures(ranking, 3), best_measures(ranking, 15)
    binary = {
        group: [key for key in top3.index if key[0] == group and key[1].islower()] for group in ("consonants", "vowels")
    }
    shared = len(set(ranking.measure).intersection(*top3[binary["consonants"]]))
    verdict = _verdict([shared == 3, shared >= 2])
    yield (
        "Binary consonant features share their top 3 measures",
        f"They share {shared or 'none'}.",
        verdict,
        "they share all 3 (borderline: 2)",
    )

    curve = 100 * rows[rows.kind == "consonants"].groupby(["n_features", "classifier"])[_BOTH].mean()
    first, second = curve.loc[15] - curve.loc[3], curve.loc[106] - curve.loc[15]
    raw, balanced = (
        f"C4.5 {first[name].c45:+.1f} then {second[name].c45:+.1f}, "
        f"SVM {first[name].svm:+.1f} then {second[name].svm:+.1f}"
        for name in _BOTH
    )
    claim, rule = (
        "Binary consonant features gain more from 3 to 15 measures than from 15 to 106",
        "for both classifiers and accuracies",
    )
    yield claim, f"In points: {raw}. Balanced: {balanced}.", _verdict(list((first > second).stack())), rule

    fit = rows[(rows.kind == "consonants") & (rows.n_features == 106)]
    excess = 100 * (fit.train_accuracy - fit.accuracy).groupby(fit.classifier).mean()
    result = f"Training exceeds test accuracy by {excess.c45:.1f} points for C4.5 and {excess.svm:.1f} for the SVM."
    verdict = _verdict([excess.c45 > excess.svm, *(second.loc["svm"] > second.loc["c45"])])
    rule = "the tree's excess is larger, and it gains less from 15 to 106 in both accuracies"
    yield "With 106 the tree overfits more than the SVM", result, verdict, rule

    means = 100 * best15.groupby("kind")[_BOTH].mean()
    for claim, kind in {
        "Privative consonant features": "privative consonants",
        "Binary vowel features": "vowels",
    }.items():
        these, binary_ones = means.loc[kind], means.loc["consonants"]
        raw, balanced = (f"{these[name]:.0f}% against {binary_ones[name]:.0f}%" for name in _BOTH)
        result, verdict = f"{raw}; balanced, {balanced}.", _verdict(list(these < binary_ones))
        yield f"{claim} do worse than binary consonant ones", result, verdict, "both accuracies are lower"

    common = {group: 15 * overlap(list(top15[keys])) for group, keys in binary.items()}
    result = (
        f"Two binary features share {common['vowels']:.1f} of their top 15; for consonants, {common['consonants']:.1f}."
    )
    verdict = _verdict([common["vowels"] <= common["consonants"] - 1, common["vowels"] < common["consonants"]])
    yield (
        "Vowel features rank the measures less alike",
        result,
        verdict,
        "vowels share at least one measure fewer (borderline: any fewer)",
    )

    chroma = top15.map(lambda measures: sum(name.startswith("chroma") for name in measures))
    result = f"Our chroma fills {chroma.sum()} of the {15 * len(chroma)} places in the top-15 lists."
    verdict = _verdict([(chroma >= 2).mean() > 0.5, (chroma >= 1).mean() > 0.5])
    yield "Chroma measures rank high", result, verdict, "most features have two in their top 15 (borderline: one)"

    gap = 100 * selector_gap(classification)
    result = f"Accuracy differs by {gap:.2f} points on average (paper: 0.46)."
    yield "Ranking by OneR changes little", result, _verdict([gap < 1, gap < 2]), "it is under 1 point (borderline: 2)"


def kisler_claims(classification: pd.DataFrame, ranking: pd.DataFrame) -> pd.DataFrame:
    if classification.accuracy.isna().any():
        claim = (
            "The results of Tables 3 to 5",
            "Some features have too few tokens under these parameters.",
            "not testable",
            "",
        )
        return pd.DataFrame([claim], columns=COLUMNS)
    return pd.DataFrame(_kisler(classification, ranking), columns=COLUMNS)
