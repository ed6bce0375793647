"""Writes a particle graph's class: a method that steps each emitter, and one for each look."""

import dataclasses
from collections.abc import Iterable
from typing import Any

from ....nodes.library.particles import emitters, looks
from ....runtime.events import descriptor
from ....runtime.particles import kernels, tables
from ....runtime.particles.batch import ATTRIBUTES
from ....runtime.particles.graph import ParticleGraph
from ....runtime.particles.pool import Pool
from ....runtime.particles.score import Score
from ...emit.actor_class import ActorClass
from ...emit.code import Code, quoted
from ...emit.printer import PRODUCT, Site
from ...expressions.form import Expr, Read
from .flow import PLAYING, STEP, Part, ParticleFlow
from .kernel import KERNELS, KernelWriter, Words
from .loops import has_frame, write_birth, write_move, write_show
from .plan import Plan, Source

_TIMING = "rate", "burst", "every", "delay", "duration", "inherit"
_TRAITS = {"mass": "mass", "particle_radius": "radius", "gravity": "gravity"}
_MEETINGS = {emitters.terrain: "meet_terrain", emitters.colliders: "meet_colliders"}


def write_particles(flow: ParticleFlow, plan: Plan) -> None:
    """Gives the unit its code."""
    _ParticleClass(flow, plan).write()


