"""The four tables of vectors behind Figure 4 of Dunbar et al. (2015)."""

import pandas as pd

from helpers.download import fetch
from helpers.reading import alphabets

# For each representation: the file, its alphabet, and the rows that the authors dropped before scaling.
TABLES = {
    "acoustic": ("timit_filterbanks_11.csv", "timit", "dx|NA|oy|sil|ux"),
    "articulatory": ("art_aireggxdist_means.csv", "ipa", "a|c|dz|ɖ|ɣ|ɨ|ɟ|kʷ|ɭ|ʎ|ɲ|ɳ|ɸ|r|ɽ|ɾ|ts|ʈ|u|x|ʔ|β"),
    "phonotactic-nn": ("buckeye_phones_sg.csv", "buckeye", "dx|ix|oy|sil"),
    "phonotactic-svd": ("buckeye_svd.txt", "buckeye", "#|dx|el|em|en|eng|nx|oy|tq|[aeiou].n"),
}


def authors_tables(*, download: bool = True) -> dict[str, pd.DataFrame]:
    """Return the tables by name. Each has one row per phone in IPA, without the rows that the authors dropped."""
    paths, tables = {path.name: path for path in fetch("dunbar2015", download=download)}, {}
    for name, (file, alphabet, dropped) in TABLES.items():
        table = pd.read_csv(paths[file], index_col="label", keep_default_na=False)
        tables[name] = table[~table.index.str.fullmatch(dropped)].rename(index=alphabets.load(alphabet).phone)
    return tables
