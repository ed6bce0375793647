"""Writes what `runtime.Rules` needs in order to explain a call: see `Rule` there."""

from collections.abc import Callable, Mapping

from ....runtime import rules as runtime
from ...emit.code import Code, quoted
from ...emit.graph_class import GraphClass
from ...emit.module import Module
from ...emit.printer import Printer, Site
from ...expressions.form import Const, Expr, Op, Read
from .base import Fact, Rule
from .logic import is_constant, joined_by, parts_of


class Evidence:
    """The tables, and the values that a call must keep for them."""

    def __init__(
        self, cls: GraphClass, facts: Mapping[str, Fact], texts: Mapping[str, str]
    ) -> None:
        self._cls, self._texts = cls, texts
        self._known: dict[str, Read] = {}
        self._tests: dict[str, Expr] = {}
        self._names = {*facts, *cls.flow.inputs, *cls.flow.arguments}  # which no test may have
        self._wording = _printer(Module(), self._name_of)
        for fact in facts.values():
            self._name_of(Read(fact.default.type, "node", fact.name))
        self._rules = {name: [*map(self._rule, fact.rules)] for name, fact in facts.items()}

    def known(self) -> str:
        """The facts and whatever else their rules read, as a dict in the call."""
        pairs = (f"{quoted(n)}: {self._cls.owned(v, n)}" for n, v in sorted(self._known.items()))
        return f"{{{', '.join(pairs)}}}"

    def write(self, code: Code) -> None:
        """Adds the tables and the tests to the class."""
        module = self._cls.module
        constant = module.use("typing", "ClassVar")
        rules = (f"{quoted(fact)}: [{', '.join(rules)}]" for fact, rules in self._rules.items())
        code.blank()
        code.comment("The rest is for `why` and `why_not`. A call doesn't use it.")
        code.add(f"RULES: {constant} = {{{', '.join(rules)}}}")
        if not self._tests:
            return
        tests = (f"{quoted(text)}: {self._reads(test)}" for text, test in self._tests.items())
        code.add(f"TESTS: {constant} = {{{', '.join(tests)}}}")
        test, known = module.names.fresh("test"), module.names.fresh("known")
        printer = _printer(module, lambda read: f"{known}[{quoted(self._name_of(read))}]")
        text, mapping = module.refer(str), module.use("collections.abc", "Mapping")
        values = f"{mapping}[{text}, {module.use('typing', 'Any')}]"
        header = f"def _test(self, {test}: {text}, {known}: {values}) -> {module.refer(bool)}"
        code.blank()
        with code.block(header):
            for wording, expr in self._tests.items():
                with code.block(f"if {test} == {quoted(wording)}"):
                    code.add(f"return {printer.text(expr, Site(''))}")
            code.add(f"return super()._test({test}, {known})")

    def _rule(self, rule: Rule) -> str:
        fields = [quoted(rule.name), quoted(self._texts[rule.name]), self._logic(rule.condition)]
        if not (isinstance(rule.gives, Const) and isinstance(rule.gives.value, int | float | str)):
            fields += ["gives=...", f"reads={self._reads(rule.gives)}"]
        elif not is_constant(rule.gives, True):
            fields.append(f"gives={self._cls.module.value(rule.gives.value)}")
        return f"{self._cls.module.refer(runtime.Rule)}({', '.join(fields)})"

    def _logic(self, condition: Expr) -> str:
        if isinstance(condition, Const):
            return '["and"]' if condition.value else '["or"]'
        if isinstance(condition, Read):
            return quoted(self._name_of(condition))
        if isinstance(condition, Op) and condition.op in ("and", "or", "not"):
            word = condition.op
            operands = condition.operands if word == "not" else joined_by(word, condition)
            return f"[{', '.join([quoted(word), *map(self._logic, operands)])}]"
        text = self._wording.text(condition, Site(""))
        while text in self._names:
            text = f"({text})"
        self._tests.setdefault(text, condition)
        return quoted(text)

    def _reads(self, expr: Expr) -> str:
        names = (self._name_of(part) for part in parts_of(expr) if isinstance(part, Read))
        return f"[{', '.join(map(quoted, dict.fromkeys(names)))}]"

    def _name_of(self, read: Read) -> str:
        name = f"{read.name}.{read.port}" if read.port else read.name
        if read.scope != "node" and name in self._cls.job.graph.nodes:
            name = f"inputs.{name}"
        self._known.setdefault(name, read)
        return name


def _printer(module: Module, name_of: Callable[[Read], str]) -> Printer:
    printer = Printer(module, name_of, str, lambda _: "")
    printer.hoists = False
    return printer
