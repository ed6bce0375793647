"""Leaves a view of a shadow map dark, with no draws, if it lights nothing that is seen.

That holds for the camera that the map was made for, while walls hide things from it. Before any
other draw that may show the difference, the casters are drawn after all.
"""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from .drawing import Drawing, Job
from .images import ShadowMap, Target
from .state import State

if TYPE_CHECKING:
    from .frame import Frame

_PUT_OFF = "put off"  # in the shelf's notes: for each map, its views' numbers with their draws
_Draws = WeakKeyDictionary[ShadowMap, list[tuple[int, Drawing, Job]]]


def is_dark(frame: "Frame", atlas: ShadowMap, number: int, job: Job) -> bool:
    """Whether a step has said so of a view, for these casters or earlier ones."""
    if number in atlas.dark:
        return True
    frame.stage._drawing.groups(job.objects, job.sight, job.hidden)
    return job.sight._is_dark


def put_off(frame: "Frame", atlas: ShadowMap, number: int, job: Job) -> None:
    """Keeps a draw for `catch_up`."""
    if number not in atlas.dark:
        atlas.dark |= {number}
        _fill(frame, atlas, number, 0)
    waiting = frame.stage._shelf.notes.setdefault(_PUT_OFF, _Draws())
    waiting.setdefault(atlas, []).append((number, frame.stage._drawing, job))


def catch_up(frame: "Frame", target: Target, job: Job) -> None:
    """Draws the casters that a job needs: it reads their map, or leaves surfaces to light later."""
    waiting, sight = frame.stage._shelf.notes.get(_PUT_OFF), job.sight
    if not waiting or isinstance(target, ShadowMap):
        return
    is_walled = sight.is_cameras and sight.is_bounded and not sight.sees_through
    leaves_surfaces = job.state.depth in ("write", "replace") and bool(target._colors)
    for atlas, draws in list(waiting.items()):
        is_same = draws[0][2].sight.camera.key == sight.camera.key
        reads = any(each is atlas for each in job.uniforms.values())
        if (reads or (is_same and leaves_surfaces)) and not (is_same and is_walled):
            for number in sorted(atlas.dark):
                _fill(frame, atlas, number, 1)
            atlas.dark = frozenset()
            for number, drawing, cast in waiting.pop(atlas):
                _bind(frame, atlas, number)
                drawing.draw(cast)


def _fill(frame: "Frame", atlas: ShadowMap, number: int, depth: int) -> None:
    _bind(frame, atlas, number)
    frame._device.bindings.state(State(depth="replace", cull="none", color=False))
    frame._device.fill(
        frame.name, "uniform float far;\nvoid main() { gl_FragDepth = far; }", {"far": float(depth)}
    )


def _bind(frame: "Frame", atlas: ShadowMap, number: int) -> None:
    assert atlas.viewports
    frame._bind(atlas, atlas.viewports[number].rectangle)
