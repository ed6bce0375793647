"""No generated line calls a widget's methods, and yet an error in one names its node."""

import pytest

from wirework.compiler import load
from wirework.runtime.node_faults import node_fault, users_traceback
from wirework.runtime.ui.painting.retained import paint

STARS = """\
from wirework.nodes.widgets import Widget, widget

@widget("game.stars")
class Stars(Widget):
    "A rating."

    count: int = 5

    def measure(self, width):
        return 100 / self.count, 20

    def paint(self, painter):
        painter.box((0, 0, 20 / (self.count - 1), 20), painter.style.accent)
"""


@pytest.mark.parametrize(("count", "method"), [(0, "measure"), (1, "paint")])
def test_an_error_names_the_widget(tmp_path, count, method):
    (tmp_path / "wirework.toml").write_text(f'name = "rated_{method}"')
    (tmp_path / "nodes").mkdir()
    (tmp_path / "nodes/stars.py").write_text(STARS)
    (path := tmp_path / "hud.graph.toml").write_text(
        f'format = 1\nkind = "screen"\nnodes.rating = {{ type = "game.stars", count = {count} }}'
    )
    with pytest.raises(ZeroDivisionError) as caught:
        paint(load(path)().tree, (1280, 720))
    assert node_fault(caught.value)[0] == ("hud.graph.toml", "rating")
    assert users_traceback(caught.value).splitlines()[1].endswith(f"in {method}")
