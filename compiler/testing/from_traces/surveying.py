"""Plays what was recorded, signal by signal, on today's graphs, to learn what a test must say.

A change that today's game has made by itself came of an edit, and needs no line.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import mock

from ....runtime.errors import WireworkError
from ....runtime.input.actions import RAW
from ....runtime.input.controls import BUTTONS, KEYS, PARTS, SOURCES
from ....runtime.input.hands import WIDGET
from ....runtime.moved_files import present
from ....runtime.replay.entries import Deed, TraceError
from ....runtime.replay.player import DEEDS
from ....runtime.replay.witness import GAME_VARIABLES, Witness
from ....runtime.solo import NAME
from ....runtime.testing.games import GameUnderTest
from ....runtime.testing.history import Happening
from .recorded import Change, Recorded, is_near
from .script import Cue, Script

POINTING = frozenset({"pointer", "aspect", *BUTTONS})
_REFUSALS = (LookupError, TypeError, ValueError, WireworkError)


@dataclass
class Survey:
    """What was learned."""

    cues: list[Cue] = field(default_factory=list)  # all but the input
    signals: dict[int, list[list[Any]]] = field(default_factory=dict)  # that today's game takes
    raw: set[str] = field(default_factory=set)  # the signals that graphs use with no action
    history: list[Happening] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)  # of each graph that there was
    place: list[float] = field(default_factory=list)  # of the pointer
    pointed: str = ""  # the widget that it was last said to be on
    unwritable: Change | None = None  # the last
    notes: list[str] = field(default_factory=list)


def survey(
    game: GameUnderTest, script: Script, recorded: Recorded, progress: Callable[[float], None]
) -> Survey:
    """It stops at a node's error, which the trials will meet too."""
    found, doings = Survey(), dict[int, list[Deed | Change]]()
    for each in recorded.doings:
        doings.setdefault(each.tick, []).append(each)
    found.raw.add("setting")
    with _spying(game, found.raw):
        for tick in range(script.start, script.end + 1):
            progress((tick - script.start) / (script.end - script.start + 1))
            found.sources |= {name: graph.SOURCE for name, graph in game.graphs.items()}
            for each in doings.get(tick, ()):
                _do(game, script, each, found)
            for signal in recorded.signals.get(tick, ()):
                _feed(game, tick, signal, found)
            try:
                game.step()
            except Exception:  # noqa: BLE001 (a node may raise anything)
                break
    found.history = game.history
    for name in {each.name for each in found.history if each.verb == "heard"}:
        if name.startswith(("input.press.", "input.release.")):
            found.raw |= _sources_of(name.split(".")[2])
        elif name.startswith(("pointer.", "picked.")):
            found.raw |= POINTING
        elif name == "input.pads":
            found.raw.add("pads")
    return found


def _sources_of(control: str) -> frozenset[str]:
    if control in BUTTONS:  # whose events say where the pointer is
        return frozenset({control, "pointer", "aspect"})
    source = PARTS[control][0] if control in PARTS else control
    return frozenset({"mouse_wheel" if source.startswith("mouse_wheel") else source})


@contextlib.contextmanager
def _spying(game: GameUnderTest, raw: set[str]) -> Iterator[None]:
    door = game.input._door

    def named(*names: str) -> set[str]:
        controls = (each.removeprefix(RAW) for each in names if each not in door.actions.map)
        return set[str]().union(*map(_sources_of, controls))

    uses: dict[str, Callable[..., Any]] = {
        "read": named,
        "presses": lambda names: named(*names),
        "listen": lambda: {*SOURCES, "bind"},
        **dict.fromkeys(("position", "under", "dragging"), lambda *_: POINTING),
    }

    def spy(method: Callable[..., Any], use: Callable[..., Any]) -> Callable[..., Any]:
        def spied(*args: Any) -> Any:
            raw.update(use(*args))
            return method(*args)

        return spied

    spies: dict[str, Any] = {n: spy(getattr(door, n), e) for n, e in uses.items()}
    keeps = door.gate._keeps

    def spied_gate(kind: str, *rest: Any) -> bool:
        """What the screens take is no action, and so is written as it came."""
        is_idle = kind in ("action", "mouse_motion") or (kind == "text" and not door.gate.is_typing)
        if (is_kept := keeps(kind, *rest)) and not is_idle:
            raw.update({kind, "shift", "control", "aspect"} if kind in KEYS else {kind, "aspect"})
        return is_kept

    def spied_hover() -> None:
        end_tick()
        raw.update({"pointer", "aspect"} if door.pointer.state.is_covered else ())

    end_tick = door.gate.end_tick
    gate_spies: dict[str, Any] = {"_keeps": spied_gate, "end_tick": spied_hover}
    with mock.patch.multiple(door, **spies), mock.patch.multiple(door.gate, **gate_spies):
        yield


