import sys
import threading
import time
from unittest import mock

import pytest

from support.charts import note, state
from support.games import game_of, thing, to
from support.graphs import in_new_process, ruff, through_json, toml, wire
from wirework.compiler import load, load_game
from wirework.nodes import Context, Vec3, background
from wirework.runtime.jobs import MAX_THREADS

NODES = '''
    import threading
    from typing import NamedTuple

    from wirework.nodes import Vec3, background

    GATE = threading.Event()
    CALLS = []


    class Route(NamedTuple):
        points: list[Vec3]
        cost: float


    @background("game.plan")
    def plan(goal: Vec3, cancelled: threading.Event, steps: int = 2) -> Route:
        """Thinks hard."""
        CALLS.append((threading.current_thread(), cancelled))
        GATE.wait(60)
        return Route([goal * (n / steps) for n in range(steps + 1)], 1 / steps)
'''
CHART = {
    "inputs": {"steps": {"type": "int", "default": 2}},
    "variables": {"goal": {"type": "vec3", "default": [4, 0, 0]}, "route": {"type": "list[vec3]"}},
    "initial": "idle",
    "nodes": {
        "idle": {"type": "chart.state", "transitions": [{"on": "go", "to": "busy"}]},
        "busy": {
            "type": "chart.state",
            "entry": to("think"),
            "transitions": [{"on": "stop", "to": "idle"}],
        },
        "think": {
            "type": "game.plan",
            "goal": wire("variables.goal"),
            "steps": wire("inputs.steps"),
            "done": to("keep"),
            "failed": to("stuck"),
        },
        "keep": {
            "type": "variable.set",
            "variable": "route",
            "value": wire("think.points"),
            "then": to("idle"),
        },
        "stuck": {"type": "chart.state"},
    },
}
ROUTE = [Vec3(0), Vec3(2, 0, 0), Vec3(4, 0, 0)]


@pytest.fixture
def start(write):
    """Gives a game whose graphs have just started their jobs, and the jobs' module."""
    modules = []

    def start(threaded, count=1, **inputs):
        write("nodes/slow.py", NODES)
        write("mind.graph.toml", toml("statechart", **CHART))
        nodes = {f"o{n}": thing(f"m{n}") for n in range(count)}
        nodes |= {f"m{n}": {"type": "mind.graph.toml", **inputs} for n in range(count)}
        game = game_of(write, nodes)
        modules.append(module := sys.modules[game.graphs["o0/m0"]._think.__module__])
        game.threaded = threaded
        if not threaded:
            module.GATE.set()
        game.send("go")
        game.step()
        return game, game.graphs["o0/m0"], module

    yield start
    for module in modules:
        module.GATE.set()


def until(condition, meanwhile=lambda: None):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)
        meanwhile()


def test_the_game_goes_on_while_a_thread_works_and_hears_only_as_a_tick_starts(start):
    game, mind, slow = start(threaded=True)
    game.advance(1)
    until(lambda: slow.CALLS)
    ((thread, _),) = slow.CALLS
    slow.GATE.set()
    thread.join()
    assert mind.states == ["busy"]
    game.step()
    assert mind.states == ["idle"] and mind.route == ROUTE


def test_by_default_it_ends_in_the_next_tick_also_after_a_restore_or_alone(start, tmp_path):
    game, mind, slow = start(threaded=False)
    other = load_game(tmp_path)
    other.restore(through_json(game.snapshot()))
    for each in (game, other):
        each.step()
    assert mind.route == ROUTE and other.snapshot() == game.snapshot()
    lone = load(tmp_path / "mind.graph.toml")()
    lone.send("go")
    lone.advance(1 / 60)
    assert lone.route == ROUTE
    assert {thread for thread, _ in slow.CALLS} == {threading.main_thread()}
    assert slow.plan.function(Vec3(4, 0, 0), threading.Event()).points == ROUTE
    assert ruff("check", tmp_path / "build") == ""


def test_an_error_takes_the_failed_exit_and_is_logged(start, caplog):
    game, mind, _ = start(threaded=False, steps=0)
    game.step()
    assert mind.states == ["stuck"] and mind._think.error == "ZeroDivisionError: division by zero"
    assert "slow.py" in caplog.text


def test_a_cancelled_job_is_told_and_its_result_goes_nowhere(start):
    game, mind, slow = start(threaded=True)
    until(lambda: slow.CALLS)
    mind.send("stop")
    mind.goal = Vec3(0, 8, 0)
    mind.send("go")
    until(lambda: len(slow.CALLS) == 2)
    assert [flag.is_set() for _, flag in slow.CALLS] == [True, False]
    slow.GATE.set()
    until(lambda: mind.route, game.step)
    assert mind.route[-1] == Vec3(0, 8, 0)


