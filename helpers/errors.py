"""Faults in a user's input, and failures of a build."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral

MOST_SHOWN = 20


class InputError(ValueError):
    """A fault in a user's input. Each line of the message gives a place, a cause and a way out.

    Example:
        >>> try:
        ...     helpers.load_tokens("timit")
        ... except helpers.InputError as error:
        ...     print(error)
        source: "timit" is unknown. Choose from emodb, librispeech.
    """


class BuildError(RuntimeError):
    """A chapter failed to run or to render. The message names it."""


class Faults(list[str]):
    """Collects faults, so that a user can mend them all in one go."""

    @contextmanager
    def collect(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.append(str(error))

    @contextmanager
    def about(self, dataset: str | None) -> Iterator["Faults"]:
        """A list for the faults of one dataset, which then join these under its name."""
        own = Faults()
        with own.collect():
            yield own
        self.extend(f"{dataset}: {fault}" if dataset else fault for fault in own)

    def raise_any(self) -> None:
        faults = list(dict.fromkeys(self))
        if len(faults) > MOST_SHOWN:
            faults[MOST_SHOWN:] = [f"… and {len(faults) - MOST_SHOWN} more faults."]
        if faults:
            raise InputError("\n".join(faults))


def some(items: Iterable[object], most: int = 8) -> str:
    """The first few items, for a message."""
    names = [str(item) for item in items]
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def check_choice(name: str, value: object, allowed: Collection[str]) -> None:
    """Raise an error that lists the allowed values, unless the value is one of them."""
    if not isinstance(value, str) or value not in allowed:
        raise InputError(f'{name}: "{value}" is unknown. Choose from {some(allowed, 80)}.')


def check_whole(least: int = 0, /, **values: object) -> None:
    """Raise an error unless every value is a whole number, and at least `least`."""
    for name, value in values.items():
        if not isinstance(value, Integral) or value < least:
            raise InputError(f'{name}: "{value}" is not a whole number of at least {least}.')
