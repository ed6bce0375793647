"""All the characters that share an animation graph and a model, stepped together as arrays."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..assets.rigs import Rig
from ..context import Context
from ..crowds import columns
from ..errors import WireworkError
from ..graph import Change
from ..source_maps import name_nodes
from ..spelling import nearest
from . import cast_saving
from .cast_files import files_beside
from .cast_state import Column, Numbers, each
from .fades import Fade
from .graph import AnimationGraph
from .graph_kernels import POSES, hand_down
from .pose_nodes import NodeActivity, Rest
from .poses import Body, Pose, matrices
from .scenery import OpenGround, Scenery
from .stage import Posing, Stage


class Happened(NamedTuple):
    """What came of some time, as rows and names."""

    marks: list[tuple[int, str]]
    ended: list[tuple[int, str]]  # motions


class Cast:
    """Each character has a row. `rows` is one, a list, a mask, or None for all.

    `files` gives the rig of another model, or the class of a keyed clip, from its path.
    """

    def __init__(
        self,
        graph: type[AnimationGraph],
        rig: Rig,
        scenery: Scenery | None = None,
        files: Callable[[str], Any] | None = None,
    ) -> None:
        self.graph, self.scenery = graph, scenery or OpenGround()
        self.inputs: dict[str, NDArray[Any]] = {}  # new arrays, when characters come or go
        self._stage = stage = Stage(rig, self.scenery, files or files_beside(graph))
        stage._inputs = {name: Column(*each[:2]) for name, each in graph.INPUTS.items()}
        self._work = work = graph._working_on(stage)
        self._loaded: list[int] = []  # rows whose weights have yet to follow from their shares
        self._has_newcomers = False
        self._chains: dict[bytes, tuple[Body, NDArray[np.bool_]]] = {}
        stage._boards = {name: [] for name in graph.VARIABLES}
        try:
            output = work._build(
                **{name: work._add(f"inputs.{name}", Rest()) for name in graph.POSES}
            )
        except (LookupError, ValueError) as error:
            fault = WireworkError(f"{graph.SOURCE} doesn't fit this model: {error}")
            name_nodes(fault.with_traceback(error.__traceback__))
            raise fault from None
        self._output = getattr(output, "_output", output)._number
        for node in stage._nodes:
            node._ready()
        stage._playheads.ready()
        stage._table.keep(stage, "weights", np.zeros((len(stage._nodes), 3)))
        self._grow([])
        self._mixers = _mixers_of(stage)

    def __len__(self) -> int:
        return self._stage.size

    @property
    def body(self) -> Body:
        """Its model's joints and morphs."""
        return self._stage.body

    def add(self, context: Context | None = None, /, **inputs: Any) -> int:
        """Adds a character, and gives its row. The context has its shared variables."""
        return self.add_many([context], **inputs)[0]

    def add_many(self, contexts: Sequence[Context | None], /, **inputs: Any) -> range:
        """The same for several, which is quicker. Each input is one value, or one for each."""
        checked, rows = (
            self._checked(inputs, len(contexts)),
            range(len(self), len(self) + len(contexts)),
        )
        self._grow(
            [each or self._context_for(row) for each, row in zip(contexts, rows, strict=True)]
        )
        self._write(np.arange(rows.start, rows.stop), checked)
        return rows

    def remove(self, row: int) -> None:
        """Drops a character. The last one takes its row."""
        stage = self._stage
        self._finish_loading()
        for holder in (*self._columns(), *stage._memories.values(), stage._table):
            holder.remove(row)
        if isinstance(self.scenery, OpenGround):
            self.scenery.remove(row)
        lists: list[list[Any]] = [stage._contexts, *stage._boards.values()]
        for listed in lists:
            listed[row] = listed[-1]
            listed.pop()
        self._resized()

    def set(self, rows: Any = None, /, **values: Any) -> None:
        """Changes inputs or shared variables. Each is one value, or one for each of the rows."""
        chosen = np.atleast_1d(np.arange(len(self))[slice(None) if rows is None else rows])
        self._write(chosen, self._checked(values, len(chosen)))

    def get(self, row: int, name: str) -> Any:
        """One character's input or shared variable."""
        if name in self.graph.VARIABLES:
            return self._stage._boards[name][row].values[name]
        return self._stage._inputs[name].get(row)

    def play(self, motion: str, rows: Any = None, seconds: float | None = None) -> None:
        """Fades to a motion, in every cross-fade that has it. A one-shot starts again."""
        if seconds is not None and not 0 <= seconds < np.inf:
            raise ValueError(f"a fade can't take {seconds} seconds")
        self._finish_loading()
        for fade in self._fades_of(motion):
            fade.play(motion, slice(None) if rows is None else rows, seconds)

    def playing(self, row: int) -> list[str]:
        """The motion that each cross-fade was last asked for."""
        return [fade.playing(row) for fade in self._stage._fades]

    def fallbacks(self, row: int, motion: str) -> list[str]:
        """What to ask for if a motion, which is about to be asked for, is then called off."""
        return [each for fade in self._fades_of(motion) if (each := fade.fallback(row, motion))]

    def has_ended(self, row: int, motion: str) -> bool:
        """Whether a motion has played to its end, or has given way to another."""
        return all(f.playing(row) != motion or f.is_over(row) for f in self._fades_of(motion))

    def step(self, seconds: float) -> Happened:
        """Runs one tick of this length."""
        stage = self._stage
        if not stage.size:
            return Happened([], [])
        newcomers = stage.has_ticked == 0 if self._has_newcomers else None
        marks, clips = self._tick(seconds)
        if newcomers is not None:  # there was no tick before, for a picture to start from
            stage.has_ticked[:], self._has_newcomers = 1.0, False
            stage._table.before[:, newcomers] = stage._table.now[:, newcomers]
        if self.graph.IS_TRACED:
            self._work._trace_poses()
        ended: dict[tuple[int, str], None] = {}
        for row in sorted({row for row, _ in clips}) if clips else ():
            own = [clip for at, clip in clips if at == row]
            ended |= {(row, m): None for fade in stage._fades if (m := fade.end(row, own))}
        return Happened(marks, list(ended))

    def pose(
        self, rows: Any = None, joints: Iterable[int] | None = None, share: float = 1.0
    ) -> Pose:
        """The pose of some characters, a share of the way through the last tick.

        With `joints`, it has only those and what they need: see `pose.body.places`.
        """
        body, matters = (self.body, None) if joints is None else self._chain(joints)
        posing = Posing(self._stage, body, self._moment(rows, share), matters, share < 1)
        if not posing.size:
            return posing.rest()
        try:
            return self._work._pose(posing, **{name: posing.rest() for name in self.graph.POSES})
        except Exception as error:
            name_nodes(error)
            raise

    def joint(self, name: str, rows: Any = None) -> NDArray[np.float32]:
        """Where a joint is, in the model's space: (n, 3)."""
        joint = self.body.joint(name)
        pose = self.pose(rows, [joint])
        return matrices(pose)[:, pose.body.places[joint], :3, 3]

    def activity(self, row: int) -> dict[str, NodeActivity]:
        """Each pose node's weight, and each clip's playhead, as of the last tick."""
        self._finish_loading()
        return {node.name: node.activity(row) for node in self._stage._nodes}

    def save_row(self, row: int) -> dict[str, Any]:
        """One character's state, as plain data. Shared variables are not its own."""
        return cast_saving.save(self._stage, row, self.graph.SOURCE)

    def plan_load_row(self, row: int, saved: Mapping[str, Any]) -> Change:
        """Checks a state, which may be of another version of the graph. Raises `SnapshotError`."""
        changes = cast_saving.plan_load(self._stage, row, saved, self.graph.SOURCE)

        def load() -> None:
            for change in changes:
                change()
            self._loaded.append(row)
            self._has_newcomers |= not self._stage.has_ticked[row]

        return load

    def _tick(self, seconds: float) -> Any:
        stage, playheads = self._stage, self._stage._playheads
        if self._loaded:
            self._finish_loading()
        stage.seconds, stage._velocities = seconds, None
        stage._table.before[:] = stage._table.now
        try:
            self._work._tick(stage, **self._keywords)
        except Exception as error:
            name_nodes(error)
            raise
        self._weigh(float(seconds))
        news = playheads.run()
        if not stage._is_trial and (travel := playheads.travelled()) is not None:
            turns, travel[:, 2] = travel[:, 2].copy(), travel[:, 1]
            travel[:, 1] = 0.0
            self.scenery.move(travel, turns)
        for aim in stage._aiming:
            aim()
        return news

    def _weigh(self, seconds: float = -1.0) -> None:
        hand_down(self._stage.weights, self._output, self._stage._table.now, self._mixers, seconds)

    def _finish_loading(self) -> None:
        if rows := self._loaded:
            self._loaded, table = [], self._stage._table
            self._stage._followed.clear()
            self._work._set_typed_values()
            self._weigh()
            table.before[:, rows] = table.now[:, rows]

    def _moment(self, rows: Any, share: float) -> Numbers:
        stage, table = self._stage, self._stage._table
        self._finish_loading()
        chosen = None if rows is None else np.atleast_1d(rows)
        if chosen is not None and not len(chosen):
            chosen = chosen.astype(np.intp)
        moment = table.moment(chosen, share)
        if not self._has_newcomers:
            return moment
        is_new = table.field_of(stage.has_ticked).within(moment) == 0
        if not is_new.any():
            return moment
        # A tick of no time poses newcomers. It is undone, so that a picture changes no game.
        now, before, moment = table.now.copy(), table.before.copy(), moment.copy()
        held, stage._is_trial = [(each, each.values) for each in stage._previous.values()], True
        try:
            self._tick(0.0)
            return np.where(is_new, table.moment(chosen, 1.0), moment)
        finally:
            stage._is_trial = False
            stage._followed.clear()
            table.now[:], table.before[:] = now, before
            for column, values in held:
                column.values = values

    def _chain(self, joints: Iterable[int]) -> tuple[Body, NDArray[np.bool_]]:
        """Some joints with all that they need, and whether each pose node bears on those."""
        wanted = np.asarray(joints if isinstance(joints, np.ndarray) else [*joints], np.int64)
        if (key := wanted.tobytes()) not in self._chains:
            stage, chain = self._stage, self.body.only(wanted.tolist())
            held = set(chain.joints.tolist())
            while split := [needs for own, needs in stage._together if own & held and needs - held]:
                chain = self.body.only(held.union(*split))
                held = set(chain.joints.tolist())
            matters = np.arange(len(stage._nodes)) == self._output
            for node in reversed(stage._nodes):
                if matters[node._number]:
                    matters[[each._number for each in node._sources_for(chain)]] = True
            self._chains[key] = chain, matters
        return self._chains[key]

    def _fades_of(self, motion: str) -> list[Fade]:
        if found := [fade for fade in self._stage._fades if motion in fade.motions]:
            return found
        advice = _advice(motion, self.graph.MOTIONS)
        raise ValueError(f"{self.graph.SOURCE} has no motion {motion!r}. {advice}")

    def _checked(self, values: Mapping[str, Any], count: int) -> dict[str, NDArray[Any]]:
        known, source = {**self.graph.INPUTS, **self.graph.VARIABLES}, self.graph.SOURCE
        for name in values.keys() - known.keys():
            raise TypeError(f"{source} has no input {name!r}. {_advice(name, known)}")
        return {
            name: columns.checked(value, known[name].type, count, f"{source}: input {name!r}")
            for name, value in values.items()
        }

    def _write(self, rows: NDArray[Any], checked: Mapping[str, NDArray[Any]]) -> None:
        for name, values in checked.items():
            if name in self.inputs:
                self.inputs[name][rows] = values
                continue
            for row, value in zip(rows, each(values, self.graph.VARIABLES[name].type), strict=True):
                self._stage._boards[name][row].values[name] = value

    def _context_for(self, row: int) -> Context | None:
        """Of a character that was given none, if the graph needs one."""
        return Context() if self.graph.VARIABLES or self._stage._memories else None

    def _columns(self) -> list[Column]:
        return [*self._stage._inputs.values(), *self._stage._previous.values()]

    def _grow(self, contexts: list[Context | None]) -> None:
        stage = self._stage
        for context in filter(None, contexts):
            for name, (scope, annotation, default) in self.graph.VARIABLES.items():
                board = getattr(context._agent, "variables" if scope == "agent" else scope)
                board._declare(name, annotation, default, self.graph.SOURCE)
                stage._boards[name].append(board)
            for memories in stage._memories.values():
                memories.add(context)
        stage._contexts += contexts
        for holder in (*self._columns(), stage._table):
            holder.add(len(contexts))
        if isinstance(self.scenery, OpenGround):
            self.scenery.add(len(contexts))
        self._has_newcomers |= bool(contexts)
        self._resized()
        if contexts:
            self._work._set_typed_values()

    def _resized(self) -> None:
        self._stage.size = len(self._stage._contexts)
        self._stage._followed.clear()
        self._stage._playheads.resized()
        self.inputs = {name: column.values for name, column in self._stage._inputs.items()}
        self._keywords = {self.graph.INPUTS[n].keyword or n: e for n, e in self.inputs.items()}


def _mixers_of(stage: Stage) -> NDArray[np.int64]:
    """The nodes that have poses, from the output backward, as `hand_down` takes them."""
    nodes = [each for each in reversed(stage._nodes) if each._sources]
    mixers = np.zeros((len(nodes), POSES + max((len(e._sources) for e in nodes), default=0)), int)
    for mixer, node in zip(mixers, nodes, strict=True):
        mix, count = stage._table.field_of(node._mix).lines.start, len(node._sources)
        mixer[: POSES + count] = node._number, mix, node._rate_line(), count, *node._places
    return mixers


def _advice(name: str, known: Iterable[str]) -> str:
    if close := nearest(str(name), known):
        return f"Did you mean {close!r}?"
    return f"It has {', '.join(map(repr, known)) or 'none'}."
