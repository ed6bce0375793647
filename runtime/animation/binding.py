"""Fits a clip to a rig by its joints' names. See docs/clip-compression.md.

A clip from another file gives its joints' rotations. The rig keeps its own bones' lengths, and what
the clip moves or scales is changed to the rig's size, units and up axis.
"""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from ..assets.clips import COLUMNS, Clip, Track
from ..assets.rigs import Rig, Skeleton
from ..assets.transforms import Doubles, decomposed
from .kernels_maths import product
from .poses import Body, Finder
from .sampling import Bound, Channel

_SAME_POSE = 0.996  # the cosine of half of 10 degrees

_Match = tuple[dict[Channel, str], list[Track], tuple[str, ...]]  # as `Bound` takes them
# A level makes its casts afresh at each restart, and at each seek across one.
_MATCHED: WeakKeyDictionary[Clip, WeakKeyDictionary[Rig, _Match]] = WeakKeyDictionary()


def bind(clip: Clip, body: Body) -> Bound:
    """Raises LookupError if the clip moves nothing that the body has."""
    if body.rig not in (known := _MATCHED.setdefault(clip, WeakKeyDictionary())):
        known[body.rig] = _match(clip, body.whole)
    return Bound(clip, body, *known[body.rig])


def _match(clip: Clip, body: Body) -> _Match:
    skeleton, morphs, source = body.skeleton, body.rig.morphs, clip.skeleton
    tracks = clip.tracks()
    weights = [each for each in tracks if each.part == "weight"]
    joints = _matches([each.target for each in tracks if each.part != "weight"], skeleton.names)
    slots = _matches([each.target for each in weights], morphs.names)
    names = {
        (each.target, each.part): slots if each.part == "weight" else joints for each in tracks
    }
    found = {channel: table[channel[0]] for channel, table in names.items() if channel[0] in table}
    moving = [each for each in tracks if not _rests(each, source)]
    unmatched = tuple({each.target: 0 for each in moving if (each.target, each.part) not in found})
    if moving and not any((each.target, each.part) in found for each in moving):
        raise LookupError(
            f"clip {clip.name!r} moves nothing that the model has: it moves {_some(unmatched)}, "
            f"and the model has {_some(skeleton.names + morphs.names)}"
        )
    fit = None if source is None or _are_alike(source, skeleton) else _Fit(source, body, moving)
    kept: dict[Channel, str] = {}
    own: list[Track] = []
    for number, track in enumerate(tracks):
        if (name := found.get((track.target, track.part))) is None:
            continue
        fitted = fit.track(track, name) if fit and track.part != "weight" else track
        if fitted is track and number < len(clip.starts):
            kept[track.target, track.part] = name
        elif fitted and not _rests(fitted := fitted.changed(name), skeleton, body):
            own.append(fitted)
    return kept, own, unmatched


