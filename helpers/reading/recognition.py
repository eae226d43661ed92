"""Which alphabet some labels are in. One is guessed only when they leave no real doubt."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from helpers.errors import InputError, some
from helpers.reading.alphabets import ENGLISH, GERMAN, RECOGNISED, Alphabet, load, without_phone

# What the labels of an alphabet have, and an ordinary spelling in Latin letters lacks.
_SIGNS = {"ipa": r"[ɐ-˿βθχŋǀ-ǃ]|\\"} | dict.fromkeys(GERMAN, "[A-Z@269!]")
_SIGNS |= dict.fromkeys(ENGLISH, "(?i)aa|ae|ah|aw|ay|eh|ey|ih|iy|ow|oy|uh|uw")
_SPELLING = re.compile(r"(?!(?:na|nan|null)$)[^\W\d_]+\d?", re.IGNORECASE)  # could be a sound; NA is not
_SPELT_OTHERWISE = re.compile(r"[cjqxy]|([aeiou])\1")  # most spellings give these another sound than IPA does


def shows_ipa(labels: Iterable[str]) -> bool:
    """Return whether any label has a sign of IPA, and so is more than plain Latin letters."""
    return any(re.search(_SIGNS["ipa"] + "|[æøœð:]", label) for label in labels)


def _doubt(alphabet: Alphabet, counts: Counter[str], has_signs: bool, is_expected: bool) -> list[str]:
    """The unknown labels, if they suggest a related alphabet in which the known ones mean something else."""
    strays = [label for label in sorted(counts) if not alphabet.read(label)]
    if len(strays) > len(counts) / 2:
        return strays
    if is_expected:
        return []
    spellings = list(filter(_SPELLING.fullmatch, strays))
    if spellings and not has_signs:
        return spellings
    if alphabet.name in GERMAN and "Q" in counts and all(map(load("xsampa").read, strays)):
        return strays  # Q is the glottal stop in German, and otherwise a vowel
    vowel_codes = [label for label in strays if re.fullmatch("(?i)[aeiou][a-z]", label)]
    if alphabet.name in ENGLISH and sum(counts[label] for label in vowel_codes) > counts.total() / 50:
        return vowel_codes  # such as Hillenbrand's oo, beside which aw is not ARPAbet's [aʊ]
    telling = spellings if alphabet.name == "ipa" else strays
    are_sounds = len(telling) > 2 or (alphabet.name != "ipa" and bool(spellings))  # and not a slip or two
    return telling if are_sounds and sum(counts[label] for label in telling) > counts.total() / 10 else []


def _one_of(best: dict[str, Alphabet], labels: list[str], place: object) -> Alphabet:
    """Of alphabets that know equally many labels, the one that merges the fewest phones. They must agree."""
    for family in (ENGLISH, GERMAN):
        for name in [name for name in family if name in best][1:]:
            del best[name]
    for label in labels:
        readings = {name: alphabet.phone(label) for name, alphabet in best.items()}
        if len(set(readings.values())) > 1:
            choices = " and ".join(f"{f'[{ipa}]' if ipa else 'unknown'} in {name}" for name, ipa in readings.items())
            raise InputError(
                f'{place}: the labels fit more than one alphabet: "{label}" is {choices}. '
                f"Choose one, as in -p alphabet {next(iter(best))}."
            )
    return next(iter(best.values()))


def choose(
    labels: Iterable[str], place: object, given: str | Path | None = None, likely: Alphabet | None = None
) -> Alphabet:
    """The alphabet that was given, or else the one that knows the most labels. `likely` settles a tie."""
    written = labels if isinstance(labels, Counter) else Counter(list(labels))
    counts = Counter({label: count for label, count in written.items() if not without_phone(label.strip())})
    if not counts:
        raise InputError(f"{place}: holds no phone labels, only pauses or nothing.")
    candidates = [load(given)] if given else [*map(load, RECOGNISED), *([likely] if likely else [])]
    known = {each.name: [label for label in counts if each.read(label)] for each in candidates}
    best = {each.name: each for each in candidates if len(known[each.name]) == max(map(len, known.values()))}
    first, is_expected = next(iter(best.values())), likely is not None and likely.name in best
    has_signs = any(re.search(_SIGNS.get(first.name, ""), label) for label in known[first.name])

    was_meant = first.name != "ipa" and (given or is_expected)
    if any("?" in label for label in counts) and not (has_signs or was_meant):
        raise InputError(
            f'{place}: has the label "?", which is what a spreadsheet makes of IPA in another encoding. '
            'Save the original again as CSV UTF-8. If "?" is the glottal stop, give -p alphabet sampa.'
        )
    strays = sorted(counts) if not known[first.name] else [] if given else _doubt(first, counts, has_signs, is_expected)
    if strays:
        raise InputError(
            f"{place}: labels such as {some(strays)} are not in {first.name if given else 'the likeliest alphabet'}. "
            "Name the alphabet, as in -p alphabet xsampa, or give it a table with the columns label and phone."
        )
    if likely and is_expected:
        return best["arpabet"] if likely.name in ENGLISH and "arpabet" in best else likely
    found = _one_of(best, sorted(counts), place)
    doubtful = sorted(filter(_SPELT_OTHERWISE.fullmatch, counts))
    if doubtful and found.name == "ipa" and not given and not shows_ipa(counts):
        raise InputError(
            f"{place}: the labels are plain letters, so they could be IPA or a spelling, in which {some(doubtful)} "
            "would be other sounds. Give -p alphabet ipa, or a table with the columns label and phone."
        )
    return found
