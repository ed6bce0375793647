"""`@node` and `@action`. They only mark a definition, so a shipped game pays nothing to read it."""

import copy
import dataclasses
import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, dataclass_transform

from .ports import Ports
from .shaders import GlslBody

Definition = TypeVar("Definition", bound=Callable[..., Any])
Upgrade = Callable[[dict[str, Any]], dict[str, Any]]
Again = Literal["ignore", "restart", "queue", "beside"]

MARK = "__wirework__"


@dataclass(frozen=True)
class Declaration:
    """What a decorator was told."""

    name: str
    is_action: bool = False
    inline: bool = False
    ports: Callable[..., Ports] | None = None
    outputs: Sequence[str] = ()
    former_names: Sequence[str] = ()
    former_ports: Mapping[str, str] = field(default_factory=dict)
    upgrades: Sequence[Upgrade] = ()
    entries: Sequence[str] = ()
    trigger: bool = False
    again: Again = "ignore"
    failures: Sequence[str] = ()
    glsl: GlslBody | None = None
    glsl_only: bool = False  # it has no Python, so only a material can use it
    is_widget: bool = False
    bakes: bool = False
    revision: int = 1  # of what a bake node makes
    ignores: frozenset[str] = frozenset()  # the fields of a stage that it doesn't read


@dataclass_transform()
def node(
    name: str,
    *,
    inline: bool = False,
    glsl: str | GlslBody | None = None,
    ports: Callable[..., Ports] | None = None,
    former_names: Sequence[str] = (),
    former_ports: Mapping[str, str] | None = None,
    upgrades: Sequence[Upgrade] = (),
) -> Callable[[Definition], Definition]:
    """Makes a node type of a function, or of a class with `__call__` whose fields are its memory.

    Args:
        name: What graph files call it, such as `steer.seek`.
        inline: Compile the body, a single `return`, into the graph as an expression.
        glsl: The same in GLSL, for materials. An inline node needs none.
        ports: Computes further ports. It is called with the settings that it names.
        former_names: Names that older graphs use for the type.
        former_ports: The present name of each renamed port, by its old one.
        upgrades: Functions from a node's keys in one version to its keys in the next. The first
            takes version 1 to 2.
    """
    history = former_names, former_ports or {}, upgrades
    body = GlslBody(glsl) if isinstance(glsl, str) else glsl
    return _marker(Declaration(name, False, inline, ports, (), *history, glsl=body))


def glsl_node(
    name: str,
    body: str | Callable[..., str],
    *,
    uses: Sequence[str] = (),
    pixel_only: bool = False,
    ports: Callable[..., Ports] | None = None,
    former_names: Sequence[str] = (),
    former_ports: Mapping[str, str] | None = None,
    upgrades: Sequence[Upgrade] = (),
) -> Callable[[Definition], Definition]:
    """Makes a node type for materials, of a signature and the body of a GLSL function.

    Its Python is never run, and may raise. The arguments are those of `GlslBody` and of `node`.
    """
    history = former_names, former_ports or {}, upgrades
    glsl = GlslBody(body, uses, pixel_only)
    return _marker(Declaration(name, False, False, ports, (), *history, glsl=glsl, glsl_only=True))


@dataclass_transform()
def action(
    name: str,
    *,
    outputs: Sequence[str] = (),
    failures: Sequence[str] = (),
    entries: Sequence[str] = (),
    trigger: bool = False,
    again: Again = "ignore",
    ports: Callable[..., Ports] | None = None,
    former_names: Sequence[str] = (),
    former_ports: Mapping[str, str] | None = None,
    upgrades: Sequence[Upgrade] = (),
) -> Callable[[Definition], Definition]:
    """Makes an action of a function, or of a class with `start`, and maybe `tick` and `cancel`.

    Its exits are the `Literal` names that it returns, or `then` if it returns None. With `next` in
    place of `tick` it is a loop: `next` is called again when all that an exit began has ended,
    until it returns `done`. The other arguments are those of `node`.

    Args:
        outputs: The fields and properties that other nodes may read.
        failures: The exits that are a failure in a behaviour tree. The others are a success.
        entries: Further methods, which a wire such as `{ to = "gate.open" }` calls.
        trigger: It starts with its graph, and goes on running after each exit.
        again: A trigger's default, in an activity, for when it fires while its run is going.
    """
    history = former_names, former_ports or {}, upgrades
    control = entries, trigger, again, failures
    return _marker(Declaration(name, True, False, ports, outputs, *history, *control))


def _marker(declaration: Declaration) -> Callable[[Definition], Definition]:
    if not isinstance(declaration.name, str):
        raise TypeError('a node type needs a name, as in @node("steer.seek")')

    def mark(definition: Definition) -> Definition:
        _make_fields(definition)
        setattr(definition, MARK, declaration)
        return definition

    return mark


def _make_fields(definition: object) -> None:
    """Makes a class a dataclass, with a copy of each default for each instance.

    A shared list, or a shared vector under `+=`, would leak one agent's state to another.
    """
    if not isinstance(definition, type) or "__dataclass_fields__" in vars(definition):
        return
    if "__init__" in vars(definition):
        raise TypeError("a node's class has no `__init__`. Declare its state as annotated fields")
    for name, annotation in inspect.get_annotations(definition).items():
        default = vars(definition).get(name)
        immutable = isinstance(default, int | float | str | dataclasses.Field | None)
        if not immutable and "ClassVar" not in str(annotation):
            factory = functools.partial(copy.deepcopy, default)
            setattr(definition, name, field(default_factory=factory))
    dataclass(definition)
