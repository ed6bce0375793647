"""Some instances of one model, and how they are drawn: what a step takes and gives."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..assets import Model, Part
from ..assets.model import Floats, Indices
from ..errors import WireworkError
from ..world.made import Made
from .state import State

if TYPE_CHECKING:
    from ..visibility.index_boxes import InstanceBoxes
    from .gl_device import GlDevice
    from .shelf import Shelf
    from .sights import Sight

Rows = NDArray[np.intp]


class Triangles(NamedTuple):
    """What is drawn of a part, in place of all its own triangles."""

    indices: Indices | None  # None: its own
    ranges: tuple[tuple[int, int], ...] | None  # the first and the count of each. None: all


class Turn(NamedTuple):
    """When a group's opaque parts are drawn, so that the depth test spares what they hide."""

    number: int = 0  # lower ones come first
    away: tuple[float, float, float] | None = None  # its instances are drawn in order along this


class Underway(NamedTuple):
    """A draw that is about to be made. Its target and viewport are bound."""

    device: "GlDevice"
    node: str
    sight: "Sight"
    state: State
    blended: bool
    shader: str
    groups: Sequence["Group"]  # all that it draws
    draw: Callable[[Sequence["Group"], State], None]  # some of them now, whatever their conditions


Condition = Callable[[Underway], AbstractContextManager[Any]]
_FIRST = Turn()


@dataclass(frozen=True, eq=False, repr=False)
class Group:
    """Some instances of one entry of `View.models`. It never changes: its methods give another.

    Attributes:
        path: That entry's key.
        is_posed: Whether they have poses. A model's posed and still instances come apart.
        form: What they are drawn as: `path`, until a step gives them another model.
        shares: The dissolve that steps have given each, if any has.
    """

    path: str
    form: str | Made
    _shelf: "Shelf"
    _rows: Rows | None = None  # None is all, which then cost nothing to hand on
    is_posed: bool = False
    shares: Floats | None = None
    _values: Floats | None = None
    _triangles: Mapping[int, Triangles] = field(default_factory=dict)
    _condition: Condition | None = None
    _turn: Turn = _FIRST

    def __len__(self) -> int:
        return len(self.all_matrices if self._rows is None else self._rows)

    def __repr__(self) -> str:
        return f"<Group of {len(self)} of {self.path!r}>"

    @property
    def is_whole(self) -> bool:
        """Whether it is known to have every instance of its entry."""
        return self._rows is None

    @property
    def rows(self) -> Rows:
        """The place of each instance in its entry, ascending."""
        return np.arange(len(self)) if self._rows is None else self._rows

    @property
    def all_matrices(self) -> Floats:
        """Those of the whole entry, not copied."""
        return self._shelf.models[self.path][1]

    @property
    def matrices(self) -> Floats:
        """(n, 4, 4), from the model's space to the world."""
        return self._of(self.all_matrices)

    @property
    def box(self) -> Floats:
        """The entry's model's lowest and highest corner: (2, 3), or (n, 2, 3) if it is posed."""
        posing = self._shelf.posings.get(self.path) if self.is_posed else None
        return self._of(posing.boxes) if posing else self._shelf.box(self.path)

    @property
    def reach(self) -> float:
        """How many metres beyond `box` shaders may move a vertex."""
        made = None if self.form == self.path else self._shelf.made_of(self.form)
        return self._shelf.reach(self.path) + (made.reach if made else 0.0)

    @property
    def all_boxes(self) -> "InstanceBoxes":
        """The whole entry's in the world, for an index. Only those that move cost anything."""
        return self._shelf.boxes_of(self.path)

    def spans(self) -> tuple[Floats, Floats]:
        """The (n, 3) middles and half sizes of boxes in the world that hold each, with `reach`."""
        middles, halves = spans_of(self.matrices[:, :3].swapaxes(0, 1), self.box)
        return middles.T, halves.T + np.float32(self.reach)

    @property
    def serials(self) -> NDArray[np.int64]:
        """A number for each that stays its own. One that the view has none for goes by its row."""
        rows, known = self.rows, self._shelf.view.serials.get(self.path)
        if known is None or not len(known):
            return -1 - rows.astype(np.int64)
        return np.where(rows < len(known), known.take(rows, mode="clip"), len(known) - 1 - rows)

    @property
    def looks(self) -> NDArray[np.int32]:
        """The place of each one's look in `View.looks`."""
        numbers = self._shelf.view.model_looks.get(self.path)
        return np.zeros(len(self), np.int32) if numbers is None else self._of(numbers)

    @property
    def model(self) -> Model:
        """That of `form`. It is the same object for as long as it stays loaded."""
        return self._shelf.model_of(self.form).source

    @property
    def parts(self) -> Sequence[Part]:
        """Those of `form`, as `with_indices` numbers them. Posed instances have their rig's."""
        posing = self._shelf.posing_of(self)
        return [each.source for each in (posing.rig if posing else self._gpu).parts]

    def only(self, which: NDArray[Any]) -> "Group":
        """Some of it: a bool for each, or places in it, ascending. A place may come twice."""
        if (which := np.asarray(which)).dtype == bool:
            if len(which) != len(self):
                raise WireworkError(f"a step's group has {len(self)} instances, not {len(which)}")
            if which.all():
                return self
            which = which.nonzero()[0]
        return dataclasses.replace(
            self,
            _rows=which if self._rows is None else self._rows[which],
            shares=None if self.shares is None else self.shares[which],
            _values=None if self._values is None else self._values[which],
        )

    def among(self, rows: Rows) -> "Group":
        """Those of it that are in some rows of its entry, as an index finds them."""
        if ((rows := np.asarray(rows, np.intp))[1:] <= rows[:-1]).any():
            rows = np.unique(rows)
        if self._rows is None:
            return self if len(rows) == len(self) else self.only(rows)
        if not len(rows):
            return self.only(rows)
        return self.only(rows.take(rows.searchsorted(self._rows), mode="clip") == self._rows)

    def drawn_as(self, form: str | Made | Model) -> "Group":
        """As another model: a file, a key of `View.made`, or one that the step has made.

        They keep their places, looks and tints, and their poses if it has a rig.
        """
        form = Made(form) if isinstance(form, Model) else form
        return dataclasses.replace(self, form=form, _triangles={})

    def dissolved(self, shares: Floats | float) -> "Group":
        """Each on a share of its pixels. A negative share draws those that the positive leaves."""
        shares = np.broadcast_to(np.asarray(shares, np.float32), len(self))
        shares = np.where(np.signbit(shares) & (shares == 0), np.float32(1), shares)
        shares = shares if self.shares is None else both(self.shares, shares)
        return dataclasses.replace(self, shares=shares).only((shares != 0) & (shares > -1))

    def with_indices(
        self, part: int, indices: Indices | None = None, ranges: Any = None
    ) -> "Group":
        """With other (m, 3) triangles over a part's vertices, or some (k, 2) ranges of them.

        A range is a first triangle and a count, and is a draw. An array is uploaded once for as
        long as it lives, so never change one. With no triangles the part is left out.
        """
        if ranges is not None:
            ranges = _joined(np.asarray(ranges).reshape(-1, 2).tolist())
        changed = {**self._triangles, part: Triangles(indices, ranges)}
        return dataclasses.replace(self, _triangles=changed)

    def with_values(self, values: Floats) -> "Group":
        """With (n, k, 4) numbers, which a `PartShader` reads in place of `Made.values`."""
        if (values := np.asarray(values)).shape[::2] != (len(self), 4) or values.ndim != 3:
            raise WireworkError(f"a step's values must be ({len(self)}, k, 4), not {values.shape}")
        return dataclasses.replace(self, _values=values)

    def under(self, condition: Condition) -> "Group":
        """Drawn inside `with condition(underway)`, such as OpenGL's conditional rendering.

        The order of drawing stays as it is, so it may be entered several times in one draw.
        """
        return dataclasses.replace(self, _condition=condition)

    def _nearest_first(self, sight: "Sight", turn: int) -> "Group":
        """Drawn from near to far, after the groups of lower turns. By default that is 0."""
        x, y, z = (sight.view_projection[axis][2] for axis in range(3))
        return dataclasses.replace(self, _turn=Turn(turn, (x, y, z)))

    @property
    def _gpu(self) -> Any:
        return self._shelf.model_of(self.form)

    def _of(self, column: NDArray[Any]) -> NDArray[Any]:
        """Its own part of what every instance of its entry has."""
        return column if self._rows is None else column.take(self._rows, axis=0)

    def _padded(self, column: NDArray[Any], blank: Any) -> Floats:
        """The same, where a crowd's agents come last and have none."""
        rows = self.rows
        found = np.full((len(rows), *column.shape[1:]), blank, np.float32)
        is_given = rows < len(column)
        found[is_given] = column[rows[is_given]]
        return found


