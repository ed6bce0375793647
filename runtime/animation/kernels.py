"""The loops that sample, blend and place poses. They run as machine code, through `kernel`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..assets.clip_words import CUBIC, GRAINS, HEAD
from .kernels_maths import (
    Quaternion,
    inverse,
    product,
    rotation_at,
    set_rotation,
    slerp,
    slerp_by,
    unit,
    vector_at,
    weighed,
)

Array = NDArray[Any]
Words = np.ndarray[tuple[int], np.dtype[np.uint32]]

_BLOCK = 32  # characters whose poses stay in the nearest cache while each track is read for them
_STEP, _ROTATION, _WEIGHT = 0, 1, 3


def sample(
    words: Words,
    times: Array,
    plan: Array,
    rest: Array,
    rest_morphs: Array,
    when: Array,
    weights: Array,
    frames: Array,
    joints: Array,
    morphs: Array,
) -> None:
    """Fills a pose. `plan` has each track's first word and its column; `frames` is scratch."""
    for block in range(0, len(when), _BLOCK):
        end = min(block + _BLOCK, len(when))
        for row in range(block, end):
            for joint in range(len(rest)):
                for axis in range(10):
                    joints[row, joint, axis] = rest[joint, axis]
            for morph in range(len(rest_morphs)):
                morphs[row, morph] = rest_morphs[morph]
            low, high, rounded = 0, len(times), np.float32(when[row])
            while low < high:
                middle = (low + high) >> 1
                low, high = (middle + 1, high) if times[middle] <= rounded else (low, middle)
            frames[row] = low - 1
        for track in range(len(plan)):
            start, place = int(plan[track, 0]), plan[track, 1]
            head, widths = _read(words, 32 * start, 32), _read(words, 32 * start + 32, 32)
            count = _read(words, 32 * start + 64, 32)
            part, kind, grain = head >> 2 & 3, head & 3, GRAINS[head >> 8 & 255]
            size = 4 if part == _ROTATION else 1 if part == _WEIGHT else 3
            at, floor = 32 * (start + HEAD), 2 * (head >> 4 & 15) + 2
            floors = _floors(words, at, floor, size)
            at, frame, widths = at + floor * size, widths & 63, widths >> 6
            value = (widths & 63) + (widths >> 6 & 63) + (widths >> 12 & 63) + (widths >> 18)
            stride = frame + (3 * value if kind == CUBIC else value)
            point = at + frame + (value if kind == CUBIC else 0)
            for row in range(block, end):
                if weights[row] == 0:
                    continue
                after = _keys_until(words, at, stride, frame, count, frames[row])
                key = max(after - 1, 0)
                here = point + key * stride
                found = _value(words, here, widths, floors, grain)
                if kind != _STEP and 0 < after < count:
                    left = _read(words, at + key * stride, frame) if frame else key
                    right = _read(words, at + after * stride, frame) if frame else after
                    span = np.float64(times[right]) - np.float64(times[left])
                    share = min(max((when[row] - times[left]) / span, 0.0), 1.0)
                    onward = _value(words, here + stride, widths, floors, grain)
                    if kind == CUBIC:
                        leaving = _value(words, here + value, widths, floors, grain)
                        coming = _value(words, here + stride - value, widths, floors, grain)
                        found = _hermite(found, leaving, coming, onward, share, span)
                        found = unit(found) if part == _ROTATION else found
                    elif part == _ROTATION:
                        found = slerp(unit(found), unit(onward), share)
                    else:
                        found = weighed(found, 1 - share, onward, share)
                elif part == _ROTATION:
                    found = unit(found)
                if part == _WEIGHT:
                    morphs[row, place] = found[0]
                elif part == _ROTATION:
                    set_rotation(joints, row, place, found)
                else:
                    for axis in range(3):
                        joints[row, place, (7 if part else 0) + axis] = found[axis]


