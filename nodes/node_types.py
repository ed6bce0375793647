"""Reads a marked definition into a node type, from which everything else about it comes."""

import dataclasses
import functools
import inspect
import re
import types
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Union

from .decorators import MARK, Again, Declaration
from .passes import drawn_port, with_drawing_ports
from .port_types import SIGNAL, DefinitionError, core
from .ports import REQUIRED, Port, fields_of, keep_whole, port_of
from .probing import is_field, is_probe, with_physics_ports

RESERVED_KEYS = ("type", "version", "doc", "children", "bypass")
RESULT = "value"  # the name of a node's only output
THEN = "then"  # the name of an action's only exit
DONE = "done"  # the exit that ends a loop
_LIFE = ("start", "tick", "next", "cancel")  # the methods of an action's class

# A parameter of one of these runtime classes is no port: the kind of graph supplies it.
SUPPLIED = ("Block", "Body", "Context", "Frame", "Place", "Posing", "Probe", "Stage", "Work")
_RUNTIME = __name__.rsplit(".", 2)[0] + ".runtime.", f"{__package__}.baking.work"


@dataclass(frozen=True)
class Method:
    """How to call a node's function, or one of its methods."""

    ports: tuple[str, ...]
    supplied: Mapping[str, str]  # the class of each supplied parameter
    takes_computed: bool
    parameters: tuple[str, ...]
    exits: tuple[str, ...] = ()


@dataclass(frozen=True)
class NodeType:
    """One type of node."""

    declaration: Declaration
    definition: Any
    doc: str
    inputs: Mapping[str, Port]
    outputs: Mapping[str, Port]
    exits: tuple[str, ...] = ()
    # `__call__` for a function or a node; for an action's class, `_LIFE` and its entries.
    methods: Mapping[str, Method] = field(default_factory=dict)
    # How outputs are read from the result: it is the one output, has attributes, or has keys.
    result: Literal["single", "attributes", "keys"] = "single"

    @property
    def name(self) -> str:
        """What graph files call it."""
        return self.declaration.name

    @property
    def version(self) -> int:
        """What a new node's `version` is. A node with none has version 1."""
        return len(self.declaration.upgrades) + 1

    @property
    def has_state(self) -> bool:
        """Whether each node of this type needs an instance."""
        return isinstance(self.definition, type) and bool(self.methods)

    @functools.cached_property
    def needs(self) -> frozenset[str]:
        """Which of the `SUPPLIED` classes it takes. Signals come only in blocks."""
        taken = {kind for each in self.methods.values() for kind in each.supplied.values()}
        taken |= {"Work"} if self.declaration.bakes else set()
        ports = (*self.inputs.values(), *self.outputs.values())
        return frozenset(taken | {"Block" for each in ports if core(each.type) == SIGNAL})

    def upgraded(self, keys: Mapping[str, Any], version: int) -> dict[str, Any]:
        """A node's keys from an older file, as the present version spells them."""
        values = dict(keys)
        for upgrade in self.declaration.upgrades[version - 1 :]:
            values = dict(upgrade(values))
        former = self.declaration.former_ports
        # A file that has both names keeps both, and the old one is reported as unknown.
        return {
            key if former.get(key, key) in values else former[key]: value
            for key, value in values.items()
        }

    def specialised(self, settings: Mapping[str, Any]) -> "NodeType":
        """The type with the ports that these settings give it."""
        compute = self.declaration.ports
        if compute is None:
            return self
        ports = compute(**{name: settings[name] for name in inspect.signature(compute).parameters})
        if taken := [name for name in ports.inputs if name in (*RESERVED_KEYS, *self.inputs)]:
            raise ValueError(f"{taken[0]!r} can't be the name of a port here. Choose another")
        if taken := [name for name in ports.exits if name in (*RESERVED_KEYS, *self.inputs)]:
            raise ValueError(f"{taken[0]!r} can't be the name of an exit here. Choose another")
        if fault := _failures_fault(self.declaration, tuple(ports.exits) or self.exits):
            raise ValueError(fault)
        inputs = {
            name: port_of(name, each, ports.defaults.get(name, REQUIRED))
            for name, each in ports.inputs.items()
        }
        outputs = {name: port_of(name, each) for name, each in ports.outputs.items()}
        return dataclasses.replace(
            self,
            inputs={**self.inputs, **inputs},
            outputs=outputs or self.outputs,
            exits=tuple(ports.exits) or self.exits,
            result="keys" if outputs else self.result,
        )


