"""Makes Python identifiers of the names that authors choose."""

import keyword
import re
import unicodedata
from collections.abc import Iterable


def identifier(name: str) -> str:
    """`class` gives `class_`, `敌人 1` gives `敌人_1`, and `2nd` gives `n2nd`."""
    letters = unicodedata.normalize("NFKC", name)
    if not letters.isidentifier():
        letters = "".join(each if f"a{each}".isidentifier() else " " for each in letters)
        letters = unicodedata.normalize("NFKC", "_".join(letters.split()))
    # A leading underscore is for the compiler's own names, and a NamedTuple refuses it.
    word = letters.lstrip("_") or "unnamed"
    if not word.isidentifier():
        word = f"n{word}"
    return f"{word}_" if keyword.iskeyword(word) else word


def class_name(name: str) -> str:
    """`hit-points` gives `HitPoints`."""
    return identifier("".join(word[:1].upper() + word[1:] for word in re.split(r"[-_. ]", name)))


class Names:
    """One namespace, in which no two things get the same identifier."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = set(reserved)
        self._counts: dict[str, int] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._taken

    def fresh(self, wanted: str) -> str:
        """An identifier as it is, or with a number if it is taken."""
        name = wanted
        while name in self._taken:
            self._counts[wanted] = self._counts.get(wanted, 1) + 1
            name = f"{wanted.rstrip('_')}_{self._counts[wanted]}"
        self._taken.add(name)
        return name

    def claim(self, names: Iterable[str], avoid: Iterable[str] = ()) -> dict[str, str]:
        """Identifiers for authors' names. Those that need no change choose first."""
        avoided = {*avoid, *self._taken}
        wanted = {name: identifier(name) for name in names}
        wanted = {name: f"{word}_" if word in avoided else word for name, word in wanted.items()}
        order = sorted(wanted, key=lambda name: (wanted[name] != name, name))
        claimed = {name: self.fresh(wanted[name]) for name in order}
        return {name: claimed[name] for name in wanted}
