import math
from types import SimpleNamespace

import pytest

from support.charts import state, to
from support.graphs import through_json, toml, wire
from support.inputs import MAP, game_with, names, overhear
from wirework.compiler import load
from wirework.nodes import Vec2, Vec3
from wirework.nodes.library import camera, input_bindings, input_pointer
from wirework.nodes.library import input as reading
from wirework.nodes.library.math import Smooth
from wirework.runtime import Context, Game, WireworkError
from wirework.runtime.protocols import Reading

COMBO = toml(
    "statechart",
    initial="idle",
    nodes={
        "idle": state(
            {"if": wire("combo"), "to": "special"}, {"on": "action.press.fire", "to": "shot"}
        ),
        "special": state(),
        "shot": state(),
        "combo": {"type": "input.sequence", "actions": ["s", "d", "jump"], "gap": 0.1},
    },
)
MENU = toml(
    "statechart",
    initial="menu",
    nodes={
        "menu": state({"on": "input.press.r", "to": "asking"}, {"on": "undo", "do": to("reset")}),
        "asking": state(entry=to("ask")),
        "ask": {"type": "input.ask_binding", "action": "move", "direction": "up", "timeout": 1.0}
        | {"cancel_with": ["backspace"], "then": to("menu"), "cancelled": to("menu")},
        "reset": {"type": "input.reset_bindings"},
    },
)


@pytest.fixture
def game(write):
    return game_with(write)


def context_of(game):
    return Context(world=game.world, clock=game.clock)


def played(game, script, read):
    """A word a tick, with `+` between taps in one tick. Gives the ticks at which `read` is true."""
    found = []
    for tick, word in enumerate(script.split()):
        game.input.tap(*filter(None, word.strip(".").split("+")))
        game.step()
        found += [tick] * bool(read(context_of(game)))
    return found


@pytest.mark.parametrize(
    ("steps", "script", "ticks"),
    [
        ("s d jump", "s . . d . . space .", [6]),
        ("s d jump", "s . . . d space", []),
        ("s d jump", "s+d+pad_a", [0]),
        ("s d jump", "s+space+d space", []),
        ("s d jump", "s s x d space", [4]),
        ("w w", "w w w w . . . w w", [1, 3, 8]),
    ],
)
def test_a_sequence_needs_its_order_and_its_pace(game, steps, script, ticks):
    assert played(game, script, lambda it: reading.sequence(it, steps.split(), 3 / 60)) == ticks


def test_a_chord_needs_all_down_and_may_need_them_prompt(game):
    def chords():
        game.step()
        return [
            tuple(reading.chord(context_of(game), ["shift", "jump"], t)) for t in (math.inf, 0.1)
        ]

    game.input.press("shift")
    assert chords() == [(False, False)] * 2
    game.input.press("space")
    assert chords() == [(True, True)] * 2 and chords() == [(True, False)] * 2
    game.input.release("space")
    game.advance(0.2)
    game.input.press("space")
    assert chords() == [(True, True), (False, False)]


def test_the_tap_rate_counts_presses_that_nobody_read(game):
    played(game, "space . . . . . . . . . " * 12, lambda _: None)
    assert reading.tap_rate(context_of(game), "jump", 0.5) == pytest.approx(6)
    game.advance(1)
    assert reading.tap_rate(context_of(game), "jump") == 0


def test_a_button_tells_how_long_it_was_held_as_it_comes_up(game):
    game.input.hold("jump", 0.5)
    game.step()
    assert reading.button(context_of(game), "jump") == (False, False, True, pytest.approx(0.5))


def test_the_dead_zone_keeps_direction_and_rescales():
    assert reading.dead_zone(Vec2(0.1, 0.1), 0.2) == Vec2()
    assert tuple(reading.dead_zone(Vec2(0.3, -0.4), 0.2, 0.8)) == pytest.approx((0.3, -0.4))
    assert tuple(reading.dead_zone(Vec3(0, 3, 4))) == pytest.approx((0, 0.6, 0.8))
    assert [reading.dead_zone(each, 0.5) for each in (0.0, -0.75)] == [0, -0.5]


