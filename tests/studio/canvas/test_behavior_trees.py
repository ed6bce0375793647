from itertools import pairwise

from PySide6.QtCore import QPoint

from support.studio_hands import into, out

TREE = """
    kind = "behavior"
    variables = { health = 100.0 }

    [nodes]
    choose = { type = "behavior.selector", children = ["when_hurt", "fight", "idle"] }
    when_hurt = { type = "behavior.guard", condition = { from = "is_low" }, children = ["rest"] }
    is_low = { type = "math.expression", expression = "health < 25" }
    rest = { type = "flow.wait" }
    fight = { type = "behavior.sequence", children = ["wind_up", "cry", "strike"] }
    wind_up = { type = "flow.wait" }
    cry = { type = "flow.log", message = "Ha!" }
    strike = { type = "flow.wait" }
    idle = { type = "behavior.random", weights = [3, 1], children = ["yawn", "doze"] }
    yawn = { type = "flow.wait" }
    doze = { type = "flow.wait" }
    """


def assert_tidy(hands):
    graph, rects = hands.document.graph, hands.canvas.mirror.rects
    for name in graph.nodes:
        children = [rects[child] for child in graph.children_of(name)]
        assert all(a.bottom() <= b.top() for a, b in pairwise(children))
        assert all(rects[name].right() < child.left() for child in children)
    assert not hands.overlaps()


def number_of(hands, name):
    return hands.editor.diagram.socket(into(name, role="child")).label


def test_children_stand_in_their_order_and_are_numbered(studio, write):
    hands = studio(write("a.graph.toml", TREE))
    assert_tidy(hands)
    assert [number_of(hands, name) for name in ("wind_up", "strike")] == ["1 of 3", "3 of 3"]
    boxes = hands.editor.diagram.boxes.values()
    assert all(socket.end.role != "control" for box in boxes for socket in box.sockets)


def test_a_key_swaps_a_branch_with_its_neighbour_and_weights_go_along(studio, write):
    hands = studio(write("a.graph.toml", TREE))
    hands.click("idle")
    hands.press("Ctrl+Up")
    assert hands.document.graph.children_of("choose") == ["when_hurt", "idle", "fight"]
    assert number_of(hands, "idle") == "2 of 3"
    assert_tidy(hands)
    hands.click("yawn")
    hands.press("Ctrl+Down", "Ctrl+Down")
    assert hands.document.graph.children_of("idle") == ["doze", "yawn"]
    assert hands.keys_of("idle")["weights"] == [1, 3]


def test_a_tree_grows_from_its_sockets(studio, write):
    hands = studio(write("a.graph.toml", 'kind = "behavior"\n'))
    hands.add("behavior.sequence", at=QPoint(450, 100))
    for y in (400, 200):
        hands.drag(out("sequence", "children", role="child"), QPoint(700, y))
        hands.fill("flow.wait")
    assert hands.document.graph.children_of("sequence") == ["wait", "wait_2"]
    assert not hands.window.project.problems()
    hands.click(hands.empty())
    hands.press("Ctrl+L")
    assert_tidy(hands)
