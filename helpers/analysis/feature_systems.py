"""Which feature table describes an inventory, and the contrasts and classification targets that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from helpers.analysis.minimal_pairs import derive_contrasts, in_inventory, refuse_conflicts
from helpers.paths import DATA
from helpers.phones import is_vowel, match, normal_form
from helpers.reading.features import read_features

Targets = dict[tuple[str, str], dict[str, bool]]  # (group, feature) → the phones that take part → whether they have it


@cache
def built_in(name: str) -> pd.DataFrame:
    """One of the tables in ``data/features``, or ``panphon``."""
    if name != "panphon":
        return read_features(DATA / "features" / f"{name}.csv")
    package = Path(find_spec("panphon").origin).parent  # type: ignore[union-attr, arg-type]
    table = pd.read_csv(package / "data" / "ipa_all.csv", index_col="ipa", dtype=str, keep_default_na=False)
    table = table.sort_index(key=lambda symbols: symbols.str.len(), kind="stable").rename(index=normal_form)
    return table[~table.index.duplicated()].rename_axis("phone")


def paper_contrasts() -> pd.DataFrame:
    """Table 1 of Dunbar et al. (2015), with the reference pairs that the authors used."""
    return pd.read_csv(DATA / "published" / "dunbar2015-pairs.csv")


def rows_for(table: pd.DataFrame, inventory: Sequence[str]) -> pd.DataFrame:
    """The table's rows for the phones that it covers, in its own order and under the inventory's names."""
    names = {phone: name for phone in inventory if (name := match(phone, table.index))}
    phones = sorted(names, key=lambda phone: (table.index.get_loc(names[phone]), phone != names[phone]))
    refuse_conflicts(table, names.values())
    return table.loc[[names[phone] for phone in phones]].set_axis(pd.Index(phones, name="phone"))


def targets_of(table: pd.DataFrame, group: str) -> Targets:
    """A two-way target per feature, or per value of a feature with named values. Unspecified phones take no part."""
    targets = {}
    for feature, column in table.items():
        specified = column[~column.str.fullmatch(r"0|[-+0](,[-+0])+")]
        named = [] if specified.isin(["+", "-"]).all() else list(specified.unique())
        for value in (named[:1] if len(named) == 2 else named) or ["+"]:
            targets[group, f"{feature}: {value}" if named else feature] = (specified == value).to_dict()
    return targets


@dataclass(frozen=True, eq=False)
class FeatureSystem:
    name: str  # english, german, panphon or user
    table: pd.DataFrame  # the inventory's rows
    uncovered: list[str]

    @classmethod
    def choose(cls, inventory: Sequence[str], table: pd.DataFrame | None = None) -> "FeatureSystem":
        """The user's table if there is one, else ours for English or German if it has every phone, else PanPhon's."""
        for name in ("english", "german", "panphon") if table is None else ("user",):
            rows = rows_for(built_in(name) if table is None else table, inventory)
            if len(rows) == len(inventory):
                break
        lengths = [phone for phone in rows.index if phone.endswith("ː") and phone[:-1] in rows.index]
        if lengths and name in ("english", "german"):  # our tables have no row for a long phone
            rows["long"] = ["+" if phone.endswith("ː") else "-" for phone in rows.index]
        return cls(name, rows, [phone for phone in inventory if phone not in rows.index])

    def contrasts(self, min_pairs: int = 3) -> pd.DataFrame:
        """Derived from the table. English gets the paper's six and its reference pairs, so that scores compare."""
        if self.name == "english" and "long" not in self.table:
            paper = in_inventory(paper_contrasts(), self.table.index)
            present = paper[paper["first"].isin(self.table.index) & paper["second"].isin(self.table.index)]
            sizes = pd.crosstab(present.contrast, present.role).reindex(columns=["minimal", "reference"], fill_value=0)
            if ((sizes.minimal >= 2) & (sizes.reference >= 1)).any():
                return paper_contrasts()
        return derive_contrasts(self.table, min_pairs=min_pairs)

    def targets(self) -> Targets:
        """A user's table is taken whole. Ours are split into consonants and vowels, for German as in the paper."""
        if self.name == "user":
            return targets_of(self.table, "all")
        targets: Targets = {}
        for group in ("consonants", "vowels"):
            if self.name == "german":
                paper = built_in(f"german-{group}")
                if "r" in paper.index:  # its classes are phonemic
                    paper = pd.concat([paper, paper.loc[["r", "r"]].set_axis(["ʁ", "ʀ"])])
                targets |= targets_of(rows_for(paper, list(self.table.index)), group)
            else:
                rows = self.table[[is_vowel(phone) == (group == "vowels") for phone in self.table.index]]
                targets |= {
                    key: classes for key, classes in targets_of(rows, group).items() if len({*classes.values()}) > 1
                }
        return targets

    def indistinct(self) -> pd.DataFrame:
        """``finding, members``: what this inventory and this table cannot tell apart."""
        table, rows = self.table, []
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
