import itertools

import pytest

from support.audio_graphs import audio_graph
from wirework.compiler import load


@pytest.fixture
def compiled(write):
    numbers = itertools.count()

    def compiled(nodes, output=None, **inputs):
        return load(write(f"g{next(numbers)}.graph.toml", audio_graph(nodes, output, **inputs)))

    return compiled