def declaration_of(value: object) -> Declaration | None:
    """What `@node` or `@action` put on a definition. A subclass doesn't inherit it."""
    return vars(value).get(MARK) if isinstance(value, type | types.FunctionType) else None


def node_type_of(definition: Any) -> NodeType:
    """Reads a marked function or class, or raises `DefinitionError`."""
    declaration = declaration_of(definition)
    if declaration is None:
        raise DefinitionError("it has no @node or @action")
    if not re.fullmatch(r"\w+(\.\w+)*", declaration.name) or declaration.name.endswith(".toml"):
        raise DefinitionError("a type's name is words joined by dots, such as 'steer.seek'")
    if "<" in definition.__qualname__ or "." in definition.__qualname__:
        raise DefinitionError("define it at the top of its module, so that it can be imported")
    try:
        node_type = (_read_widget if declaration.is_widget else _read)(declaration, definition)
    except NameError as error:
        raise DefinitionError(f"an annotation can't be read: {error}") from None
    _check(node_type)
    if declaration.bakes:
        for port in (*node_type.inputs.values(), *node_type.outputs.values()):
            keep_whole(port.type)
    if is_field(node_type) or is_probe(node_type):
        return with_physics_ports(node_type)
    if drawn_port(node_type.inputs):
        inputs, outputs = with_drawing_ports(node_type)
        return dataclasses.replace(node_type, inputs=inputs, outputs=outputs, result="attributes")
    return node_type


def _read(declaration: Declaration, definition: Any) -> NodeType:
    inputs: dict[str, Port] = {}
    methods: dict[str, Method] = {}
    returns: Any = None
    for name, function in _functions(declaration, definition).items():
        hints = typing.get_type_hints(function, include_extras=True)
        if "return" not in hints and not declaration.is_action:
            raise DefinitionError("it needs a return annotation, such as `-> float`")
        returns = hints.get("return")
        method = _read_method(function, hints, inputs, bound=function is not definition)
        exits = _literals(returns) if declaration.is_action else ()
        methods[name] = dataclasses.replace(method, exits=exits)
    doc = inspect.cleandoc(definition.__doc__ or "")
    if doc.startswith(f"{definition.__name__}("):  # what `dataclass` writes when there is none
        doc = ""
    if declaration.is_action:
        exits = dict.fromkeys(each for method in methods.values() for each in method.exits)
        outputs = {name: _output_of(definition, name) for name in declaration.outputs}
        exit_names = tuple(exits) or (() if "tick" in methods else (THEN,))
        return NodeType(
            declaration, definition, doc, inputs, outputs, exit_names, methods, "attributes"
        )
    if isinstance(named := typing.get_origin(returns) or returns, type) and hasattr(
        named, "_fields"
    ):
        hints = typing.get_type_hints(named, include_extras=True)
        outputs = {name: port_of(name, each) for name, each in hints.items()}
        return NodeType(declaration, definition, doc, inputs, outputs, (), methods, "attributes")
    if any(port.result is not None for port in inputs.values()):
        if not declaration.bakes or returns is not type(None):
            raise DefinitionError("a node with a `Result` is a @bake_node that returns None")
        return NodeType(declaration, definition, doc, inputs, {}, (), methods, "attributes")
    if returns is type(None):
        raise DefinitionError("it returns nothing. A node with effects is an @action")
    computed = declaration.ports and named is dict
    outputs = {} if computed else {RESULT: port_of(RESULT, returns)}
    return NodeType(declaration, definition, doc, inputs, outputs, (), methods)


