"""The loop that plays every voice for a block, and keeps each at its playback's place."""

import math

from ...crowds.kernels import kernel
from ..mixing.blocks import RATE
from .filtering_jit import filtered
from .filters import BANDS_AN_OCTAVE, MAX_STEP, MOST_TAPS
from .tables import FADE, LONGEST_BLOCK, Array

WINDOW = 1 << 16  # frames of its source that a voice has to hand
BEHIND = MOST_TAPS // 2  # of them, those before its position
_AHEAD = 2 * LONGEST_BLOCK * MAX_STEP + BEHIND  # one block, and one more in which to fade

# A voice that is off its place is bent back by at most 5 cents, or else is replaced.
_TOLERANCE, _PULL, _MAX_BEND = 0.002, 0.5, 0.003
MAX_ERROR = 0.5  # seconds
_GLIDE = 0.02 * RATE  # smooths the Doppler shift, since velocities come a tick at a time


def _eased(frames: float) -> float:
    share = frames / FADE
    return 0.0 if share <= 0 else 1.0 if share >= 1 else share * share * (3 - 2 * share)


def _bend(late: float) -> float:
    excess = (abs(late) - _TOLERANCE) * _PULL
    return 0.0 if excess <= 0 else math.copysign(min(excess, _MAX_BEND), late)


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
) -> None:
    """Adds to `buses`, from the frame `now`, and marks those that it has added to."""
    frames = buses.shape[1]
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
            is_fading = now < v.opens + FADE or now + frames > v.closes - FADE
            bus, is_stereo, start = int(v.bus), v.is_stereo != 0, 2 * slot * WINDOW - taps // 2 + 1
            step_from, left_from, right_from = v.step, v.left, v.right
            sounding[bus] = True
            for frame in range(frames):
                whole = int(place)
                phase = (place - whole) * phases
                at, row = start + whole, offset + int(phase) * taps
                one = two = filtered(windows, at, weights, row, taps, phase - int(phase))
                if is_stereo:
                    two = filtered(windows, at + WINDOW, weights, row, taps, phase - int(phase))
                share, level = (frame + 1) * each, 1.0
                if is_fading:
                    level = _eased(now + frame - v.opens) * _eased(v.closes - now - frame)
                buses[bus, frame, 0] += one * level * (left_from + (left - left_from) * share)
                buses[bus, frame, 1] += two * level * (right_from + (right - right_from) * share)
                place += step_from + (step - step_from) * share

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
