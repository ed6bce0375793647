"""`listen`: an audio graph, rendered to a WAV."""

import contextlib
import math
import sys
import tomllib
import wave
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from .faults import WrongCall, compiled, running
from .photographs import with_progress

if TYPE_CHECKING:
    from ..compiler.units import Unit

Pairs = Annotated[list[str] | None, Parameter(negative=())]


def listen(
    graph: Path,
    *,
    output: Annotated[Path, Parameter(name=["-o", "--output"])],
    seconds: float = 5.0,
    feed: Pairs = None,
    set: Pairs = None,
) -> None:
    """Render an audio graph to a WAV: stereo, 48 kHz, 16 bits.

    Args:
        graph: The graph file.
        output: The WAV to write.
        seconds: How long it is.
        feed: NAME=FILE, which plays a sound file once into a bus or a signal input.
        set: NAME=VALUE, for an input.
    """
    import numpy as np

    from ..compiler import load
    from ..nodes.port_types import SIGNAL
    from ..runtime.audio.mixing import RATE
    from ..runtime.audio.output.recording import MAX_WAV_SECONDS
    from ..runtime.drafts import replacing

    if output.suffix.lower() != ".wav":
        raise WrongCall(f"the output is a WAV, so its name ends in .wav, unlike {output}")
    if not 0 < seconds <= MAX_WAV_SECONDS:
        raise WrongCall(f"--seconds is above 0, and at most {MAX_WAV_SECONDS:,}")
    unit = compiled(graph, "audio")
    cls, ports = load(graph), unit.interface.inputs
    if SIGNAL not in (each.type for each in unit.interface.outputs.values()):
        raise WrongCall(f"{graph} has no output that is a signal, so there is nothing to hear")
    signals = [name for name, port in ports.items() if port.type == SIGNAL]
    values = _values(unit, _pairs("--set", set, [name for name in ports if name not in signals]))
    files = _pairs("--feed", feed, [*cls.BUSES, *signals])
    feeds = {name: _Feed(Path(file)) for name, file in files.items()}
    frames, peak = round(seconds * RATE), 0.0
    with running(graph), replacing(output) as file, wave.open(file, "wb") as wav:
        wav.setparams((2, 2, RATE, frames, "NONE", ""))
        instance = cls()
        for start in with_progress(range(0, frames, _Feed.FRAMES), "Mixing"):
            fed = {name: each.next() for name, each in feeds.items()}
            inputs = {cls.INPUTS[name]: fed.get(name, np.zeros(0)) for name in signals}
            buses = {name: each for name, each in fed.items() if name in cls.BUSES}
            part = instance.render(
                min(_Feed.FRAMES, frames - start) / RATE, buses, **values | inputs
            )
            peak = max(peak, float(np.abs(part).max()))
            wav.writeframesraw(np.rint(part.clip(-1, 1) * 32767).astype(np.int16).tobytes())
    print(f"Wrote {output}: {seconds:g} s, ", end="")
    print(f"with its peak at {20 * math.log10(peak):.1f} dB." if peak else "all silent.")
    if peak > 1:
        print("warning: it clips. Lower a gain, or end with an audio.limiter", file=sys.stderr)


class _Feed:
    """A sound file, a block at a time."""

    FRAMES = 4096

    def __init__(self, path: Path) -> None:
        from ..runtime.audio.lengths import facts_of
        from ..runtime.audio.mixing.playheads import Playhead

        facts_of(path.absolute())  # a graph's own files may fail quietly, but not the caller's
        self._path, self._playhead = path.absolute(), Playhead()

    def next(self) -> Any:
        from ..runtime.audio.mixing import Block

        block = Block(self.FRAMES, folder=self._path.parent)
        return self._playhead(block, self._path.name, 1.0, loop=False, playing=True)


def _pairs(flag: str, written: list[str] | None, known: list[str]) -> dict[str, str]:
    from ..graphs.diagnostics import listing, suggestion

    pairs = {}
    for name, sign, value in (each.partition("=") for each in written or ()):
        if not sign:
            raise WrongCall(f"{flag} takes NAME=VALUE, and {name!r} has no `=`")
        if name not in known:
            advice = suggestion(name, known, f"It takes {listing(known) or 'nothing'}.")
            raise WrongCall(f"{flag}: the graph has no {name!r}.{advice}")
        pairs[name] = value
    return pairs


def _values(unit: "Unit", written: dict[str, str]) -> dict[str, Any]:
    from ..compiler.expressions.folding import value_of
    from ..compiler.expressions.literals import checked, literal
    from ..compiler.report import Problem
    from ..nodes.port_types import SIGNAL

    values = {}
    for name, port in unit.interface.inputs.items():
        if name in written:
            try:
                value = checked(literal(_parsed(written[name]), port.type), port)
            except Problem as problem:
                raise WrongCall(f"--set {name}: {problem}") from None
            values[unit.interface.keywords[name]] = value_of(value)
        elif port.required and port.type != SIGNAL:
            raise WrongCall(f"the input {name!r} has no default. Add --set {name}=VALUE")
    return values


def _parsed(text: str) -> Any:
    """A value as a graph file would have it, or else as text."""
    for parse in (lambda: tomllib.loads(f"value = {text}")["value"], lambda: float(text)):
        with contextlib.suppress(ValueError):
            return parse()
    return text
