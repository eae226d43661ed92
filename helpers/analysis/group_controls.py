"""Controls of `compare`. Explained in the chapter "Does a feature change with the speaker's state?"."""

import numpy as np
import pandas as pd

from helpers import parallel
from helpers.analysis.comparison import compare_groups
from helpers.analysis.minimal_pairs import pairs_of
from helpers.analysis.significance import ALPHA

WITHIN, BETWEEN, PLANTED = "within speakers", "between speakers", "planted"


def _dealt(labels: pd.DataFrame, kind: str, rng: np.random.Generator) -> np.ndarray:
    """Two arbitrary groups: of the speakers, or of each speaker's sentences, with a third of them in one."""
    units = labels.groupby(["speaker"] if kind == BETWEEN else ["speaker", "text", "emotion"]).ngroup().to_numpy()
    return rng.permutation(np.arange(units.max() + 1) % (2 if kind == BETWEEN else 3) == 0)[units]


def _trial(
    measures: pd.DataFrame,
    labels: pd.DataFrame,
    contrasts: pd.DataFrame,
    phones: list[str],
    kind: str,
    seed: tuple[int, int],
) -> pd.DataFrame:
    labels = labels.assign(group=_dealt(labels, kind, np.random.default_rng(seed)))
    if kind == PLANTED:  # in one group, [b] and [p] trade their tokens, and so do [d] and [t]
        contrasts, pairs = contrasts[contrasts.contrast == "voice"], pairs_of(contrasts, "voice")[:2]
        traded = labels.phone.replace(dict(pairs) | {second: first for first, second in pairs})
        labels = labels.assign(phone=traded.where(labels.group, labels.phone))
    return compare_groups(measures, labels, "group", contrasts, phones, seed[0]).assign(kind=kind)


def rejections(
    measures: pd.DataFrame, labels: pd.DataFrame, contrasts: pd.DataFrame, phones: list[str], trials: int, seed: int
) -> pd.DataFrame:
    """Kinds of trial × quantities: the share of the uncorrected tests that reject."""
    tasks = [
        (measures, labels, contrasts, phones, kind, (seed, trial))
        for kind in (WITHIN, BETWEEN, PLANTED)
        for trial in range(trials)
    ]
    rows = pd.concat(parallel.run(_trial, tasks, len(tasks), "Dealing arbitrary groups")).dropna(subset="p_value")
    return (rows.p_value <= ALPHA).groupby([rows.kind, rows.quantity], sort=False).mean().unstack(sort=False)
