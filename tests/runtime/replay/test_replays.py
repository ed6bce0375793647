"""What a recording takes in, and what a replay finds."""

import functools
import os
import sys
import time

import pytest

from support import herds
from support.charts import state, to
from support.games import thing
from support.graphs import in_new_process, toml, wire
from support.recordings import BRAIN, WALKER, frozen, run_to, stroll
from wirework.compiler import load, load_game
from wirework.compiler.replaying import folder_for, game_maker
from wirework.runtime import Vec3, WireworkError
from wirework.runtime.replay import Recorder, Replay, Timeline, Trace, cells
from wirework.runtime.replay.entries import Deed, Seen, decoded, encoded
from wirework.runtime.replay.witness import Witness
from wirework.runtime.solo import solo_game


def record(walk, play=stroll, **options):
    with Recorder(walk.game, walk.trace, **{"every": 40} | options) as recorder:
        play(recorder.game)
    return recorder.game


def replayed(walk, **options):
    replay = Replay(Trace(walk.trace), walk.game, **options)
    replay.run()
    return replay


def odd_nodes(game):
    return sys.modules[type(game.graphs[BRAIN]._think).__module__]


def test_each_way_into_a_game_is_replayed_with_no_snapshot_put_in(walk):
    def play(game):
        stroll(game)
        game.graphs[BRAIN].send("hurt", damage=7.0)
        game.graphs[BRAIN].send("score")
        game.graphs[BRAIN].send("score")  # a chart has a short cut for an event that it knows
        game.spawn("pebble.scene.toml", Vec3(1, 2, 3), parent="post")
        game.destroy("pebble.1")
        game.step()
        assert game.graphs[BRAIN].health == 92
        game.preload_level("cave.scene.toml")
        game.load_level("cave.scene.toml")
        game.advance(0.1)
        game.quit()
        game.advance(0.1)

    game = record(walk, play)
    assert (game.level, game.finished, game.variables) == ("cave.scene.toml", True, {"points": 3})
    assert sum(reel.replaces for reel in Trace(walk.trace).reels()) == 1
    for start in (None, *Trace(walk.trace).snapshots):
        replay = replayed(walk, start=start)
        assert replay.is_identical and frozen(replay.game) == frozen(game)


@pytest.mark.parametrize(
    ("node", "keys", "tick", "difference"),
    [
        (
            "walking",
            {"transitions": [{"after": 0.25, "to": "idle"}]},
            26,
            (BRAIN, "states", ["walking"], ["idle"]),
        ),
        (
            "walk",
            {"speed": 30.0},
            12,
            ("walker", "position", pytest.approx([0.1, 0, 0]), [0.5, 0, 0]),
        ),
        ("do_hurt", {"value": 5.0}, 51, (BRAIN, "health", 99.0, 5.0)),
        ("do_hurt", {"variable": "idea"}, 51, (BRAIN, "health", 99.0, 100.0)),
        ("do_score", {"value": 9}, 61, ("game variables", "points", 1, 9)),
        ("do_shout", {"receiver": "post"}, 71, (BRAIN, "event noise", {"to": "*"}, {"to": "post"})),
        ("do_shout", {"event": "hush"}, 71, (BRAIN, "event noise", {"to": "*"}, None)),
        ("do_drop", {"position": [0, 2, 0]}, 81, ("pebble.1", "position", [0, 0, 0], [0, 2, 0])),
    ],
)
def test_an_edit_is_found_at_its_very_tick_with_both_values(walk, node, keys, tick, difference):
    record(walk)
    walk.edit(node, **keys)
    finding = replayed(walk).finding
    assert (finding.tick, tuple(finding.differences[0])) == (tick, difference)


