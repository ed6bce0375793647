"""A clip that plays alone, or as a node of another graph."""

import pytest

from support.charts import state, to
from support.clips import clip, track
from support.games import game_of, near, place_of, thing
from support.graphs import through_json, toml, wire
from wirework.compiler import load
from wirework.runtime import Context, Vec3, WireworkError

SLIDE = track("position", (0, [0, 0, 0]), (1, [6, 0, 0]))
MARKS = track("marks", (0, "first"), (0.5, "middle"), (1, "last"))


@pytest.fixture(scope="module")
def slide(tmp_path_factory):
    path = tmp_path_factory.mktemp("clip") / "slide.graph.toml"
    path.write_text(clip(slide=SLIDE, marks=MARKS), encoding="utf-8")
    return load(path)


def heard_from(cls, seconds, **inputs):
    heard, made = [], []

    def note(event):
        heard.append((made[0].context.tick if made else 0, event.name))

    made.append(cls(Context(on_send=note), **inputs))
    made[0].advance(seconds)
    return heard


def test_it_takes_its_length_over_its_speed_and_ends_on_its_last_key(slide):
    playing = slide(speed=1.6, start=0.25)
    assert tuple(place_of(playing)) == near(1.5, 0, 0)
    playing.advance(28 / 60)
    assert not playing.finished and tuple(place_of(playing)) == near(1.5 + 28 * 0.16, 0, 0)
    playing.advance(1 / 60)
    assert (playing.outcome, place_of(playing).x, playing.time) == ("done", 6, 1)


def test_each_mark_is_sent_once_a_lap_in_the_order_that_it_is_passed(slide):
    assert heard_from(slide, 3) == [(0, "first"), (30, "middle"), (60, "last")]
    assert heard_from(slide, 3, speed=-1) == [(0, "last"), (30, "middle"), (60, "first")]
    assert heard_from(slide, 1.5, loop=True)[2:] == [(60, "last"), (60, "first"), (90, "middle")]
    backwards = [name for _, name in heard_from(slide, 1.6, loop=True, speed=-1)]
    assert backwards == ["last", "middle", "first", "last", "middle"]
    assert heard_from(slide, 1, speed=1e6) == [(0, "first"), (1, "middle"), (1, "last")]
    assert heard_from(slide, 1, start=0.6) == [(24, "last")]


def test_a_loop_that_is_switched_off_plays_on_to_its_end(slide):
    playing = slide(loop=True)
    playing.advance(2.5)
    playing.loop = False
    playing.advance(0.25)
    assert not playing.finished and tuple(place_of(playing)) == near(4.5, 0, 0)
    playing.advance(0.25)
    assert playing.finished


def test_a_speed_that_is_no_number_is_refused(slide):
    with pytest.raises(WireworkError, match="`speed` of nan"):
        slide(speed=float("nan"))


def test_a_hosts_world_is_posed_through_its_protocol_or_told_what_it_lacks(slide):
    class Bare:
        def path(self, thing):
            return "cart"

    class Host(Bare):
        def set_local(self, thing, part, value):
            thing[part] = tuple(value)

    slide(Context(world=Host(), object=(cart := {}))).advance(0.5)
    assert cart == {"position": (3, 0, 0)}
    with pytest.raises(WireworkError, match="track 'slide': Give Bare the method `set_local`"):
        slide(Context(world=Bare(), object=cart))


def test_a_chart_hears_its_marks_changes_its_speed_and_cancels_it(write):
    marks = track("marks", (0.5, "middle"), receiver="@host")
    write("slide.graph.toml", clip(slide=SLIDE, marks=marks))
    nodes = {
        "busy": state({"on": "middle", "do": to("slow")}, {"on": "stop", "to": "idle"}),
        "idle": state(),
        "play": {"type": "slide.graph.toml", "speed": wire("variables.pace"), "done": to("idle")},
        "slow": {"type": "variable.set", "variable": "pace", "value": 0.5},
    }
    nodes["busy"]["entry"] = to("play")
    text = toml("statechart", initial="busy", variables={"pace": 1.0}, nodes=nodes)
    chart = load(write("chart.graph.toml", text))()
    chart.advance(1)
    assert tuple(place_of(chart)) == near(4.5, 0, 0)
    saved = through_json(chart.snapshot())
    chart.send("stop")
    chart.advance(1)
    assert tuple(place_of(chart)) == near(4.5, 0, 0)
    chart.restore(saved)
    chart.advance(29 / 60)
    assert chart.states == ["busy"]
    chart.advance(1 / 60)
    assert (chart.states, place_of(chart).x) == (["idle"], 6)


def test_one_relative_clip_opens_each_door_along_its_own_axes_and_shuts_it_backwards(write):
    along = {"object": "./leaf", "relative": True}
    slide = track("position", (0, [0, 0, 0]), (0.5, [2, 0, 0]), **along)
    spin = track("rotation", (0, [0, 0, 0]), (0.5, [0, 0, 450]), **along)
    write("open.graph.toml", clip(slide=slide, spin=spin))
    steps = {
        "root": {"type": "behavior.sequence", "children": ["open", "shut", "rest"]},
        "open": {"type": "open.graph.toml", "object": "door"},
        "shut": {"type": "open.graph.toml", "object": "door", "speed": -1},
        "rest": {"type": "flow.wait", "seconds": 9},
    }
    write("porter.graph.toml", toml("behavior", nodes=steps))
    nodes = {"door": thing("leaf"), "leaf": thing(position=[1, 0, 0], rotation=[0, 90, 0])}
    game = game_of(write, nodes | {"porter": thing("job"), "job": {"type": "porter.graph.toml"}})
    leaf, seen = game.world.find("door/leaf"), []
    for _ in range(70):
        game.step()
        seen.append((tuple(leaf.position), tuple(leaf.rotation * Vec3(1, 0, 0))))
    widest = min(range(70), key=lambda tick: seen[tick][0][2])
    assert seen[widest] == (near(1, 0, -2), near(0, 1, 0))
    assert seen[widest - 18] == (near(1, 0, -0.8), near(0, 0, 1))  # half a turn, the long way
    assert seen[-1] == (near(1, 0, 0), near(0, 0, -1))
