"""The game's process. Commands come on standard input and messages go out, a JSON object a line.

They are those of `runtime.debugging`, whose docstring lists them, and these about the picture.

Commands, by `do`:
    resize  `size`
    tap     `taps`: the numbers of probes to take at each of their samples, as `taps.Tap`
    outline `layers`: those of `layers.LAYERS` to draw
    record  `source`, `plan`: what to take of a network, as `recorder.Plan`, or with null nothing
    wish    `wish`: what to take of each frame, as `sights.Wish`
    measure `order`: the `serial` and `alone` for measuring a held game's view, or null to stop
    meter_picture   `node`, `which`: asks for one of the last readings' pictures
    input   `signal`: one of `runtime.input.signals`, or ["focus", whether the viewport has it]
    listen  `look`: asks for one `levels`, as `editors/audio/ear.py` says, or with null stops
    mute    `is_muted`
    taken   the last frame has been copied

Messages, by `is`:
    frame   the fields of a `moment`, and `size`, `readings`, `drawn`, `ground`, `outlines`,
            `captures` (the pointer), maybe `instances`: a picture is in shared memory
    busy    `text`: why the next frame will be late
    measuring   `serial`, `share`: how far the meter has got
    measured    `serial`, and a `failure` or else `pipeline`, `size`, `quality` and `readings`
    meter_picture   `node`, `which`, `shape`, `data`: its bytes, deflated, in base 64
    levels  a reading of the mixer, the `seconds` since the last, and what is `playing`
    recorded    `source`, `rows`, `instances`: examples for a network
    shader  `folder`, `node`, `line`, `problem`, `message`: a build's `ShaderError`, with the
            `material` that has the node, if the pipeline hasn't
    failed  `text`: there is no game to run, and the process ends

Whatever the game itself prints goes to standard error.
"""

import faulthandler
import importlib
import json
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import IO, Any

from ..collecting import importing
from . import pixels

# Native code that never lets another thread run would outlive the studio, so it has this long.
MAX_NATIVE_SECONDS = 30


def main() -> None:
    """Runs until the studio closes the pipe."""
    commands, tell = connect()

    with importing():
        from ...runtime.loop import TURN_SECONDS
        from .session import Session

    sys.setswitchinterval(TURN_SECONDS)
    Session(commands, tell, pixels.attach(sys.argv[1])).run()
    os._exit(1)


def draw_on_demand(package: str | None) -> None:
    """A preview's `main`: the `Session` of its `session` module answers each order in turn."""
    commands, tell = connect()

    with importing():
        module = importlib.import_module(".session", package)

    session = module.Session(pixels.attach(sys.argv[1]))
    while True:
        tell("drawn", **session.draw(commands.get()))


def connect(
    native_seconds: float = MAX_NATIVE_SECONDS,
) -> tuple["queue.SimpleQueue[dict[str, Any]]", Callable[..., None]]:
    """The commands, and what sends a message. From now on the process ends with the studio."""
    reading, writing = _take_pipes()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal's Ctrl+C is meant for the studio
    faulthandler.enable()
    commands: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(reading, commands), daemon=True).start()
    threading.Thread(target=_keep_alive, args=(native_seconds,), daemon=True).start()

    def tell(kind: str, **fields: Any) -> None:
        try:
            writing.write(json.dumps({"is": kind, **fields}).encode() + b"\n")
            writing.flush()
        except OSError:
            os._exit(0)

    return commands, tell


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Moves the pipes to descriptors that neither Python's `print` nor C's `printf` knows."""
    reading, writing = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return reading, writing


def _listen(pipe: IO[bytes], commands: "queue.SimpleQueue[dict[str, Any]]") -> None:
    try:
        for line in pipe:
            commands.put(json.loads(line))
    finally:
        os._exit(0)  # the studio is gone, and the game may be in an endless loop


def _keep_alive(native_seconds: float) -> None:
    while True:
        faulthandler.dump_traceback_later(native_seconds, exit=True, file=2)
        time.sleep(1)


if __name__ == "__main__":
    main()
