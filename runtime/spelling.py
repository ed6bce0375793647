"""Finds the name that a misspelt one was meant for."""

import difflib
from collections.abc import Iterable


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that one was most likely meant for, if any is close."""
    by_folded = {each.casefold(): each for each in sorted(known)}
    found = difflib.get_close_matches(word[:200].casefold(), by_folded, n=1)
    return by_folded[found[0]] if found else None
