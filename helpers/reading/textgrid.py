"""Praat TextGrids. The long, short and chronological text forms are all one stream of strings and numbers."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from helpers.errors import InputError
from helpers.reading.tables import read_text

Interval = tuple[float, float, str]
_TOKEN = re.compile(r'"((?:[^"]|"")*)"|![^\n]*|\[[^\]\n]*\]|(?<![\w.])([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)')
_PHONE_TIER = re.compile(r"(?:(.+?)\s+-\s+)?(?:phones?|segments?|mau|phonetic)", re.IGNORECASE)


class Tier(NamedTuple):
    number: int
    name: str
    intervals: list[Interval]
    surplus: int = 0  # intervals that follow the last one declared. Praat passes over them, and so do we


def _interval_tiers(text: str, path: Path) -> list[Tier]:
    tokens: Iterator[re.Match[str]] = (found for found in _TOKEN.finditer(text) if found.lastindex)

    def value(token: re.Match[str] | None, kind: type) -> Any:
        if token is None or (token.lastindex == 1) != (kind is str):
            line = text.count("\n", 0, token.start() if token else None) + 1
            raise InputError(
                f"{path}, line {line}: expected {'a quoted text' if kind is str else 'a number'}"
                f"{'' if token else ', but the file ends'}. Check the TextGrid in Praat and save it as a text file."
            )
        return token[1].replace('""', '"') if kind is str else kind(float(token[2]))

    def take(*kinds: type) -> Any:
        return tuple(value(next(tokens, None), kind) for kind in kinds)

    chronological = "chronological" in take(str)[0]
    if not chronological and take(str) != ("TextGrid",):
        raise InputError(f"{path}: is not a TextGrid. Save one from Praat with Save as text file.")
    tiers, fields = [], []
    for number in range(1, take(float, float, int)[2] + 1):
        kind, name, _, _ = take(str, str, float, float)
        fields.append((float, float, str) if kind == "IntervalTier" else (float, str))
        tiers.append(Tier(number, name, [] if chronological else [take(*fields[-1]) for _ in range(*take(int))]))
    if tiers and not chronological:
        tiers[-1] = tiers[-1]._replace(surplus=sum(token.lastindex == 1 for token in tokens))
    for token in tokens:
        if not 1 <= (number := value(token, int)) <= len(tiers):
            raise InputError(f"{path}: refers to a tier {number} that it lacks. Save it again from Praat.")
        tiers[number - 1].intervals.append(take(*fields[number - 1]))
    return [tier for tier, kinds in zip(tiers, fields, strict=True) if len(kinds) == 3]


def read_textgrid(path: Path) -> list[Tier]:
    """The interval tiers, numbered as in Praat. Point tiers are left out."""
    try:
        text = read_text(path)
    except InputError as error:
        raise InputError(f"{error} In Praat, a binary TextGrid is converted by Save as text file.") from None
    return _interval_tiers(text, path)


def phone_tiers(tiers: list[Tier], wanted: str | int | None, path: Path) -> dict[str, Tier]:
    """Each speaker's phone tier. The speaker is empty unless named as in ``Ann - phones``."""
    pattern = _PHONE_TIER
    if wanted is not None:
        pattern = re.compile(rf"(?:(.+?)\s+-\s+)?{re.escape(str(wanted))}", re.IGNORECASE)
    found = [(tier, hit[1] or "") for tier in tiers if (hit := pattern.fullmatch(tier.name.strip()))]
    if wanted is not None and (exact := [tier for tier in tiers if str(wanted) in (str(tier.number), tier.name)]):
        found = [(tier, (hit[1] or "") if (hit := _PHONE_TIER.fullmatch(tier.name)) else "") for tier in exact]
    speakers = [speaker for _, speaker in found]
    if found and len(set(speakers)) == len(found) and (all(speakers) or len(found) == 1):
        return {speaker: tier for tier, speaker in found}
    listed = ", ".join(f'{tier.number} "{tier.name}"' for tier in [tier for tier, _ in found] or tiers) or "none"
    if found:
        raise InputError(
            f"{path}: found {len(found)} phone tiers ({listed}). Choose one with -p tier {found[0][0].number}."
        )
    missing = "phone tier" if wanted is None else f'tier "{wanted}"'
    raise InputError(f"{path}: found no {missing}. Its interval tiers are: {listed}. Choose one with -p tier NAME.")