def _read_widget(declaration: Declaration, definition: Any) -> NodeType:
    """Its own ports come before those that every widget has."""
    base = next(each for each in reversed(definition.__mro__) if hasattr(each, "FIELDS"))
    methods_of_all = (name for name in dir(base) if hasattr(getattr(base, name), "__get__"))
    reserved = {*vars(base()), *methods_of_all} - base.FIELDS.keys()
    if taken := [name for name in definition.FIELDS if name in reserved]:
        raise DefinitionError(f"every widget has a {taken[0]!r}. Give its field another name")
    fields = sorted(definition.FIELDS.values(), key=lambda each: each.name in base.FIELDS)
    seen = (each for each in fields if each.is_port or each.name in declaration.outputs)
    ports = {each.name: port_of(each.name, each.annotation, each.default) for each in seen}
    inputs = {each.name: ports[each.name] for each in fields if each.is_port}
    read = [*(each.name for each in fields if each.is_tied), *declaration.outputs]
    outputs = {name: ports.get(name) or _output_of(definition, name) for name in read}
    entries = (*declaration.entries, *["focus"] * definition.FOCUSABLE)
    for name in entries:
        method = getattr(definition, name, None)
        if not inspect.isfunction(method) or len(inspect.signature(method).parameters) != 1:
            raise DefinitionError(f"its entry {name!r} must be a method with no parameters")
    methods = dict.fromkeys(entries, Method((), {}, False, ()))
    declaration = dataclasses.replace(declaration, entries=entries)
    doc, exits = inspect.cleandoc(definition.__doc__ or ""), definition.EXITS
    return NodeType(declaration, definition, doc, inputs, outputs, exits, methods, "attributes")


def _output_of(definition: Any, name: str) -> Port:
    if isinstance(found := getattr(definition, name, None), property):
        return port_of(name, typing.get_type_hints(found.fget, include_extras=True).get("return"))
    if not dataclasses.is_dataclass(definition) or name not in fields_of(definition):
        raise DefinitionError(f"its output {name!r} is not one of its fields")
    return fields_of(definition)[name]


def _functions(declaration: Declaration, definition: Any) -> dict[str, Callable[..., Any]]:
    if not isinstance(definition, type):
        return {"__call__": definition}
    called = getattr(definition, "_PORT_METHODS", ("__call__",))  # an animation node has more
    names = (*_LIFE, *declaration.entries) if declaration.is_action else called
    found = {name: getattr(definition, name, None) for name in names}
    functions = {name: each for name, each in found.items() if inspect.isfunction(each)}
    if not functions.keys() - {"cancel", *declaration.entries}:
        raise DefinitionError(f"its class needs a `{names[0]}` method")
    for each in dataclasses.fields(definition):  # pyright: ignore[reportArgumentType]
        if each.default is REQUIRED and each.default_factory is REQUIRED:
            raise DefinitionError(f"its field {each.name!r} needs a value to start with")
    for name, value in vars(definition).items():
        is_data = not (name.startswith("_") or name.isupper() or hasattr(value, "__get__"))
        if is_data and not callable(value) and name not in inspect.get_annotations(definition):
            raise DefinitionError(f"its field {name!r} needs a type annotation, to be saved")
    return dict(functions)


