"""Each object's values for the inputs of the material graphs that it wears.

A column is one input, and NaN is no value. What logic has set comes before what a scene gave, and
in each the nearest value up the tree counts.
"""

import difflib
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..materials import MaterialGraph, MaterialInput
from ..materials.inputs import Key, Row, as_row, from_row, keys_for
from .inheriting import Inheriting
from .looks import MaterialOverride, Overrides, laid_over
from .objects import GameObject
from .rows import NONE
from .transforms import Floats

if TYPE_CHECKING:
    from .batching import Batches

Columns = dict[Key, Floats]


class MaterialInputs(Inheriting):
    """The part of `World` that sets and reads materials' inputs."""

    def material_graph(self, source: str) -> type[MaterialGraph]:
        """The material at a path in the project. Raises `LookupError`."""
        if source not in self._material_graphs:
            raise LookupError(f"no scene or graph of this game uses the material {source!r}")
        return self._material_graphs[source]

    def material_input(self, thing: GameObject, name: str, material: str = "") -> Any:
        """An input's value on an object, or else on its first descendant that has that input."""
        wearer, override, declared = self._input_of(thing, name, material)
        assert override.graph
        if declared.type == "texture":
            fitting = (e for e in self._worn(wearer) if e.material in ("", override.material))
            paths = (path for each in fitting for key, path in each.textures if key == name)
            return next(paths, declared.default)
        for key in keys_for(override.graph, name, material or override.material, override.material):
            above = wearer if key in self._input_keys else None
            while above:
                row = self._input_values[above.index, self._input_keys[key]].tolist()
                if row[0] == row[0]:
                    return from_row(declared.type, row)
                above = above.parent
        return from_row(declared.type, as_row(declared.type, declared.default))

    def set_material_input(
        self, thing: GameObject, name: str, value: Any, material: str = ""
    ) -> None:
        """Sets an input for an object and its descendants. Raises `LookupError` or `ValueError`."""
        kind = self._input_of(thing, name, material)[2].type
        try:
            if kind != "texture":
                row = as_row(kind, value)
            elif isinstance(value, str):
                override = MaterialOverride(material, textures=((name, value),))
                return thing._lay(laid_over(thing._laid, override))
            else:
                raise ValueError(f"takes an image's path, not {str(value)[:80]}")
        except ValueError as error:
            raise ValueError(f"the material input {name!r} of {thing.path!r} {error}") from None
        self._set_inputs(thing.index, Key(name, material), row)

    def set_material_inputs(
        self, rows: ArrayLike, name: str, values: ArrayLike, material: str = ""
    ) -> None:
        """Sets one input of many objects at once. On an error, none changes.

        Args:
            rows: Each object's `index`. The first one's material says what type the input has.
            name: The input's, which is not a texture.
            values: One for each object, or one for all: (n,) numbers, or (n, 2, 3 or 4).
            material: The name of one of the models' materials. Empty means all.
        """
        chosen = np.asarray(rows)
        if not chosen.size:
            return
        if chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= len(self.objects):
            raise ValueError(f"rows are whole numbers from 0 to {len(self.objects) - 1}")
        kind = self._input_of(self.objects[chosen[0]], name, material)[2].type
        width = {"vec2": 2, "vec3": 3, "vec4": 4, "color": 4}.get(kind, 1)
        given = np.asarray(values, np.float32)
        if kind == "color" and given.shape[-1:] == (3,):
            width = 3
        one = (width,) if width > 1 else ()
        is_fit = kind != "texture" and given.shape in (one, (len(chosen), *one))
        if not (is_fit and np.isfinite(given).all()):
            raise ValueError(
                f"the material input {name!r} is a {kind}: it takes finite numbers, for one "
                f"object or for each of {len(chosen)}, and these have the shape {given.shape}"
            )
        table = np.full((len(chosen), 4), kind == "color", np.float32)
        table[:, :width] = given.reshape(-1, width)
        self._set_inputs(chosen, Key(name, material), table)

    def _give_inputs(
        self, thing: GameObject, override: MaterialOverride, values: Mapping[str, Any]
    ) -> None:
        """A scene's values, for the graph of one of its overrides."""
        for name, value in values.items():
            assert override.graph
            try:
                row = as_row(override.graph.inputs[name].type, value)
            except ValueError as error:
                raise ValueError(f"the material input {name!r} {error}") from None
            self._set_inputs(thing.index, Key(name, override.material, override.graph.SOURCE), row)

    def _set_inputs(self, rows: Any, key: Key, values: Row | Floats) -> None:
        column = self._input_column(key)
        self._input_values[rows, column] = values
        if not (key.material or key.graph):  # it hides what was set for one material
            for other in self._named_inputs.get(key.name, ()):
                self._input_values[rows, other] = np.nan
        self._shown_inputs = None

    def _unset_inputs(self, rows: ArrayLike) -> None:
        """Takes away what logic has set."""
        if columns := [column for key, column in self._input_keys.items() if not key.graph]:
            self._input_values[np.array(rows, np.intp).reshape(-1, 1), columns] = np.nan
            self._shown_inputs = None

    def _set_by_logic(self) -> Iterator[tuple[int, Key, list[float]]]:
        """Each value with its object's row, in an order that owes nothing to the past."""
        for key in sorted(key for key in self._input_keys if not key.graph):
            column = self._input_values[: len(self.objects), self._input_keys[key]]
            rows = np.flatnonzero(~np.isnan(column[:, 0]))
            for row, values in zip(rows.tolist(), column[rows].tolist(), strict=True):
                yield row, key, values

    def _worn(self, thing: GameObject) -> Iterator[MaterialOverride]:
        """The overrides that reach an object, the uppermost first."""
        above = thing
        while above:
            yield from reversed(above._materials + above._laid)
            above = above.parent
        if (model := self.models[thing.index]) != NONE:
            yield from self._model_overrides.get(self._model_paths[model], ())

    def _graphs_below(
        self, thing: GameObject, material: str
    ) -> Iterator[tuple[GameObject, MaterialOverride, Mapping[str, MaterialInput]]]:
        family = [thing]
        for wearer in family:
            covered = set[str]()
            for each in self._worn(wearer):
                if each.graph and covered.isdisjoint(("", each.material)):
                    covered.add(each.material)
                    if not material or each.material in ("", material):
                        yield wearer, each, each.graph.inputs
            family += wearer.children

    def _input_of(
        self, thing: GameObject, name: str, material: str
    ) -> tuple[GameObject, MaterialOverride, MaterialInput]:
        known: set[str] | None = None
        for wearer, override, inputs in self._graphs_below(thing, material):
            if name in inputs:
                return wearer, override, inputs[name]
            known = {*(known or ()), *inputs}
        whose = f"the material {material!r} of {thing.path!r}" if material else repr(thing.path)
        if known is None:
            raise LookupError(
                f"{whose} has no material graph, and so no input {name[:80]!r}. "
                "Give it one with `scene.material` or `object.set_material`"
            )
        close = difflib.get_close_matches(name, known, 1)
        listed = ", ".join(map(repr, sorted(known))) or "none"
        advice = f"Did you mean {close[0]!r}?" if close else f"It has {listed}"
        raise LookupError(f"{whose} has no material input {name[:80]!r}. {advice}")

    def _inputs_shown(self, batches: "Batches") -> Mapping[str, Columns]:
        """The columns that each model's graphs may read, with a row for each instance."""
        if not self._input_keys:
            return {}
        if self._shown_inputs is None or self._shown_inputs[0] is not batches:
            last, kept = self._shown_inputs or (None, {})
            found = {
                path: kept.get(path)
                if last and last.rows.get(path) is rows  # the batches have kept that model's
                else self._columns_of(path, batches)
                for path, rows in batches.rows.items()
            }
            self._shown_inputs = batches, {path: each for path, each in found.items() if each}
        return self._shown_inputs[1]

    def _columns_of(self, path: str, batches: "Batches") -> Columns:
        overrides: Overrides = self._model_overrides.get(path, ())
        for look in np.bincount(batches.model_looks[path]).nonzero()[0].tolist():
            overrides += batches.looks[look].overrides
        graphs = {each.graph for each in overrides if each.graph}
        wanted = {(n, s) for g in graphs for n in g.inputs for s in ("", g.SOURCE or g.__name__)}
        keys = [key for key in self._input_keys if (key.name, key.graph) in wanted]
        return {key: self._inherited(self._input_keys[key], batches.rows[path]) for key in keys}

    def _inherited(self, column: int, rows: Any) -> Floats:
        source = self._input_values[:, column]
        values, places = source[rows], np.arange(len(rows))
        while (lacking := np.isnan(source[rows, 0]) & (self._parents[rows] != NONE)).any():
            places, rows = places[lacking], self._parents[rows[lacking]]
            values[places] = source[rows]
        values.flags.writeable = False  # views share it
        values.flags.writeable = False  # as `batches_of` has its arrays
        return values
