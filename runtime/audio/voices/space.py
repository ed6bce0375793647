"""How each playback reaches the listener: distance, cone, pan and Doppler shift."""

import math
from typing import Any

from ...crowds.kernels import kernel
from .tables import INVERSE, LINEAR, Array

SPEED_OF_SOUND = 343.0  # metres a second
EDGE = 0.2  # the outer share of a range, across which a sound dies away
_FASTEST = SPEED_OF_SOUND / 2  # so the shift is from a third to three times
_TOUCHING = 1e-6
_POSITION, _RIGHT, _VELOCITY = 0, 2, 4  # in a `Listener`


def _within(value: float, low: float, high: float) -> float:
    """A NaN gives `low`."""
    return min(value, high) if value > low else low


def _falloff(p: Any, distance: float) -> float:
    if p.falloff == LINEAR:
        return _within((p.range - distance) / (p.range - p.near), 0.0, 1.0)
    edge = _within((p.range - distance) / (p.range * EDGE), 0.0, 1.0)
    return edge * p.near / distance if p.falloff == INVERSE and distance > p.near else edge


def _cone(p: Any, cosine: float) -> float:
    angle = math.acos(_within(cosine, -1.0, 1.0))
    if angle <= p.cone_inner:
        return 1.0
    if angle >= p.cone_outer:
        return p.cone_volume
    return 1 + (p.cone_volume - 1) * (angle - p.cone_inner) / (p.cone_outer - p.cone_inner)


@kernel
def hear(
    playbacks: Array,
    places: Array,
    ears: Array,
    time: float,
    world_time: float,
    is_paused: bool,
    ahead: float,
) -> None:
    """Fills in the playbacks' last fields, as they will be at the end of a block.

    `places` has a position, a direction and a velocity for each of the last playbacks. They and
    `ears` are as they were `ahead` seconds earlier.
    """
    flats = len(playbacks) - len(places)
    for index in range(len(playbacks)):
        p = playbacks[index]
        p.now = world_time if p.holds else time
        p.is_held = 1.0 if p.paused or (is_paused and p.holds) else 0.0
        p.volume = p.fade_to
        if p.now < p.fade_ends:
            share = _within((p.now - p.fade_begins) / (p.fade_ends - p.fade_begins), 0.0, 1.0)
            if p.is_curved:
                turn = share * math.pi / 2
                share = math.sin(turn) if p.fade_to > p.fade_from else 1 - math.cos(turn)
            p.volume = p.fade_from + (p.fade_to - p.fade_from) * share
        gain = p.left = p.right = p.shift = 1.0
        if index >= flats:
            row = index - flats
            squared = sideways = facing = leaving = following = 0.0
            for axis in range(3):
                velocity = places[row, 2, axis]
                apart = places[row, 0, axis] - ears[_POSITION, axis]
                apart += (velocity - ears[_VELOCITY, axis]) * ahead
                squared += apart * apart
                sideways += apart * ears[_RIGHT, axis]
                facing -= apart * places[row, 1, axis]
                leaving += apart * velocity
                following += apart * ears[_VELOCITY, axis]
            distance = math.sqrt(squared)
            gain = _falloff(p, distance)
            if distance > _TOUCHING:
                gain *= _cone(p, facing / distance)
                leaving = _within(p.doppler * leaving / distance, -_FASTEST, _FASTEST)
                following = _within(p.doppler * following / distance, -_FASTEST, _FASTEST)
                p.shift = (SPEED_OF_SOUND + following) / (SPEED_OF_SOUND + leaving)
            # Within `near` it comes to the middle, or it would leap across as it passed.
            pan = sideways / _within(distance, p.near + _TOUCHING, math.inf)
            angle = (_within(pan, -1.0, 1.0) + 1) * math.pi / 4
            p.left, p.right = gain * math.cos(angle), gain * math.sin(angle)
        p.loudness = 0.0 if p.is_held else gain * p.volume
