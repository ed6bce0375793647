import textwrap
from pathlib import Path

import pytest

from wirework.compiler.kinds.rules.text import graph_text, parse


@pytest.fixture
def typed(write):
    """The graph file for some rules."""

    def typed(text, name="rules"):
        rules = parse(textwrap.dedent(text), Path("typed.rules"))
        return write(f"{name}.graph.toml", graph_text(rules))

    return typed