def test_a_starting_value_or_an_object_of_the_scene_differs_at_tick_0_unless_ignored(walk):
    record(walk)
    walk.chart["variables"]["idea"] = 2.0
    walk.edit()
    walk.scene("main", post=thing(position=[0, 1, 0]), well=thing())
    finding = replayed(walk).finding
    assert finding.tick == 0 and list(map(str, finding.differences)) == [
        "walker/brain.idea: recorded 0.0, replayed 2.0",
        "post.position: recorded [0.0, 0.0, 0.0], replayed [0.0, 1.0, 0.0]",
        "well.exists: recorded false, replayed true",
    ]
    assert replayed(walk, ignore=["*.idea", "post", "well"]).is_identical


def test_an_edit_that_changes_nothing_that_happens_is_no_difference(walk):
    record(walk)
    walk.chart["variables"]["bruises"] = 0.0
    walk.chart["nodes"]["count"] = {"type": "variable.set", "variable": "bruises", "value": 1.0}
    walk.edit("do_hurt", then=to("count"))
    assert (replay := replayed(walk)).is_identical and replay.game.graphs[BRAIN].bruises == 1


def test_a_nodes_memory_is_found_by_the_snapshots(walk):
    record(walk)
    walk.edit("doze", seconds=2000.0)
    replay = replayed(walk)
    assert not replay.finding and not replay.is_identical and replay.hidden.tick == 0
    assert (BRAIN, "running.doze", 60_000, 120_000) in replay.hidden.differences


def test_a_snapshot_is_fitted_to_a_graph_that_has_lost_a_variable(walk):
    walk.chart["variables"]["spare"] = 1.0
    walk.edit()
    record(walk)
    del walk.chart["variables"]["spare"]
    walk.edit("do_score", value=9)
    replay = replayed(walk, start=55)
    assert (replay.first, replay.finding.tick) == (40, 61)


def test_a_subgraphs_states_are_evidence_too(walk, write):
    def inner(seconds):
        nodes = {"a": state({"after": seconds, "to": "b"}), "b": state()}
        write("inner.graph.toml", toml("statechart", initial="a", nodes=nodes))

    inner(0.3)
    walk.chart["nodes"]["walk"] = {"type": "inner.graph.toml"}
    walk.edit()
    record(walk)
    inner(0.2)
    finding = replayed(walk).finding
    assert (finding.tick, finding.differences) == (23, [(f"{BRAIN}/walk", "states", ["a"], ["b"])])


def test_a_witness_that_reads_only_what_has_run_misses_nothing_of_a_calm_tree(write):
    inputs = {"place": {"type": "vec3"}}
    nodes = {"s": state(entry=to("walk")), "walk": WALKER["nodes"]["walk"]}
    write("legs.graph.toml", toml("statechart", initial="s", inputs=inputs, nodes=nodes))
    nodes = {
        "root": {"type": "behavior.sequence", "children": ["legs"]},
        "legs": {"type": "legs.graph.toml", "place": wire("here")},
        "here": {"type": "object.position"},
    }
    tree = load(path := write("tree.graph.toml", toml("behavior", nodes=nodes)))
    witness = Witness(game := solo_game(tree, path.parent))
    for _ in range(10):
        game.step()
        seen = witness.look()
        assert witness.look(everywhere=True) == Seen()
    assert [each[:2] for each in seen.values] == [("self/graph/legs", "place")]


def test_jobs_and_loads_on_threads_end_at_their_recorded_ticks_and_no_job_runs_again(walk):
    def play(game):
        game.threaded, odd = True, odd_nodes(game)
        odd.GATE.clear()
        game.send("ask")
        run_to(game, 50)
        odd.GATE.set()
        while not game.graphs[BRAIN].idea:
            game.step(), time.sleep(0.001)
        game.send("leave")
        while game.level != "cave.scene.toml":
            game.step(), time.sleep(0.001)

    game = record(walk, play)
    for start in (None, 40):  # at which the job is under way
        replay = replayed(walk, start=start)
        assert replay.is_identical and frozen(replay.game) == frozen(game)
    assert len(odd_nodes(replay.game).CALLS) == 1


