"""What a tick of an animation graph does to every character, as machine code.

A pose node has three weights, which flow from the graph's output down to its clips. Its `mix` is
the share of each that it hands to each of its poses, with the shape (3, poses, characters).
"""

import math

import numpy as np
from numpy.typing import NDArray

from ..crowds.kernels import kernel

Numbers = NDArray[np.float64]
Places = NDArray[np.int64]
# A function whose arrays say their dimensions is compiled into its caller, which is much quicker.
_Lines = np.ndarray[tuple[int, int], np.dtype[np.float64]]
_Heads = np.ndarray[tuple[int, int, int], np.dtype[np.float64]]

# How much of the pose it is; how much of the root's motion; how much it will be, once fades end.
SHOWN, BODY, WANTED = range(3)
# A node that has poses: its number, the lines in the cast's table of its mix and of its fade's rate
# (or -1), and how many poses it has. Their numbers follow.
MIXER, MIX, RATE, COUNT, POSES = range(5)
# A playhead. Its phase counts whole plays, and is never wrapped. An echo is the playhead that a
# restart left behind, while that fades. AGAIN is 1 + the seconds of a fade, while a restart waits.
# Of clips in step, one has the VOICE, and is heard. It is 1 + the plays that another has waited.
PLAYHEAD = (
    "phase",
    "speed",
    "offset",
    "begun",
    "ended",
    "again",
    "echo",
    "echo_phase",
    "echo_rate",
    "voice",
)
PHASE, SPEED, OFFSET, BEGUN, ENDED, AGAIN, ECHO, ECHO_PHASE, ECHO_RATE, VOICE = range(len(PLAYHEAD))
# What never changes about a clip. Each mark's phase and its name's number follow, padded with NaN.
NODE, SECONDS, LOOPS, IS_MOTION, MARKS = range(5)
# A joint's aim. It IS_ON while its port's weight is over 0. Its object's PRESENCE eases in and out.
AIM = ("point.x", "point.y", "point.z", "weight", "is_on", "presence")
WEIGHT, IS_ON, PRESENCE = range(3, 6)
SLACK = 1e-9  # so that half a second is over at the 30th tick, whichever way its sum is rounded
MOST_PLAYS = 100.0  # in one tick, since each may send marks
HEARD = 0.25  # the least weight at which a clip sends its marks


@kernel
def hand_down(weights: Numbers, output: int, table: Numbers, mixers: Places, time: float) -> None:
    """Has each mixer share its weights among its poses. Fades go on, if `time` isn't -1."""
    for row in range(weights.shape[2]):
        for node in range(len(weights)):
            share = 1.0 * (node == output)
            weights[node, SHOWN, row] = weights[node, BODY, row] = share
            weights[node, WANTED, row] = share
    for n in range(len(mixers)):
        node, mix, count = mixers[n, MIXER], mixers[n, MIX], mixers[n, COUNT]
        if mixers[n, RATE] >= 0 and time >= 0:
            _fade(table, mix, count, mixers[n, RATE], time)
        for place in range(count):
            pose, line = mixers[n, POSES + place], mix + place
            for row in range(weights.shape[2]):
                for sort in range(3):
                    share = table[line + sort * count, row]
                    weights[pose, sort, row] += weights[node, sort, row] * share


def _fade(table: _Lines, mix: int, count: int, rate: int, seconds: float) -> None:
    """Raises the share of the motion that is asked for. The others shrink in proportion."""
    shown, body, wanted = mix + SHOWN * count, mix + BODY * count, mix + WANTED * count
    for row in range(table.shape[1]):
        asked, others = 0, 0.0
        for place in range(count):
            if table[wanted + place, row] > table[wanted + asked, row]:
                asked = place
        for place in range(count):
            if place != asked:
                others += table[shown + place, row]
        share = table[shown + asked, row] + table[rate, row] * seconds
        scale = (1.0 - share) / others if others > 0 and share < 1.0 - SLACK else 0.0
        for place in range(count):
            table[shown + place, row] *= scale
            table[body + place, row] = table[shown + place, row]
            table[wanted + place, row] = 0.0
        table[shown + asked, row] = table[body + asked, row] = share if scale else 1.0
        table[wanted + asked, row] = 1.0


@kernel
def smooth(current: Numbers, values: Numbers, has_ticked: Numbers, kept: float) -> None:
    """Closes all but a share of each gap, or all of a newcomer's. What isn't finite is zero."""
    for row in range(len(current)):
        value = values[row] if math.isfinite(values[row]) else 0.0
        eased = value + (current[row] - value) * (has_ticked[row] * kept)
        if math.isfinite(eased):
            current[row] = eased


