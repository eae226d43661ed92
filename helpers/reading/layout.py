"""How a corpus folder is laid out: which labels belong to which audio, and who is speaking."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

from helpers.errors import InputError, some
from helpers.totals import UNKNOWN

AUDIO_SUFFIXES = (".wav", ".flac", ".sph", ".aif", ".aiff", ".ogg", ".mp3")
# Corpora whose file names tell the speaker, and sometimes the sentence.
_LAYOUTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:.*/)?(?P<speaker>(?:dr\d[-_])?(?P<sex>[mf])[a-z]{3}\d)[/_-](?P<text>s[aix]\d+)",  # TIMIT
        r"(?:.*/)?(?P<speaker>k\d\d)(?P<text>[a-z]{2}[a-z\d]{2}\d)",  # Kiel's read speech
        r"(?:.*/)?(?P<speaker>s\d\d)0\d[ab]",  # Buckeye
        r"(?:.*/)?(?P<speaker>\d\d)(?P<text>[ab]\d\d)(?P<emotion>[WLEAFTN])[a-z]",  # EmoDB
        r"(?:.*/)?(?P<speaker>\d+)/(?P<chapter>\d+)/(?P=speaker)-(?P=chapter)-\d{4}",  # LibriSpeech
    )
]
_EMOTIONS = dict(zip("WLEAFTN", "anger boredom disgust fear happiness sadness neutral".split(), strict=True))
_EMODB_SEX = dict.fromkeys(("08", "09", "13", "14", "16"), "female") | dict.fromkeys(
    ("03", "10", "11", "12", "15"), "male"
)
_NOT_SPEAKERS = re.compile(r"(train|dev|test|valid|eval)(ing|ation)?([-_].*)?", re.IGNORECASE)
_RULES = "folder, folder:N, prefix, prefix:N, none, or a regular expression with one group"


def find_files(folder: Path, suffixes: Sequence[str]) -> dict[str, list[Path]]:
    """Files by their relative path without suffix, the earlier suffixes first. Hidden files are passed over."""
    found, seen = defaultdict(list), set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        seen.add(Path(parent).resolve())
        visible = (name for name in folders if not name.startswith((".", "__MACOSX")))
        folders[:] = sorted(name for name in visible if Path(parent, name).resolve() not in seen)
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if (suffix := path.suffix.casefold()) in suffixes:
                name = unicodedata.normalize("NFC", path.relative_to(folder).with_suffix("").as_posix())
                found[name.removesuffix("xx") if suffix == ".lablaut" else name].append(path)
    return {
        name: sorted(paths, key=lambda path: (suffixes.index(path.suffix.casefold()), -len(path.name)))
        for name, paths in sorted(found.items())
    }


class Recordings:
    """Finds the recording that a label file or a table row means: by relative path, else by a unique name."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_path: dict[str, list[str]] = defaultdict(list)
        for name in names:
            self._by_path[name.casefold()].append(name)
        self._folders = {tuple(path.split("/")[:-1]) for path in self._by_path}

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        found = defaultdict[str, list[str]](list)
        for path, names in self._by_path.items():
            parts = path.split("/")
            for i in range(len(parts)):
                found["/".join(parts[i:])] += names
        return found

    def at_path(self, name: str) -> str | None:
        same = self._by_path.get(name.casefold(), [])
        return name if name in same else next(iter(same), None)

    def named(self, name: str, place: object) -> str | None:
        parts = name.casefold().split("/")
        if parts[:-1] and tuple(parts[:-1]) in self._folders:
            return None  # its own folder has audio, and not this, so a namesake elsewhere is another recording
        endings = (self._by_ending.get("/".join(parts[i:])) for i in range(len(parts)))
        fits = next(filter(None, endings), [])
        fits = [fit for fit in fits if fit.casefold().startswith(f"{parts[0]}/")] or fits
        if len(fits) > 1:
            raise InputError(f'{place}: "{name}" could belong to {some(fits)}. Give labels the same folders as audio.')
        return next(iter(fits), None)


def recording_name(written: str) -> str:
    """A segment table's name for a recording, without an audio suffix."""
    path = PurePosixPath(unicodedata.normalize("NFC", written).replace("\\", "/"))
    return str(path.with_suffix("") if path.suffix.casefold() in AUDIO_SUFFIXES else path)


def known(name: str) -> dict[str, str]:
    """Return the parts of a known corpus's name for a recording, such as its ``speaker`` and its ``text``."""
    return next((found.groupdict() for layout in _LAYOUTS if (found := layout.fullmatch(name))), {})


def facts(name: str) -> dict[str, str | None]:
    """The ``emotion`` and the ``sex``, as far as a known corpus's name for a recording tells them."""
    parts = known(name)
    if "emotion" in parts:
        return {"emotion": _EMOTIONS[parts["emotion"].upper()], "sex": _EMODB_SEX.get(parts["speaker"])}
    return {"sex": "female" if parts["sex"] in "fF" else "male"} if "sex" in parts else {}


def speakers_by_rule(names: Sequence[str], rule: str) -> dict[str, str]:
    """Each recording's speaker, by the rule that a user gave."""
    kind, _, number = (f"prefix:{rule}" if rule.isdecimal() else rule.casefold()).partition(":")
    if kind == "none":
        return dict.fromkeys(names, UNKNOWN)
    pattern = rule
    if kind == "folder" and (number.isdecimal() or not number):
        pattern = rf"^(?:[^/]+/){{{int(number) - 1}}}([^/]+)/" if number else r"([^/]+)/[^/]+$"
    elif kind == "prefix" and (number.isdecimal() or not number):
        pattern = rf"(?:^|/)([^/]{{{number}}})[^/]*$" if number else r"(?:^|/)([^/_ -]+)[_ -][^/]*$"
    try:
        compiled = re.compile(pattern)
    except re.error:
        compiled = re.compile("")
    if compiled.groups != 1:
        raise InputError(f'speaker: "{rule}" is not a rule. Use {_RULES}.')
    found = {name: hit[1] for name in names if (hit := compiled.search(name)) and hit[1]}
    if missed := [name for name in names if name not in found]:
        raise InputError(f'speaker: the rule "{rule}" finds no speaker in {some(missed)}. Use {_RULES}.')
    return found


def speakers_by_layout(names: Sequence[str], folder: Path) -> dict[str, str]:
    """Each recording's speaker, from a known corpus's names or a single level of folders. Never a wilder guess."""
    if all(map(known, names)):
        return {name: known(name)["speaker"] for name in names}
    parents = [PurePosixPath(name).parent.parts for name in names]
    shared = len(os.path.commonprefix(parents))
    below = [parts[shared:] for parts in parents]
    if not any(below):
        return dict.fromkeys(names, UNKNOWN)
    if all(len(parts) == 1 and not _NOT_SPEAKERS.fullmatch(parts[0]) for parts in below):
        return {name: parts[0] for name, parts in zip(names, below, strict=True)}
    raise InputError(
        f"{folder}: cannot tell the speaker from paths such as {max(names, key=lambda name: name.count('/'))}. "
        f"Give a rule with -p speaker: {_RULES}."
    )
