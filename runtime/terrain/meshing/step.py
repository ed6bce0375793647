"""The step that draws each terrain as a mesher's pieces."""

import functools
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from ...errors import WireworkError
from ...render import Frame, Group, Made, Objects, Sight
from ...visibility.frustum import Frustum
from ..lands import Land, lands_of
from ..model import key_of
from ..terrain import Terrain
from .mesher import Mesher, Piece, Tolerance
from .sheets import Sheet, sheets_for

LEAST_PIXELS = 0.1
_MARGIN = 1e-5  # of a plane's distance, since the device rounds otherwise than we do


def with_mesher(
    frame: Frame,
    objects: Objects,
    pixels: float,
    mesher: Callable[..., Mesher],
    *settings: Hashable,
) -> Objects:
    """A query whose terrains are drawn by a `mesher(*settings)`, with so many pixels of error."""
    if not frame.stage.fixtures(Terrain):
        return objects
    if not pixels >= LEAST_PIXELS:
        raise WireworkError(
            f"node {frame.name!r}: `pixels` is {pixels:g}, and must be {LEAST_PIXELS} or more. "
            "For the full grid, bypass the node"
        )
    name = frame.name

    def step(sight: Sight, groups: Sequence[Group]) -> Iterator[Group]:
        lands = sight.once(lambda: {key_of(each): each for each in lands_of(sight.view)})
        done = set[str]()
        for group in groups:
            is_ours = group.form == group.path or isinstance(group.form, _Meshed)
            if group.path not in lands or not is_ours:
                yield group
            elif group.path not in done:  # of two such nodes, the later has its way
                done.add(group.path)
                key, land = (sight.camera.key, group.path, mesher, settings), lands[group.path]
                kept = sight.memory(lambda: _Kept(name, mesher(*settings)), key, of="renderer")
                sight.once(functools.partial(kept.update, sight, land, pixels), group.path)
                yield from kept.in_sight(sight, group, land)

    return frame.with_step(objects, step)


class _Meshed(Made):
    """Tells a sheet from a form that some other step has given a terrain."""


class _Kept:
    """What one camera has of one terrain."""

    def __init__(self, node: str, mesher: Mesher) -> None:
        self._node, self._mesher = node, mesher
        self._era: object = None
        self._asked: tuple[Terrain, Tolerance] | None = None
        self._pieces: list[Piece] = []
        self._sheets: list[Sheet] = []
        self._forms: list[Made] = []

    def update(self, sight: Sight, land: Land, pixels: float) -> None:
        if self._era is not sight.view.era:
            self._era, self._asked = sight.view.era, None
            self._mesher.forget()
        asked = land.terrain, Tolerance.of(pixels, land.matrix, sight.camera)
        if asked != self._asked:
            pieces = list(self._mesher.pieces(*asked))
            if pieces != self._pieces:
                self._check(pieces)
                self._pieces, self._sheets = pieces, sheets_for(land.terrain, pieces, self._sheets)
            self._asked = asked
        shader = sight.view.made[key_of(land)].shader
        self._forms = [_Meshed(each.model, shader) for each in self._sheets]

    def in_sight(self, sight: Sight, group: Group, land: Land) -> Iterator[Group]:
        assert self._asked
        planes = sight.planes @ land.matrix
        planes[:, 3] += group.reach + _MARGIN * abs(planes[:, 3])
        frustum = Frustum(planes)
        for sheet, form in zip(self._sheets, self._forms, strict=True):
            if len(runs := sheet.runs(frustum, self._asked[1])):
                yield group.drawn_as(form).with_indices(0, ranges=runs)

    def _check(self, pieces: list[Any]) -> None:
        if set(map(type, pieces)) - {Piece}:
            raise WireworkError(f"node {self._node!r}: its mesher must give a list of `Piece`s")