class _Fit:
    """Changes tracks that were made for one skeleton to suit another."""

    def __init__(self, source: Skeleton, body: Body, moving: list[Track]) -> None:
        self._source, self._target = source, body.skeleton
        matches = _matches(source.names, self._target.names)
        self._theirs = {self._target.numbers[b]: source.numbers[a] for a, b in matches.items()}
        moved = {matches.get(each.target) for each in moving if each.part != "weight"}
        skinned = {int(joint) for part in body.rig.parts if part.skin for joint in part.joints}
        # Above the figure lie nodes such as "Armature", which only hold each file's units and axes.
        self._figure: set[int] = set()
        for joint, parent in enumerate(self._target.parents.tolist()):
            is_used = joint in skinned or self._target.names[joint] in moved
            if parent in self._figure or (is_used and joint in self._theirs):
                self._figure.add(joint)
        self._inner = [j for j in self._theirs if self._target.parents[j] in self._figure]
        self._size = self._size_ratio(body, skinned)
        ours, theirs = self._inner, [self._theirs[joint] for joint in self._inner]
        cosines = (self._target.rest[ours, 3:7] * source.rest[theirs, 3:7]).sum(axis=1)
        self._is_same_pose = bool((np.abs(cosines) > _SAME_POSE).all())

    def track(self, track: Track, name: str) -> Track | None:
        """The very same track if it needs no change, and None if the rig's rest should stand."""
        ours, theirs = self._target.numbers[name], self._source.numbers.get(track.target)
        if theirs is None:
            return track
        is_top = self._target.parents[ours] not in self._figure
        if ours not in self._figure:
            return None
        above, their_above = _above(self._target, ours), _above(self._source, theirs)
        across = np.linalg.pinv(above) @ their_above
        if track.part == "rotation":
            turn = decomposed(across)[3:7]
            if not is_top or turn[3] > 1 - 1e-12:
                return track
            return _mapped(
                track, np.transpose([product(tuple(turn), tuple(q)) for q in np.eye(4)]), 0
            )
        rest = self._target.rest[ours, COLUMNS[track.part]]
        their_rest = self._source.rest[theirs, COLUMNS[track.part]]
        if track.part == "scale":
            return _mapped(track, np.diag(rest / np.where(their_rest, their_rest, 1)), 0)
        linear = self._size * across[:3, :3]
        if not is_top:
            linear = np.eye(3) * abs(np.linalg.det(linear)) ** (1 / 3)
        elif not self._is_same_pose:  # their rest may be a crouch, so go by height above the ground
            origin = np.linalg.pinv(above) @ [*self._size * their_above[:3, 3], 1]
            return _mapped(track, linear, origin[:3])
        return (
            None
            if _rests(track, self._source)
            else _mapped(track, linear, rest - linear @ their_rest)
        )

    def _size_ratio(self, body: Body, skinned: set[int]) -> float:
        """Of the legs, so that feet don't slide: the bones from the hips to the lowest joint."""
        if not self._inner:
            return 1.0
        # A prop, such as a sword that trails, may hang lower than the feet.
        limbs = [joint for joint in self._inner if joint in skinned] or self._inner
        lowest = min(limbs, key=lambda joint: self._target.rest_matrices[joint, 1, 3])
        line, parents = body.line_to(lowest), self._target.parents
        forks = [n for n, joint in enumerate(line[:-1]) if (parents == joint).sum() > 1]
        hips = next((n for n in forks if line[n] in self._figure and n > 0), 0)
        for bones in ([joint for joint in line[hips + 1 :] if joint in self._inner], limbs):
            ours = sum(_length(self._target, joint) for joint in bones)
            theirs = sum(_length(self._source, self._theirs[joint]) for joint in bones)
            if ours and theirs:
                return ours / theirs
        return 1.0


def _matches(wanted: Iterable[str], known: tuple[str, ...]) -> dict[str, str]:
    """The known name for each that has one. None is given out twice."""
    finder, by_place = Finder(known), dict[int, str]()
    for name in dict.fromkeys(wanted):
        if (place := finder.find(name)) is not None and (
            place not in by_place or name == known[place]
        ):
            by_place[place] = name
    return {name: known[place] for place, name in by_place.items()}


def _rests(track: Track, skeleton: Skeleton | None, body: Body | None = None) -> bool:
    """Whether it holds what would be there without it. With no body, a morph rests at zero."""
    if track.part == "weight":
        morphs = body and body.rig.morphs
        return track.holds(morphs.rest[morphs.names.index(track.target)] if morphs else 0.0)
    if skeleton is None or track.target not in skeleton.numbers:
        return False
    return track.holds(skeleton.rest[skeleton.numbers[track.target], COLUMNS[track.part]])


def _are_alike(one: Skeleton, other: Skeleton) -> bool:
    arrays = (one.parents, other.parents), (one.rest, other.rest), (one.base, other.base)
    return one.names == other.names and all(np.array_equal(*pair) for pair in arrays)


def _above(skeleton: Skeleton, joint: int) -> Doubles:
    parent = skeleton.parents[joint]
    return (skeleton.base if parent < 0 else skeleton.rest_matrices[parent]).astype(np.float64)


def _length(skeleton: Skeleton, joint: int) -> float:
    return float(np.linalg.norm(_above(skeleton, joint)[:3, :3] @ skeleton.rest[joint, :3]))


def _mapped(track: Track, linear: Doubles, offset: ArrayLike) -> Track:
    """A cubic track's tangents take no offset."""
    made = track.changed(values=track.values @ linear.T)
    made.points[:] += np.asarray(offset)
    return made


def _some(names: tuple[str, ...]) -> str:
    more = f" and {len(names) - 4} more" if len(names) > 4 else ""
    return ", ".join(map(repr, names[:4])) + more
