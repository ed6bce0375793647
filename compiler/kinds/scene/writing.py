"""Writes a scene's class: one call that puts each object, prefab and graph in its place."""

from collections.abc import Mapping, Sequence

from ...dataflow import Step
from ...emit.callable_graph import write_method
from ...emit.code import Code, Line, quoted
from ...emit.graph_class import GraphClass
from ...emit.module import RUNTIME
from ...emit.names import identifier
from ...expressions.form import Expr, Invoke, reads
from ...units import Unit, with_subgraphs
from .contents import TABLE, Inner, Rows, contents_of, override_of
from .materials import model_materials


class SceneWriter:
    """Each node runs through its `Place`, which is how a scene round this one overrides it."""

    def __init__(self, cls: GraphClass) -> None:
        self._cls, self._module = cls, cls.module
        self._contents = contents_of(cls.job.unit)
        self._tables: list[Code] = []

    def write(self, steps: Sequence[Step]) -> None:
        """Gives the unit its code."""
        cls, body = self._cls, Code()
        place = cls.supplied["Place"] = self._module.names.fresh("place")
        cls.printer.hoists = False
        cls.printer.may_raise = bool(steps)
        used = {cls.job.graph.parents.get(step.key[0]) for step in steps}
        used |= {read.name for step in steps for read in reads(step.value) if read.scope == "node"}
        for step in steps:
            name, call = step.key[0], step.value
            if name not in self._contents.nodes or not isinstance(call, Invoke):
                cls.compute(body, [step])
                continue
            text = self._call(name, dict(zip(call.ports, call.operands, strict=True)))
            body.comment(cls.doc_of(name))
            if name in used and self._contents.nodes[name].is_object:
                body.add(f"{cls.local(name)} = {text}", name)
                cls.trace(body, "value", name, cls.local(name))
            else:
                body.add(text, name)
        if not steps:
            body.add("pass")
        self._add_constants()
        first = f"{place}: {self._module.use(RUNTIME, 'Place')}"
        write_method(cls, [first, *cls.parameters()], "None", body)
        cls.finish(*self._tables)

    def _call(self, name: str, values: Mapping[str, Expr]) -> str:
        cls, inner = self._cls, self._contents.nodes[name]
        node_type = inner.type
        if inner.prefab:
            method, arguments = self._prefab(name, inner, inner.prefab, values)
        elif isinstance(node_type.definition, Unit):
            method = "animate" if node_type.definition.kind == "animation" else "attach"
            arguments = [cls.class_of(node_type.definition), *cls.keywords(name, values)]
        else:
            if node_type.has_state:
                callee = cls.memory(name)
            else:
                callee = self._module.refer(node_type.definition, identifier(node_type.name))
            signature = node_type.methods["__call__"]
            later = [each for each in signature.supplied if signature.parameters[:1] != (each,)]
            method, arguments = "put", [callee, *map(quoted, later), *cls.keywords(name, values)]
        return f"{cls.scoped('Place', name)}.{method}({', '.join(arguments)})"

    def _prefab(
        self, name: str, inner: Inner, prefab: Unit, values: Mapping[str, Expr]
    ) -> tuple[str, list[str]]:
        cls = self._cls
        arguments = [cls.class_of(prefab)]
        if inner.rows is not None:
            arguments.append(self._table(name, prefab, inner.rows, inner.values[TABLE]))
        if overrides := sorted(port for port in values if "." in port):
            pairs = (f"{_key(prefab, p)}: {cls.text(values[p], name, p)}" for p in overrides)
            arguments.append(f"{{{', '.join(pairs)}}}")
        plain = {port: each for port, each in values.items() if port not in (TABLE, *overrides)}
        method = "prefab" if inner.rows is None else "prefabs"
        return method, arguments + cls.keywords(name, plain)

    def _table(self, node: str, prefab: Unit, rows: Rows, source: str) -> str:
        code, value = Code(), self._module.value
        constant = self._module.names.fresh(identifier(f"{node}_rows".upper()))
        keys = {port: _key(prefab, port) for port in {p for row in rows.values() for p in row}}
        code.comment(f"From {source}.")
        code.add(f"{constant} = {{{'' if rows else '}'}", node)
        for name, row in rows.items():
            cells = ", ".join(f"{keys[port]}: {value(each)}" for port, each in row.items())
            code.lines.append(Line(1, f"{quoted(name)}: {{{cells}}},"))
        if rows:
            code.add("}")
        self._tables.append(code)
        return constant

    def _add_constants(self) -> None:
        cls, unit = self._cls, self._cls.job.unit
        if self._contents.root:
            cls.constants.add(f"ROOT = {quoted(self._contents.root)}")
        if spelled := [pair for pair in unit.interface.keywords.items() if pair[0] != pair[1]]:
            cls.table("KEYWORDS", _dictionary(spelled))
        graphs = (each.type.definition for each in self._contents.nodes.values())
        held = with_subgraphs(each for each in graphs if isinstance(each, Unit))
        if prefabs := {prefab for each in held for prefab in each.prefabs}:
            # Modules are named and not imported, since a prefab's may need this one.
            cls.table("PREFABS", _dictionary([(p.source, p.module) for p in sorted(prefabs)]))
        remapped = model_materials(cls.job)
        users = (each for each in with_subgraphs([unit]) if each.kind != "material")
        inner = (each for user in users for each in user.subgraphs.values())
        if worn := {(each.source, each.module) for each in inner if each.kind == "material"}:
            cls.table("MATERIALS", _dictionary(sorted(worn)))
        if played := {
            (each.source, each.module)
            for each in with_subgraphs([unit])
            if each.kind == "particles"
        }:
            cls.table("PARTICLES", _dictionary(sorted(played)))
        if remapped:
            pairs = (f"{quoted(model)}: {_dictionary(each)}" for model, each in remapped.items())
            cls.table("MODEL_MATERIALS", f"{{{', '.join(pairs)}}}")


def _key(prefab: Unit, port: str) -> str:
    if "." in port:
        return quoted(override_of(prefab, port).keyword)
    return quoted(prefab.interface.keywords.get(port, port))


def _dictionary(pairs: Sequence[tuple[str, str]]) -> str:
    return f"{{{', '.join(f'{quoted(key)}: {quoted(value)}' for key, value in pairs)}}}"
