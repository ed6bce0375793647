"""Writes one stage of a shader: its functions, then a statement for each node."""

import inspect
import re
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from ...nodes.library import shader as typed
from ...nodes.library.render.authored import STAGE_NAMES
from ...nodes.library.render.shader_text import blanked
from ...nodes.port_types import ListOf
from ...nodes.ports import Port
from ...nodes.shaders import TEXTURE, TextureFile
from ..emit.names import Names
from ..expressions.conversions import convert
from ..expressions.folding import value_of
from ..expressions.form import Const, Expr, Invoke, Key, Read
from ..expressions.literals import constant_of
from ..report import Problem, Report
from .flattening import Flat, Source
from .lowering import is_known, present
from .names import ascii_word, comment, identifier, respelled
from .printer import NO_CHOICE_OF_TEXTURES, TYPES, Printer, type_name

Line = tuple[str, str | None]  # with its node
_INDENT = "    "
_WIDTH = 88
_PIXEL_ONLY = re.compile(
    r"\b(dFd[xy]|fwidth|discard|gl_FragCoord|gl_FrontFacing|ww_front|ww_screen_uv|ww_pixel_depth"
    r"|ww_scene_depth|ww_scene_color|ww_model_surface)\b"
)
_ONE_VALUE = re.compile(r"return ([^;\n]*);")
_NAME = re.compile(r"ww_\w+")


class Globals(Protocol):
    """What the renderer declares for all the stages."""

    def name_of(self, value: Read) -> str:
        """The variable of an input."""
        ...

    def sampler(self, value: Read | Const, usual: TextureFile, node: str) -> str:
        """The sampler of a texture, read as `usual` says where the texture itself doesn't."""
        ...


