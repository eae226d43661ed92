"""CPU time of each public name, on a small input and on one ten times as large. And of a wide CSV, beside pandas.

python -m tests.benchmarks.names
"""

import warnings
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from threadpoolctl import threadpool_limits

import helpers
from tests.benchmarks import inputs
from tests.benchmarks.peers import cpu_time
from tests.benchmarks.scaling import alone, peak_megabytes


def calls(files):
    corpus, means = helpers.read_corpus(files["corpus"]), helpers.read_vectors(files["means"])
    features, (measures, labels) = helpers.read_features(files["features"]), helpers.read_tokens(files["tokens"])
    is_voiced = labels.phone.isin([*"bdɡvzʒ"])
    scores = helpers.alignment(means)
    return {
        "read_corpus": lambda: helpers.read_corpus(files["corpus"]),
        "Corpus.select": lambda: corpus.select(phone="stop"),
        "read_vectors": lambda: helpers.read_vectors(files["tokens"]),
        "read_tokens": lambda: helpers.read_tokens(files["tokens"]),
        "read_contrasts": lambda: helpers.read_contrasts(files["contrasts"]),
        "read_features": lambda: helpers.read_features(files["features"]),
        "filterbank_vectors": lambda: helpers.filterbank_vectors(replace(corpus)),
        "acoustic_features": lambda: helpers.acoustic_features(replace(corpus)),
        "phonetic_cues": lambda: helpers.phonetic_cues(replace(corpus)),
        "lexicon_vectors": lambda: helpers.lexicon_vectors(files["lexicon"]),
        "contrasts_for": lambda: helpers.contrasts_for(means.index),
        "derive_contrasts": lambda: helpers.derive_contrasts(features),
        "alignment": lambda: helpers.alignment(means, permutations=999),
        "alignment of tokens": lambda: helpers.alignment(measures, permutations=999, labels=labels),
        "read_lexicon": lambda: helpers.read_lexicon(files["lexicon"]),
        "read_dataset": lambda: helpers.read_dataset(corpus=files["corpus"]),
        "sensitivity": lambda: helpers.sensitivity(means),
        "best_layer": lambda: helpers.best_layer({"a": means, "b": means**2}, permutations=999),
        "phone_recalls": lambda: helpers.phone_recalls(measures, labels),
        "decode": lambda: helpers.decode(measures, labels),
        "plot_alignment": lambda: helpers.plot_alignment(scores),
        "rank": lambda: helpers.rank(measures, labels),
        "classify": lambda: helpers.classify(measures, labels),
        "compare": lambda: helpers.compare(measures, labels, "group"),
        "C45Classifier": lambda: helpers.C45Classifier().fit(measures, is_voiced).predict(measures),
        "LinearSVM": lambda: helpers.LinearSVM().fit(measures, is_voiced).predict(measures),
    }


def wide_table(read, path):
    before = peak_megabytes()
    read(path)
    added = peak_megabytes() - before
    return f"10,000 × 768, {read.__name__}: {cpu_time(lambda: read(path)):.2f} s, and {added:.0f} MB more memory"


if __name__ == "__main__":
    with TemporaryDirectory() as folder, threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        inputs.table(40, 768, 10_000).to_csv(wide := Path(folder, "wide.csv"), index=False)
        for read in (pd.read_csv, helpers.read_vectors, helpers.read_tokens):
            alone(wide_table, read, wide)
        small, large = (calls(inputs.write_all(Path(folder, str(size)), size)) for size in (1, 10))
        for name in small:
            print(f"{name}: {cpu_time(small[name], 1):.2f} s, then {cpu_time(large[name], 1):.2f} s", flush=True)
