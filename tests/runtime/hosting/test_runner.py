import json

import numpy as np
import pytest

from support.graphs import in_new_process, through_json
from support.hosted_game import BAT, Cave, Compiling, Host, Sprite, Studio, write_project
from wirework.runtime import Actor, RunawayError, SnapshotError, Statechart, WireworkError
from wirework.runtime.debugging import address_in
from wirework.runtime.hosting import Runner
from wirework.runtime.hosting.debugging import reloader, session


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("cave é").resolve())


@pytest.fixture
def host(project):
    return Host(project)


def test_a_graph_moves_the_hosts_object_and_calls_back_with_sender_and_payload(host, project):
    heard = []
    host.runner.on("*")(heard.append)
    host.bat.send("wake")
    host.runner.step(15)
    assert isinstance(host.bat, project.Bat) and host.bat.states == ["chase"]
    assert host.sprite.at == pytest.approx((15, 0))
    host.runner.step(15)
    [bite] = heard
    assert (bite.name, bite.sender, bite.to, bite.damage) == ("bite", host.sprite, None, 5)
    assert bite.graph is host.bat and tuple(bite.at) == (0, 0)
    with pytest.raises(AttributeError, match=r"no field 'damge'\. Did you mean 'damage'"):
        _ = bite.damge
    host.runner.off("*", heard.append)
    host.runner.step(60)
    assert len(heard) == 1 and len(host.bites) > 1


def test_frames_of_any_length_give_fixed_ticks_and_a_stall_is_not_made_up(host):
    counts = [host.runner.advance(seconds) for seconds in [0.004, 0.031, 0.015] * 20]
    assert sum(counts) == host.runner.tick == 60 and set(counts) == {0, 1, 2}
    assert host.runner.advance(16) == 15
    assert Runner(tick_rate=1).advance(1.0) == 1
    for seconds in (-1, float("nan"), float("inf")):
        with pytest.raises(ValueError, match="time can't advance"):
            host.runner.advance(seconds)


def test_graphs_hear_each_other_and_share_variables_by_scope(host, project):
    runner, friend, stranger = host.runner, Sprite(90.0), Sprite(90.0)
    runner.join(stranger, "red")
    second, third = runner.add(project.Bat, friend), runner.add(project.Bat, stranger)
    assert [each.flock for each in (host.bat, second, third)] == [2, 2, 1]
    runner.variables["bites"] = 7
    host.bat.health = np.float32(10)
    runner.step(2)
    assert [each.states for each in (host.bat, second, third)] == [["flee"], ["chase"], ["chase"]]
    assert (second.health, second.flock, third.bites, dict(runner.variables)) == (
        100,
        1,
        7,
        {"bites": 7},
    )
    runner.send("hurt", to=friend, damage=30)
    runner.step()
    assert (second.health, third.health) == (70, 100)


def test_a_probe_sees_with_the_hosts_walls_and_shares_its_objects_variables(project):
    host = Host(project, Cave([(10, -5, 2, 10)], (-50, -50, 100, 100)))
    eyes = host.runner.add(project.Eyes, host.sprite)
    host.bat.health = 60
    host.runner.step(20)
    assert host.bat.states == ["hang"] and eyes.health == 60
    host.player.at = (20.0, 20.0)
    host.runner.step(8)
    assert host.bat.states == ["chase"] and eyes.readings.look.seen


def test_a_called_graph_needs_no_world_and_a_walker_says_that_it_does(project):
    runner = Runner()
    fear = runner.add(project.Fear)
    assert fear(health=30).fear == fear(health=np.float64(30)).fear == 70
    assert runner.get(project.Fear) is fear
    runner.add(project.Bat, "player")
    with pytest.raises(WireworkError, match=r"Runner\(world\)"):
        runner.add(project.Bat, Sprite(0)).send("wake")
        runner.step()


def test_callbacks_and_the_world_may_add_remove_and_send_while_ticks_run(project):
    class Trapped(Cave):
        def squeak(self):  # in the middle of the bat's step
            host.bat.send("hurt", damage=1)
            young.append(host.runner.add(project.Bat, Sprite(5.0), speed=1))

    host, young = Host(project, Trapped()), []
    host.runner.on("bite", lambda message: host.runner.remove(message.sender))
    host.runner.on("bite", lambda _: young[0].send("wake"))
    host.bat.send("wake")
    host.runner.step(100)
    assert host.bites == [30] and host.bat.finished and host.bat.health == 99
    assert (young[0].states, young[0].flock) == (["chase"], 1)
    host.bat.send("wake")  # as when two bullets hit in one frame
    host.runner.remove(host.bat)
    with pytest.raises(LookupError, match="has not been added"):
        host.runner.get(project.Bat, host.sprite)