def test_a_restore_starts_the_job_again_with_the_arguments_that_it_had(start):
    game, mind, slow = start(threaded=True)
    mind.goal = Vec3(9)
    until(lambda: slow.CALLS)
    game.restore(through_json(game.snapshot()))
    until(lambda: len(slow.CALLS) == 2, game.step)
    assert [flag.is_set() for _, flag in slow.CALLS] == [True, False]
    slow.GATE.set()
    until(lambda: mind.route, game.step)
    assert mind.route == ROUTE and len(slow.CALLS) == 2


def test_jobs_beyond_the_limit_wait_for_a_thread(start):
    game, _, slow = start(threaded=True, count=MAX_THREADS + 3)
    until(lambda: len(slow.CALLS) >= MAX_THREADS, game.step)
    game.advance(1)
    assert len(slow.CALLS) == MAX_THREADS
    slow.GATE.set()
    until(lambda: all(each.route == ROUTE for each in game.graphs.values()), game.step)


def test_an_activitys_runs_each_get_their_own_result_also_from_its_very_start(start, write):
    _, _, slow = start(threaded=False)
    nodes = {
        "begin": {"type": "on.start", "then": to("think")},
        "asked": {"type": "on.event", "event": "ask", "again": "beside", "then": to("think")},
        "think": {"type": "game.plan", "goal": 1, "steps": wire("variables.n"), "done": to("add")},
        "sum": {"type": "math.add", "a": wire("variables.total"), "b": wire("think.cost")},
        "add": {"type": "variable.set", "variable": "total", "value": wire("sum")},
    }
    write("mind.graph.toml", toml("activity", variables={"n": 1, "total": 0.0}, nodes=nodes))
    game = game_of(write, {"o": thing("m"), "m": {"type": "mind.graph.toml"}})
    game.threaded, mind = True, game.graphs["o/m"]
    for mind.n in (2, 4):
        mind.send("ask")
    game.restore(through_json(game.snapshot()))
    until(lambda: not mind.running, game.step)
    assert mind.total == 1 + 1 / 2 + 1 / 4
    assert threading.main_thread() not in {thread for thread, _ in slow.CALLS}


def test_a_stuck_job_does_not_hold_the_process(start, tmp_path):
    start(threaded=False)
    program = """if True:
        import sys
        from wirework.compiler import load_game
        game = load_game(sys.argv[1])
        game.threaded = True
        game.send("go")
        game.advance(1)
        print(game.graphs["o0/m0"].states)
    """
    assert in_new_process(program, tmp_path, timeout=40) == "['busy']"


def untyped(goal) -> float: ...
def reaching(context: Context) -> float: ...
def opaque(lock: threading.Thread) -> float: ...
def vague() -> list: ...


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (untyped, "annotation for 'goal'"),
        (reaching, "can't reach the game"),
        (opaque, "Thread is not plain data"),
        (vague, "needs one type"),
    ],
)
def test_a_function_that_cannot_be_a_job_is_refused(function, message):
    with pytest.raises(TypeError, match=message):
        background("game.job")(function)


def test_a_jobs_end_wakes_its_node_in_a_nested_graph_and_is_heard_by_no_wildcard(write):
    write("nodes/slow.py", NODES.replace("GATE.wait(60)", "pass"))
    write("mind.graph.toml", toml("statechart", **CHART | {"initial": "busy"}))
    nodes = {
        "s": state({"on": "*", "do": to("tell")}, entry=to("inner")),
        "inner": {"type": "mind.graph.toml"},
        "any": {"type": "on.event", "event": "*", "then": to("tell")},
        "tell": note("heard"),
    }
    variables = {"log": {"type": "list[str]"}}
    write("host.graph.toml", toml("statechart", variables=variables, nodes=nodes))
    game = game_of(write, {"o": thing("host"), "host": {"type": "host.graph.toml"}})
    assert game._pending.pop(0).name == "level.start"  # which a wildcard would rightly hear
    game.step()
    host = game.graphs["o/host"]
    assert host._inner.graph.route == ROUTE and host.log == []


def test_a_result_outlasts_an_error_in_the_tick_that_announces_it(start):
    game, mind, slow = start(threaded=False)
    game.send("stop")
    with mock.patch.object(type(mind), "_deliver", side_effect=KeyError), pytest.raises(KeyError):
        game.step()
    game.step()
    assert mind.route == ROUTE and len(slow.CALLS) == 1
