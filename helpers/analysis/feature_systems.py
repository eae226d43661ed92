"""Which features describe an inventory, and the contrasts and classification targets that they give."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias

import pandas as pd

from helpers import chart
from helpers.analysis import chart_contrasts
from helpers.analysis.minimal_pairs import (
    derive_contrasts,
    in_inventory,
    pairs_of,
    refuse_conflicts,
)
from helpers.errors import InputError, some
from helpers.parameters import KISLER
from helpers.paths import DATA
from helpers.phones import as_phones, is_ipa, is_vowel, match
from helpers.reading.features import read_features

Features: TypeAlias = pd.DataFrame | Literal["kisler2013"] | None  # a user's table, the paper's classes, or the chart
Targets = dict[tuple[str, str], dict[str, bool]]  # (group, feature) → the phones that take part → whether they have it


@cache
def built_in(name: str) -> pd.DataFrame:
    """Return one of the tables in ``data/features``."""
    return read_features(DATA / "features" / f"{name}.csv")


def paper_contrasts() -> pd.DataFrame:
    """Return Table 1 of Dunbar et al. (2015), with the reference pairs that the authors used."""
    return pd.read_csv(DATA / "published" / "dunbar2015-pairs.csv")


def rows_for(table: pd.DataFrame, inventory: Sequence[str]) -> pd.DataFrame:
    """Return the table's rows for the phones that it covers, in its own order and under the inventory's names."""
    names = {phone: name for phone in inventory if (name := match(phone, table.index))}
    phones = sorted(names, key=lambda phone: (table.index.get_loc(names[phone]), phone != names[phone]))
    refuse_conflicts(table, names.values())
    return table.loc[[names[phone] for phone in phones]].set_axis(pd.Index(phones, name="phone"))


def targets_of(table: pd.DataFrame, group: str) -> Targets:
    """Return two classes for each feature, or for each of its named values. Unspecified phones take no part."""
    targets = {}
    for feature, column in table.items():
        specified = column[~column.str.fullmatch(r"0|[-+0](,[-+0])+")]
        named = [] if specified.isin(["+", "-"]).all() else list(specified.unique())
        for value in (named[:1] if len(named) == 2 else named) or ["+"]:
            targets[group, f"{feature}: {value}" if named else feature] = (specified == value).to_dict()
    return targets


def is_english(phones: Collection[str]) -> bool:
    """Return whether an inventory has nearly all of the paper's consonants, and further phones that are English too.

    Beside [θ ð ɹ], which few other languages have together, a fifth of the phones may be foreign. Beside [w ɪ ʊ] as
    well, any number may be, since a narrow transcription such as MFA's has dozens of allophones.
    """
    papers, english = (
        set(paper_contrasts().query("role == 'minimal'")[["first", "second"]].stack()),
        built_in("english"),
    )
    if len(papers - {*phones}) > 2 or {*phones} <= papers:
        return False
    if {*"θðɹ"} <= {*phones}:
        return {*"wɪʊ"} <= {*phones} or sum(not match(phone, english.index) for phone in phones) <= len(phones) / 5
    return {*phones} <= {*english.index}


def _chart_or_papers(phones: Sequence[str], language: Collection[str], min_pairs: int) -> pd.DataFrame:
    """Return the chart's contrasts, but with the paper's six and its reference pairs where they apply.

    They replace the consonants' contrasts in English, so that scores compare, and the same six wherever the chart gives
    exactly the paper's Table 1.
    """
    paper, derived = paper_contrasts(), chart_contrasts.contrasts(phones, min_pairs)
    named = in_inventory(paper, phones)
    present = named[named["first"].isin(phones) & named["second"].isin(phones)]
    sizes = pd.crosstab(present.contrast, present.role).reindex(columns=["minimal", "reference"], fill_value=0)
    if is_english(language) and ((sizes.minimal >= 2) & (sizes.reference >= 1)).any():
        return pd.concat([paper, derived[derived["first"].map(is_vowel).astype(bool)]], ignore_index=True)
    if all({*pairs_of(derived, name)} == {*pairs_of(paper, name)} for name in chart_contrasts.PAPERS):
        return pd.concat([paper, derived[~derived.contrast.isin(chart_contrasts.PAPERS)]], ignore_index=True)
    return derived


def _german_rows(name: str, phones: Sequence[str]) -> pd.DataFrame:
    """Return these phones' rows in one of the tables of German classes, which are phonemic: any /r/ counts as one."""
    table = built_in(f"german-{name}")
    if "r" in table.index:
        table = pd.concat([table, table.loc[["r", "r"]].set_axis(["ʁ", "ʀ"])])
    if "æ" in table.index and "ɛː" in phones:  # the paper's symbol for the vowel of "spät"
        table = pd.concat([table, table.loc[["æ"]].set_axis(["ɛː"])])
    return rows_for(table, phones)


