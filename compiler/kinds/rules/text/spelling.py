"""Finds names that are a slip of the keyboard apart."""

import re
from collections.abc import Iterable

_SHORTEST = 5  # letters. Shorter words, such as `flee` and `free`, are too often both meant


def lookalikes(names: Iterable[str]) -> dict[str, list[str]]:
    """The names that each could be a misspelling of. Those with none are left out."""
    groups: dict[str, list[str]] = {}
    for name in names:
        letters = "".join(_words(name))
        for key in {letters[:n] + letters[n + 1 :] for n in range(len(letters) + 1)}:
            groups.setdefault(key, []).append(name)
    found: dict[str, list[str]] = {}
    for key in sorted(key for key, group in groups.items() if len(group) > 1):
        for name in groups[key]:
            if alike := [each for each in groups[key] if each != name and _is_slip(name, each)]:
                found[name] = list(dict.fromkeys(found.get(name, []) + alike))
    return found


def _words(name: str) -> list[str]:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).casefold().split("_")


def _is_slip(one: str, other: str) -> bool:
    ours, theirs = _words(one), _words(other)
    if "".join(ours) == "".join(theirs):
        return len(one) > 1
    pairs = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    if len(ours) != len(theirs) or len(pairs) != 1:
        return False
    start = _shared(*pairs[0])
    a, b = (each[start:] for each in pairs[0])
    end = _shared(a[::-1], b[::-1])
    a, b = a[: len(a) - end], b[: len(b) - end]
    if not (start and (a + b).isalpha()):
        return False
    is_swap = len(a) == 2 and a == b[::-1]
    return (is_swap or max(len(a), len(b)) == 1) and max(map(len, pairs[0])) >= _SHORTEST - is_swap


def _shared(one: str, other: str) -> int:
    """How many letters they start with in common."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(one), len(other)))