@pytest.mark.parametrize("rate", [20, 240])
def test_the_low_pass_filter_is_the_same_at_any_tick_rate(write, rate):
    game, low_pass = game_with(write, settings=f"tick_rate = {rate}\n{MAP}"), Smooth()
    low_pass(context_of(game), Vec2(), 0.25)
    game.input.press("d")
    for _ in range(rate // 2):
        game.step()
        lean = low_pass(context_of(game), reading.vector(context_of(game), "move"), 0.25)
    assert lean.x == pytest.approx(0.75, abs=1e-4)


def test_a_sequence_guards_a_transition_across_a_restore(write):
    game = game_with(write, COMBO)
    played(game, "s . d", bool)
    other = Game(game.settings, game.folder)
    other.restore(through_json(game.snapshot()))
    played(other, ". space", bool)
    assert other.graphs["it/mind"].states == ["special"]


def test_asking_binds_the_next_press_which_does_nothing_else(write):
    game = game_with(write, MENU)
    heard, menu = overhear(game), game.graphs["it/mind"]
    played(game, "r . .", bool)
    game.input.press("space")
    game.advance(0.1)
    assert menu.states == ["menu"] and names(heard, "action") == []
    assert input_bindings.binding(context_of(game), "move", direction="up") == "space"
    played(game, ". r pad_y r backspace r", bool)
    game.advance(1.1)
    assert menu.states == ["menu"]
    assert game.input.bindings("move") == [
        {"up": "space", "left": "a", "down": "s", "right": "d"},
        *("pad_left_stick", {"up": "pad_y"}),
    ]
    game.input.release("space")
    assert played(game, "w space", lambda it: reading.vector(it, "move").y) == [1]
    game.send("undo")
    assert played(game, ". w space", lambda it: reading.vector(it, "move").y) == [1]


def test_a_rebinding_replaces_the_control_on_the_same_device(game):
    for control, slot in (("pad_b", 0), ("mouse_right", 0), ("k", 1)):
        input_bindings.rebind(context_of(game), "jump", control, slot=slot)
    assert game.input.bindings("jump") == ["mouse_right", "pad_b", "k"]
    with pytest.raises(ValueError, match="'move': a button needs a `direction`"):
        input_bindings.rebind(context_of(game), "move", "k")


@pytest.mark.parametrize(
    ("ahead", "up", "way"),
    [((0.6, -0.8, 0), (0.8, 0.6, 0), (1, 0, 0.5)), ((0, -1, 0), (0, 0, 1), (-0.5, 0, 1))],
)
def test_up_on_the_stick_leads_away_from_the_camera(ahead, up, way):
    axes = None, Vec3(up), Vec3(ahead)
    world = SimpleNamespace(camera=lambda: "eye", use_camera=print, camera_axes=lambda _: axes)
    found = camera.ground_direction(Context(world=world), Vec2(0.5, 1))
    assert tuple(found) == pytest.approx(way)


def test_a_graph_alone_has_nothing_pressed_and_hears_events(write):
    for graph in (COMBO, MENU):
        alone = load(write(f"{len(graph)}.graph.toml", graph))()
        alone.send("input.press.r")
        alone.advance(2)
        alone.send("action.press.fire")
        assert alone.states in (["shot"], ["menu"])
    assert not input_pointer.pick(Context()).hit and camera.current(Context()) == ""
    assert camera.ground_direction(Context(), Vec2(0, 1)) == Vec3(0, 0, -1)


def test_a_host_supplies_input_through_a_protocol():
    source = SimpleNamespace(read=lambda _: Reading(True, False, False, 3, Vec2(0.5, 0)))
    context = Context(world=SimpleNamespace(input=source))
    with pytest.raises(WireworkError, match="Give SimpleNamespace the method `presses`"):
        reading.axis(context, "steer")
    source.presses = lambda _: []
    assert reading.axis(context, "steer") == 0.5
