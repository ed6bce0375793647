"""Python that the user types, run on the live game. It is trusted, as the project's own is."""

import ast
import codeop
import contextlib
import io
import keyword
import linecache
import re
import rlcompleter
import traceback
from typing import Any

from .. import maths
from ..errors import WireworkError
from ..game import Game
from .agents import Agent

MAX_OUTPUT = 20_000  # characters
MAX_COMPLETIONS = 200
_FILE = "<console>"


def is_unfinished(text: str) -> bool:
    """Whether more lines must follow. As in Python's own console, an empty line ends a block."""
    try:
        if codeop.compile_command(text, _FILE, "exec") is None:
            return True
        last = ast.parse(text).body[-1:]
    except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError):
        return False
    is_block = any(hasattr(each, "body") or hasattr(each, "cases") for each in last)
    final_line = text.rpartition("\n")[2]
    return is_block and final_line[:1].isspace() and not final_line.isspace()


class Console:
    """Its own names last from one input to the next. The game's are set afresh for each."""

    def __init__(self) -> None:
        values = {name: getattr(maths, name) for name in ("Vec2", "Vec3", "Quat", "Color")}
        self._names: dict[str, Any] = {"__name__": "__console__", **values}
        self._variables: dict[str, Any] = {}  # as they were lent
        self._lent: set[str] = set()

    def run(self, text: str, game: Game, agent: Agent | None) -> dict[str, str]:
        """The `output`, `value` and `error` of the protocol's `console`."""
        self._lend(game, agent)
        output, value, error = _Output(), "", ""
        try:
            with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
                try:
                    result = self._execute(text)
                finally:
                    self._take_back(agent)
                if result is not None:
                    self._names["_"], value = result, repr(result)
        except BaseException as raised:  # noqa: BLE001
            error = _worded(raised)
        return {"output": _cut(output.getvalue()), "value": _cut(value), "error": _cut(error)}

    def complete(self, text: str, game: Game, agent: Agent | None) -> dict[str, Any]:
        """The `start` and `options` of the protocol's `completions`."""
        self._lend(game, agent)
        word = re.split(r"[^\w.]", text)[-1]
        completer = rlcompleter.Completer(self._names)
        try:
            found = completer.attr_matches(word) if "." in word else completer.global_matches(word)
        except Exception:  # noqa: BLE001
            found = []  # a property has raised it
        options = sorted({each.rstrip("(): ") for each in found})
        return {"start": len(text) - len(word), "options": options[:MAX_COMPLETIONS]}

    def _lend(self, game: Game, agent: Agent | None) -> None:
        by_graph = list(agent.variables().values()) if agent else []
        graphs = agent.graphs if agent else {}
        ours = {
            "game": game,
            "world": getattr(game, "host", game.world),
            "agent": agent and agent.object,
        }
        ours["graphs"] = {name.rpartition("/")[2]: actor for name, actor in graphs.items()}
        self._variables = {
            name: maths.copied(value)
            for variables in reversed(by_graph)
            for name, value in variables.items()
            if name not in ours and not keyword.iskeyword(name)
        }
        for name in self._lent:
            self._names.pop(name, None)
        self._names |= {name: maths.copied(each) for name, each in self._variables.items()} | ours
        self._lent = {*self._variables, *ours}

    def _take_back(self, agent: Agent | None) -> None:
        for name, was in self._variables.items():
            if agent and repr(now := self._names.get(name, was)) != repr(was):
                agent.assign(name, now)

    def _execute(self, text: str) -> object:
        linecache.cache[_FILE] = len(text), None, text.splitlines(keepends=True), _FILE
        tree = ast.parse(text, _FILE)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, _FILE, "exec"), self._names)  # noqa: S102
        if not isinstance(last, ast.Expr):
            return None
        return eval(compile(ast.Expression(last.value), _FILE, "eval"), self._names)


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        return super().write(text) if self.tell() <= MAX_OUTPUT else len(text)


def _cut(text: str) -> str:
    return text if len(text) <= MAX_OUTPUT else f"{text[:MAX_OUTPUT]}…"


def _worded(error: BaseException) -> str:
    """With the frames from the user's input onward, unless that is the only one."""
    frames = traceback.extract_tb(error.__traceback__)
    first = next((i for i, frame in enumerate(frames) if frame.filename == _FILE), len(frames))
    if isinstance(error, WireworkError):
        return str(error)
    stack = traceback.format_list(frames[first:]) if len(frames) - first > 1 else []
    return "".join([*stack, *traceback.format_exception_only(error)]).rstrip()