def mix(
    joints: Array,
    morphs: Array,
    layer: Array,
    layer_morphs: Array,
    reference: Array,
    reference_morphs: Array,
    rest: Array,
    shares: Array,
    mask: Array,
    is_added: bool,
) -> None:
    """Moves a pose towards the layer, or adds how that differs from the reference."""
    count = joints.shape[1]
    for row in range(len(joints)):
        whole = shares[row] if is_added else min(max(shares[row], 0.0), 1.0)
        if whole == 0:
            continue
        other = min(row, len(reference) - 1)
        for joint in range(count):
            share = whole * mask[joint]
            if share == 0:
                continue
            if share == 1 and not is_added:
                for axis in range(10):
                    joints[row, joint, axis] = layer[row, joint, axis]
                continue
            own, wanted = rotation_at(joints, row, joint), rotation_at(layer, row, joint)
            home = rotation_at(rest, 0, joint)
            if is_added:
                change = product(inverse(rotation_at(reference, other, joint)), wanted)
                wanted, home = product(own, change), own
            set_rotation(joints, row, joint, slerp_by(home, own, wanted, share))
            for axis in range(3):
                place = reference[other, joint, axis] if is_added else joints[row, joint, axis]
                joints[row, joint, axis] += (layer[row, joint, axis] - place) * share
                scale, wanted_scale = joints[row, joint, 7 + axis], layer[row, joint, 7 + axis]
                if is_added:
                    usual = reference[other, joint, 7 + axis]
                    wanted_scale = scale * wanted_scale / usual if usual else scale
                joints[row, joint, 7 + axis] += (wanted_scale - scale) * share
        for morph in range(morphs.shape[1]):
            share = whole * mask[count + morph]
            weight = reference_morphs[other, morph] if is_added else morphs[row, morph]
            if share == 1 and not is_added:
                morphs[row, morph] = layer_morphs[row, morph]
            else:
                morphs[row, morph] += (layer_morphs[row, morph] - weight) * share


def place(joints: Array, parents: Array, base: Array, found: Array) -> None:
    """Gives each joint's matrix in the model's space."""
    for row in range(len(joints)):
        for joint in range(len(parents)):
            x, y, z, w = rotation_at(joints, row, joint)
            px, py, pz = vector_at(joints, row, joint, 0)
            sx, sy, sz = vector_at(joints, row, joint, 7)
            xx, xy, xz = 1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)
            yx, yy, yz = 2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)
            zx, zy, zz = 2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)
            parent = parents[joint]
            for line in range(3):
                if parent < 0:
                    a, b, c, d = base[line, 0], base[line, 1], base[line, 2], base[line, 3]
                else:
                    a, b = found[row, parent, line, 0], found[row, parent, line, 1]
                    c, d = found[row, parent, line, 2], found[row, parent, line, 3]
                found[row, joint, line, 0] = (a * xx + b * xy + c * xz) * sx
                found[row, joint, line, 1] = (a * yx + b * yy + c * yz) * sy
                found[row, joint, line, 2] = (a * zx + b * zy + c * zz) * sz
                found[row, joint, line, 3] = a * px + b * py + c * pz + d
                found[row, joint, 3, line] = 0
            found[row, joint, 3, 3] = 1


def _read(words: Words, at: int, width: int) -> int:
    word = np.uint64(at >> 5)  # unsigned, so that numba doesn't allow for counting from the end
    pair = np.int64(words[word]) | np.int64(words[word + np.uint64(1)]) << 32
    return pair >> (at & 31) & (1 << width) - 1  # pyright: ignore[reportReturnType]


def _signed(words: Words, at: int, width: int) -> float:
    bits = _read(words, at, width)
    return float(bits - (bits >> width - 1 << width))


def _floors(words: Words, at: int, width: int, size: int) -> Quaternion:
    if size == 1:
        return _signed(words, at, width), 0.0, 0.0, 0.0
    x, y = _signed(words, at, width), _signed(words, at + width, width)
    w = _signed(words, at + 3 * width, width) if size == 4 else 0.0
    return x, y, _signed(words, at + 2 * width, width), w


def _value(words: Words, at: int, widths: int, floors: Quaternion, grain: float) -> Quaternion:
    x, y, z, w = widths & 63, widths >> 6 & 63, widths >> 12 & 63, widths >> 18
    return (
        (floors[0] + _read(words, at, x)) * grain,
        (floors[1] + _read(words, at + x, y)) * grain,
        (floors[2] + _read(words, at + x + y, z)) * grain,
        (floors[3] + _read(words, at + x + y + z, w)) * grain,
    )


def _keys_until(words: Words, at: int, stride: int, width: int, count: int, frame: int) -> int:
    """How many of a track's keys are at a frame or before it."""
    if width == 0:
        return min(frame + 1, count)
    low = 0
    while count > 1:  # no branch but the loop's, since a crowd's playheads can't be foretold
        half = count >> 1
        low += half * (_read(words, at + (low + half) * stride, width) <= frame)
        count -= half
    return low + (_read(words, at + low * stride, width) <= frame)


def _hermite(
    start: Quaternion,
    leaving: Quaternion,
    coming: Quaternion,
    end: Quaternion,
    share: float,
    span: float,
) -> Quaternion:
    eased = share * share * (3 - 2 * share)
    slopes = weighed(leaving, 1 - share, coming, -share)
    return weighed(weighed(start, 1 - eased, end, eased), 1.0, slopes, span * share * (1 - share))