@kernel
def take_aim(aims: Numbers, points: Numbers, weights: Numbers, step: float) -> None:
    """`aims` has the lines of `AIM`. A point that isn't finite is let go, by a step."""
    for row in range(len(points)):
        x, y, z, weight = points[row, 0], points[row, 1], points[row, 2], weights[row]
        weight = (weight if weight < 1 else 1.0) if weight > 0 else 0.0
        change = step if aims[IS_ON, row] * weight else 1.0
        # No weight is as no point, so that it is all one whether a tick was skipped or not.
        if math.isfinite(x + y + z) and weight > 0:
            aims[0, row], aims[1, row], aims[2, row] = x, y, z
        else:
            change = -change
        presence = aims[PRESENCE, row] + change
        presence = (presence if presence < 1 else 1.0) if presence > 0 else 0.0
        aims[PRESENCE, row] = presence
        aims[WEIGHT, row], aims[IS_ON, row] = weight * presence, 1.0 * (weight > 0)


@kernel
def mix_by_place(mix: Numbers, points: Numbers, at: Numbers) -> None:
    """Shares by gradient bands (Johansen, 2009), which on a line are plain interpolation."""
    for row in range(mix.shape[2]):
        total = 0.0
        for own in range(len(points)):
            share, x, y = 1.0, at[0, row] - points[own, 0], at[1, row] - points[own, 1]
            for other in range(len(points)):
                if other != own:
                    dx, dy = points[other, 0] - points[own, 0], points[other, 1] - points[own, 1]
                    band = 1.0 - (x * dx + y * dy) / (dx * dx + dy * dy)
                    if not band > SLACK:  # or no number at all
                        share = 0.0
                    elif band < share:
                        share = band
            mix[SHOWN, own, row] = share
            total += share
        for own in range(len(points)):
            share = mix[SHOWN, own, row] / total if total else 1.0 * (own == 0)
            mix[SHOWN, own, row] = mix[BODY, own, row] = mix[WANTED, own, row] = share


@kernel
def into_model(vectors: Numbers, matrices: Numbers, are_points: bool) -> None:
    """In place. A direction keeps its length, whatever the model's scale."""
    for row in range(len(vectors)):
        x = vectors[row, 0] - matrices[row, 0, 3] * are_points
        y = vectors[row, 1] - matrices[row, 1, 3] * are_points
        z = vectors[row, 2] - matrices[row, 2, 3] * are_points
        for axis in range(3):
            a, b, c = matrices[row, 0, axis], matrices[row, 1, axis], matrices[row, 2, axis]
            square = a * a + b * b + c * c + 1e-300
            along = a * x + b * y + c * z
            vectors[row, axis] = along / (square if are_points else math.sqrt(square))


