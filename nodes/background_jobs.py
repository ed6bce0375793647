"""`@background`: makes an action of a slow function, which then runs off the main thread."""

import dataclasses
import functools
import inspect
import logging
import threading
import typing
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from ..runtime.context import Context
from ..runtime.jobs import end_of
from ..runtime.maths import copied
from ..runtime.tape import ask
from .decorators import Upgrade, action
from .port_types import BUILT_IN, Choice, Generic, ListOf, Maybe, PortType, core, type_of
from .ports import fields_of

if TYPE_CHECKING:
    from ..runtime.jobs import Jobs

Outcome = tuple[dict[str, Any], str]  # the outputs, and the error if there was one

_OWN_FIELDS = {
    "error": (Annotated[str, "What it raised, if it `failed`."], ""),
    "ticket": (int, 0),
}


def background(
    name: str,
    *,
    former_names: Sequence[str] = (),
    former_ports: Mapping[str, str] | None = None,
    upgrades: Sequence[Upgrade] = (),
) -> Callable[[Callable[..., Any]], Any]:
    """Makes an action, with the exits `done` and `failed`, of a function that is slow.

    Its ports and outputs come from the signature, as for `node`, and must be plain data. A
    parameter of the type `threading.Event` is no port: it is set when the action is cancelled. The
    function itself is kept as the result's `function`.
    """
    mark = functools.partial(
        action, name, former_names=former_names, former_ports=former_ports, upgrades=upgrades
    )

    def decorate(function: Callable[..., Any]) -> Any:
        job = _class_for(function)
        return mark(outputs=[*job.OUTPUTS, "error"], failures=["failed"])(job)

    return decorate


class _Background:
    """What every such action does. Its state is its arguments, so a restore can start it again."""

    function: ClassVar[Callable[..., Any]]
    FLAGS: ClassVar[list[str]]  # the parameters that learn of a cancellation
    OUTPUTS: ClassVar[dict[str, Any]]
    ARGUMENTS: ClassVar[type]
    IS_TUPLE: ClassVar[bool]

    arguments: Any
    ticket: int
    error: str

    def _start(self, context: Context, ports: dict[str, Any]) -> None:
        self.arguments = copied(self.ARGUMENTS(**ports))
        if jobs := _jobs_of(context):
            self.ticket = jobs.start(context.world.path(context.object), self._work())
            context.sleep(event=end_of(self.ticket))

    def tick(self, context: Context) -> Literal["done", "failed"] | None:
        from ..runtime.plain_data import from_plain

        if (jobs := _jobs_of(context)) is None:
            outcome = self._work()(threading.Event())
        else:
            asking = functools.partial(ask, context, f"the result of job {self.ticket}")
            owner = context.world.path(context.object)
            outcome = jobs.collect(self.ticket, owner, self._work(), asking)
        if outcome is None:
            context.sleep(event=end_of(self.ticket))
            return None
        outputs, self.error = outcome
        for name, value in outputs.items():
            setattr(self, name, from_plain(value, self.OUTPUTS[name], "its result"))
        self.arguments = None
        return "failed" if self.error else "done"

    def cancel(self, context: Context) -> None:
        self.arguments = None
        if jobs := _jobs_of(context):
            jobs.cancel(self.ticket)

    def _work(self) -> Callable[[threading.Event], Outcome]:
        return functools.partial(self._call, vars(copied(self.arguments)))

    @classmethod
    def _call(cls, arguments: dict[str, Any], cancelled: threading.Event) -> Outcome:
        from ..runtime.plain_data import from_plain, to_plain

        try:
            result = cls.function(**arguments, **dict.fromkeys(cls.FLAGS, cancelled))
            values = zip(cls.OUTPUTS.items(), result if cls.IS_TUPLE else [result], strict=False)
            # The game gets a copy, of exactly the type that a snapshot would give back.
            outputs = {
                name: from_plain(to_plain(value, "its result"), annotation, "its result")
                for (name, annotation), value in values
            }
            return to_plain(outputs, "its result"), ""
        except (Exception, SystemExit) as error:
            if not cancelled.is_set():
                logging.getLogger("wirework").exception("The job %s failed", cls.__name__)
            return {}, f"{type(error).__name__}: {error}"


