"""Numbers and measures as they stand in a sentence or a table. A missing number is a dash."""

import re
from math import isnan


def p_text(p: float) -> str:
    return "–" if isnan(p) else "<\N{NO-BREAK SPACE}0.001" if p < 0.001 else f"{p:.3f}"


def percent(share: float) -> str:
    return "–" if isnan(share) else f"{100 * share:.1f}"


def figures(value: float) -> str:
    """Return the value to two or three significant figures, or as a whole number."""
    if isnan(value):
        return "–"
    style = ",.0f" if abs(value) >= 100 else "#.3g" if abs(value) >= 1 else "#.2g"
    return format(value, style).replace("-", "−")


def span(low: float, high: float, form: str = ".2f") -> str:
    if isnan(low):
        return "–"
    return f"{low:{form}}{' to ' if low < 0 else '–'}{high:{form}}".replace("-", "−")


def without_links(myst: str) -> str:
    """Return the Markdown with each link to a page replaced by its text, if it has one."""
    return re.sub(r"\{ref\}`([^`]+?)\s<[\w-]+>`", r"\1", myst)


def counted(count: int, noun: str) -> str:
    """Return ``1 speaker`` or ``12 speakers``."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def capital(text: str) -> str:
    """Return the text with its first letter in upper case, and the others as they are."""
    return text[:1].upper() + text[1:]


def how_many(count: int, total: int) -> str:
    if total == 2:
        return ("neither", "one of the two", "both")[count]
    return f"all {total}" if count == total > 2 else f"{count or 'none'} of the {total}"


# The abbreviations of Kisler and Reichel (2013), who write privative features in capitals.
FEATURES = {"cons": "consonantal", "cont": "continuant", "nas": "nasal", "COR": "CORONAL", "LAB": "LABIAL"}

_MEASURES = {
    "RMSenergy": "RMS energy",
    "LOGenergy": "log energy",
    "ZCR": "zero-crossing rate",
    "MCR": "mean-crossing rate",
    "HNR": "harmonics-to-noise ratio",
    "voiceProb": "periodicity",
    "spectral_sd": "spectral spread",
    **{name: name.replace("_", " ") for name in ("voiced_share", "centre_of_gravity", "spectral_skewness")},
    **{name: name.replace("_", " ") for name in ("spectral_kurtosis", "closure_duration", "release_duration")},
    **{
        f"FFLpc{i}": name
        for i, name in enumerate(["F1", "F2", "F3", "F4", "F1 bandwidth", "F2 bandwidth", "F3 bandwidth"])
    },
    **{f"lpcCoeff{i}": f"LPC coefficient {i}" for i in range(8)},
    **{f"lspFreq{i}": f"line spectral frequency {i}" for i in range(8)},
}
for _delta in ("", "Δ", "ΔΔ"):
    _MEASURES |= {f"mfcc{_delta}{i}": f"{_delta} MFCC {i}".strip() for i in range(13)}
    _MEASURES |= {
        f"chroma{_delta}{i}": f"{_delta} chroma {note}".strip()
        for i, note in enumerate("C C♯ D D♯ E F F♯ G G♯ A A♯ B".split())
    }


def measure_name(column: str) -> str:
    """Return what a phonetician would call one of our measures. A user's measure keeps its name."""
    return _MEASURES.get(column, column)
