"""Lays out what shaders read of each instance in a group."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..assets.model import Floats
from ..materials.inputs import Key, as_row, keys_for
from ..world.looks import Overrides, Worn
from .batches import Placed
from .groups import Group, both, shows_most
from .models import GpuPart, Shading, is_mirrored
from .motion import Motion
from .shelf import Shelf

_DISSOLVES = "#define WW_DISSOLVES\n"


class Manner(NamedTuple):
    """What a draw needs of its instances."""

    moving: bool = False  # where they were in the last frame
    dithered: bool = True  # or else each that dissolves is drawn whole, while over half shows


class Placing:
    """Its work goes by the instances that are drawn, however many others there are."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._view = shelf, shelf.view
        self._ranks = {path: rank for rank, path in enumerate(shelf.models)}
        self._placed: dict[tuple[Group, bool, Manner], list[Placed]] = {}

    @functools.cached_property
    def motion(self) -> Motion:
        """The link to the last frame, which is kept up only while passes ask for it."""
        self._shelf.watch.looks_back = True
        return Motion(self._shelf.device, self._view, self._shelf.watch.time)

    def placed(self, group: Group, blended: bool, manner: Manner) -> list[Placed]:
        """Its blended parts, or its others."""
        if group.shares is None and group.path not in self._view.dissolves:
            manner = manner._replace(dithered=True)
        if (key := (group, blended, manner)) not in self._placed:
            self._placed[key] = list(self._place(group, blended, manner))
        return self._placed[key]

    def shares(self, group: Group) -> Floats | None:
        """Its instances' own dissolves, and those that steps have given them."""
        if (given := self._view.dissolves.get(group.path)) is None:
            return group.shares
        own = group._padded(np.asarray(given), 1)
        return own if group.shares is None else both(own, group.shares)

    @functools.cached_property
    def _finishes(self) -> tuple[list[Overrides], np.ndarray]:
        """The distinct overrides, and which of them each look has."""
        known: dict[Overrides, int] = {}
        numbers = [known.setdefault(look.overrides, len(known)) for look in self._view.looks]
        return list(known), np.array(numbers)

    def _place(self, group: Group, blended: bool, manner: Manner) -> Iterator[Placed]:
        if not manner.dithered and (shares := self.shares(group)) is not None:
            group = group.only(shows_most(shares))
        finishes, of_looks = self._finishes
        present, own = sorted({of_looks[each] for each in self._shelf.looks_of(group.path)}), None
        if len(present) > 1:
            own = of_looks[group.looks]
            present = sorted(set(own.tolist()))
        for finish in present:
            every = enumerate(self._shelf.shadings(group, finishes[finish]))
            if shadings := {number: each for number, each in every if each.blended == blended}:
                some = group if own is None else group.only(own == finish)
                if len(some):
                    yield from self._parts(some, finish, shadings, manner)

    def _parts(
        self, group: Group, finish: int, shadings: dict[int, Shading], manner: Manner
    ) -> Iterator[Placed]:
        if group._turn.away:  # rows ascend for steps, and nothing from here on needs that
            depths = np.einsum("ni,i->n", group.matrices[:, :3, 3], group._turn.away)
            group = group.only(depths.argsort(kind="stable"))
        path, matrices, posing = group.path, group.matrices, self._shelf.posing_of(group)
        rows = slice(None) if group.is_whole else group.rows
        tints = self._view.tints.get(path)
        flipped, tints = is_mirrored(matrices)[:, None], None if tints is None else tints[rows]
        shares = self.shares(group) if manner.dithered else None
        dissolves = shares is not None and bool((shares != 1).any())
        has_fifth = posing or dissolves or any(each.attributes == 5 for each in shadings.values())
        fifth = np.zeros((len(matrices) if has_fifth else 0, 1, 4), np.float32)
        if dissolves:
            fifth[:, 0, 2] = shares
        if posing:
            fifth[:, 0, 0], fifth[:, 0, 1] = posing.blocks(rows)
        if posing and manner.moving:
            posing.recall(self.motion)
        last = self.motion.before(path, matrices, rows) if manner.moving else None
        values = self._values(group)
        for number, shading in shadings.items():
            part, copies = shading.part, len(shading.part.source.matrices)
            # Nothing in this depends on which instances are left, so culling keeps their order.
            source = shading.worn.graph.SOURCE if shading.worn else ""
            state = group._turn.number, source, shading.macros, shading.double_sided
            rank = self._ranks[path], finish, group.is_posed, number
            if dissolves:
                shading = shading._replace(macros=shading.macros + _DISSOLVES, attributes=5)
            columns = [part.instances(matrices, tints, posing and posing.places(number, rows))]
            if shading.reel_for is not None:
                places = self._view.frames.get(path, {}).get(shading.reel_for)
                fifth[:, 0, 3] = 0 if places is None else group._padded(np.asarray(places), 0)
            if shading.attributes == 5:
                columns.append(fifth.repeat(copies, axis=0))
            if shading.worn:
                columns.append(self._inputs(group, part, shading.worn).repeat(copies, axis=0))
            if values is not None and any(shading.own):
                macros = f"{shading.macros}#define WW_VALUES {values.shape[1]}\n"
                shading = shading._replace(macros=macros)
                columns.append(values if copies == 1 else values.repeat(copies, axis=0))
            if last is not None:
                places = posing and posing.places(number, rows, is_last=True)
                columns.append(part.world_matrices(last, places)[:, :3])
            joined = np.concatenate(columns, axis=1) if len(columns) > 1 else columns[0]
            mirrored = flipped ^ (posing.mirrored(number, rows) if posing else part.mirrored)
            middles = posing.middles(number, rows, matrices) if posing and shading.blended else None
            drawn = group._triangles.get(number), group._condition
            yield Placed(part, shading, joined, mirrored.ravel(), middles, state, rank, *drawn)

    def _values(self, group: Group) -> Floats | None:
        made, values = self._shelf.made_of(group.form), group._values
        if values is None and made and made.values is not None:
            values = group._of(made.values)
        return None if values is None else np.asarray(values, np.float32).reshape(len(group), -1, 4)

    def _inputs(self, group: Group, part: GpuPart, worn: Worn) -> Floats:
        """(n, inputs, 4)."""
        columns, numbers = self._view.material_inputs.get(group.path, {}), worn.graph.numbers()
        table = np.empty((len(group), len(numbers), 4), np.float32)
        for slot, (name, each) in enumerate(numbers.items()):
            table[:, slot] = as_row(each.type, each.default)
            plain = Key(name)  # for which a view that is made by hand may have the name alone
            keys = [*keys_for(worn.graph, name, part.source.material.name, worn.given_to)]
            for key in reversed(keys):
                column = columns.get(key, columns.get(name) if key == plain else None)
                if column is not None:
                    own = group._padded(column, np.nan)
                    np.copyto(table[:, slot], own, where=~np.isnan(own[:, :1]))
        return table
