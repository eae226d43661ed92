"""Numbers as they stand in a sentence or a table. A missing one is a dash."""

from math import isnan


def p_text(p: float) -> str:
    return "–" if isnan(p) else "<\N{NO-BREAK SPACE}0.001" if p < 0.001 else f"{p:.3f}"


def percent(share: float) -> str:
    return "–" if isnan(share) else f"{100 * share:.1f}"


def span(low: float, high: float, form: str = ".2f") -> str:
    if isnan(low):
        return "–"
    return f"{low:{form}}{' to ' if low < 0 else '–'}{high:{form}}".replace("-", "−")