@kernel
def run_playheads(
    heads: Numbers,
    heads_before: Numbers,
    weights: Numbers,
    weights_before: Numbers,
    clips: Numbers,
    bounds: Places,
    seconds: float,
    news: Numbers,
) -> int:
    """Moves every clip on. Those between two `bounds` keep in step, and one of them is heard.

    For each clip that may have passed a mark, or has ended, `news` gains a line: the clip, the
    character, the phases from and to, and whether it is heard, has just begun and has just ended.
    """
    count = 0
    for group in range(len(bounds) - 1):
        first, last = bounds[group], bounds[group + 1]
        loops = clips[first, LOOPS] > 0
        for row in range(heads.shape[2]):
            shown = before = wanted = speed = length = most = 0.0
            leader, voice, is_motion = first, -1, False
            for clip in range(first, last):
                node = int(clips[clip, NODE])
                shown += weights[node, SHOWN, row]
                before += weights_before[node, SHOWN, row]
                wanted += weights[node, WANTED, row]
                is_motion = is_motion or clips[clip, IS_MOTION] > 0
                if weights[node, WANTED, row] > most:
                    leader, most = clip, weights[node, WANTED, row]
                if heads[clip, VOICE, row] and heads[clip, BEGUN, row]:
                    voice = clip
            # A one-shot that was asked for ends on time, even where nobody sees it.
            if not (shown or is_motion):
                if not before:
                    for clip in range(first, last):
                        heads[clip, BEGUN, row] = heads[clip, ENDED, row] = 0.0
                continue
            for clip in range(first, last):
                weight = weights[int(clips[clip, NODE]), SHOWN, row] if shown else 1.0
                if weight:
                    speed += weight * abs(heads[clip, SPEED, row])
                    length += weight * clips[clip, SECONDS]
            stride = seconds * speed / length if length else 0.0 if loops else 1.0
            if not stride <= MOST_PLAYS:
                stride = MOST_PLAYS if stride > 0 else 0.0
            waited = 0.0
            may_wait = voice >= 0 and voice != leader and heads[voice, VOICE, row] < 2
            if may_wait and wanted >= HEARD and _is_mid_step(heads, clips, voice, leader, row):
                leader, waited = voice, heads[voice, VOICE, row] - 1.0 + stride
            for clip in range(first, last):
                heads[clip, VOICE, row] = 1.0 + waited if clip == leader else 0.0
                step = -stride if heads[clip, SPEED, row] < 0 else stride
                if heads[clip, AGAIN, row] and not (before and heads[clip, ECHO, row]):
                    fade_seconds = heads[clip, AGAIN, row] - 1.0
                    echo = 1.0 * (before > 0 and fade_seconds > 0 and heads[clip, BEGUN, row] > 0)
                    heads[clip, ECHO, row] = heads_before[clip, ECHO, row] = echo
                    heads[clip, ECHO_PHASE, row] = heads[clip, PHASE, row]
                    heads_before[clip, ECHO_PHASE, row] = heads[clip, PHASE, row]
                    heads[clip, ECHO_RATE, row] = 1.0 / fade_seconds if echo else 0.0
                    heads[clip, AGAIN, row] = heads[clip, BEGUN, row] = 0.0
                if heads[clip, ECHO, row]:
                    echo = heads[clip, ECHO, row] - heads[clip, ECHO_RATE, row] * seconds
                    heads[clip, ECHO, row] = echo if echo > SLACK else 0.0
                    heads[clip, ECHO_PHASE, row] += step
                old, begins = heads[clip, PHASE, row], not heads[clip, BEGUN, row]
                if begins:
                    old = heads[clip, OFFSET, row] if abs(heads[clip, OFFSET, row]) < 1e9 else 0.0
                    if not loops:
                        old = 0.0 if old < 0 else 1.0 if old > 1 else old
                        old = 1.0 - old if heads[clip, SPEED, row] < 0 else old
                    heads_before[clip, PHASE, row] = old
                    heads[clip, BEGUN, row], heads[clip, ENDED, row] = 1.0, 0.0
                new, ends = old + step, False
                if step and not loops:
                    is_over = new >= 1.0 - SLACK if step > 0 else new <= SLACK
                    if is_over:
                        new = 1.0 * (step > 0)
                    ends = is_over and not heads[clip, ENDED, row]
                    heads[clip, ENDED, row] = 1.0 * is_over
                heads[clip, PHASE, row] = new
                is_heard, is_near = clip == leader and wanted >= HEARD, False
                if is_heard and (new != old or begins) and not heads[clip, AGAIN, row]:
                    low, high = (old, new) if step > 0 else (new, old)
                    for mark in range(MARKS, clips.shape[1], 2):
                        at = clips[clip, mark]
                        if at >= 0 and math.floor(high - at + 4 * SLACK) >= low - at - 4 * SLACK:
                            is_near = True
                if is_near or ends:
                    news[count, 0], news[count, 1] = clip, row
                    news[count, 2], news[count, 3] = old, new
                    news[count, 4], news[count, 5], news[count, 6] = is_near, begins, ends
                    count += 1
    return count


def _is_mid_step(heads: _Heads, clips: _Lines, one: int, other: int, row: int) -> bool:
    """Whether just one of two clips has passed a mark that both have.

    A change of voice then would drop or repeat it. A mark's twin is the nearest of its name.
    """
    loops, is_split = clips[one, LOOPS] > 0, False
    for mark in range(MARKS, clips.shape[1], 2):
        own, least, is_apart = _since(heads, clips, one, mark, row), math.inf, False
        for twin in range(MARKS, clips.shape[1], 2):
            if clips[other, twin + 1] == clips[one, mark + 1]:
                theirs = _since(heads, clips, other, twin, row)
                gap = abs(own % 1.0 - theirs % 1.0) if loops else abs(own - theirs)
                wraps = loops and gap > 0.5
                if (1.0 - gap if wraps else gap) < least - SLACK:
                    least = 1.0 - gap if wraps else gap
                    is_apart = wraps if loops else (own < 0) != (theirs < 0)
        is_split = is_split or is_apart
    return is_split


def _since(heads: _Heads, clips: _Lines, clip: int, mark: int, row: int) -> float:
    past = heads[clip, PHASE, row] - clips[clip, mark]
    return SLACK + (-past if heads[clip, SPEED, row] < 0 else past)
