import pytest

from support.graphs import toml
from wirework.compiler import load, load_game
from wirework.graphs import EditError
from wirework.nodes.catalog import built_in
from wirework.runtime.render import Renderer
from wirework.studio.scripts.templates import create


@pytest.fixture
def made(example):
    root = example("starter")
    return lambda template, name="game.mine": create(root, name, template, built_in()).parents[1]


def function(root, name="game.mine", **keys):
    nodes, outputs = {"n": {"type": name, **keys}}, {"out": {"from": "n"}}
    (root / "f.graph.toml").write_text(toml("function", nodes=nodes, outputs=outputs), "utf-8")
    return load(root / "f.graph.toml")()


@pytest.mark.parametrize("name", ["game.mine", "a.node", "a.float", "a.if", "a._2d", "игра.узел"])
def test_the_pure_node_and_the_one_with_memory_work_under_any_name(made, name):
    root = made("Pure node", name)
    assert function(root, name, value=4.0)().out == 8.0
    next(file for file in root.glob("nodes/*.py") if file.stem != "spin").unlink()
    cooldown = function(made("Node with memory", name), name)
    assert [cooldown().out, cooldown().out] == [True, False]


@pytest.mark.parametrize(("template", "halfway"), [("Action", 1), ("Action that takes time", 0.5)])
def test_the_actions_lift_their_object(made, template, halfway):
    root = made(template)
    before = (game := load_game(root)).world.position(game.world.find("block")).y
    nodes = {"s": {"type": "chart.state", "entry": {"to": "n"}}, "n": {"type": "game.mine"}}
    chart = toml("statechart", nodes=nodes)
    (root / "graphs/spinner.graph.toml").write_text(chart)
    game = load_game(root)
    for seconds, height in ((0.5, halfway), (2.0, 1.0)):
        game.advance(seconds)
        risen = game.world.position(game.world.find("block")).y - before
        assert risen == pytest.approx(height, abs=0.02)


def test_the_render_pass_makes_the_picture_grey(made):
    root = made("Render pass")
    nodes = {
        "clear": {"type": "render.clear", "color": "#ff0000"},
        "draw": {"type": "render.draw", "target": {"from": "clear"}},
        "grey": {"type": "game.mine", "color": {"from": "draw.color"}},
    }
    pipeline = root / "p.graph.toml"
    pipeline.write_text(toml("render", nodes=nodes, outputs={"screen": {"from": "grey"}}))
    with Renderer(load(pipeline)(), root, (16, 16)) as renderer:
        renderer.draw(load_game(root).view())
        pixels = renderer.read()
    assert pixels[..., 0].any()
    assert (pixels[..., 0] == pixels[..., 2]).all()


@pytest.mark.parametrize("name", ["plain", "a.", 'a."b', "../a.b", "math.add", "other.spin"])
def test_a_name_that_wont_do_is_refused(made, name):
    with pytest.raises(EditError):
        made("Pure node", name)
