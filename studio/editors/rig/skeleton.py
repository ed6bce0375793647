"""A skeleton as the view draws it, and the bone that is at a pixel."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from ... import theme
from ..scene.eye import Eye, Pixel
from ..scene.gizmo import REACH, distance_to_lines
from ..scene.painting import HOT, SELECTED
from ..scene.space import Array, placed, size_of, unit, vector
from .models import Armature

PLAIN, ADDED, KEYED = "#cfd6e4", "#7fd6e8", theme.ACTIVE
_EDGE = QColor(17, 18, 22, 200)
_FAR = 1e5  # pixels


class Skeleton(NamedTuple):
    """In the world. A joint has a bone to each of its children, or one of its own length."""

    names: tuple[str, ...]
    heads: Array  # (joints, 3)
    owners: list[int]  # of each bone
    tails: Array  # (bones, 3)

    def at(self, eye: Eye, pixel: Pixel) -> list[str]:
        """The joints whose dots are at a pixel, and then those whose bones are."""
        dots, bones = self._pixels(eye)
        gaps = [(math.dist(at, pixel), joint) for joint, at in dots.items()]
        near = sorted(each for each in gaps if each[0] <= REACH - 2)
        gaps = [(distance_to_lines(ends[None], pixel), joint) for joint, ends in bones]
        near += sorted(each for each in gaps if each[0] <= REACH - 2)
        return list(dict.fromkeys(self.names[joint] for _, joint in near))

    def draw(
        self,
        painter: QPainter,
        eye: Eye,
        colors: Mapping[str, str],
        chosen: Collection[str],
        hot: str | None,
    ) -> None:
        """The selected ones lie over the rest."""

        def color_of(joint: int, alpha: int) -> QColor:
            name = self.names[joint]
            is_chosen = name in chosen
            color = QColor(
                HOT if name == hot else SELECTED if is_chosen else colors.get(name, PLAIN)
            )
            color.setAlpha(max(alpha, 220 * is_chosen))
            return color

        dots, bones = self._pixels(eye)
        painter.setPen(QPen(_EDGE, 1))
        for joint, (head, tail) in sorted(bones, key=lambda bone: self.names[bone[0]] in chosen):
            along = tail - head
            side = unit(along)[::-1] * (1, -1) * min(6.0, 1.5 + size_of(along) / 14)
            corners = head, head + along / 6 + side, tail, head + along / 6 - side
            painter.setBrush(color_of(joint, 150))
            painter.drawPolygon(QPolygonF([QPointF(*each) for each in corners]))
        for joint in sorted(dots, key=lambda joint: self.names[joint] in chosen):
            painter.setBrush(color_of(joint, 255))
            painter.drawEllipse(QPointF(*dots[joint]), 3.2, 3.2)

    def _pixels(self, eye: Eye) -> tuple[dict[int, Array], list[tuple[int, Array]]]:
        points = np.vstack([self.heads, self.tails])
        pixels, count = eye.project(points), len(self.heads)
        is_seen = (eye.sees(points) & (np.abs(pixels) < _FAR).all(axis=1)).tolist()
        dots = {joint: pixels[joint] for joint in range(count) if is_seen[joint]}
        ends = ((n, joint) for n, joint in enumerate(self.owners, count) if is_seen[n])
        return dots, [(joint, pixels[[joint, n]]) for n, joint in ends if joint in dots]


def skeleton_of(armature: Armature, matrices: Array, lengths: Mapping[str, float]) -> Skeleton:
    """`matrices` are in the world, and `lengths` are those of the added bones."""
    heads, owners, tails = matrices[:, :3, 3], [], []
    for joint, (name, parent) in enumerate(zip(armature.names, armature.parents, strict=True)):
        if name in lengths:
            owners.append(joint)
            tails.append(placed(matrices[joint], vector([0, lengths[name], 0])))
        elif parent >= 0:
            owners.append(parent)
            tails.append(heads[joint])
    return Skeleton(armature.names, heads, owners, vector(tails).reshape(-1, 3))
