"""Random function graphs, compiled, against the reference evaluator."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.graphs import code_of, through_json
from support.random_graphs import ROWS, graphs, written
from support.reference import Reference
from wirework.compiler import load
from wirework.runtime import Vec3


@settings(max_examples=200)
@given(graphs(True), graphs(False), ROWS, st.booleans())
def test_compiled_graphs_give_what_the_reference_gives(tmp_path, outer, inner, rows, debug):
    path = written(tmp_path, outer, inner)
    cls, reference = load(path, debug=debug), Reference(path)
    instance = cls()
    for row in rows:
        try:
            with np.errstate(all="raise"):
                expected = reference(row)
        except (ArithmeticError, ValueError):
            return  # outside a function's domain, where the compiler may have dropped the node
        results = instance(**row)._asdict()
        assert results.keys() == expected.keys()
        for name, value in results.items():
            assert type(value) is {"int": int, "bool": bool, "vec3": Vec3}.get(name, float)
            assert np.array(value, float) == pytest.approx(expected[name] * 1.0, abs=1e-9)
        # The next row goes to a new instance, so the snapshot must hold every bit of state.
        snapshot, instance = through_json(instance.snapshot()), cls()
        instance.restore(snapshot)


@settings(max_examples=30)
@given(graphs(True), graphs(False), st.integers())
def test_the_order_of_tables_and_keys_changes_no_byte_of_code(tmp_path, outer, inner, seed):
    def shuffled(table):
        return dict(random.Random(seed).sample(list(table.items()), len(table)))

    nodes = shuffled({name: shuffled(keys) for name, keys in outer["nodes"].items()})
    other = outer | {"nodes": nodes, "layout": {name: [seed % 99, 0] for name in nodes}}
    assert code_of(written(tmp_path, other, inner)) == code_of(written(tmp_path, outer, inner))
