"""Our classifiers beside WEKA's on EmoDB, with identical folds and columns. Fails if they disagree.

python -m tests.benchmarks.weka_agreement [NUMBER OF MEASURES]...
"""

import sys

import numpy as np
import pandas as pd

import helpers
from helpers.analysis import ranking
from helpers.analysis.classes import classes_of
from helpers.analysis.classification import CLASSIFIERS, PAPERS, make_folds
from tests.benchmarks import weka


def compare(tokens, classes, size, classifier):
    rows, y = classes_of(tokens, classes)
    x, jobs, truth = tokens.to_numpy(float)[rows], [], []
    for train, test in make_folds(tokens.index[rows], y, "stratified", 10, 0):
        columns = np.sort(ranking.correlation(x[train], y[train])[1][:size])
        jobs.append((x[train][:, columns], y[train], x[test][:, columns]))
        truth.extend(y[test])
    models = [CLASSIFIERS[classifier]().fit(x, y) for x, y, _ in jobs]
    ours = np.concatenate([model.predict(test) for model, (_, _, test) in zip(models, jobs, strict=True)])
    _, leaves, theirs = zip(*weka.run(classifier, jobs), strict=True)
    theirs = np.concatenate(theirs)
    return {
        "points apart": 100 * abs(np.mean(ours == truth) - np.mean(theirs == truth)),
        "equal predictions": np.mean(ours == theirs),
        "leaf ratio": sum(model.n_leaves_ for model in models) / sum(leaves) if classifier == "c45" else np.nan,
    }


def main(sizes):
    emodb = helpers.read_dataset("emodb").token_sets[0]
    table = pd.DataFrame(
        {
            (classifier, size, *feature): compare(emodb.tokens, classes, size, classifier)
            for classifier in PAPERS
            for size in sizes
            for feature, classes in emodb.targets.items()
        }
    ).T
    print(table.to_string(), table.groupby(level=[0, 1]).agg(["min", "max"]).to_string(), sep="\n\n")
    wrong = (table["points apart"] > 1) | (table["equal predictions"] < 0.95) | ((table["leaf ratio"] - 1).abs() > 0.1)
    return int(wrong.any())


if __name__ == "__main__":
    sys.exit(main([int(size) for size in sys.argv[1:]] or [3, 15, 106]))
