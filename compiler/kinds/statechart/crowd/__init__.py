"""A statechart's crowd module: its generated methods and `driver`, translated into one kernel."""

import ast
import copy
import functools
from typing import Any

from .....runtime.context import Context
from .....runtime.crowds.chart_helpers import ChartAgent, ChartState, Message
from .....runtime.crowds.chart_kernel import OUTBOX, KernelChart
from .....runtime.crowds.kernels import kernel
from .....runtime.crowds.noting import take_turn
from ....crowds import CrowdModule
from ....crowds.translating import tracing, writing
from ....crowds.translating.instances import reason
from ....crowds.translating.program import Program
from ....crowds.translating.rewriting import Stripper
from ....crowds.translating.statements import Body
from ....crowds.translating.values import Table, Unsupported, static
from ....emit.actor_class import strings
from ....emit.code import Code, quoted
from ....units import Unit
from . import driver
from .context import ChartContext
from .ground import Ground
from .instance import ChartBody, ChartInstance
from .plan import Findings, Plan
from .rewriting import ChartRewriter, Mentions


def write_crowd(crowd: CrowdModule) -> None:
    """If any node can't be translated, the whole crowd is one of single instances."""
    # Whether it has a kernel mustn't depend on the build, so a trace that is in the way goes.
    for is_traced in (True, False) if crowd.is_debug else (False,):
        if (faults := _write_kernel(crowd, is_traced)) is None:
            return
    for node, why in faults.items():  # pyright: ignore[reportPossiblyUnboundVariable]
        crowd.warn(node, f"the whole crowd runs agent by agent, as {why}.")
    crowd.fall_back()


def _write_kernel(crowd: CrowdModule, is_traced: bool) -> dict[str, str] | None:
    """Gives None once it has, or else why each of some nodes can't be translated."""
    signs = {"raised": "self._raise(", "delays": "delay="}  # a good guess saves a second pass
    findings = Findings({table for table, sign in signs.items() if sign in crowd.graph.code})
    while True:
        known, faults = copy.deepcopy(findings), dict[str, str]()
        crowd.start_again()
        try:
            writer = _Writer(crowd, findings, faults, is_traced)
        except Unsupported as error:
            faults |= {"": reason(error)} if error.args else {}
            break
        except RecursionError:
            faults[""] = "it nests too deeply"
            break
        if findings == known:
            if not faults:
                return writer.finish()
            break
    return faults


class _Writer:
    def __init__(
        self, crowd: CrowdModule, findings: Findings, faults: dict[str, str], is_traced: bool
    ) -> None:
        mentions = Mentions()

        def rewrite(unit: Unit, tree: ast.Module) -> None:
            is_chart = unit is crowd.graph
            (ChartRewriter(mentions, is_traced) if is_chart else Stripper(is_traced)).visit(tree)

        program = self._program = Program(crowd, ChartState, ChartAgent, rewrite)
        program.is_traced = is_traced
        self._ground = Ground(program)
        program.graph_body = functools.partial(ChartBody, faults, self._ground)
        chart: Any = program.sources.class_of(crowd.graph)
        for state in chart.STATES:  # so that their numbers are in the document's order
            program.keep_text(state)
        self._plan = Plan(chart, mentions, findings)
        self._message = program.record("Event", Message)
        self._message.is_whole = True
        program.field(program.crowd, "agents", "agents", Table(program.agent.kind))
        for table in ("inbox", "outbox", "draft", "raised", "queued", "delays", "told"):
            program.field(program.crowd, table, table, Table(self._message))
        self._context = context = ChartContext(program, findings)
        context.chart = ChartInstance(
            program, chart._dormant(Context()), context, self._plan, self._message
        )
        context.chart.declare_variables()
        program.stand_ins[id(driver.agent)] = program.agent
        program.stand_ins[id(driver.crowd)] = program.crowd
        program.stand_ins[id(driver.plan)] = static(self._plan)
        self._turn = Body.blank(program)
        self._turn.emit(self._turn.call(context.chart.method("_take_turn"), [], {}))
        if context.world.paths is None:  # its table of objects has no row for a name made later
            why = "it gives the agent's own path, in a chart that computes the paths of objects"
            faults |= dict.fromkeys(context.world.naming, why)

    def finish(self) -> None:
        program, code = self._program, Code()
        crowd, agent = program.text(program.crowd), program.text(program.agent)
        root = program.module.names.fresh("run_all")
        room = program.text(program.constant(OUTBOX // 2, "half of outbox"))
        code.add(f"@{program.runtime(kernel)}")
        header = f"def {root}({crowd}: {program.crowd.kind.title}) -> None"
        loop = f"while {crowd}.index < len({crowd}.agents) and {crowd}.sent < {room}"
        with code.block(header), code.block(loop):
            code.add(f"{agent} = {crowd}.agents[{crowd}.index]")
            if program.sites:
                code.add(f"{program.runtime(take_turn)}({crowd})")
            writing.write(code, self._turn.out)
            code.add(f"{crowd}.index += 1")
        program.define(root, code)
        tables = (field for pair in program.lists.values() for field in pair)
        program.finish(program.runtime(KernelChart), self._tables, root, *tables)

    def _tables(self, words: set[str]) -> Code:
        program, code = self._program, Code()
        regions = {key: program.agent.kind.fields.get(("state", key)) for key in self._plan.regions}
        tables = {
            "REGIONS": {
                key: each.name for key, each in regions.items() if each and each.name in words
            },
            "FIELDS": {
                each.name: key[0]
                for key, each in self._message.fields.items()
                if isinstance(key, tuple)
            },
        }
        for title, part in (("TIMERS", "timer"), ("ACTIONS", "due")) if program.sites else ():
            own = ((k, f.name) for k, f in program.agent.kind.fields.items() if k[0] == part)
            tables[title] = {key[1]: field for key, field in own if field in words}
        constant = program.module.use("typing", "ClassVar")
        for title, table in tables.items():
            if pairs := [f"{quoted(key)}: {quoted(value)}" for key, value in table.items()]:
                code.add(f"{title}: {constant} = {{{', '.join(pairs)}}}")
        awaits = ((each, self._plan.awaited_by(each)) for each in self._plan.waiters)
        if pairs := [f"{quoted(action)}: {strings(events)}" for action, events in awaits]:
            code.add(f"AWAITS: {constant} = {{{', '.join(pairs)}}}")
        if lists := [f"{quoted(key)}: {strings(pair)}" for key, pair in program.lists.items()]:
            code.add(f"LISTS: {constant} = {{{', '.join(lists)}}}")
        for each in self._plan.heard:
            program.keep_text(each)
        if self._plan.heard:
            code.add(f"HEARD: {constant} = {strings(self._plan.heard)}")
        ground, source = self._ground, program.crowd_module.graph.source
        for title, nodes, what in (
            ("ASKING", ground.asking - ground.flowing - ground.mapless, "it asks the map"),
            ("MAPLESS", ground.mapless, "the whole crowd runs"),
        ):
            said = f"in a world with a path map {what} agent by agent."
            if messages := [f"{source}: node {node!r}: {said}" for node in sorted(nodes)]:
                code.add(f"{title}: {constant} = {strings(messages)}")
                program.crowd_module.unit.map_warnings += messages
        if (paths := self._context.world.paths) is None:
            code.add("OBJECTS = None")
        elif paths:
            code.add(f"OBJECTS: {constant} = {strings(sorted(paths))}")
        tracing.write_sites(program, code)
        return code
