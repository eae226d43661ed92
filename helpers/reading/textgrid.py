"""Praat TextGrids. The long, short and chronological text forms are all one stream of strings and numbers."""

import re
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from helpers.errors import InputError
from helpers.reading.tables import read_text

Interval = tuple[float, float, str]
TierNames = str | int | Sequence[str | int] | None
_TOKEN = re.compile(r'"((?:[^"]|"")*)"|![^\n]*|\[[^\]\n]*\]|(?<![\w.])([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)')
_OF_SPEAKER = r"(?i)(?:(.+?)\s+-\s+)?(?:{})"  # a tier's name, which may follow its speaker's, as in "Ann - phones"
_PHONES, _WORDS = "phones?|segments?|mau|phonetic", "words?|ort|ort-mau"


class Wanted(NamedTuple):
    """The names or numbers that a user gave for the tiers."""

    phones: TierNames = None
    words: TierNames = None


class Tier(NamedTuple):
    number: int
    name: str
    intervals: list[Interval]


def read_textgrid(path: Path) -> list[Tier]:
    """Return the interval tiers, numbered as in Praat. Point tiers are left out."""
    try:
        text = read_text(path)
    except InputError as error:
        raise InputError(f"{error} In Praat, a binary TextGrid is converted by Save as text file.") from None
    tokens = deque(found for found in _TOKEN.finditer(text) if found.lastindex)

    def value(token: re.Match[str] | None, kind: type) -> Any:
        if token is None or (token.lastindex == 1) != (kind is str):
            line = text.count("\n", 0, token.start() if token else None) + 1
            raise InputError(
                f"{path}, line {line}: expected {'a quoted text' if kind is str else 'a number'}"
                f"{'' if token else ', but the file ends'}. Check the TextGrid in Praat and save it as a text file."
            )
        return token[1].replace('""', '"') if kind is str else kind(float(token[2]))

    def take(*kinds: type) -> Any:
        return tuple(value(tokens.popleft() if tokens else None, kind) for kind in kinds)

    chronological = "chronological" in take(str)[0]
    if not chronological and take(str) != ("TextGrid",):
        raise InputError(f"{path}: is not a TextGrid. Save one from Praat with Save as text file.")
    # Sizes go stale when a file is edited by hand, so all that is there is read. Praat would stop at the declared size.
    tiers, fields, declared = list[Tier](), [], take(float, float, int)[2]
    while len(tiers) < declared or (tokens and not chronological):
        kind, name, _, _ = take(str, str, float, float)
        fields.append((float, float, str) if kind == "IntervalTier" else (float, str))
        tiers.append(
            Tier(len(tiers) + 1, name, [] if chronological else [take(*fields[-1]) for _ in range(*take(int))])
        )
        while not chronological and tokens and tokens[0].lastindex == 2:  # a number, where a tier would start with text
            tiers[-1].intervals.append(take(*fields[-1]))
    while tokens:
        if not 1 <= (number := take(int)[0]) <= len(tiers):
            raise InputError(f"{path}: refers to a tier {number} that it lacks. Save it again from Praat.")
        tiers[number - 1].intervals.append(take(*fields[number - 1]))
    return [tier for tier, kinds in zip(tiers, fields, strict=True) if len(kinds) == 3]


def _as_names(wanted: TierNames) -> list[str]:
    written = [str(name) for name in ([wanted] if isinstance(wanted, str | int) else wanted or [])]
    return list(dict.fromkeys([*written, *(part.strip() for name in written for part in name.split(","))]))


def tiers_named(tiers: list[Tier], wanted: str | None, usual: str = _PHONES) -> list[tuple[Tier, str]]:
    """Return the tiers of that name or number, or by default those with a `usual` name, each with its speaker."""
    if exact := [tier for tier in tiers if wanted in (str(tier.number), tier.name)]:
        return [(tier, (re.fullmatch(_OF_SPEAKER.format(usual), tier.name) or ["", ""])[1] or "") for tier in exact]
    pattern = _OF_SPEAKER.format(usual if wanted is None else re.escape(wanted))
    return [(tier, hit[1] or "") for tier in tiers if (hit := re.fullmatch(pattern, tier.name.strip()))]


def phone_tiers(tiers: list[Tier], wanted: TierNames, path: Path) -> dict[str, Tier]:
    """Each speaker's phone tier, by the first wanted name that fits. Speakers are named as in ``Ann - phones``."""
    names = _as_names(wanted)
    found = next(filter(None, (tiers_named(tiers, name) for name in names)), []) if names else tiers_named(tiers, None)
    speakers = [speaker for _, speaker in found]
    if found and len(set(speakers)) == len(found) and (all(speakers) or len(found) == 1):
        return {speaker: tier for tier, speaker in found}
    listed = ", ".join(f'{tier.number} "{tier.name}"' for tier in [tier for tier, _ in found] or tiers) or "none"
    if found:
        raise InputError(
            f"{path}: found {len(found)} phone tiers ({listed}). Choose one with -p tier {found[0][0].number}."
        )
    missing = f'tier "{", ".join(names)}"' if names else "phone tier"
    raise InputError(
        f"{path}: found no {missing}. Its interval tiers are: {listed}. Give -p tier for each name in use."
    )


def word_tiers(tiers: list[Tier], wanted: TierNames) -> dict[str, Tier]:
    """Return each speaker's tier of words: by the first wanted name that fits, or else by a usual one."""
    found = next(filter(None, (tiers_named(tiers, name, _WORDS) for name in [*_as_names(wanted), None])), [])
    return {speaker: tier for tier, speaker in reversed(found)}
