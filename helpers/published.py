"""What the two papers published, and the four tables behind Figure 4 of Dunbar et al. (2015)."""

import numpy as np
import pandas as pd

from helpers.download import fetch
from helpers.paths import DATA
from helpers.reading import alphabets

# For each representation: the file, its alphabet, and the rows that the authors dropped before scaling.
TABLES = {
    "acoustic": ("timit_filterbanks_11.csv", "timit", "dx|NA|oy|sil|ux"),
    "articulatory": ("art_aireggxdist_means.csv", "ipa", "a|c|dz|ɖ|ɣ|ɨ|ɟ|kʷ|ɭ|ʎ|ɲ|ɳ|ɸ|r|ɽ|ɾ|ts|ʈ|u|x|ʔ|β"),
    "phonotactic-nn": ("buckeye_phones_sg.csv", "buckeye", "dx|ix|oy|sil"),
    "phonotactic-svd": ("buckeye_svd.txt", "buckeye", "#|dx|el|em|en|eng|nx|oy|tq|[aeiou].n"),
}
_PROFILE = 63  # the 315 oral cavity distances repeat with this period, as five profiles that end at the lips


def authors_tables(*, download: bool = True) -> dict[str, pd.DataFrame]:
    """One row per phone, indexed by IPA, without the rows that the authors dropped."""
    paths, tables = {path.name: path for path in fetch("dunbar2015", download=download)}, {}
    for name, (file, alphabet, dropped) in TABLES.items():
        table = pd.read_csv(paths[file], index_col="label", keep_default_na=False)
        tables[name] = table[~table.index.str.fullmatch(dropped)].rename(index=alphabets.load(alphabet).phone)
    return tables


def articulatory_parameters(articulatory: pd.DataFrame) -> pd.DataFrame:
    """Three measured columns, and where the middle profile of distances is narrowest: 0 at the back, 1 at the lips."""
    names = {"nasal": "nasal airflow", "oral": "oral airflow", "vfca": "vocal fold contact"}
    middle = articulatory.filter(regex=r"^cd\d+$").to_numpy().reshape(len(articulatory), -1, _PROFILE)[:, 2]
    place = np.argmin(middle, axis=1) / (_PROFILE - 1)
    return articulatory[list(names)].rename(columns=names).assign(**{"constriction place": place})


def figure4() -> pd.DataFrame:
    return pd.read_csv(DATA / "published" / "dunbar2015-figure4.csv")


def kisler_tables() -> pd.DataFrame:
    return pd.read_csv(DATA / "published" / "kisler2013-tables.csv")


def kisler_vowel_lists() -> pd.Series:
    """The 15 best measures of each vowel feature, from Table 5, by ``group, feature``."""
    lists = pd.read_csv(DATA / "published" / "kisler2013-vowel-lists.csv", index_col=["group", "feature"])
    return lists.measures.str.split()
