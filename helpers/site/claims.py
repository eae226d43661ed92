"""The claims of the two papers, beside what the open data say. Each verdict follows from a rule stated with it."""

from collections.abc import Iterator, Sequence

import pandas as pd

from helpers import published
from helpers.analysis.classification import overlap
from helpers.analysis.significance import ABOVE, ALPHA, BORDERLINE, NOT_ABOVE
from helpers.site.page import p_text, span

Claim = tuple[str, str, str, str]
COLUMNS = ["claim", "our result", "verdict", "replicated if"]
MANNER, PLACE = ["nasal", "continuant"], ["coronal-dorsal", "coronal-labial", "labial-dorsal"]
_ABSENT = "The authors' tables are absent from this build."


def _verdict(parts: Sequence[bool], holds: str = "replicated") -> str:
    """Borderline if only some parts of a claim hold."""
    return holds if all(parts) else "borderline" if any(parts) else "not replicated"


def _tested(rows: pd.DataFrame, expected: str | Sequence[str], holds: str = "replicated") -> str:
    if rows.empty or rows.p_value.isna().any():
        return "not testable"
    agrees = rows.verdict == expected
    return "borderline" if (rows.verdict == BORDERLINE).any() else _verdict(list(agrees), holds)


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
    rows = sound[sound.contrast.isin(PLACE)]
    yield (
        "Sound aligns poorly with place",
        f"LibriSpeech: {_summary(rows)}.",
        _tested(rows, NOT_ABOVE),
        "none beats chance",
    )

    rows = theirs[theirs.representation == "articulatory"]
    manner = rows.contrast.isin(MANNER)
    result = f"Authors' table: {_summary(rows[~manner])}; manner {_summary(rows[manner])}." if len(rows) else _ABSENT
    verdict = _tested(rows, [NOT_ABOVE if is_manner else ABOVE for is_manner in manner], "reproduced")
    yield "Articulation aligns with place and voice, not manner", result, verdict, "just those beat chance"

    ami, buckeye = ours[ours.source == "ami"], theirs[theirs.representation.str.startswith("phonotactic")]
    result = f"AMI: {_summary(ami)}." + (f" Authors' tables: {_summary(buckeye)}." if len(buckeye) else "")
    yield (
        "Phonotactics align with no feature",
        result,
        _tested(pd.concat([ami, buckeye]), NOT_ABOVE),
        "none beats chance",
    )

    without, bounded = (ami[ami.representation == f"phonotactic-svd{ending}"] for ending in ("", "-boundaries"))
    result = f"AMI: scores move by up to {abs(without.auc.to_numpy() - bounded.auc).max():.2f}."
    yield "Word boundaries make no difference", result, _tested(bounded, list(without.verdict)), "no verdict changes"

    low = theirs[
        (theirs.representation + " " + theirs.contrast).isin(["acoustic coronal-dorsal", "phonotactic-nn nasal"])
    ]
    result = f"Authors' tables: p = {' and '.join(map(p_text, low.p_below))}, uncorrected." if len(low) else _ABSENT
    verdict = _verdict(list(low.p_below < ALPHA)) if low.p_below.notna().any() else "not testable"
    yield "Two scores are below chance", result, verdict, "both have p < 0.05"


def dunbar_claims(alignment: pd.DataFrame, reproduction: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(_dunbar(alignment, reproduction), columns=COLUMNS)


def best_measures(ranking: pd.DataFrame, count: int, selector: str = "correlation") -> pd.Series:
    """A list for each group and feature."""
    best = ranking[(ranking.selector == selector) & (ranking["rank"] <= count)]
    return best.groupby(["group", "feature"], sort=False).measure.agg(list)


def selector_gap(classification: pd.DataFrame) -> float:
    """The mean absolute difference in accuracy between the two rankings, wherever they choose a subset."""
    subsets = classification[classification.n_features < classification.n_features.max()]
    accuracy = subsets.pivot(
        index=["group", "feature", "n_features", "classifier"], columns="selector", values="accuracy"
    )
    return (accuracy.correlation - accuracy.oner).abs().mean()


def _kisler(classification: pd.DataFrame, ranking: pd.DataFrame) -> Iterator[Claim]:
    rows = classification[classification.selector == "correlation"]
    rows = rows.assign(kind=rows.group.where(~rows.feature.str.isupper(), "privative " + rows.group))
    best15 = rows[rows.n_features == 15]
    yield (
        "The accuracies of Tables 3 to 5",
        "The Kiel Corpus is not open, so they cannot be recomputed.",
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
    yield "15 measures classify 76–93% of tokens", result, verdict, "three quarters are within 5 points"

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
        "they share all 3",
    )

    accuracy = (
        rows[rows.kind == "consonants"]
        .pivot_table("accuracy", "classifier", "n_features")
        .reindex(columns=[3, 15, 106])
    )
    first, second = (100 * (accuracy[more] - accuracy[fewer]) for fewer, more in ((3, 15), (15, 106)))
    result = f"C4.5 {first.c45:+.1f} then {second.c45:+.1f} points; SVM {first.svm:+.1f} then {second.svm:+.1f}."
    yield (
        "For them, going from 3 to 15 measures gains more than from 15 to 106",
        result,
        _verdict(list(first > second)),
        "it does for both classifiers",
    )
    fit = rows[(rows.kind == "consonants") & (rows.n_features == 106)]
    excess = 100 * (fit.train_accuracy - fit.accuracy).groupby(fit.classifier).mean()
    result = f"Training exceeds test accuracy by {excess.c45:.1f} points for C4.5 and {excess.svm:.1f} for the SVM."
    verdict = _verdict([excess.c45 > excess.svm, second.c45 <= 0 < second.svm])
    yield (
        "With 106 the tree overfits, the SVM does not",
        result,
        verdict,
        "the tree's excess is larger, and only the SVM gains",
    )

    means = 100 * best15.groupby("kind")[["accuracy", "balanced_accuracy"]].mean()
    for claim, kind in {
        "Privative consonant features": "privative consonants",
        "Binary vowel features": "vowels",
    }.items():
        (raw, balanced), (raw_binary, balanced_binary) = means.loc[kind], means.loc["consonants"]
        result = f"{raw:.0f}% against {raw_binary:.0f}%; balanced, {balanced:.0f}% against {balanced_binary:.0f}%."
        verdict = _verdict([raw < raw_binary, balanced < balanced_binary])
        yield f"{claim} do worse than binary consonant ones", result, verdict, "both accuracies are lower"

    common = {group: 15 * overlap(list(top15[keys])) for group, keys in binary.items()}
    result = (
        f"Two binary features share {common['vowels']:.1f} of their top 15; for consonants, {common['consonants']:.1f}."
    )
    verdict = _verdict([common["vowels"] <= common["consonants"] - 1, common["vowels"] < common["consonants"]])
    yield "Vowel features rank the measures less alike", result, verdict, "vowels share at least one measure fewer"

    chroma = top15.map(lambda measures: sum(name.startswith("chroma") for name in measures))
    result = f"Our chroma fills {chroma.sum()} of the {15 * len(chroma)} places in the top-15 lists."
    verdict = _verdict([(chroma >= 2).mean() > 0.5, (chroma >= 1).mean() > 0.5])
    yield "Chroma measures rank high", result, verdict, "most features have two in their top 15"

    gap = 100 * selector_gap(classification)
    result = f"Accuracy differs by {gap:.2f} points on average (paper: 0.46)."
    yield "Ranking by OneR changes little", result, _verdict([gap < 1, gap < 2]), "it is under 1 point"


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
