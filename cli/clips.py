"""The clip that `render` plays on a model."""

import sys
from dataclasses import replace
from pathlib import Path

from ..runtime.assets import MODEL_SUFFIXES, AssetError
from ..runtime.assets.loading import load_rig
from ..runtime.assets.rigs import Rig
from ..runtime.render.showreel import Showreel
from .faults import WrongCall


def showreel(path: Path, rig: Rig | None, wanted: str | None, frames: int) -> Showreel:
    """Of a model's first clip, or of one by its name, number or file, for so many frames."""
    names = list(rig.clips) if rig else []
    choices: dict[str | None, str] = {None: names[0]} if names else {}
    choices |= {str(number): name for number, name in enumerate(names)} | {n: n for n in names}
    if rig and wanted in choices:
        return Showreel(rig, choices[wanted], frames)
    if rig and wanted and wanted.lower().endswith(MODEL_SUFFIXES):
        return _borrowed(rig, Path(wanted), frames)
    known = ", ".join(f"{number} ({name!r})" for number, name in enumerate(names))
    advice = f". --clip takes {known}" if names else ", nor any other"
    raise WrongCall(f"{path} has no clip {wanted!r}{advice}")


def _borrowed(rig: Rig, lender: Path, frames: int) -> Showreel:
    if not ((other := load_rig(lender.absolute())) and other.clips):
        raise AssetError(f"{lender}: it has no clips")
    try:
        reel = Showreel(replace(rig, clips=other.clips), next(iter(other.clips)), frames)
    except LookupError as error:
        raise AssetError(f"{lender}: {error}") from None
    if lost := reel.unmatched:
        names = ", ".join(map(repr, lost[:8])) + ", …" * (len(lost) > 8)
        print(f"warning: the clip also moves {names}, which the model lacks", file=sys.stderr)
    return reel