@dataclass(frozen=True, eq=False)
class FeatureSystem:
    name: str  # chart, kisler2013 or user. Kisler's has classes of its own, and the chart's contrasts
    table: pd.DataFrame  # the inventory's rows
    uncovered: list[str]

    @classmethod
    def choose(cls, inventory: Sequence[str], features: Features = None) -> "FeatureSystem":
        if isinstance(features, pd.DataFrame):
            name, rows = "user", rows_for(features, inventory)
        else:
            name, rows = features or "chart", chart.feature_table(inventory)
        return cls(name, rows, [phone for phone in inventory if phone not in rows.index])

    def contrasts(self, min_pairs: int | None = None, language: Collection[str] = ()) -> pd.DataFrame:
        """Return the pairs of each contrast. If these phones are only part of an inventory, `language` is the whole."""
        if self.name == "user":
            return derive_contrasts(self.table, min_pairs=min_pairs or 3)
        phones = list(self.table.index)
        return _chart_or_papers(phones, language or phones, min_pairs or 2)

    def targets(self) -> Targets:
        """Return each feature's two classes. Only the built-in tables are split into consonants and vowels."""
        if self.name == "user":
            return targets_of(self.table, "all")
        if self.name == KISLER:
            consonants, vowels = (_german_rows(name, list(self.table.index)) for name in ("consonants", "vowels"))
            return targets_of(consonants, "consonants") | targets_of(vowels, "vowels")
        found = chart_contrasts.classes(self.table.index).items()
        return {("vowels" if any(map(is_vowel, sides)) else "consonants", name): sides for name, sides in found}

    def held_out_targets(self) -> Targets:
        """Return the targets for held-out phones. Kisler's seven consonants are too few, so all the others join in."""
        if self.name != KISLER:
            return self.targets()
        consonants = _german_rows("all-consonants", list(self.table.index))
        obstruents = consonants.loc[consonants.sonorant == "-", ["voice", "continuant"]]
        return self.targets() | targets_of(consonants, "all consonants") | targets_of(obstruents, "obstruents")

    def indistinct(self) -> pd.DataFrame:
        """Return what this inventory and this table cannot tell apart, as ``finding, members``."""
        table, rows = self.table if self.name == "user" else pd.DataFrame(), []
        varies = table.apply(lambda column: column[column != "0"].nunique() > 1)
        if not varies.all():
            rows.append(("features that never differ", list(table.columns[~varies])))
        partitions = table.loc[:, varies].apply(lambda column: pd.factorize(column)[0]).T
        for finding, items in (
            ("features that divide the phones alike", partitions),
            ("phones with equal features", table),
        ):
            groups = items.groupby(list(items.columns), sort=False).groups.values() if items.size else []
            rows += [(finding, list(members)) for members in groups if len(members) > 1]
        if self.uncovered:
            rows.append(("phones that the table lacks", self.uncovered))
        return pd.DataFrame(
            [(finding, ", ".join(members)) for finding, members in rows], columns=["finding", "members"]
        )


def _checked_inventory(phones: Iterable[str] | str) -> list[str]:
    inventory = as_phones(phones)
    if unknown := [phone for phone in inventory if not is_ipa(phone)]:
        raise InputError(f"phones: {some(unknown)} is not one phone in IPA. Write phones apart, as in 'p b tʃ aː'.")
    return inventory


def features_for(phones: Iterable[str] | str) -> pd.DataFrame:
    """Describe phones by the IPA chart, with one row each, as `read_features` would. See "A feature table".

    Every table has ``manner``, ``place`` and ``tone``, and a column of + and - for each feature that a phone has.

    Args:
        phones: In IPA, as a list or between spaces.

    Example:
        >>> helpers.features_for("i u").back.to_dict()
        {'i': '-', 'u': '+'}
    """
    return chart.feature_table(_checked_inventory(phones))


def contrasts_for(phones: Iterable[str] | str, *, min_pairs: int = 2) -> pd.DataFrame:
    """List the default contrasts of an inventory, as ``contrast, role, first, second``. See "A feature table".

    They come from the IPA chart, and have the same names in every language. English consonants get the six of
    Dunbar et al. (2015). ``attrs["missing"]`` says why an expected contrast is absent, as in
    ``{"aspirated": "one pair (kʰ–k)"}``.

    Args:
        phones: The inventory in IPA, as a list or between spaces.
        min_pairs: The fewest pairs that make a contrast. u–y and uː–yː count as one, and `alignment` scores
            only the first.

    Example:
        >>> pairs = helpers.contrasts_for("p t k b d ɡ").query("contrast == 'voice' and role == 'minimal'")
        >>> (pairs["first"] + "–" + pairs["second"]).tolist()
        ['b–p', 'd–t', 'ɡ–k']
    """
    inventory = _checked_inventory(phones)
    if min_pairs < 2:
        raise InputError("min_pairs: must be at least 2, since a direction is shared by two pairs or more.")
    contrasts = in_inventory(FeatureSystem.choose(inventory).contrasts(min_pairs), inventory)
    contrasts.attrs["missing"] = chart_contrasts.why_missing(inventory, min_pairs=min_pairs)
    return contrasts
