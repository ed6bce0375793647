"""The order of mixed left-to-right and right-to-left text, by Unicode's annex 9.

It has the rules for a cleaned text, which has no embeddings, overrides or isolates. The names of
the classes and the numbers of the rules are the annex's.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

_NUMBERS = ("EN", "AN")
_NEUTRALS = ("B", "S", "WS", "ON")
_MOST_OPEN = 63  # BD16
# Other closing brackets come straight after their opening ones.
_CLOSERS = {"[": "]", "{": "}", "\uff3b": "\uff3d", "\uff5b": "\uff5d"}
_CLOSERS |= {"\u298d": "\u2990", "\u298f": "\u298e"}


def is_right_to_left(text: str) -> bool:
    """Whether its first letter is (P2)."""
    classes = map(unicodedata.bidirectional, text)
    return next((each for each in classes if each in ("L", "R", "AL")), "L") != "L"


def levels_of(text: str, base: int) -> list[int]:
    """Each character's level, in a paragraph of level 0 or 1. An odd one reads right to left."""
    classes = [unicodedata.bidirectional(each) or "L" for each in text]
    if not base and {"R", "AL", "AN"}.isdisjoint(classes):
        return [0] * len(text)
    kept = [index for index, each in enumerate(classes) if each != "BN"]  # X9
    outer = "LR"[base]
    types = _weak([classes[index] for index in kept], outer)
    _brackets("".join(text[index] for index in kept), types, outer)
    _neutral(types, outer)
    raised = {"L": 2, "R": 1, "EN": 2, "AN": 2} if base else {"L": 0, "R": 1, "EN": 2, "AN": 2}
    found = dict(zip(kept, types, strict=True))
    levels, level = [], base
    for index in range(len(text)):
        level = raised[found[index]] if index in found else level  # I1, I2
        levels.append(level)
    return levels


def visual_order(levels: Sequence[int]) -> list[int]:
    """The indices of one line's items, from left to right (L2)."""
    order = list(range(len(levels)))
    for least in range(max(levels, default=0), 0, -1):
        for start, end in _spans([levels[index] >= least for index in order]):
            order[start:end] = reversed(order[start:end])
    return order


def _spans(flags: Sequence[bool]) -> Iterator[tuple[int, int]]:
    end = 0
    for flag, group in groupby(flags):
        start, end = end, end + len(list(group))
        if flag:
            yield start, end


def _weak(types: list[str], outer: str) -> list[str]:
    before = strong = outer
    for index, each in enumerate(types):
        before = before if each == "NSM" else each  # W1
        strong = before if before in ("L", "R", "AL") else strong
        is_arabic_number = before == "EN" and strong == "AL"  # W2
        types[index] = "AN" if is_arabic_number else "R" if before == "AL" else before  # W3
    for index in range(1, len(types) - 1):  # W4
        before, each, after = types[index - 1 : index + 2]
        if before == after and (each, before) in (("ES", "EN"), ("CS", "EN"), ("CS", "AN")):
            types[index] = before
    for start, end in _spans([each == "ET" for each in types]):  # W5
        if "EN" in types[max(start - 1, 0) : end + 1]:
            types[start:end] = ["EN"] * (end - start)
    strong = outer
    for index, each in enumerate(types):
        strong = each if each in ("L", "R") else strong
        if each in ("ES", "ET", "CS"):  # W6
            types[index] = "ON"
        elif each == "EN" and strong == "L":  # W7
            types[index] = "L"
    return types


def _side(kind: str) -> str:
    return "R" if kind in _NUMBERS else kind


def _pairs(text: str, types: Sequence[str]) -> list[tuple[int, int]]:
    pairs: list[tuple[int, int]] = []
    opened: list[tuple[str, int]] = []
    for index, character in enumerate(text):
        if types[index] != "ON" or not unicodedata.mirrored(character):
            continue
        character = unicodedata.normalize("NFC", character)[0]
        if unicodedata.category(character) == "Ps":
            if len(opened) == _MOST_OPEN:
                return []
            opened.append((_CLOSERS.get(character, chr(ord(character) + 1)), index))
        elif matches := [depth for depth, each in enumerate(opened) if each[0] == character]:
            pairs.append((opened[matches[-1]][1], index))
            del opened[matches[-1] :]
    return sorted(pairs)


def _brackets(text: str, types: list[str], outer: str) -> None:
    """N0: a pair of brackets goes one way."""
    other = "L" if outer == "R" else "R"
    for first, last in _pairs(text, types):
        inside = set(map(_side, types[first + 1 : last]))
        if outer in inside:
            side = outer
        elif other in inside:
            before = (_side(types[index]) for index in range(first - 1, -1, -1))
            side = next((each for each in before if each in ("L", "R")), outer)
        else:
            continue
        for index in first, last:
            types[index] = side
            while index + 1 < len(text) and unicodedata.bidirectional(text[index + 1]) == "NSM":
                index += 1
                types[index] = side


def _neutral(types: list[str], outer: str) -> None:
    """N1 and N2."""
    for start, end in _spans([each in _NEUTRALS for each in types]):
        before = _side(types[start - 1]) if start else outer
        after = _side(types[end]) if end < len(types) else outer
        types[start:end] = [before if before == after else outer] * (end - start)
