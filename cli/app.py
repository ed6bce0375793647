"""The commands, and what becomes of their errors."""

import importlib
import io
import os
import sys
from collections.abc import Sequence
from importlib import metadata

from cyclopts import App, CycloptsError

from ..runtime.errors import WireworkError
from .faults import WrongCall

SUCCESS, FAULT, WRONG_CALL, INTERRUPTED = 0, 1, 2, 130
# Each command's module and function. Only the one that is called is imported.
COMMANDS = {
    "new": "starting.new",
    "studio": "starting.studio",
    "check": "building.check",
    "compile": "building.compile_graphs",
    "run": "playing.run",
    "replay": "replaying.replay",
    "render": "playing.render",
    "plan": "playing.plan",
    "listen": "listening.listen",
    "eval": "evaluating.evaluate",
    "simulate": "simulating.simulate",
    "bake": "baking.bake",
    "train": "training.train",
    "import": "importing.import_graph",
    "rename": "renaming.rename",
    "uses": "asset_uses.uses",
    "diff": "reviewing.diff",
    "merge": "reviewing.merge",
    "setup-git": "reviewing.setup_git",
    "draw": "drawing.draw",
    "test": "testing.test",
    "pack": "shipping.pack",
    "play": "playing_packs.play",
    "contents": "shipping.contents",
    "patch": "shipping.patch",
    "apply": "shipping.apply",
}


def _app(asked: str) -> App:
    app = App(
        name="wirework",
        help="Node graphs for real-time 3D, compiled to readable Python.",
        version=lambda: metadata.version("wirework"),
    )
    for order, (name, place) in enumerate(COMMANDS.items()):
        if name == asked or asked not in COMMANDS:
            module, _, function = place.partition(".")
            command = getattr(importlib.import_module(f".{module}", __package__), function)
            app.command(command, name=name, sort_key=order)
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command. Returns 0 for success, 1 for a fault in a file, and 2 for a wrong call."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would refuse most names
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        app = _app(words[0] if words else "")
        status = app(words, exit_on_error=False, result_action="return_value")
    except CycloptsError:  # it has been printed
        return WRONG_CALL
    except WrongCall as error:
        print(f"wirework: {error}", file=sys.stderr)
        return WRONG_CALL
    except WireworkError as error:
        print(error, file=sys.stderr)
        return FAULT
    except BrokenPipeError:  # as under `| head`; Python would complain again when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return SUCCESS
    except OSError as error:
        print(f"{error.filename or 'wirework'}: {error.strerror or error}", file=sys.stderr)
        return FAULT
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        from ..graphs import GraphError  # only now, since a shipped game has no use for graphs

        if not isinstance(error, GraphError):
            raise
        print(error, file=sys.stderr)
        return FAULT
    return status or SUCCESS