def _read_method(
    function: Callable[..., Any], hints: Mapping[str, Any], inputs: dict[str, Port], bound: bool
) -> Method:
    """Reads one signature, and adds its ports to `inputs`."""
    if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
        raise DefinitionError("a generator's state can't be saved. Use a class with `tick`")
    ports, supplied, takes_computed = [], {}, False
    parameters = list(inspect.signature(function).parameters.values())[bound:]
    for parameter in parameters:
        name, hint = parameter.name, hints.get(parameter.name)
        if parameter.kind is parameter.VAR_KEYWORD:
            takes_computed = True
        elif parameter.kind in (parameter.VAR_POSITIONAL, parameter.POSITIONAL_ONLY):
            raise DefinitionError(f"ports are passed by name, which {name!r} can't be")
        elif hint is None:
            raise DefinitionError(f"its parameter {name!r} needs a type annotation")
        elif getattr(hint, "__name__", "") in SUPPLIED and hint.__module__.startswith(_RUNTIME):
            supplied[name] = hint.__name__
        else:
            default = REQUIRED if parameter.default is parameter.empty else parameter.default
            port = port_of(name, hint, default)
            first = inputs.setdefault(name, port)
            if (first.type, repr(first.default)) != (port.type, repr(port.default)):
                raise DefinitionError(f"its methods give {name!r} different types or defaults")
            ports.append(name)
    positional = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    return Method(tuple(ports), supplied, takes_computed, tuple(positional))


def _literals(annotation: Any) -> tuple[str, ...]:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (Union, types.UnionType):
        return tuple(value for each in arguments for value in _literals(each))
    if origin is Literal and all(isinstance(value, str) for value in arguments):
        return arguments
    if annotation in (None, type(None), str):  # str: the exits are computed
        return ()
    raise DefinitionError('an action returns None, or an exit such as `Literal["then"]`')


def _failures_fault(declaration: Declaration, exits: tuple[str, ...]) -> str | None:
    if isinstance(declaration.failures, str):
        return f'its `failures` are a list, such as ["{declaration.failures}"]'
    if strays := [name for name in declaration.failures if name not in exits]:
        known = ", ".join(map(repr, exits)) or "none"
        return f"its failure {strays[0]!r} is not one of its exits. It has {known}"
    return None


def _check(node_type: NodeType) -> None:
    declaration = node_type.declaration
    for name in (*node_type.inputs, *node_type.exits):
        if name in RESERVED_KEYS:
            raise DefinitionError(f"{name!r} is a reserved key, and can't be a port")
    if both := [name for name in node_type.exits if name in node_type.inputs]:
        raise DefinitionError(f"{both[0]!r} is both an input and an exit")
    if not declaration.ports and (fault := _failures_fault(declaration, node_type.exits)):
        raise DefinitionError(fault)
    if declaration.again not in (policies := typing.get_args(Again)):
        raise DefinitionError(f"its `again` must be one of {', '.join(map(repr, policies))}")
    if declaration.again != "ignore" and not declaration.trigger:
        raise DefinitionError("only a trigger has an `again`. Say `trigger=True`")
    methods = node_type.methods
    for name in declaration.entries:
        if name in _LIFE or name not in methods or methods[name].exits:
            raise DefinitionError(f"its entry {name!r} must be a method of its own, with no exit")
    if "next" in methods:
        exits = methods["next"].exits
        if "tick" in methods or declaration.trigger or (exits and DONE not in exits):
            raise DefinitionError(f"a loop has no `tick`, is no trigger, and ends by {DONE!r}")
        if "start" in methods and methods["start"].exits:
            raise DefinitionError("a loop's exits come from `next`, and not from `start`")
    if declaration.inline and (node_type.has_state or node_type.needs):
        raise DefinitionError("an inline node is a plain function, with no state or context")
    if glsl := declaration.glsl:
        if isinstance(glsl.uses, str):
            raise DefinitionError("its `uses` is a list of texts")
        if node_type.has_state or node_type.needs:
            raise DefinitionError("a node in GLSL is a plain function, with no state or context")
        for name in inspect.signature(glsl.text).parameters if callable(glsl.text) else ():
            if name not in node_type.inputs:
                raise DefinitionError(f"its GLSL comes from {name!r}, which is none of its ports")
    if declaration.ports:
        for name in inspect.signature(declaration.ports).parameters:
            if name not in node_type.inputs or not node_type.inputs[name].setting:
                raise DefinitionError(f"its ports come from {name!r}, which must be a Setting")
