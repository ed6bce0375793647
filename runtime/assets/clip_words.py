"""One track as 32-bit words, which the sampling kernel reads in place.

    word 0   target (16 bits), grain (8), half the width of a floor less one (4), part (2),
             interpolation (2)
    word 1   the widths of a key's frame and of its four numbers, 6 bits each, lowest first
    word 2   the number of keys
    then     a signed floor for each number, and the keys, with no padding, lowest bit first

A key is a frame, which is a place in the clip's times, and then its value, or for a cubic track its
in-tangent, value and out-tangent. A number is `(floor + bits) * GRAINS[grain]`. A frame of no width
means that key k is at frame k.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint32]

HEAD = 3
GRAINS = 2.0 ** ((np.arange(256) - 160) / 4)
SIZES = (3, 4, 3, 1)  # the numbers in a value of each part
CUBIC = 2


class Head(NamedTuple):
    target: int
    part: int
    interpolation: int


def head_of(words: Words) -> Head:
    first = int(words[0])
    return Head(first >> 16, first >> 2 & 3, first & 3)


def renumber(words: Words, starts: NDArray[Any], first: int, more: int) -> None:
    """Adds to the target of each track that has one from `first` on."""
    words[starts[words[starts] >> 16 >= first]] += np.uint32(more << 16)


def finest_grain(values: NDArray[Any]) -> int:
    """A power of two, so that round numbers stay exact, with which the values take 30 bits."""
    return 4 * int(np.searchsorted(GRAINS[::4], np.abs(values).max() / 2**30))


def packed(head: Head, frames: NDArray[Any], values: NDArray[Any], grain: int) -> Words:
    """The words of some keys, whose values are rounded to the grain."""
    count = len(frames)
    whole = np.rint(values / GRAINS[grain]).astype(np.int64).reshape(-1, SIZES[head.part])
    floors = whole.min(axis=0)
    widths = [int(span).bit_length() for span in whole.max(axis=0) - floors]
    frame = 0 if np.array_equal(frames, np.arange(count)) else max(int(frames[-1]).bit_length(), 1)
    half = int(np.abs(floors).max()).bit_length() // 2 + 1
    first = head.target << 16 | grain << 8 | (half - 1) << 4 | head.part << 2 | head.interpolation
    second = sum(width << 6 * place for place, width in enumerate([frame, *widths]))
    keys = np.column_stack([frames, (whole - floors).reshape(count, -1)])
    key_widths = [frame, *widths * (len(whole) // count)]
    bits = np.concatenate([_bits(floors[None], [2 * half] * len(floors)), _bits(keys, key_widths)])
    body = np.packbits(np.pad(bits, (0, -len(bits) % 32)), bitorder="little").view("<u4")
    return np.concatenate([np.array([first, second, count], np.uint32), body])


def unpacked(words: Words) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The frames of the track that some words start with, and its values, a key to a row."""
    floor_widths, key_widths, count = _layout(words)
    body = words[HEAD : length_of(words)].astype("<u4")
    bits = np.unpackbits(body.view(np.uint8), bitorder="little")
    floors = _numbers(bits, floor_widths, 1)[0]
    floors -= floors >> floor_widths[0] - 1 << floor_widths[0]
    keys = _numbers(bits[sum(floor_widths) :], key_widths, count)
    values = (keys[:, 1:].reshape(-1, len(floors)) + floors) * GRAINS[int(words[0]) >> 8 & 255]
    return keys[:, 0] if key_widths[0] else np.arange(count), values.reshape(count, -1)


def length_of(words: Words) -> int:
    """How many words the first track takes."""
    floor_widths, key_widths, count = _layout(words)
    return HEAD + (sum(floor_widths) + sum(key_widths) * count + 31) // 32


def _layout(words: Words) -> tuple[list[int], list[int], int]:
    first, second, count = words[:HEAD].tolist()
    size = SIZES[first >> 2 & 3]
    frame, *widths = (second >> 6 * place & 63 for place in range(size + 1))
    repeats = 3 if first & 3 == CUBIC else 1
    return [2 * (first >> 4 & 15) + 2] * size, [frame, *widths * repeats], count


def _bits(rows: NDArray[Any], widths: list[int]) -> NDArray[np.uint8]:
    every = np.unpackbits(rows.astype("<u4", order="C").view(np.uint8), axis=1, bitorder="little")
    return every[:, _wanted(widths)].ravel()


def _numbers(bits: NDArray[np.uint8], widths: list[int], count: int) -> NDArray[np.int64]:
    every = np.zeros((count, 32 * len(widths)), np.uint8)
    every[:, _wanted(widths)] = bits[: count * sum(widths)].reshape(count, sum(widths))
    return np.packbits(every, axis=1, bitorder="little").view("<u4").astype(np.int64)


def _wanted(widths: list[int]) -> NDArray[np.bool_]:
    return (np.arange(32) < np.array(widths)[:, None]).ravel()
