"""The file, and the commands that write and read it."""

import logging
import random
import re
import zlib
from pathlib import Path

import pytest
from PIL import Image

from support.recordings import stroll
from wirework.runtime.replay import Recorder, Replay, Trace, TraceError, entries, files


@pytest.fixture
def whole(walk):
    with Recorder(walk.game, walk.trace, every=40) as recorder:
        stroll(recorder.game)
    return walk.trace.read_bytes()


def test_a_file_that_is_cut_anywhere_replays_as_far_as_it_goes(walk, whole):
    lasts = []
    for size in [*range(40), *range(40, len(whole), len(whole) // 12), len(whole) - 1]:
        walk.trace.write_bytes(whole[:size])
        try:
            trace = Trace(walk.trace)
        except TraceError as error:
            assert not lasts and ("not a trace" if not size else "ends before") in str(error)
            continue
        replay = Replay(trace, walk.game)
        assert not trace.is_ended and not trace.damage and replay.run() is None
        lasts.append(replay.tick)
    assert lasts == sorted(lasts) and len(set(lasts)) > 5 and lasts[-1] == 130


def test_no_altered_byte_goes_unnoticed(walk, whole):
    for place in [*range(60), *random.Random(0).sample(range(len(whole)), 150)]:
        walk.trace.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        try:
            assert Trace(walk.trace).damage
        except TraceError as error:
            assert str(error).startswith(f"{walk.trace}: ")


@pytest.mark.parametrize(
    ("alter", "message"),
    [
        (lambda data: b"\x89PNG\r\n" + data, "this is not a trace"),
        (lambda data: data.replace(b"\r\n", b"\n"), "copied as text"),
        (lambda data: files.MAGIC + b"\x02\0" + data[len(files.MAGIC) + 2 :], "format 2. Upgrade"),
        (lambda data: data[:-600] + data[-500:], "altered or damaged, near byte"),
        (lambda data: data + data, "altered or damaged"),
    ],
)
def test_a_bad_file_gets_one_line(walk, whole, cli, alter, message):
    walk.trace.write_bytes(alter(whole))
    code, out, err = cli("replay", walk.trace)
    assert (code, out, err.count("\n")) == (1, "", 1) and message in err


def test_what_comes_before_damage_can_be_replayed(walk, whole, cli):
    walk.trace.write_bytes(whole[:-100] + bytes(100))
    assert "`--to 130` replays what is sound" in cli("replay", walk.trace).err
    assert cli("replay", walk.trace, "--to", 130) == (0, "Identical: ticks 0 to 130.\n", "")


def test_a_piece_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(entries, "MAX_UNPACKED", 1 << 20)
    with pytest.raises(TraceError, match="over 1 MiB"):
        entries.unpacked(zlib.compress(bytes(2 << 20)), entries.Still)


def test_a_full_disk_ends_the_recording_and_not_the_game(walk, monkeypatch, caplog):
    def fail(*_):
        raise OSError("No space left on device")

    with Recorder(walk.game, walk.trace) as recorder, caplog.at_level(logging.ERROR):
        recorder.game.advance(0.5)
        monkeypatch.setattr(files.Writer, "_write", fail)
        recorder.game.advance(2)
    assert len(caplog.records) == 1 and "stops before tick 31" in caplog.text
    assert Trace(walk.trace).last == 30


def test_run_records_and_replay_finds_the_project_by_itself(walk, cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("elsewhere") / "new" / "a run"
    flags = "--headless", "--frames", 9, "--seed", 4, "--level", "cave.scene.toml"
    assert cli("run", walk.folder, *flags, "--record", path) == (0, "", "")
    assert cli("replay", path) == (0, "Identical: ticks 0 to 9.\n", "")
    assert "in cave.scene.toml with seed 4\nTicks 0 to 9" in cli("replay", path, "--info").out
    assert cli("replay", path, "--from", 10).code == cli("replay", walk.folder).code == 2


def test_a_file_that_is_no_trace_is_not_replaced(walk, cli):
    before = (graph := walk.folder / "walker.graph.toml").read_bytes()
    code, _, err = cli("run", walk.folder, "--headless", "--frames", 1, "--record", graph)
    assert code == 1 and "is no trace" in err and graph.read_bytes() == before


def test_replay_says_what_was_edited_and_what_came_of_it(walk, whole, cli):
    walk.edit("do_hurt", value=5.0)
    report = (
        "Since it was recorded:\n  walker.graph.toml has changed\n"
        "Tick 51 (0.85 s) is the first that differs:\n"
        "  walker/brain.health: recorded 99.0, replayed 5.0\n"
    )
    assert cli("replay", walk.trace, walk.folder) == (1, report, "")
    assert cli("replay", walk.trace, "--to", 50).code == 0
    assert cli("replay", walk.trace, "--from", 90).out.endswith("Identical: ticks 80 to 130.\n")
    assert cli("replay", walk.trace, "--ignore", "*.health", walk.folder).code == 0


def test_a_run_that_fails_is_replayed_with_its_error(walk, cli):
    walk.edit("idle", transitions=[{"after": 0.1, "do": {"to": "do_fail"}, "to": "walking"}])
    ran = cli("run", walk.folder, "--headless", "--frames", 99, "--record", walk.trace)
    code, out, _ = cli("replay", walk.trace)
    assert (ran.code, code) == (1, 0) and ran.err.splitlines()[-1] in out
    assert "Tick 6 raised an error, as it did in the recording" in out


def test_a_replays_picture_is_that_of_the_run(walk, write, cli):
    write("tile.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n")
    write("wirework.toml", 'scene = "main.scene.toml"\n[window]\nsize = [48, 32]\n')
    walk.chart["nodes"]["alive"]["children"] = ["walking", "idle", "thinking"]
    walk.chart["nodes"]["alive"]["transitions"].pop()
    walk.chart["nodes"].pop("do_die")
    walk.edit("idle", transitions=[{"on": "ask", "to": "thinking"}])
    walker = {"type": "scene.object", "model": "tile.obj", "children": ["brain"]}
    walk.scene("main", walker=walker, eye={"type": "scene.camera", "position": [0, 0, 6]})
    run, early, late = (walk.folder / f"{name}.png" for name in "abc")
    flags = "--headless", "--frames", 9, "--record", walk.trace, "--screenshot", run
    assert cli("run", walk.folder, *flags).code == 0
    assert cli("replay", walk.trace, "--screenshot", early, "--to", 0).code == 0
    assert cli("replay", walk.trace, "--screenshot", late).code == 0
    run, early, late = (Image.open(each).tobytes() for each in (run, early, late))
    assert run == late != early


def test_the_manuals_examples_run(write, tmp_path, monkeypatch):
    write("my_game/a.scene.toml", 'kind = "scene"\n[nodes.post]\ntype = "scene.object"\n')
    write("my_game/wirework.toml", 'scene = "a.scene.toml"\n[input]\nmove = ["wasd"]\n')
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[3] / "docs/replay.md").read_text("utf-8")
    for program in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(program, {})  # noqa: S102
    assert (Trace("fight.trace").last, Trace("branch.trace").last) == (120, 121)