class Shader:
    """With `for_vertices`, nodes for pixels are refused."""

    def __init__(
        self,
        flat: Flat,
        globals_: Globals,
        reserved: Iterable[str],
        for_vertices: bool = False,
    ) -> None:
        self._flat, self._globals, self._for_vertices = flat, globals_, for_vertices
        self._printer = Printer(self)
        self._locals, self._functions = Names([*STAGE_NAMES, *reserved]), Names()
        self._variables: dict[Key, str] = {}
        self._definitions: dict[str, str | None] = {}
        self._instances: dict[object, str] = {}
        self._described: set[str] = set()
        self._body: list[Line] = []
        self._node: str | None = None

    def compute(self, results: Iterable[Expr], report: Report) -> None:
        """Adds the statements that some values need, and reports those that GLSL can't have."""
        for key in self._flat.needed(results):
            source, value = self._flat.sources[key[0]], self._flat.steps[key]
            self._node = source.path
            try:
                if isinstance(value, Invoke):
                    self._invoke(source, dict(zip(value.ports, value.operands, strict=True)))
                else:
                    self._declare(key, type_name(value.type), self._printer.text(value))
            except Problem as problem:
                located = source.problem(str(problem))
                report.error(located.location or (), str(located))
        self._node = None

    def text(self, expr: Expr) -> str:
        """A value whose statements have been added. Raises `Problem`."""
        return self._printer.text(expr)

    def add(self, statement: str, node: str | None = None) -> None:
        """Adds a statement to the function."""
        lines = textwrap.wrap(
            re.sub(r"(?<!,) (?![-+?:]|&&|\|\|)", "\0", statement),
            _WIDTH,
            initial_indent=_INDENT,
            subsequent_indent=_INDENT * 2,
            break_long_words=False,
            break_on_hyphens=False,
        )
        self._body += [(line.replace("\0", " "), node or self._node) for line in lines]

    def finish(self, header: str) -> tuple[str, dict[int, str]]:
        """The text, and the node of each of its lines."""
        lines: list[Line] = []
        for text, node in self._definitions.items():
            lines += [*((line, node) for line in text.split("\n")), ("", None)]
        lines += [(f"{header} {{", None), *self._body, ("}", None)]
        nodes = {number: node for number, (_, node) in enumerate(lines, 1) if node}
        return "".join(f"{text.rstrip()}\n" for text, _ in lines), nodes

    def define(self, text: str) -> None:
        """Puts a function before the code, once."""
        self._check_stage(text)
        self._definitions.setdefault(text, self._node)

    def name_of(self, value: Read | Const) -> str | None:
        """The variable that holds a value. A constant has one if it is a node's."""
        if isinstance(value, Read):
            is_input = value.scope == "input"
            return (
                self._globals.name_of(value)
                if is_input
                else self._variable((value.name, value.port))
            )
        if value.key and value.key not in self._variables and value.type in TYPES:
            text = self._printer.text(Const(value.type, value.value))
            self._declare(value.key, f"const {TYPES[value.type]}", text)
        return self._variables.get(value.key) if value.key else None

    def sampler(self, texture: Expr | None, usual: TextureFile | None = None) -> str:
        """The name of a texture."""
        texture = texture or Const(TEXTURE, usual)
        if not isinstance(texture, Read | Const):
            raise Problem(NO_CHOICE_OF_TEXTURES)
        return self._globals.sampler(texture, usual or TextureFile(), self._node or "")

    def _variable(self, key: Key) -> str:
        if key not in self._variables:
            path, port = key
            node_type = self._flat.sources[path].type
            word = ascii_word(path) or ascii_word(node_type.name.rpartition(".")[2])
            name = f"{word} {port}" if port and [port] != list(node_type.outputs) else word
            self._variables[key] = self._locals.fresh(identifier(name))
        return self._variables[key]

    def _declare(self, key: Key, kind: str, value: str) -> None:
        self._describe(key[0])
        self.add(f"{kind} {self._variable(key)} = {value};", key[0])

    def _describe(self, path: str) -> None:
        """The author's comments, from the outermost node in, and a name that GLSL can't spell."""
        if path not in self._described:
            self._described.add(path)
            if "/" in path:
                self._describe(path.rpartition("/")[0])
            name, doc = path.rpartition("/")[2], self._flat.sources[path].doc
            text = doc if name.isascii() else f"{name}: {doc}".removesuffix(": ")
            self._body += [(_INDENT + line, path) for line in comment(text)]

    def _check_stage(self, text: str) -> None:
        if self._for_vertices and (found := _PIXEL_ONLY.search(blanked(text))):
            raise Problem(_only_for_pixels(f" (it reads `{found[0]}`)"))

    def _invoke(self, source: Source, given: dict[str, Expr]) -> None:
        node_type, glsl = source.type, source.type.declaration.glsl
        assert glsl
        if glsl.pixel_only and self._for_vertices:
            raise Problem(_only_for_pixels(""))
        ports = dict(node_type.inputs)
        wanted = inspect.signature(glsl.text).parameters if callable(glsl.text) else ()
        settings = {name: _known(ports.pop(name), given) for name in wanted}
        try:
            body = glsl.text(**settings) if callable(glsl.text) else glsl.text
        except ValueError as error:
            raise Problem(str(error)) from None
        for text in glsl.uses:
            self.define(_tidied(text))
        arguments = {name: self._argument(port, given) for name, port in ports.items()}
        if node_type.definition is typed.glsl:
            return self._call_typed(source, body, {n: text for n, (_, text) in arguments.items()})
        body = _tidied(body)
        for variable, concrete in source.generics.items():
            body = re.sub(rf"\b{variable}\b", type_name(concrete), body)
        kinds = {name: kind for name, (kind, _) in arguments.items()}
        for name, port in node_type.outputs.items() if node_type.result != "single" else ():
            kinds[f"{name}_out" if name in node_type.inputs else name] = (
                f"out {type_name(port.type)}"
            )
        spelled, body = respelled(kinds, body)
        parameters = [f"{kind} {spelled[name]}" for name, kind in kinds.items()]
        values = [text for _, text in arguments.values()]
        if node_type.result != "single":
            function = self._function(source, "void", parameters, body)
            values += self._outputs(source, node_type.outputs).values()
            return self.add(f"{function}({', '.join(values)});")
        (result,) = (type_name(port.type) for port in node_type.outputs.values())
        if not parameters and (value := _ONE_VALUE.fullmatch(body)) and _NAME.fullmatch(value[1]):
            self._check_stage(call := value[1])
        else:
            call = f"{self._function(source, result, parameters, body)}({', '.join(values)})"
        return self._declare((source.path, None), result, call)

    def _argument(self, port: Port, given: Mapping[str, Expr]) -> tuple[str, str]:
        """A port's type and value."""
        value = given.get(port.name)
        if port.unwired and (value is None or (isinstance(value, Const) and value.value is None)):
            self._check_stage(port.unwired)
            return type_name(port.type), port.unwired
        if present(port.type) == TEXTURE:
            usual = port.default if isinstance(port.default, TextureFile) else TextureFile()
            is_given = value is not None and getattr(value, "value", True) is not None
            kind = "sampler2DArray" if usual.columns else "sampler2D"
            return kind, self.sampler(value if is_given else None, usual)
        value = value or convert(constant_of(port.default), port.type, splat=True)
        if isinstance(port.type, ListOf):
            return self._printer.array(value)
        return type_name(port.type), self._printer.text(value, present(port.type))

    def _outputs(self, source: Source, ports: Mapping[str, Port]) -> dict[str, str]:
        """Declares the variables that a call fills in."""
        self._describe(source.path)
        names = {name: self._variable((source.path, name)) for name in ports}
        for kind in dict.fromkeys(type_name(port.type) for port in ports.values()):
            alike = (names[name] for name, port in ports.items() if type_name(port.type) == kind)
            self.add(f"{kind} {', '.join(alike)};")
        return names

    def _function(self, source: Source, result: str, parameters: list[str], body: str) -> str:
        """The name of a node's function, which nodes with the same text share."""
        key = source.type.name, result, *parameters, body
        if key not in self._instances:
            word = ascii_word(source.type.name.removeprefix("material.")) or "node"
            self._instances[key] = self._functions.fresh(f"ww_node_{word}")
        header = f"{result} {self._instances[key]}({', '.join(parameters)}) {{"
        if len(header) > _WIDTH:
            listed = textwrap.wrap(" ".join(f"{p.replace(' ', '~')}," for p in parameters), 84)
            inner = "".join(f"{_INDENT}{line}\n" for line in listed).replace("~", " ")
            header = f"{result} {self._instances[key]}(\n{inner[:-2]}\n) {{"
        about = comment(source.type.doc.partition("\n")[0])
        self.define("\n".join([*about, header, textwrap.indent(body, _INDENT), "}"]))
        return self._instances[key]

    def _call_typed(self, source: Source, code: str, values: dict[str, str]) -> None:
        function = typed.read(code)
        if code not in self._instances:
            prefix = self._functions.fresh(f"ww_typed_{ascii_word(source.path) or 'node'}")
            self._instances[code] = prefix
        self.define(function.renamed(prefix := self._instances[code]))
        outputs = source.type.outputs
        values |= self._outputs(source, {n: outputs[n] for n in function.filled})
        arguments = ", ".join(values[name] for name in function.order)
        call = f"{typed.prefixed(prefix, function.name)}({arguments})"
        if function.returned:
            kind = type_name(outputs[function.returned].type)
            self._declare((source.path, function.returned), kind, call)
        else:
            self.add(f"{call};")


def _known(port: Port, given: Mapping[str, Expr]) -> Any:
    if port.name not in given:
        return port.default
    if not is_known(given[port.name]):
        raise Problem(f"in a material, port {port.name!r} shapes the shader. Type its value.")
    return value_of(given[port.name])


def _tidied(text: str) -> str:
    return textwrap.dedent(text).strip("\n").rstrip()


def _only_for_pixels(reason: str) -> str:
    return (
        f"it works only for pixels{reason}, so it can't feed what moves the vertices. "
        "Use the position, the normal, the UVs, time or a texture there."
    )
