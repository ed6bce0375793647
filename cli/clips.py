"""The clip that `render` plays on a model."""

from pathlib import Path

from ..runtime.assets.rigs import Rig
from ..runtime.render.showreel import Showreel
from .faults import WrongCall


def showreel(path: Path, rig: Rig | None, wanted: str | None, frames: int) -> Showreel:
    """Of a model's first clip, or of one by its name or number, for drawing so many frames."""
    names = list(rig.clips) if rig else []
    choices: dict[str | None, str] = {None: names[0]} if names else {}
    choices |= {str(number): name for number, name in enumerate(names)} | {n: n for n in names}
    if rig and wanted in choices:
        return Showreel(rig, choices[wanted], frames)
    known = ", ".join(f"{number} ({name!r})" for number, name in enumerate(names))
    advice = f". --clip takes {known}" if names else ", nor any other"
    raise WrongCall(f"{path} has no clip {wanted!r}{advice}")
