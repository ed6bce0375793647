"""Where each character is in each clip, and the marks and the travel that come of it."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..assets.clips import Mark
from .arrays import is_blank
from .cast_state import Numbers
from .graph_kernels import (
    BEGUN,
    BODY,
    ECHO,
    ECHO_PHASE,
    MARKS,
    OFFSET,
    PHASE,
    PLAYHEAD,
    SLACK,
    SPEED,
    run_playheads,
)
from .pose_nodes import NodeActivity, PoseNode
from .poses import Pose, blend
from .sampling import Bound
from .stage import Posing, Stage

if TYPE_CHECKING:
    from .sampling_travel import RootMotion


class Playhead(PoseNode):
    """A pose node that plays a clip."""

    def load(self, bound: Bound, loops: bool, syncs: bool, marks: Iterable[Mark]) -> None:
        """In `start`."""
        self.bound, self.loops, self.syncs = bound, loops, syncs and bound.seconds > 0
        length = bound.seconds or 1.0
        self.phases = sorted((min(at / length, 1.0), name) for at, name in {*bound.marks, *marks})
        self.is_motion = False  # a cross-fade starts it, and waits for its end
        self.travel: RootMotion | None = None
        self.line = 0  # among the playheads
        self.stage._playheads.clips.append(self)

    def set(self, speed: object, offset: object) -> None:
        """In `tick`."""
        heads = self.stage._playheads.heads[self.line]
        heads[SPEED], heads[OFFSET] = speed, offset

    def sample(self, posing: Posing) -> Pose:
        """Its pose. It costs next to nothing for characters that don't show it."""
        if not posing._shows[self._number]:
            return posing.rest()
        heads, weights = posing._heads[self.line], posing._weights[self._number]
        pose = self.bound.sample(self._seconds(heads[PHASE]), posing.body, weights)
        if self.is_motion and not is_blank(heads[ECHO]):
            echo = self.bound.sample(self._seconds(heads[ECHO_PHASE]), posing.body, heads[ECHO])
            return blend(pose, echo, heads[ECHO])
        return pose

    def activity(self, row: int) -> NodeActivity:
        head = self.stage._playheads.heads[self.line, :, row]
        seconds = float(self._seconds(head[PHASE] * head[BEGUN]))
        return NodeActivity(super().activity(row).weight, seconds, self.bound.seconds)

    def passed(self, old: float, new: float, begins: bool) -> list[str]:
        """The marks after one phase and up to another, in order. A start counts as after."""
        way, found = -1 if new < old else 1, list[tuple[float, str]]()
        for phase, name in self.phases:
            # A loop's end is its next start, which the first start is not.
            early = 2 * SLACK * (begins and not (self.loops and phase >= 1 and way > 0))
            first = math.floor((old - phase) * way + SLACK - early) + 1
            for play in range(first, math.floor((new - phase) * way + SLACK) + 1):
                if self.loops or not play:
                    found.append((play + phase * way, name))
        return [name for _, name in sorted(found)]

    def _seconds(self, phases: Numbers) -> Numbers:
        return (phases % 1.0 if self.loops else phases) * self.bound.seconds

    def _clips(self, leading: bool = False, beyond_fades: bool = False) -> "list[Playhead]":
        return [self]


class Playheads:
    """All the clips of a cast, which one kernel moves on."""

    def __init__(self, stage: Stage) -> None:
        self.clips: list[Playhead] = []
        self.heads: Numbers  # (clips, fields, characters)
        self.travelling: list[Playhead] = []
        self._stage = stage
        self._groups: dict[int, int] = {}  # each clip's node, with the first of those in its step

    def keep_in_step(self, clips: Sequence[Playhead]) -> None:
        """Gives the loops among some clips one phase, and the one-shots another."""
        for loops in (False, True):
            nodes = [each._number for each in clips if each.syncs and each.loops == loops]
            joined = {self._groups.setdefault(node, node) for node in nodes}
            self._groups = {n: min(joined) if g in joined else g for n, g in self._groups.items()}

    def ready(self) -> None:
        """Every node is ready."""
        clips, first = self.clips, [float(name == "speed") for name in PLAYHEAD]
        clips.sort(key=lambda each: self._groups.get(each._number, each._number))
        groups = [self._groups.get(each._number, each._number) for each in clips]
        self._bounds = np.array([*sorted(set(map(groups.index, groups))), len(clips)], np.int64)
        most = max((len(each.phases) for each in clips), default=0)
        self._facts = np.full((len(clips), MARKS + 2 * most), np.nan)
        events = sorted({name for each in clips for _, name in each.phases})
        names = []
        for line, each in enumerate(clips):
            each.line = line
            facts = [each._number, each.bound.seconds, each.loops, each.is_motion]
            facts += [part for at, name in each.phases for part in (at, events.index(name))]
            self._facts[line, : len(facts)] = facts
            saved = {"phase", "begun", "voice"} if each.loops else {*PLAYHEAD} - {"speed", "offset"}
            names += [(each.name, name) if name in saved else None for name in PLAYHEAD]
        self.travelling = [each for each in clips if each.travel]
        self._stage._table.keep(self, "heads", np.tile(first, (len(clips), 1)), names)

    def resized(self) -> None:
        """Characters have come or gone."""
        stage, table = self._stage, self._stage._table
        self._heads_before = table.field_of(self.heads).within(table.before)
        self._weights_before = table.field_of(stage.weights).within(table.before)
        self._news = np.empty((len(self.clips) * stage.size, 7))

    def run(self) -> tuple[list[tuple[int, str]], list[tuple[int, Playhead]]]:
        """Moves every playhead on. It gives the marks passed and the clips ended, by row."""
        stage, marks, ended = self._stage, list[tuple[int, str]](), list[tuple[int, Playhead]]()
        state = self.heads, self._heads_before, stage.weights, self._weights_before
        if count := run_playheads(*state, self._facts, self._bounds, stage.seconds, self._news):
            for line, row, old, new, is_heard, begins, ends in self._news[:count].tolist():
                clip = self.clips[int(line)]
                if is_heard:
                    marks += [(int(row), name) for name in clip.passed(old, new, bool(begins))]
                if ends:
                    ended.append((int(row), clip))
        return marks, ended

    def travelled(self) -> Numbers | None:
        """The last tick's root motion, as each character's x, z and turn, if any has some."""
        total = None
        for clip in self.travelling:
            weights = self._stage.weights[clip._number, BODY]
            if clip.travel and not is_blank(weights):
                old, new = self._heads_before[clip.line, PHASE], self.heads[clip.line, PHASE]
                total = np.zeros((len(weights), 3)) if total is None else total
                clip.travel.add_to(total, old, new, clip.bound.seconds, weights)
        return total
