"""Which phones and features are followed through time, and at which points. `time_course` then tests them."""

from collections.abc import Collection

import pandas as pd

from helpers import chart
from helpers.analysis import chart_contrasts
from helpers.analysis.feature_systems import Targets
from helpers.phones import is_stop

# Where the measures are taken: a share of the segment, and seconds from there.
POINTS = {
    "20 ms before": (0, -0.02),
    "20%": (0.2, 0),
    "50%": (0.5, 0),
    "80%": (0.8, 0),
    "end": (1, 0),
    "20 ms after": (1, 0.02),
}
MIDPOINT, WITH_DURATION, TOGETHER, SHUFFLED = "50%", "50% and duration", "all", "all, shuffled"
GLIDES = ("front diphthong", "back diphthong")
FEWEST_TOKENS = 30  # in each class


def glide_pairs(phones: Collection[str]) -> dict[str, list[tuple[str, str]]]:
    return {name: pairs for name, pairs in chart_contrasts.all_pairs(phones).items() if name in GLIDES and pairs}


def phones_in_motion(phones: Collection[str]) -> list[str]:
    """The stops; and the diphthongs, with the steady vowels that they start from."""
    vowels = {phone for pairs in glide_pairs(phones).values() for pair in pairs for phone in pair}
    return [phone for phone in phones if is_stop(phone) or phone in vowels]


def contrasts(phones: Collection[str]) -> pd.DataFrame:
    pairs = chart_contrasts.all_pairs(list(filter(is_stop, phones))) | glide_pairs(phones)
    return chart_contrasts.as_table({name: own for name, own in pairs.items() if len(own) > 1})


def targets(phones: Collection[str]) -> Targets:
    """For stops, each place against the others and the chart's other classes. For diphthongs, their pairs."""
    stops = chart.describe_inventory(filter(is_stop, phones))
    places = {each.place for each in stops.values()}
    by_place = {
        place: {phone: each.place == place for phone, each in stops.items()}
        for place in ("labial", "coronal", "dorsal")
        if {place} < places
    }
    others = {name: sides for name, sides in chart_contrasts.classes(stops).items() if "-" not in name}
    found = {("stops", name): sides for name, sides in (others | by_place).items()}
    glides = glide_pairs(phones).items()
    return found | {
        ("vowels", name): {phone: phone == pair[0] for pair in pairs for phone in pair} for name, pairs in glides
    }