def test_a_question_that_the_recording_never_asked_is_a_difference(walk):
    record(walk)
    walk.chart["nodes"]["walk"] = {"type": "game.save", "slot": "one"}
    walk.edit()
    replay = replayed(walk)
    assert replay.finding.tick == 11 and "no answer" in str(replay.finding.differences[0])
    assert replay.game.saves() == []


@pytest.mark.parametrize(
    "change",
    [
        lambda game: setattr(game.graphs[BRAIN], "health", 3.0),
        lambda game: game.variables.update(points=8),
        lambda game: setattr(game.world.find("post"), "position", Vec3(0, 4, 0)),
        lambda game: setattr(game.world.find("post"), "visible", False),
        lambda game: game.graphs[BRAIN].stop(),
    ],
)
def test_a_change_from_outside_is_noticed_by_a_recorder_that_watches(walk, change):
    def play(game):
        run_to(game, 5)
        change(game)
        stroll(game)

    game = record(walk, play, watch=True)
    assert [reel.first for reel in Trace(walk.trace).reels() if reel.replaces] == [0, 5]
    assert (replay := replayed(walk)).is_identical and frozen(replay.game) == frozen(game)
    record(walk, play)
    assert not replayed(walk).is_identical


def test_a_push_from_outside_is_noticed_and_a_swarm_differs_at_its_very_tick(walk):
    def scene(bounce):
        hail = {"type": "scene.point_masses", "count": 3, "position": [9, 2, 0], "bounce": bounce}
        floor = {"type": "scene.collider", "size": [40, 1, 40], "position": [0, -0.5, 0]}
        walk.scene("main", ball=thing("mass"), mass={"type": "scene.body"}, hail=hail, floor=floor)

    def play(game):
        run_to(game, 5)
        game.world.set_velocity(game.world.find("ball"), Vec3(1, 0, 0))
        for _ in range(70):
            game.step()
            swarms.append(game.snapshot()["systems"]["masses"]["groups"]["hail"]["position"])

    swarms = []
    scene(0.5)
    record(walk, play, watch=True, every=1000)
    assert [reel.first for reel in Trace(walk.trace).reels() if reel.replaces] == [0, 5]
    assert replayed(walk).is_identical
    scene(0.9)
    play(walk.game())
    first = next(n + 6 for n in range(70) if swarms[n] != swarms[n + 70])
    finding = replayed(walk).finding
    assert finding.tick == first < 75 and "hail" in finding.differences[0].name


def test_a_restore_sets_the_games_clock_back_and_not_the_traces(walk):
    def play(game):
        start = game.snapshot()
        stroll(game)
        game.restore(start)
        run_to(game, 20)

    record(walk, play)
    replay = replayed(walk)
    assert replay.is_identical and (replay.tick, replay.game.clock.tick) == (150, 20)


def test_an_error_is_replayed_and_its_mending_is_a_difference(walk):
    def play(game):
        run_to(game, 5)
        game.send("fail")
        game.step()

    with pytest.raises(ZeroDivisionError):
        record(walk, play)
    replay = replayed(walk)
    assert replay.is_identical and (replay.error[0], type(replay.error[1])) == (
        6,
        ZeroDivisionError,
    )
    walk.edit("do_fail", divisor=1.0)
    [difference] = replayed(walk).finding.differences
    assert difference.replayed is None and "in node 'do_fail'" in str(difference)


def test_a_game_that_dies_in_a_tick_leaves_that_tick_and_imports_no_recorder_unasked(walk):
    program = """if True:
        import sys
        from wirework.compiler import load_game
        load_game(sys.argv[1]).advance(0.1)
        assert "wirework.runtime.replay" not in sys.modules
        import os
        from wirework.runtime.replay import Recorder
        os._exit = lambda code, leave=os._exit: leave(0)
        game = Recorder(lambda: load_game(sys.argv[1]), sys.argv[2]).game
        game.advance(1.5)
        game.input.tap("x", "space")
        game.step()
        raise SystemExit("it should have died")
    """
    in_new_process(program, walk.folder, walk.trace, env=os.environ | {"MAY_DIE": "1"})
    replay = replayed(walk)
    assert not Trace(walk.trace).is_ended and replay.is_identical
    assert (replay.tick, replay.game.graphs[BRAIN].states) == (91, ["walking"])


