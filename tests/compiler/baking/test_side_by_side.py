import threading

import pytest

from support.graphs import wire
from wirework.compiler.baking import bake
from wirework.compiler.baking.crew import Crew
from wirework.nodes.baking import Cancelled

MEETING = """
    import threading

    from wirework.nodes.baking import Work, bake_node

    from .numbers import Numbers

    PAIR = threading.Barrier(2, timeout=10)


    @bake_node("my.meet")
    def meet(work: Work, numbers: Numbers, add: float = 0.0) -> Numbers:
        PAIR.wait()
        return Numbers(numbers.values + add)


    @bake_node("my.join")
    def join(a: Numbers, b: Numbers) -> Numbers:
        return Numbers(a.values + b.values)
"""


def saving(node):
    return {"type": "my.write", "numbers": wire(node), "path": f"baked/{node}.txt"}


def test_results_and_branches_run_at_once_and_what_they_share_runs_once(kitchen):
    kitchen.write("nodes/meeting.py", MEETING)
    nodes = {"read": {"type": "my.read", "path": "assets/a.txt"}}
    for name, add in ("a", 10.0), ("b", 100.0):
        nodes[name] = {"type": "my.meet", "numbers": wire("read"), "add": add}
    kitchen.graph("main", nodes | {"save_a": saving("a"), "save_b": saving("b")})
    events = []
    saved = bake(kitchen.root, threads=2, watch=events.append)
    assert [each.name for each in saved] == ["a.txt", "b.txt"]
    assert [each.what for each in events if each.node == "read"] == ["started", "finished"]
    nodes["both"] = {"type": "my.join", "a": wire("a"), "b": wire("b")}
    kitchen.graph("main", nodes | {"save": saving("both")})
    bake(kitchen.root, threads=2, force=True)
    assert kitchen.numbers("baked/both.txt") == [112, 114]


def test_no_more_jobs_work_than_there_are_cores_and_one_that_stops_cancels_the_rest():
    cancel, working, counts = threading.Event(), set(), []
    crew = Crew(3, cancel)

    def job(number):
        with crew.claim(number % 5):
            working.add(number)
            counts.append(len(working))
            with crew.aside():
                cancel.wait(0.002)
            working.remove(number)
        if number == 20:
            raise Cancelled

    with pytest.raises(Cancelled), crew.turn():
        crew.each(job, range(10_000))
    assert max(counts) <= 3
    assert 20 < len(counts) < 10_000
    assert cancel.is_set()
    assert not working