def test_an_error_in_a_callback_loses_no_later_event_and_endless_answers_are_refused(host, project):
    host.runner.add(project.Bat, Sprite(30.0))
    faults = [ValueError("mine")]

    def fail(_):
        if faults:
            raise faults.pop()

    host.runner.on("bite", fail)
    host.runner.send("wake")
    with pytest.raises(ValueError, match="mine"):
        host.runner.step(40)
    host.runner.advance(0)
    assert len(host.bites) == 2
    host.runner.on(
        "wake", lambda _: host.runner.add(project.Bat, Sprite(0)).send("hurt", damage=99)
    )
    host.bat.health = 0
    with pytest.raises(RunawayError, match="keep answering each other, with 'wake'"):
        host.runner.step()


def test_a_killed_object_does_nothing_more_and_sleepers_cost_nothing(project, monkeypatch):
    runner, sprites = Runner(Cave()), [Sprite(50.0) for _ in range(100)]
    sleepers = [runner.add(project.Bat, each) for each in sprites]
    for each in sleepers:
        each.health = 0  # one that has fled has no guard left to test
    runner.step(2)
    calls = []
    monkeypatch.setattr(Statechart, "update", lambda self: calls.append(self))
    monkeypatch.setattr(Cave, "is_alive", lambda _, thing: calls.append(thing) or thing.lives)
    runner.step(10)
    assert len(calls) <= 20 and not any(isinstance(each, Actor) for each in calls)
    monkeypatch.undo()
    host = Host(project)
    host.bat.send("wake")
    host.runner.step(29)
    host.sprite.lives = sprites[0].lives = False
    host.runner.step(60)
    runner.step(60)
    assert host.bites == [] and [each.finished for each in sleepers] == [True] + [False] * 99


def test_a_snapshot_goes_on_alike_in_another_program_and_handles_stay_good(host, project):
    def rest_of(each):
        each.bites.clear()
        each.runner.step(80)
        return each.bites, each.bat.luck, each.bat.bites, each.sprite.at

    host.bat.send("wake")
    host.runner.step(20)
    saved, place = through_json(host.runner.snapshot()), host.sprite.at
    expected = json.dumps(rest_of(host))
    late = host.runner.add(project.Bat, Sprite(1.0))
    host.runner.remove(host.bat)
    for each in (host, Host(project, seed=9)):
        each.sprite.at = place
        each.runner.restore(saved)
        assert each.bat.flock == 1 and json.dumps(rest_of(each)) == expected
    late.health = 1
    assert late.health == 100
    other = Runner(Cave())
    with pytest.raises(SnapshotError, match="the world lacks 'bat'"):
        other.restore(saved)
    saved["graphs"]["bat/bat"]["variables"]["luck"] = "none"
    with pytest.raises(SnapshotError, match="'luck'"):
        host.runner.restore(saved)
    assert host.runner.tick == 100


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        ("runner.add(Bat, sprite, sped=3)", "has no input 'sped'. Did you mean 'speed'"),
        ("runner.add(Bat, sprite, speed='x')", "input 'speed' takes float, and was given 'x'"),
        ("runner.add(Bat, sprite, 3)", "by name"),
        ("runner.add(sprite, Bat)", "takes a compiled graph's class"),
        ("runner.add(Bat, bat)", "is a graph. Give the object"),
        ("setattr(bat, 'helth', 3)", "no variable 'helth'. Did you mean 'health'"),
        ("setattr(bat, 'health', None)", "'health' takes float"),
        ("bat.send('hurt', damge=3)", "no field 'damge'"),
        ("runner.send('hurt', damage='much')", "'damage' takes float"),
        ("runner.send('wake', to='bta')", "no object 'bta'"),
        ("runner.send('wake', to=object())", "not one of the world's objects"),
        ("bat.advance(1)", "Call the runner's `advance`"),
        ("bat()", "runs in time"),
        ("runner.add(Fear).send('wake')", "hears no events"),
        ("runner.add(Fear)(helth=1)", "Did you mean 'health'"),
        ("runner.add(Nosy), runner.step()", "added with no object"),
        ("runner.join(sprite, 'red')", "before adding"),
        ("runner.on(print, 'bite')", "takes a name and a function"),
        ("runner.on('*', lambda _: runner.step()), bat.send('wake'), runner.step(30)", "callback"),
        ("Runner([sprite])", "list is no world"),
        ("Runner(Cave)", "must be an instance"),
        ("runner.debug('.')", "project="),
        ("runner.debug(project=root.parent)", "bat.graph.toml is not in"),
    ],
)
def test_misuse_gets_a_clear_message(host, project, misuse, message):
    with pytest.raises(Exception, match=message):
        eval(misuse, globals() | vars(host) | vars(project))


