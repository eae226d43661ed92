"""Whether a recording's tokens fit its audio, and one another."""

from itertools import pairwise
from pathlib import Path

from helpers.errors import InputError
from helpers.reading.audio import Audio
from helpers.reading.segments import ROUNDING, TOUCHING, Skipped, Token

OUTRUN = "after the audio ends"
LONG = 60  # seconds. A shorter recording that its labels outrun is more likely the wrong one than a cut one


def within_audio(found: list[Token], recording: str, audio: Audio, source: Path, skipped: Skipped) -> list[Token]:
    """The tokens without a short tail that the audio lacks. A longer one is a wrong unit or a wrong pairing."""
    last = max(token.end for token in found)
    is_buckeye = source.suffix.casefold() == ".phones"  # some of its labels outrun the audio as it is distributed
    allowed_share = 1 / 3 if is_buckeye else 1 / 10 if audio.duration >= LONG else 0
    if last > audio.duration * (1 + allowed_share) + ROUNDING:
        raise InputError(
            f"{source}: the labels run to {last:.3f} s, but {audio.path.name} lasts {audio.duration:.3f} s. "
            "Check that they belong together, that the audio is whole, and the unit of the times."
        )
    if len(found) > 1 and max(token.end - token.start for token in found) < 0.002:
        raise InputError(f"{source}: no segment of {audio.path.name} lasts even 2 ms. Check the unit of the times.")
    kept = [token for token in found if token.end <= audio.duration + ROUNDING]
    if len(kept) < len(found):
        skipped[OUTRUN, recording] += len(found) - len(kept)
    return kept


def check_overlaps(found: list[Token], recording: str, source: Path, skipped: Skipped) -> None:
    """One speaker makes one phone at a time. Edges that overlap are counted, and anything more is refused."""
    for before, after in pairwise(found):
        if (shared := min(before.end, after.end) - after.start) > TOUCHING:
            if shared > min(before.end - before.start, after.end - after.start) / 2:
                raise InputError(
                    f'{source}: "{before.label}" and "{after.label}" overlap at {after.start:.3f} s of '
                    f"{recording}, for one speaker. Keep only the phones, or add a column tier or speaker."
                )
            skipped["overlapping edges (both segments are kept)", recording] += 1


def check_tails(skipped: Skipped, recordings: int, place: Path) -> None:
    """A tail is an accident of one recording. In most of them, it is a wrong sampling rate or unit."""
    outrun = sum(reason == OUTRUN for reason, _ in skipped)
    if outrun > max(2, recordings / 2):
        raise InputError(
            f"{place}: the labels outrun the audio in {outrun} of {recordings} recordings. "
            "Check the unit of the times, and the sampling rate."
        )