class _ParticleClass(ActorClass):
    """Its methods run for pictures, and not in ticks, so a debug build doesn't trace them."""

    def __init__(self, flow: ParticleFlow, plan: Plan) -> None:
        super().__init__(flow, ParticleGraph)
        self._flow, self._plan, self._word = flow, plan, Words(self)
        self._kernels: list[Code] = []
        self._given: list[Expr] = []  # what the method that is being written must compute first

    def write(self) -> None:
        plan, rows, shown = self._plan, {}, {}
        if plan.reach:
            self.constants.add(f"REACH = {self.module.value(plan.reach)}")
        if plan.prewarm:
            self.constants.add("PREWARM = True")
        self._attributes["score", ""] = "_score"
        self._declare("_score", "particles/score", self.module.refer(Score))
        self._setup.add(f"self._score = {self.module.refer(Score)}()")
        self._write_lifetimes()
        for name, source in plan.sources.items():
            arrays = self._write_step(source) | {"positions"}
            for look in source.looks:
                arrays |= self._write_look(source, look)
                shown[look.name] = self._look_row(look)
            rows[name] = self._emitter_row(source, arrays)
        self.index("EMITTERS", rows)
        self.index("LOOKS", shown)
        self.finish(*self._kernels, last_setup=f"self._open(self.{self.attribute(PLAYING)})")

    def _name_of(self, read: Read) -> str:
        return f"{self._word('step')}.{read.port}" if read.name == STEP else super()._name_of(read)

    def _write_method(self, name: str, parameters: list[str], body: Code, returns: str) -> None:
        with self.methods.method(name, *parameters, returns=returns):
            for step in self._flow.needed(self._given):
                node = step.key[0]
                self.methods.comment(self.doc_of(node))
                self.methods.add(f"{self.local(*step.key)} = {self.text(step.value, node)}", node)
            self.methods.extend(body)
        self._given = []

    def _port(self, part: Part, port: str, tightness: int = 0) -> str:
        self._given.append(value := part.value(port))
        return self.printer.text(value, Site(part.name, port), tightness)

    def _keywords(self, part: Part, ports: Iterable[str]) -> list[str]:
        return [f"{port}={self._port(part, port)}" for port in ports if port in part.given]

    def _write_lifetimes(self) -> None:
        pairs, body, refer = [], Code(), self.module.refer
        for name, source in self._plan.sources.items():
            life = self._port(source.part, "life", PRODUCT)
            if "life_spread" in source.part.given:
                life += f" * (1 + {self._port(source.part, 'life_spread', PRODUCT)})"
            pairs.append(f"{quoted(name)}: {life}")
        body.add(f"return {{{', '.join(pairs)}}}")
        self._write_method("_lifetimes", [], body, f"{refer(dict)}[{refer(str)}, {refer(float)}]")

    def _writer(self, source: Source) -> KernelWriter:
        return KernelWriter(self, self._flow, self._word, source)

    def _run(self, kernel: KernelWriter, title: str, owner: str, *own: str) -> str:
        code, statement = kernel.finish(title, owner, *own)
        self._kernels.append(code)
        self._given += kernel.given
        return statement

    def _parameters(self, source: Source) -> list[str]:
        pool, step = self.module.refer(Pool), self.module.refer(kernels.Step)
        return [f"{self.local(source.part.name)}: {pool}", f"{self._word('step')}: {step}"]

    def _write_step(self, source: Source) -> set[str]:
        """Gives the arrays that it needs kept."""
        part, body = source.part, Code()
        name, pool, born = part.name, self.local(part.name), self._word("born")
        traits = {port: word for port, word in _TRAITS.items() if port in part.given}
        body.comment(self.doc_of(name))
        if "wind" in part.given:
            body.add(f"{pool}.feel_wind({self._port(part, 'wind')})", name)
        if source.feels_scene:
            given = (f"{word}={self._port(part, port)}" for port, word in traits.items())
            body.add(f"{pool}.feel_fields({', '.join(given)})", name)
        birth, move = self._writer(source), self._writer(source)
        finishing = self._run(birth, f"bear_{name}", born) if write_birth(birth) else ""
        write_move(self, move)
        body.add(self._run(move, f"move_{name}", pool), name)
        for rule in (each for each in source.rules if each.definition in _MEETINGS):
            given = [self._port(part, port) for port in traits if port == "particle_radius"]
            given += self._keywords(rule, ("bounce", "friction", "dies"))
            body.comment(self.doc_of(rule.name))
            body.add(f"{pool}.{_MEETINGS[rule.definition]}({', '.join(given)})", rule.name)
        life = "" if "life_spread" in part.given else f"life={self._port(part, 'life')}"
        body.add(f"{pool}.bury({life})", name)
        emitting = f"{pool}.{self._emitting(part)}"
        if finishing:
            with body.block(f"if {born} := {emitting}", name):
                body.add(finishing, name)
        else:
            body.add(emitting, name)
        self._write_method(self.method("step", name), self._parameters(source), body, "None")
        arrays = move.arrays | birth.arrays - {"seeds"}
        arrays |= {"seeds"} if source.children else set()
        return arrays | ({"blows"} if source.notes_blows else set())

    def _emitting(self, part: Part) -> str:
        if part.definition is emitters.emitter:
            return f"emit({', '.join(self._keywords(part, _TIMING))})"
        at = part.setting("at")
        given = [f"rate={self._port(part, 'rate')}"] if at == "trail" else []
        ports = ["count"] * (at != "trail") + ["least_blow"] * (at == "collision") + ["inherit"]
        return f"emit_from_parents({', '.join(given + self._keywords(part, ports))})"

    def _write_look(self, source: Source, look: Part) -> set[str]:
        kernel, body = self._writer(source), Code()
        write_show(kernel, look)
        body.comment(self.doc_of(look.name))
        pool = self.local(source.part.name)
        body.add(self._run(kernel, f"show_{look.name}", pool, "shown"), look.name)
        shown = f"{self._word('shown')}: {self.module.use(KERNELS, 'Singles')}"
        parameters = [*self._parameters(source), shown]
        self._write_method(self.method("show", look.name), parameters, body, "None")
        return kernel.arrays

    def _emitter_row(self, source: Source, arrays: set[str]) -> str:
        part = source.part
        values: dict[str, Any] = {"is_local": source.is_local, "parent": part.emitter}
        if part.emitter:
            values["at"] = part.setting("at")
        elif heard := sorted({descriptor(each) for each in part.setting("on") if each.strip()}):
            values["on"] = heard
            self.hears.update(heard)
        attributes = self.module.value([each for each in ATTRIBUTES if each in arrays])
        first = self.method("step", part.name), attributes
        return self._row(tables.Emitter, first, values | {"tags": source.tags or ()})

    def _look_row(self, look: Part) -> str:
        table = tables.Sprites if look.definition is looks.sprites else tables.Meshes
        names = {each.name for each in dataclasses.fields(table)} & look.given.keys()
        values = {name: look.setting(name) for name in names} | {"has_frame": has_frame(look)}
        return self._row(table, (self.method("show", look.name), quoted(look.emitter)), values)

    def _row(self, table: Any, first: Iterable[str], values: dict[str, Any]) -> str:
        own = (
            e.name for e in dataclasses.fields(table) if values.get(e.name, e.default) != e.default
        )
        keywords = [f"{name}={self.module.value(values[name])}" for name in own]
        return f"{self.module.refer(table)}({', '.join([*first, *keywords])})"
