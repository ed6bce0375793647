"""The loop that plays every voice for a block, and keeps each at its playback's place."""

import math

import numpy as np

from ...crowds.kernels import kernel
from ..mixing.blocks import RATE
from .filtering_jit import filtered
from .filters import BANDS_AN_OCTAVE, MAX_STEP, MOST_TAPS
from .tables import FADE, LONGEST_BLOCK, Array

WINDOW = 1 << 16  # frames of its source that a voice has to hand
BEHIND = MOST_TAPS // 2  # of them, those before its position
_AHEAD = 2 * LONGEST_BLOCK * MAX_STEP + BEHIND  # one block, and one more in which to fade

# A voice that is off its place is bent back by at most 5 cents, or else is replaced.
_TOLERANCE, _PULL, _MAX_BEND = 0.0001, 0.5, 0.003
MAX_ERROR = 0.5  # seconds
_GLIDE = 0.02 * RATE  # smooths the Doppler shift, since velocities come a tick at a time


def _eased(frames: float) -> float:
    share = frames / FADE
    return 0.0 if share <= 0 else 1.0 if share >= 1 else share * share * (3 - 2 * share)


def _bend(late: float) -> float:
    excess = (abs(late) - _TOLERANCE) * _PULL
    return 0.0 if excess <= 0 else math.copysign(min(excess, _MAX_BEND), late)


def scratch() -> tuple[Array, ...]:
    """Memory for `play`, which would take much longer to compile if it made its own."""
    starts, rows = np.zeros((2, LONGEST_BLOCK), np.int32)
    return (
        starts,
        rows,
        np.zeros(LONGEST_BLOCK, np.float32),
        np.zeros((2, LONGEST_BLOCK), np.float32),
    )


@kernel
def play(
    voices: Array,
    playbacks: Array,
    windows: Array,
    weights: Array,
    bands: Array,
    now: float,
    buses: Array,
    sounding: Array,
    starts: Array,
    rows: Array,
    shares: Array,
    heard: Array,
) -> None:
    """Adds to `buses`, from the frame `now`, and marks those that it has added to.

    Each bus has a row for each channel. The last four arguments are from `scratch`.
    """
    frames = buses.shape[2]
    each = 1 / frames
    for slot in range(len(voices)):
        v = voices[slot]
        if not v.is_used:
            continue
        step, left, right, shift = v.step, v.left, v.right, v.shift
        pace, is_held = 1.0, False  # its playback's frames a second
        if v.row >= 0:
            p = playbacks[int(v.row)]
            pace, is_held = p.pitch * v.rate, p.is_held != 0
            shift += (p.shift - shift) * frames / (frames + _GLIDE)
            step = min(pace / RATE * shift * (1 + _bend(v.error / pace)), MAX_STEP)
            left, right = p.left * p.volume, p.right * p.volume
            # One that started late is stopped as late.
            late = v.error / pace if v.error > 0 else 0.0
            stops = 0.0 if is_held else (p.stops + late - p.now) * RATE + frames
            if stops < frames and v.closes == math.inf:
                v.closes = now + FADE + (stops if stops > 0 else 0.0)
        if v.closes <= now:
            v.is_due = not is_held
            continue

        place = v.position - v.first
        is_audible = left != 0 or right != 0 or v.left != 0 or v.right != 0
        is_to_hand = BEHIND <= place <= WINDOW - BEHIND - frames * MAX_STEP - 1
        if is_audible and is_to_hand and v.position < v.length + BEHIND:
            band = int(BANDS_AN_OCTAVE * math.log2(step) + 0.5) if step > 1 else 0
            offset, taps, phases = bands[band, 0], bands[band, 1], bands[band, 2]
            # Short loops, one after another, are twice as fast as one that does it all.
            gaining = (step - v.step) / frames / 2
            for frame in range(frames):
                here = place + frame * (v.step + gaining * (frame + 1))
                phase = (here - np.floor(here)) * phases
                starts[frame] = int(here)
                rows[frame], shares[frame] = offset + int(phase) * taps, phase - np.floor(phase)
            for channel in range(2 if v.is_stereo else 1):
                first = (2 * slot + channel) * WINDOW - taps // 2 + 1
                for frame in range(frames):
                    heard[channel, frame] = filtered(
                        windows, first + starts[frame], weights, rows[frame], taps, shares[frame]
                    )
            if now < v.opens + FADE or now + frames > v.closes - FADE:
                for frame in range(frames):
                    level = _eased(now + frame - v.opens) * _eased(v.closes - now - frame)
                    heard[0, frame] *= level
                    heard[1, frame] *= level
            bus, other = int(v.bus), 1 if v.is_stereo else 0
            sounding[bus] = True
            to_left, to_right = (
                np.float32((left - v.left) * each),
                np.float32((right - v.right) * each),
            )
            gain_left, gain_right = np.float32(v.left), np.float32(v.right)
            for frame in range(frames):
                count = np.float32(frame + 1)
                buses[bus, 0, frame] += heard[0, frame] * (gain_left + to_left * count)
                buses[bus, 1, frame] += heard[other, frame] * (gain_right + to_right * count)

        travelled = v.step * frames + (step - v.step) * (frames + 1) / 2
        v.position += travelled
        v.step, v.left, v.right, v.shift = step, left, right, shift
        v.is_due = v.position - v.first > WINDOW - _AHEAD or v.closes <= now + frames
        if v.row >= 0 and not is_held:
            p = playbacks[int(v.row)]
            v.lead += travelled * (1 - 1 / shift)
            error = p.start * v.rate + (p.now - p.since) * pace + v.lead - v.position
            if p.since != v.since or step == MAX_STEP:  # a change of pitch comes as a glide
                v.lead += v.error - error
            else:
                v.error = error
            v.since = p.since
            is_over = v.position >= v.length + BEHIND and p.now >= p.ends
            v.is_due = v.is_due != 0 or is_over or abs(v.error) > MAX_ERROR * pace