def _jobs_of(context: Context) -> "Jobs | None":
    """Only a game has them. Elsewhere the function is simply called, in the next tick."""
    return getattr(context.world, "_jobs", None)


def _class_for(function: Callable[..., Any]) -> Any:
    if not inspect.isfunction(function) or inspect.iscoroutinefunction(function):
        raise TypeError("@background takes a plain function")
    hints = typing.get_type_hints(function, include_extras=True)
    parameters = inspect.signature(function).parameters
    if missing := [name for name in (*parameters, "return") if name not in hints]:
        raise TypeError(f"{function.__name__} needs a type annotation for {missing[0]!r}")
    if Context in hints.values():
        raise TypeError("another thread can't reach the game. Take what is needed as ports")
    flags = [name for name in parameters if hints[name] is threading.Event]
    ports = {name: each for name, each in parameters.items() if name not in flags}
    if taken := ports.keys() & {"self", "context"}:
        raise TypeError(f"{taken.pop()!r} can't be the name of a port here. Choose another")
    returns = hints["return"]
    is_tuple = hasattr(returns, "_fields")
    outputs = {} if returns is type(None) else {"value": returns}
    if is_tuple:
        outputs = typing.get_type_hints(returns, include_extras=True)
    if taken := outputs.keys() & {*_Background.__annotations__, *dir(_Background), "start"}:
        raise TypeError(f"{taken.pop()!r} can't be the name of an output here. Choose another")
    arguments = dataclasses.make_dataclass("Arguments", [(name, hints[name]) for name in ports])
    for name in ports:
        _blank(type_of(hints[name]))
    fields = {name: (hint, _blank(type_of(hint))) for name, hint in outputs.items()}
    fields |= _OWN_FIELDS | {"arguments": (arguments | None, None)}
    members = {
        **{name: first for name, (_, first) in fields.items()},
        "__annotations__": {name: hint for name, (hint, _) in fields.items()},
        "__module__": function.__module__,
        "__qualname__": function.__qualname__,
        "__doc__": function.__doc__,
        "function": staticmethod(function),
        "start": _start_with(ports, hints),
        "FLAGS": flags,
        "OUTPUTS": outputs,
        "ARGUMENTS": arguments,
        "IS_TUPLE": is_tuple,
    }
    return type(function.__name__, (_Background,), members)


def _start_with(ports: Mapping[str, inspect.Parameter], hints: Mapping[str, Any]) -> Any:
    """A `start` method with the function's parameters, from which the ports are read."""
    defaults = {n: each.default for n, each in ports.items() if each.default is not each.empty}

    def start(self: _Background, context: Context, **given: Any) -> None:
        self._start(context, defaults | given)

    first = list(inspect.signature(start).parameters.values())[:2]
    named = [each.replace(kind=each.KEYWORD_ONLY) for each in ports.values()]
    vars(start)["__signature__"] = inspect.Signature([*first, *named])
    start.__annotations__ = {"context": Context, **{name: hints[name] for name in ports}}
    return start


def _blank(port_type: PortType) -> Any:
    """What an output holds before the first result. It refuses a type that can't be saved."""
    if isinstance(port_type, Generic):
        raise TypeError("a job's values are saved, so each needs one type, such as `list[float]`")
    if isinstance(port_type, ListOf | Maybe):
        if not getattr(core(port_type), "is_record", False):  # a record may hold its own kind
            _blank(port_type.item)
        return [] if isinstance(port_type, ListOf) else None
    if isinstance(port_type, Choice):
        return port_type.values[0]
    kind: Any = port_type.python
    if port_type.is_enum:
        return next(iter(kind))
    if port_type.is_record:
        fields = fields_of(kind).items()
        return kind(**{name: _blank(port.type) for name, port in fields if port.required})
    if port_type not in BUILT_IN.values():
        raise TypeError(f"a job's values are saved, and a {port_type} is not plain data")
    return kind()
