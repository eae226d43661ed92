"""Every rule behind a verdict can fail: made-up results that agree with the papers, and results that do not."""

from itertools import product
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers.measuring.acoustic import NAMES
from tests.chapter_cells import functions_of, run_visible

MANNER, PLACE = ["nasal", "continuant"], ["coronal-dorsal", "coronal-labial", "labial-dorsal"]
CONTRASTS = [*MANNER, *PLACE, "voice"]
FOUND = {"verdict": "above chance", "p_value": 1e-4, "consistency": 0.8, "consistency_high": 0.9}
MISSED = {"verdict": "not above chance", "p_value": 0.5, "consistency": 0.0, "consistency_high": 0.1}


@pytest.mark.parametrize(
    "evidence, expected",
    [
        ([True] * 30, "replicated"),
        ([True] + [False] * 29, "not replicated"),
        ([False] + [None] * 29, "not replicated"),
        ([True] * 29 + [False], "partly"),
        ([True, None], "partly"),
        ([True, None, None], "inconclusive"),
        ([None] * 30, "inconclusive"),
        ([], "not testable"),
    ],
)
def test_from_evidence_to_a_verdict(evidence, expected):
    functions_of("discussion", claims=(claims := {}))["judge"]("key", "claim", "rule", evidence)
    assert claims["key"]["verdict"] == expected


def claims_from(alignment, **tables):
    """Return the claims as the chapter judges them. Without further tables, those are the first paper's."""
    with patch(
        "helpers.site.book.load_results", lambda _: {"alignment": pd.concat(alignment, ignore_index=True)} | tables
    ):
        claims = run_visible("discussion", until=None if tables else '"low scores"')["claims"]
    return pd.DataFrame(claims).T


def alignment_tables(agree, **changes):
    def row(source, name, contrast, claimed, auc):
        scores = {"auc": auc, "ci_low": auc - 0.05, "ci_high": auc + 0.05, "p_below": 0.01 if agree else 0.7}
        test = (FOUND if claimed == agree else MISSED) | {"rotations": 99_999} | changes
        return {"source": source, "representation": name, "contrast": contrast, **scores, **test}

    ours = [row("librispeech", "acoustic", name, True, 0.5 if (name in PLACE) == agree else 0.9) for name in CONTRASTS]
    ours += [row("ami", f"phonotactic-{model}", name, False, 0.5) for model in ("nn", "svd") for name in CONTRASTS]
    ours += [row("ami", "phonotactic-svd-boundaries", name, True, 0.5) for name in CONTRASTS]
    theirs = [
        row("dunbar2015", name, contrast, name == "articulatory" and contrast not in MANNER, auc + 1e-5 * (not agree))
        for name, contrast, auc in helpers.load_published("dunbar2015-figure4").itertuples(index=False)
    ]
    return pd.DataFrame(ours), pd.DataFrame(theirs)


def test_each_of_dunbars_claims_can_fail_and_can_hold():
    assert set(claims_from(alignment_tables(False)).verdict) == {"not replicated", "not reproduced"}
    assert set(claims_from(alignment_tables(True)).verdict.drop("boundaries")) == {"replicated", "reproduced"}
    assert claims_from(alignment_tables(True, **FOUND)).verdict["boundaries"] == "replicated"


def test_finding_nothing_confirms_nothing():
    claims = claims_from(alignment_tables(True, **MISSED | {"consistency_high": np.nan}))
    assert claims[claims.claim.str.contains("not align|hardly|no difference")].verdict.tolist() == ["inconclusive"] * 3


def classifier_tables(agree):
    rng, rows, ranks = np.random.default_rng(0), [], []
    features = (
        helpers.load_published("kisler2013-tables")
        .query("n_features == 15")
        .groupby(["group", "feature"])
        .accuracy.mean()
    )
    for (group, feature), theirs in features.items():
        is_binary_consonant = group == "consonants" and feature.islower()
        level = theirs if agree else 0.3 if is_binary_consonant or (group, feature) == ("vowels", "LAB") else 0.6
        steps = (
            {"c45": (-0.03, 0.01, 0), "svm": (-0.05, -0.01, 0.01)}
            if agree
            else {"c45": (0, 0, 0.1), "svm": (0.02, 0.02, 0.06)}
        )
        steps["svm-weighted"] = steps["svm"]
        for selector, (number, size), classifier in product(("correlation", "oner"), enumerate((3, 15, 106)), steps):
            accuracy = level + steps[classifier][number] - 0.05 * (selector == "oner" and not agree)
            trained = accuracy + 0.05 * ((classifier == "c45") == agree)
            rows.append((group, feature, selector, size, classifier, accuracy, accuracy, trained, 0.5))
        if not agree:
            same = NAMES[-15:] if group == "vowels" else rng.permutation(NAMES)[:15]
            lists = {"correlation": same, "oner": NAMES[:15]}
        elif group == "vowels":
            lists = dict.fromkeys(("correlation", "oner"), rng.permutation(NAMES)[:15])
        else:
            lists = dict.fromkeys(("correlation", "oner"), NAMES[:15])
        ranks += [(group, feature, selector, *ranked) for selector in lists for ranked in enumerate(lists[selector], 1)]
    keys = ["group", "feature", "selector"]
    results = ["n_features", "classifier", "accuracy", "balanced_accuracy", "train_accuracy", "majority"]
    return {
        "classification": pd.DataFrame(rows, columns=[*keys, *results]).assign(split="stratified"),
        "ranking": pd.DataFrame(ranks, columns=[*keys, "rank", "measure"]),
        "mfcc-matches": pd.DataFrame({"shift": [-1, -1, 0], "in_ours": [agree, agree, False]}),
    }


@pytest.mark.parametrize("agree, expected", [(True, "replicated"), (False, "not replicated")])
def test_each_of_kislers_claims_can_fail_and_can_hold(agree, expected):
    claims = claims_from(alignment_tables(True), **classifier_tables(agree)).loc["tables":]
    assert claims.verdict[claims.rule != ""].to_dict() == dict.fromkeys(claims.index[claims.rule != ""], expected)
    assert claims.verdict[claims.rule == ""].to_dict() == dict.fromkeys(["tables", "chroma"], "not testable")
