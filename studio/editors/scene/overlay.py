"""The icons, lines and handles of a view, as the scene or a drag has them at one moment."""

import functools

from PySide6.QtGui import QPainter

from . import painting, picking
from .arrangement import Arrangement, Pending
from .eye import Eye, Pixel
from .gizmo import REACH, distance_to_lines
from .marks import Grip, Lines, marked
from .open_scene import OpenScene
from .region_painting import draw_plan
from .region_plan import Plan
from .symbols import symbol_of, with_icons

_FAINT = 0.45  # the opacity of the lines of what isn't selected


class Overlay:
    """Without `has_all` it has only the selection's. Its parts are worked out on demand."""

    def __init__(
        self, scene: OpenScene, arrangement: Arrangement, pending: Pending, *, has_all: bool
    ) -> None:
        self._scene, self._arrangement, self._pending = scene, arrangement, pending
        self._has_all = has_all

    @functools.cached_property
    def icons(self) -> list[str]:
        """The nodes that have one."""
        return with_icons(self._arrangement) if self._has_all else []

    @functools.cached_property
    def plan(self) -> Plan:
        """The regions and portals."""
        return Plan(self._arrangement)

    @property
    def grips(self) -> list[Grip]:
        """Those of the selection's handles."""
        return self._marks[2]

    def outlined_at(self, eye: Eye, pixel: Pixel) -> list[str]:
        """The editor's nodes that have a line at a pixel, the nearest line first."""
        gaps: dict[str, float] = {}
        for subject, is_own in self._scene.subjects(self._arrangement, self._pending):
            for lines in marked(subject)[0] if is_own else ():
                gap = distance_to_lines(eye.project_lines(lines.segments), pixel)
                gaps[subject.ports.name] = min(gap, gaps.get(subject.ports.name, gap))
        return sorted((name for name in gaps if gaps[name] <= REACH), key=gaps.__getitem__)

    def draw(self, painter: QPainter, eye: Eye) -> None:
        """The lines, and over them the icons."""
        scene, chosen = self._arrangement, set(self._scene.objects)
        draw_plan(painter, eye, self.plan, chosen, has_all=self._has_all)
        painting.draw_lines(painter, eye, self._marks[0], _FAINT)
        painting.draw_lines(painter, eye, self._marks[1])
        places = picking.icon_places(scene, self.icons, eye)
        for name, at in sorted(places, key=lambda place: place[0] in chosen):
            symbol = symbol_of(scene.boxes[name])
            painting.draw_icon(painter, symbol, at, is_selected=name in chosen)

    @functools.cached_property
    def _marks(self) -> tuple[list[Lines], list[Lines], list[Grip]]:
        faint, bright, grips = [], [], []
        for subject, is_own in self._scene.subjects(self._arrangement, self._pending):
            is_bright = subject.is_selected or subject.is_under_selection
            if self._has_all or is_bright:
                lines, its_grips = marked(subject)
                (bright if is_bright else faint).extend(lines)
                grips.extend(its_grips * is_own)
        return faint, bright, grips