@pytest.mark.parametrize("debug", [False, True])
def test_a_trace_of_one_build_replays_in_the_other(walk, debug):
    with Recorder(lambda: walk.game(debug=debug, seed=1 << 70), walk.trace) as recorder:
        stroll(recorder.game)
    trace = Trace(walk.trace)
    replay = Replay(trace, game_maker(trace, folder_for(trace), debug=not debug))
    assert replay.run() is None and frozen(replay.game) == frozen(recorder.game)


def test_a_crowd_differs_at_its_very_tick_and_is_rewound(write, tmp_path):
    make = functools.partial(load_game, herds.write_game(write, herds.herd()))

    with Recorder(make, path := tmp_path / "herd.trace") as recorder:
        run_to(recorder.game, 6)
        recorder.game.send("call", "herd/brain#2", place=Vec3(1, 2, 3))
        run_to(recorder.game, 20)
    assert Replay(Trace(path), make).run() is None
    recorded = Trace(path)
    replay = Replay(recorded, make)
    for _ in range(9):
        replay.step()
    replay.game.crowds["herd/brain"]["girth"][1] = 4.0
    [difference] = replay.run().differences
    assert (replay.tick, difference.name) == (10, "herd/brain.girth checksum")
    closer = replay.look_closer()
    assert closer.tick == 20 and "girth" in closer.differences[0].field
    assert "4.0" in str(closer.differences[0])

    line = Timeline.open(recorded, make)
    for tick, calls in (7, 1), (3, 0), (20, 1):
        line.seek(tick)
        assert line.game.crowds["herd/brain"]["calls"].tolist() == [0, 0, calls, 0]
    assert frozen(line.game) == frozen(recorder.game)


def test_more_poses_than_are_kept_still_differ_at_their_very_tick(walk, monkeypatch):
    monkeypatch.setattr(cells, "MAX_CELLS", 0)
    record(walk)
    assert replayed(walk).is_identical
    walk.edit("walk", speed=30.0)
    replay = replayed(walk)
    assert replay.finding.tick == 12 and replay.finding.differences[0].is_coarse
    assert replay.look_closer().differences[0].name == "walker.position"


def test_a_graph_that_runs_alone_is_made_again_from_its_trace(walk):
    graph, objects = load(walk.folder / "walker.graph.toml"), {"self": (2, 0, 0), "a/b": Vec3(1)}
    with Recorder(lambda: solo_game(graph, walk.folder, objects=objects), walk.trace) as recorder:
        game = recorder.game
        for event in ("action.press.go", "drop"):
            game.graph.send(event)
        game.advance(1)
    assert game.world.find("self").position.x > 4.5 and len(game.world.objects) == 3
    trace = Trace(walk.trace)
    replay = Replay(trace, game_maker(trace, folder_for(trace)))
    assert replay.run() is None and frozen(replay.game) == frozen(game)
    assert list(trace.header.files) == ["walker.graph.toml"]


def test_a_game_has_one_recording_at_a_time(walk):
    game = load_game(walk.folder)
    with Recorder(game, walk.trace), pytest.raises(WireworkError, match="already"):
        Recorder(game, walk.folder / "other.trace")
    Recorder(game, walk.trace).close()


def test_values_come_back_from_a_trace_as_they_were():
    values = [Vec3(0.1, 2, 3), 1 << 80, -(1 << 64), "\udc80", float("inf"), 0.1, {"é": [None]}]
    assert decoded(encoded(Deed(0, "send", values, {})), Deed).args == values
