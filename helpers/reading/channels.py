"""Which channel of a recording each speaker is measured on. Channels count from 1, and 0 is their mean."""

from itertools import combinations

import numpy as np

from helpers.errors import InputError, some
from helpers.reading.audio import Audio

ALIKE = 0.8  # the correlation from which two channels are one sound, and can be averaged
_HEARD = 10  # seconds that are compared


def _only_speaker(audio: Audio, first_phone: float) -> int:
    """The mean of the channels if they are the same sound, or the one channel that is not silent."""
    start = int(min(max(first_phone, 0), max(audio.duration - _HEARD, 0)))
    changes = {number: np.diff(audio.read(start, start + _HEARD, number)) for number in range(1, audio.channels + 1)}
    live = {number: values / np.linalg.norm(values) for number, values in changes.items() if values.any()}
    if any(one @ other < ALIKE for one, other in combinations(live.values(), 2)):
        raise InputError(
            f"{audio.path}: its {audio.channels} channels are not the same sound, as with a microphone and an EGG. "
            "Say which to measure, as in -p channel 1, or average them with -p channel mix."
        )
    return min(live) if 0 < len(live) < audio.channels else 0


def assign(speakers: list[str], audio: Audio, rule: str | None, first_phone: float) -> list[int]:
    """The channel of each speaker of a recording, whose speech starts at the time `first_phone`."""
    if audio.channels == 1 or rule == "mix" or not speakers:
        return [0] * len(speakers)
    if rule is None and len(speakers) == 1:
        return [_only_speaker(audio, first_phone)]
    if rule is None:
        raise InputError(
            f"{audio.path}: has {audio.channels} channels and the speakers {some(speakers)}. Say where each is: "
            "-p channel tiers (the first speaker on channel 1, and so on), -p channel "
            f'"{speakers[0]}=2,{speakers[1]}=1", or -p channel mix if all speak on every channel.'
        )
    named = {name.strip(): number.strip() for name, _, number in (part.rpartition("=") for part in rule.split(","))}
    chosen = [str(i) if rule == "tiers" else named.get(name, named.get("", "")) for i, name in enumerate(speakers, 1)]
    if not all(number.isdecimal() and 1 <= int(number) <= audio.channels for number in chosen):
        raise InputError(
            f'{audio.path}: channel "{rule}" does not give every speaker one of its {audio.channels} channels. '
            "Use a number from 1, tiers, mix, or pairs such as Ann=1,Bob=2."
        )
    return [int(number) for number in chosen]
