"""Label files of the Kiel Corpus, read as German SAMPA. The manual's page "A corpus" lists what the marks mean."""

import re
from itertools import pairwise
from pathlib import Path

from helpers.errors import InputError
from helpers.reading.tables import read_text
from helpers.reading.textgrid import Interval

SUFFIXES = (".s1h", ".s2h", ".s2", ".s1")
_RATE = 16_000  # of the sample numbers, which count from 1, whatever the rate of the audio is
_LINE = re.compile(r"(?P<sample>\d+)\s+(?P<place>##|#|\$#?)(?P<label>\S+)(\s+[\d.]+)?")
# A phone, with its stress; or the expected phone, a hyphen, and what was said. Either side of the hyphen may be empty.
_PHONE = re.compile(r"""%?(?P<stress>['"]?)(?P<expected>[^-+%]*)(?:(?P<hyphen>-)%?['"]?(?P<said>[^-+%]*))?\+?""")
_TAKES_NO_TIME = re.compile(r"&.*|[.,?!;]|''|=?/[-+]|-?(z:|c:|v:|:k|~|MA|q)-?\+?")
_NOT_SPEECH = re.compile(r"(.*-)?[b-df-hj-np-tv-x]:-?")  # such as breath, h:, and a pause, p:
_HESITATION = re.compile(r'<("ahm?|hm|h"as)>')
_UMLAUTS = dict(zip("aouAOUs", "äöüÄÖÜß", strict=True))


def _as_sampa(label: str, before: str) -> str:
    """Return what was said. A phone that was not is written ``t-``, and the release of the stop `before` ``-th``."""
    if _NOT_SPEECH.fullmatch(label):
        return f"<{label}>"
    if not (parts := _PHONE.fullmatch(label)):
        return label
    expected, said = parts["expected"], parts["said"] if parts["hyphen"] else parts["expected"]
    if not expected and re.fullmatch("[ptkbdg]?h", said):
        stop = before.removesuffix("-") if before.removesuffix("-") in tuple("ptkbdg") else said[:-1]
        return f"-{stop}h"
    stress = parts["stress"].replace('"', "%")  # Kiel's secondary stress, as SAMPA writes it
    return f"{expected}-" if said in ("", "q") else stress + said


def _spellings(text: str) -> list[str]:
    """Return the words of the orthographic text. A hesitation keeps its angle brackets, and other remarks go."""
    text = re.sub(r"<:|:>|\+/|=?/[-+]", "", re.sub(r"<(?!:)[^<>]*>", lambda tag: _kept_if_spoken(tag[0]), text))
    text = re.sub('"([aouAOUs])', lambda letter: _UMLAUTS[letter[1]], text)
    return [word for token in text.split() if (word := token.strip('.,?!;:"*='))]


def _kept_if_spoken(tag: str) -> str:
    return f" {tag} " if _HESITATION.fullmatch(tag) else ""


def read_kiel(path: Path) -> tuple[str, list[Interval], list[Interval]]:
    """Return the speaker, if the file names one, and the intervals of its phones and of its words."""
    lines = [line.strip() for line in read_text(path).split("\n")]
    if "hend" not in lines or "oend" not in lines:
        raise InputError(f"{path}: has no lines oend and hend, as a label file of the Kiel Corpus does.")
    marks = []
    for number, line in enumerate(lines[(first := lines.index("hend") + 1) :], first + 1):
        if found := _LINE.fullmatch(line):
            marks.append(((int(found["sample"]) - 1) / _RATE, found["place"], found["label"]))
        elif line:
            raise InputError(f"{path}, line {number}: expected a sample number and a label. Correct the line.")
    # A mark between words ends the phone before it. One within a word does not, unless it is the last of all.
    marks = [mark for mark in marks[:-1] if "$" not in mark[1] or not _TAKES_NO_TIME.fullmatch(mark[2])] + marks[-1:]
    if marks and "$" in marks[-1][1] and not _TAKES_NO_TIME.fullmatch(marks[-1][2]):
        raise InputError(f'{path}: the last phone has no end. Add a line with its last sample and the label "#.".')
    phones: list[Interval] = []
    words: list[list[Interval]] = []
    for (start, place, label), (end, _, _) in pairwise(marks):
        if end < start:
            raise InputError(f'{path}: "{label}" at {start:.3f} s starts after the next label. Correct its sample.')
        words += [[]] if place == "##" or not words and place != "#" else []
        if not _TAKES_NO_TIME.fullmatch(label):
            phones.append((start, end, _as_sampa(label, phones[-1][2] if phones else "")))
            if place != "#":
                words[-1].append(phones[-1])

    text = " ".join(lines[1 : lines.index("oend")])
    turn = re.match(r"\s*([A-Z]{3})\d{3}:", text)  # in a dialogue: the speaker, and the number of the turn
    spellings = _spellings(text[turn.end() if turn else 0 :])
    if len(spellings) != len(words):  # the labels then name their own words
        spellings = [" ".join(label for _, _, label in word) for word in words]
    spoken = [(word[0][0], word[-1][1], spelling) for word, spelling in zip(words, spellings, strict=True) if word]
    return turn[1] if turn else "", phones, [word for word in spoken if word[1] > word[0]]