PROGRAM = """
import sys, time, pathlib
sys.path.insert(0, sys.argv[1])
from wirework.runtime.hosting import Runner
from {package}.fear import Fear
runner = Runner()
fear = runner.add(Fear)
runner.debug()
file = pathlib.Path(sys.argv[1], "graphs/fear.graph.toml")
good = file.read_text()

def wait_for(has_come):
    deadline = time.monotonic() + 60
    while not has_come() and time.monotonic() < deadline:
        runner.advance(0.01)
        time.sleep(0.02)
    print(fear(health=30).fear)

try:
    wait_for(lambda: fear.SOURCE in runner._driver.session.reloader._versions)
    file.write_text(good.replace("100 - h", "100 - - nothing"))
    wait_for(lambda: runner._driver.session.reloader.failure)
    file.write_text(good.replace("100 - h", "200 - h"))
    wait_for(lambda: fear(health=0).fear == 200)
finally:
    file.write_text(good)
print([name for name in sys.modules if name.startswith(("wirework.compiler", "networkx"))])
"""


def test_saving_a_file_reloads_a_program_that_never_imports_the_compiler(project, tmp_path):
    program = "import sys; sys.stderr = sys.stdout\n" + PROGRAM.format(package=project.package)
    lines = in_new_process(program, project.root, cwd=tmp_path).splitlines()
    assert str(project.root) in lines[0] and address_in(project.root) is None
    assert "fear.graph.toml:" in lines[2] and "'nothing'" in lines[2]
    assert [lines[1], *lines[3:]] == [
        "70.0",
        "70.0",
        "Reloaded graphs/fear.graph.toml.",
        "170.0",
        "[]",
    ]


# The debugger.


@pytest.fixture
def attach(project, monkeypatch):
    monkeypatch.setattr(reloader, "Compiler", Compiling)
    monkeypatch.setattr(session, "PERIOD", 0)
    return lambda host: Studio(host, project.root)


def do(name, /, **fields):
    return {"do": name, **fields}


def effects(host):
    return list(host.bites), host.sprite.flashes, host.world.squeaks


def test_an_edit_keeps_state_and_handles_and_does_nothing_twice(host, project, attach, capsys):
    studio, followed = attach(host), []
    host.runner.follow(project.Fear, followed.append)

    def script():
        host.bat.send("wake")
        host.bat.health = 50
        yield 40
        before = effects(host)
        yield studio.edit("after = 0.5", "after = 1.0")
        assert (host.bat.states, host.bat.health, host.bat.flock) == (["rest"], 50, 1)
        assert effects(host) == before == ([30], 1, 1)
        yield 49
        assert host.bat.states == ["rest"]
        yield studio.edit("health < 25", "helth < 25")
        assert "helth" in studio.last("loaded")["failure"] and "helth" in capsys.readouterr().err
        yield 3
        assert len(host.bites) == 2
        late = host.runner.add(project.Bat, Sprite(0.0))
        late.send("wake")
        yield 40
        assert late.states == ["rest"] and len(followed) == 1
        yield studio.edit("100 - h", "1 - h", project.Fear.SOURCE)
        assert followed[-1]()(health=1).fear == 0 and not studio.last("loaded")["failure"]

    studio.play(script())


def test_scrubbing_shows_each_tick_as_it_was_and_leaves_the_game_alone(project, attach):
    def wander(host):
        host.player.at = (0.1 * (host.runner.tick % 50), -0.3)
        if host.runner.tick == 70:
            host.bat.health = 80

    def look(host):
        state = host.bat.states, host.bat.health, host.bat.luck
        return *state, host.sprite.at, host.player.at, host.runner.variables["bites"]

    def start():
        made = Host(project, Cave([(10, -5, 2, 3)], (-50, -50, 100, 100)))
        made.runner.add(project.Eyes, made.sprite)
        return made

    host, plain, seen = start(), start(), {}
    studio = attach(host)
    for tick in range(201):
        wander(plain)
        seen[tick] = look(plain)
        plain.runner.step(tick < 200)

    def script():
        yield 120
        yield do("pause")
        before = effects(host)
        for tick in (100, 20, 69, 70, 71, 119, 35, 120, 50):
            yield do("seek", tick=tick)
            assert (host.runner.tick, look(host)) == (tick, seen[tick])
        yield do("step")
        assert look(host) == seen[51] and effects(host) == before
        yield do("choose", agent="bat")
        yield do("set", variable="health", to="1")
        assert "can't be rewound" in studio.last("refused")["text"]
        yield do("play")
        yield 80
        assert "goes on from its present" in studio.said()

    studio.play(script(), lambda: wander(host))
    assert look(host) == seen[200] and effects(host) == effects(plain) and len(host.bites) > 2