def _feed(game: GameUnderTest, tick: int, signal: list[Any], found: Survey) -> None:
    if signal[0] in ("action", "bind"):
        signal = [signal[0], _renamed(game, "action", signal[1]), *signal[2:]]
    try:
        game.input.feed([signal])
    except _REFUSALS as error:
        found.notes.append(f"Some of the input is left out: {error}")
    else:
        found.signals.setdefault(tick, []).extend(_by_names(game, signal, found))


def _by_names(game: GameUnderTest, signal: list[Any], found: Survey) -> list[list[Any]]:
    """Names the button that the pointer is on, so that the test outlasts a new layout.

    Another may have come under a still pointer, so that is looked at again for each press.
    """
    is_move = signal[0] == "pointer"
    found.place = signal[1:] if is_move else found.place
    if not (is_move or (signal[0] in BUTTONS and signal[1])):
        return [signal]
    door = game.input._door
    is_steady = not door.gate.state.deferred and all(each[0] != "aspect" for each in door.waiting)
    before, now = found.pointed, game.ui._name_at(*found.place) if found.place and is_steady else ""
    found.pointed = now
    moves = [["pointer", *([WIDGET + now] if now else found.place)]]
    return moves * (now != before or (is_move and not now)) + [signal] * (not is_move)


def _do(game: GameUnderTest, script: Script, doing: Deed | Change, found: Survey) -> None:
    if isinstance(doing, Deed):
        cue = _cue_of_deed(game, script, doing)
    elif _is_so(game, doing):
        return
    elif (cue := _cue_of_change(game, script, doing)) is None:
        found.unwritable = doing
        return
    try:
        cue.perform(game)
    except _REFUSALS as error:
        found.notes.append(f"What was done after tick {cue.tick} is left out, since {error}")
    else:
        found.cues.append(cue)


def _cue_of_deed(game: GameUnderTest, script: Script, deed: Deed) -> Cue:
    if deed.name == "tell":
        graph, event = deed.args
        return Cue(deed.tick, "tell", _renamed(game, "event", event), (), deed.kwargs, graph)
    if deed.name not in DEEDS:
        raise TraceError(f"the trace holds a call of {deed.name[:80]!r}, which no game has")
    if deed.name != "send":
        args = (present(each, Path(game.folder), game.settings.renamed) for each in deed.args)
        return Cue(deed.tick, "game", deed.name, tuple(args), deed.kwargs)
    event, *rest = deed.args
    event, fields = _renamed(game, "event", event), dict(deed.kwargs)
    to = fields.pop("to", rest[0] if rest else "*")
    if script.is_alone:
        return Cue(deed.tick, "tell", event, (), fields, NAME)
    return Cue(deed.tick, "game", "send", (event,), fields if to == "*" else {"to": to, **fields})


def _is_so(game: GameUnderTest, change: Change) -> bool:
    _, _, subject, name, value, is_variable = change
    if is_variable:  # one that today's graphs lack can't matter
        return Witness(game).values.get(subject, {}).get(name, value) == value
    if name == "velocity":
        return False
    pose: Mapping[str, Any] | None = game.world.snapshot().get(subject)
    if name == "exists":
        return value == (pose is not None)
    return pose is None or is_near(pose[name], value)


def _cue_of_change(game: GameUnderTest, script: Script, change: Change) -> Cue | None:
    tick, _, subject, name, value, is_variable = change
    if not is_variable:
        thing = game.world.find(subject)
        if name != "position" or script.is_alone or not thing:
            return None
        before, thing.position = thing.position, type(thing.position)(value)
        place, thing.position = game.world.position(thing), before
        return Cue(tick, "teleport", subject, ([round(each, 4) for each in place],))
    if subject in game.graphs:
        return Cue(tick, "set", name, (value,), graph=subject)
    if subject == GAME_VARIABLES and isinstance(value, bool | int | float | str):
        return None if script.is_alone else Cue(tick, "share", name, (value,))
    for path, graph in sorted(game.graphs.items()):  # any graph that shares it can set it
        owner = graph.context.object
        is_sharer = subject in (GAME_VARIABLES, owner.path, f"squad {owner.squad}".strip())
        if is_sharer and name in game.graph(path)._values():
            return Cue(tick, "set", name, (value,), graph=path)
    return None


def _renamed(game: GameUnderTest, what: str, name: str) -> str:
    for entry in game.settings.renamed:
        if (old := entry.get(what)) and (name == old or name.startswith(f"{old}.")):
            name = entry["to"] + name[len(old) :]
    return name
