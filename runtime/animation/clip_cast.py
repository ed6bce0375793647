"""The cast of the objects that play one model's clips with no graph. Each clip is a motion."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..assets.rigs import Rig
from ..context import Context
from ..graph import Change
from ..plain_data import from_plain
from .binding import bind
from .cast import Happened
from .cast_files import clip_in
from .poses import Body, Pose, blend, rest_pose

FADE = 0.2  # seconds, unless a change of clip says otherwise

_CLIPS = "clip", "former", "home"

# A playhead isn't wrapped, so that a picture between ticks can blend it. `former` is fading out,
# and `home` is the last clip that wasn't played just `once`.
_ROW = np.dtype(
    [
        *((name, np.intp) for name in _CLIPS),
        *((name, float) for name in ("time", "speed", "former_time", "share", "rate")),
        *((name, float) for name in ("time_before", "share_before")),
        *((name, bool) for name in ("loop", "once", "ended", "fresh")),
    ],
    align=True,
)
_INPUTS = {"clip": str, "speed": float, "loop": bool}


@dataclass
class _Inputs:
    clip: str
    speed: float
    loop: bool


@dataclass
class _Playhead:
    time: float = 0.0
    once: bool = False  # whatever `loop` says
    ended: bool = False
    fresh: bool = True  # it has had no tick, so a mark just where it stands is still to come
    former: str = ""
    home: str = ""
    former_time: float = 0.0
    share: float = 1.0
    rate: float = 0.0


class ClipCast:
    """It has those of `Cast`'s methods that a game uses."""

    def __init__(self, model: str, rig: Rig) -> None:
        self.body, self._model, self._rig = Body(rig), model, rig
        self._names = list(rig.clips)
        self._clips = [bind(each, self.body) for each in rig.clips.values()]
        self._lengths = np.array([each.seconds for each in self._clips], float)
        self._is_marked = np.array([bool(each.marks) for each in self._clips])
        self._rows = np.zeros(0, _ROW)

    def __len__(self) -> int:
        return len(self._rows)

    def add(
        self, context: Context | None = None, /, *, clip: str, start: float = 0.0, **inputs: Any
    ) -> int:
        """With no `clip`, it is the model's first."""
        place = self._place(clip or next(iter(self._names), ""))
        self._rows = np.concatenate([self._rows, np.zeros(1, _ROW)])
        self.set(row := len(self) - 1, **inputs)
        self._rows[row]["share"] = 1.0
        self._begin(row, place, start)
        return row

    def add_apart(self, shares: Any, /, **inputs: Any) -> None:
        """Fills an empty cast. If the clip loops, each starts its own share of a lap later."""
        self.add(**inputs)
        rows = self._rows = self._rows.repeat(len(shares))
        rows["time"] += shares * self._lengths[rows["clip"]] * rows["loop"]
        rows["time_before"] = rows["time"]

    def remove(self, row: int) -> None:
        """The last one takes its row."""
        self._rows[row] = self._rows[-1]
        self._rows = self._rows[:-1]

    def set(self, row: int, /, **values: Any) -> None:
        """Changes its `speed`, or whether it loops."""
        for name, value in values.items():
            if name == "speed" and type(value) in (int, float) and math.isfinite(value):
                if value * self._rows[row]["speed"] <= 0 and value != self._rows[row]["speed"]:
                    self._rows[row]["ended"] = False  # it may now leave the end that it is at
            elif name != "loop" or type(value) is not bool:
                raise TypeError(
                    f"a scene.animation has a finite `speed` and a true or false `loop`, "
                    f"and can't be given {name} = {value!r}"
                )
            self._rows[row][name] = value

    def get(self, row: int, name: str) -> Any:
        """One of its inputs."""
        return self.save_row(row)["inputs"][name]

    def play(self, motion: str, row: int, seconds: float | None = None, once: bool = False) -> None:
        """Fades to a clip. One that is looping goes on, and any other starts again."""
        seconds, own = FADE if seconds is None else seconds, self._rows[row]
        if not 0 <= seconds < math.inf:
            raise ValueError(f"a fade can't take {seconds} seconds")
        place = self._place(motion)
        if place == own["clip"] and own["loop"] and not (own["once"] or once):
            return
        if not seconds or (own["fresh"] and own["share"] == 1):
            own["share"] = 1.0
        elif not own["fresh"]:  # or else it goes on fading from what was last seen
            own["former"], own["former_time"] = own["clip"], self._wrapped(self._rows[[row]])[0]
            own["share"] = 0.0
        own["rate"], own["once"] = 1 / seconds if seconds else 0.0, once
        self._begin(row, place, 0.0)

    def playing(self, row: int) -> list[str]:
        """The clip that was last asked for."""
        return [self._names[self._rows[row]["clip"]]]

    def fallbacks(self, row: int, motion: str) -> list[str]:
        """What to ask for if a clip, which is about to be played once, is then called off."""
        own = self._rows[row]
        home = self._names[own["home"]]
        return [home] if own["loop"] or home != motion else []

    def has_ended(self, row: int, motion: str) -> bool:
        """Whether a clip has played to its end, or has given way to another."""
        own = self._rows[row]
        return bool(own["clip"] != self._place(motion) or own["ended"])

    def step(self, seconds: float) -> Happened:
        """Runs one tick of this length."""
        rows = self._rows
        rows["time_before"], rows["share_before"] = rows["time"], rows["share"]
        rows["share"] = np.minimum(rows["share"] + rows["rate"] * seconds, 1.0)
        times, ended = rows["time"] + rows["speed"] * seconds, []
        if not (loops := rows["loop"] & ~rows["once"]).all():
            lengths, speeds = self._lengths[rows["clip"]], rows["speed"]
            # A sum of ticks falls a little short of a length that they should just reach.
            ends = np.where(speeds < 0, times <= 1e-9, (times >= lengths - 1e-9) & (speeds > 0))
            ends &= ~loops
            times = np.where(ends, np.where(speeds < 0, 0.0, lengths), times)
            new = np.flatnonzero(ends & ~rows["ended"]).tolist()
            ended, rows["ended"] = [(row, self.playing(row)[0]) for row in new], ends
        rows["time"] = times
        marked = np.flatnonzero(self._is_marked[rows["clip"]]).tolist()
        marks = [(row, name) for row in marked for name in self._marks_passed(row)]
        rows["fresh"] = False
        return Happened(marks, ended)

    def pose(
        self, rows: Any = None, joints: Iterable[int] | None = None, share: float = 1.0
    ) -> Pose:
        """The pose of some characters, a share of the way through the last tick."""
        body = self.body if joints is None else self.body.only(map(int, joints))
        chosen = self._rows.copy() if rows is None else self._rows[np.atleast_1d(rows)]
        for name in ("time", "share") if share < 1 else ():
            chosen[name] += (chosen[f"{name}_before"] - chosen[name]) * (1 - share)
        pose = self._sampled(body, chosen["clip"], self._wrapped(chosen))
        if (chosen["share"] < 1).any():
            former = self._sampled(body, chosen["former"], chosen["former_time"])
            return blend(former, pose, chosen["share"])
        return pose

    def save_row(self, row: int) -> dict[str, Any]:
        """One character's state, as plain data."""
        values: dict[str, Any] = dict(zip(_ROW.names or (), self._rows[row].item(), strict=True))
        values |= {name: self._names[values[name]] for name in _CLIPS}
        playhead = {name: values[name] for name in vars(_Playhead())}
        return {"inputs": {name: values[name] for name in _INPUTS}, "nodes": {"": playhead}}

    def plan_load_row(self, row: int, saved: Mapping[str, Any]) -> Change:
        """A clip that the model has lost leaves it as it is. Raises `SnapshotError`."""
        given = self.save_row(row)["inputs"]
        given |= {name: each for name, each in saved["inputs"].items() if name in _INPUTS}
        inputs = from_plain(given, _Inputs, self._model)
        playhead = from_plain(saved["nodes"].get("", {}), _Playhead, self._model)
        if inputs.clip not in self._names:
            return lambda: None
        if playhead.former not in self._names:
            playhead.former, playhead.share = inputs.clip, 1.0
        if not playhead.once or playhead.home not in self._names:
            playhead.home = inputs.clip
        values = asdict(inputs) | asdict(playhead)
        values |= {name: self._names.index(values[name]) for name in _CLIPS}
        values |= {"time_before": playhead.time, "share_before": playhead.share}

        def load() -> None:
            self._rows[row] = tuple(values[name] for name in _ROW.names or ())

        return load

    def _place(self, clip: str) -> int:
        clip_in(self._rig, clip, self._model)
        return self._names.index(clip) if clip else 0

    def _begin(self, row: int, place: int, start: float) -> None:
        own, length = self._rows[row], self._lengths[place]
        own["clip"], own["ended"], own["fresh"] = place, False, True
        own["home"] = own["home"] if own["once"] else place
        own["time"] = own["time_before"] = length - start if own["speed"] < 0 else start
        own["share_before"] = own["share"]

    def _wrapped(self, rows: Any) -> Any:
        lengths = np.maximum(self._lengths[rows["clip"]], 1e-9)
        return np.where(rows["loop"] & ~rows["once"], rows["time"] % lengths, rows["time"])

    def _sampled(self, body: Body, clips: Any, times: Any) -> Pose:
        if len(used := set(clips.tolist())) == 1:
            return self._clips[used.pop()].sample(times, body)
        pose = rest_pose(body, len(clips))
        for place in used:
            own = self._clips[place].sample(times[rows := clips == place], body)
            pose.joints[rows], pose.morphs[rows] = own.joints, own.morphs
        return pose

    def _marks_passed(self, row: int) -> Iterator[str]:
        """Each at most once a tick, in the order in which they were passed."""
        own = self._rows[row]
        clip, start, end = self._clips[own["clip"]], float(own["time_before"]), float(own["time"])
        way = -1 if own["speed"] < 0 else 1
        loops = own["loop"] and not own["once"] and clip.seconds > 0
        slack = -1e-6 if own["fresh"] else 1e-6
        ahead = [((at - start) * way - slack, name) for at, name in clip.marks]
        for gap, name in sorted((gap % clip.seconds if loops else gap, n) for gap, n in ahead):
            if 0 <= gap < (end - start) * way - slack + 1e-6:
                yield name