def test_breakpoints_stop_ticks_and_the_hosts_own_sends(host, project, attach):
    studio, fear = attach(host), host.runner.add(project.Fear, host.sprite)

    def each_frame():
        fear(health=host.bat.health)
        if studio.frames == 5:
            host.bat.send("wake")

    def script():
        points = [{"source": BAT, "node": "chase"}, {"source": BAT, "node": "count"}]
        yield do("breakpoints", breakpoints=points)
        yield do("watches", watches=[{"text": "health - 1"}])
        yield 99
        debug = studio.moment["debug"]
        assert studio.is_held and (debug["stop"]["node"], debug["stop"]["agent"]) == (
            "chase",
            "bat",
        )
        assert debug["watches"][0]["value"] == "99"
        yield do("set", variable="speed", to="120")
        yield do("play")
        yield 99
        assert studio.moment["debug"]["stop"]["node"] == "count" and host.bites == []
        assert studio.moment["graphs"][fear.SOURCE]["values"]["sum"] == "0"
        stopped = host.runner.tick
        yield do("step", by="back")  # the tick is finished first, since it has moved the bat
        assert (host.runner.tick, host.bat.states) == (stopped - 1, ["chase"])
        assert host.sprite.at == pytest.approx((2, 0)) and effects(host) == ([stopped], 1, 1)
        yield do("step")
        assert studio.moment["debug"]["stop"]["node"] == "count"
        yield do("step")
        yield do("why", source=BAT, node="alive", transition=0)
        assert "health < 25" in studio.last("why")["text"]
        frames = studio.frames
        yield do("step")
        yield do("agents")
        assert (host.runner.tick, studio.frames) == (stopped + 1, frames + 1)
        assert studio.last("agents")["agents"] == [{"name": "bat", "sources": [BAT, fear.SOURCE]}]
        assert effects(host) == ([stopped], 1, 1)
        yield do("seek", tick=8)

    studio.play(script(), each_frame)  # whose end closes the window, in the past
    assert host.sprite.at == (0, 0) and host.bat.states == ["rest"]


def test_a_world_with_snapshots_goes_on_from_the_past_with_the_newest_graphs(project, attach):
    class Whole(Cave):
        def snapshot(self):
            return {"at": host.sprite.at, "bites": host.bites}

        def restore(self, saved):
            self.remove(host.sprite)
            host.sprite, host.bites = Sprite(*saved["at"]), saved["bites"]
            self.add(host.sprite, "bat")
            assert host.runner.add(project.Bat, host.sprite) is host.bat

    host = Host(project, Whole())
    studio = attach(host)

    def script():
        host.bat.send("wake")
        yield 40
        yield studio.edit("after = 0.5", "after = 1.0")
        yield do("seek", tick=10)
        assert host.bites == [] and host.sprite.at == pytest.approx((20, 0))
        yield do("play")
        yield 85
        assert (host.bites, host.bat.bites, host.bat.flock) == ([30, 91], 2, 1)

    studio.play(script())


def test_what_cant_be_shown_is_said_and_a_nodes_error_holds_the_game(project, attach):
    class OneWay(Cave):
        def set_position(self, thing, position):
            thing.at = min(thing.at, position)

    host = Host(project, OneWay())
    studio = attach(host)

    def script():
        host.bat.send("wake")
        yield 10
        yield do("seek", tick=3)
        assert "won't put bat where it was" in studio.said()
        yield do("release")
        assert host.sprite.at == pytest.approx((20, 0))
        host.runner.add(project.Nosy, host.sprite)
        yield 10
        yield do("seek", tick=15)
        assert "node 'pry'" in studio.last("refused")["text"] and "bat.glare()" in studio.said()
        assert host.runner.tick == 20
        yield do("save", path="any.trace")
        assert "a host program's" in studio.last("refused")["text"]
        yield do("play")
        host.sprite.flashes = 9
        yield 5
        assert studio.is_held and studio.last("fault")["node"] == "pry" and host.runner.tick == 21
        yield do("choose", agent="bat")
        yield do("console", text="agent.flashes = 0")
        yield do("play")
        yield 15
        assert host.bites == [30]

    studio.play(script())