def shows_most(shares: Floats) -> NDArray[np.bool_]:
    """Of a share and its complement, just one does."""
    return (np.abs(shares) >= 0.5) != (shares < 0)


def both(first: Floats, second: Floats) -> Floats:
    """Two dissolves as one. The dither can't show both, so there the second is all or nothing."""
    return np.where(first == 1, second, first * shows_most(second))


def spans_of(rows: Floats, box: Floats) -> tuple[Any, Any]:
    """The middles and half sizes of a box, or of one each, under the (3, n, 4) rows of matrices."""
    middle, half = (box[..., 0, :] + box[..., 1, :]) / 2, (box[..., 1, :] - box[..., 0, :]) / 2
    if box.ndim == 2:
        zero, one = np.float32(0), np.float32(1)
        return rows @ np.append(middle, one), np.abs(rows) @ np.append(half, zero)
    turns = rows[:, :, :3]
    middles = np.einsum("anb,nb->an", turns, middle) + rows[:, :, 3]
    return middles, np.einsum("anb,nb->an", np.abs(turns), half)


def _joined(ranges: list[list[int]]) -> tuple[tuple[int, int], ...]:
    runs: list[tuple[int, int]] = []
    for first, count in ranges:
        if runs and sum(runs[-1]) == first:
            runs[-1] = runs[-1][0], runs[-1][1] + count
        elif count:
            runs.append((first, count))
    return tuple(runs)
