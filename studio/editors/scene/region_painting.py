"""Paints a scene's regions and portals over the picture."""

from collections.abc import Collection

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from ....runtime.visibility.regions import Portal
from ... import theme
from . import painting
from .eye import Eye
from .region_plan import Plan, pane_of

_FAINT, _PANE = 0.45, 0.3  # opacities
_MOST_NOTES = 3


def draw_plan(
    painter: QPainter, eye: Eye, plan: Plan, chosen: Collection[str], *, has_all: bool
) -> None:
    """The chosen nodes' are bright, with what they are joined to, and so are those at fault."""
    lit = plan.lit(chosen)
    for zone in sorted(plan.zones, key=lambda each: each.path in lit):
        if not (has_all or zone.path in lit):
            continue
        opacity = 1 if zone.path in lit else _FAINT
        lines = plan.lines(zone, is_selected=plan.nodes[zone.path] in chosen)
        if isinstance(zone.data, Portal) and eye.sees(corners := pane_of(zone)).all():
            painter.setOpacity(opacity * _PANE)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(lines.color))
            painter.drawPolygon(QPolygonF([QPointF(*each) for each in eye.project(corners)]))
        painting.draw_lines(painter, eye, [lines], opacity)


def draw_notes(painter: QPainter, room: QRect, plan: Plan, chosen: Collection[str]) -> None:
    """What the one chosen node joins, or else what is amiss: with that first."""
    faults = sorted(plan.faults, key=lambda path: plan.nodes[path] not in chosen)
    texts = [f"{path}: {plan.faults[path]}" for path in faults[:_MOST_NOTES]]
    texts += [f"And {len(faults) - _MOST_NOTES} more."] * (len(faults) > _MOST_NOTES)
    if caption := plan.caption(*chosen) if len(chosen) == 1 else "":
        painting.draw_note(painter, room, caption, (0, room.height()), theme.TEXT)
    elif texts:
        painting.draw_note(painter, room, "\n".join(texts), (0, room.height()), theme.WARNING)
