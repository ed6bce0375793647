"""Whatever the game does, the studio goes on."""

import os
import select
import subprocess
import sys
import time

import pytest
from PySide6.QtCore import QProcess

from wirework.studio.play.printed import MAX_LINE_BYTES, MAX_LINES, Printed


def test_output_reaches_the_log_and_not_the_protocol(player, project):
    project.on_each_step("""print('{"is": "failed"} 敌人'); os.write(1, b'raw \\xff\\r\\n')""")
    player.run_to(20)
    player.until(lambda: len(player.log) >= 2)
    assert player.log[:2] == ['{"is": "failed"} 敌人', "raw \ufffd"]
    assert player.state == "playing"


@pytest.mark.parametrize(
    ("statement", "message"),
    [("sys.exit(3)", "SystemExit: 3"), ("input()", "EOFError: EOF when reading a line")],
)
def test_exit_and_input_are_errors_of_their_node(player, project, statement, message):
    project.on_each_step(statement)
    player.play({})
    player.until(lambda: player.state == "paused")
    assert [(fault.node, fault.message) for fault in player.faults] == [("march", message)]


def test_a_crash_says_where_and_the_game_can_start_again(player, project):
    project.on_each_step("import faulthandler; faulthandler._sigsegv()")
    player.play({})
    player.until(lambda: player.state == "stopped")
    assert any("march.py" in line for line in player.log)
    assert player.notice == player.log[-1] != ""
    project.edit("nodes/march.py", "faulthandler._sigsegv()", "pass")
    player.run_to(10)
    assert player.notice == ""


def test_a_process_that_ends_by_itself_gives_its_status(player, project):
    project.on_each_step("print('last words', end=''); os._exit(7)")
    player.play({})
    player.until(lambda: player.state == "stopped")
    assert player.log == ["last words", "The game ended, with exit status 7."]


def test_a_python_that_does_not_start_is_reported(player, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    player.play({})
    player.until(lambda: player.state == "stopped")
    assert "didn't start" in player.notice


@pytest.mark.parametrize("body", ["pass", "print('x' * 50)"])
def test_an_endless_loop_can_be_stopped(player, project, body):
    project.on_each_step(f"print('looping')\n        while True: {body}")
    player.play({})
    player.until(lambda: player.log)
    process = player.findChild(QProcess)
    player.pause()
    player.stop()
    assert (player.state, process.state()) == ("stopped", QProcess.ProcessState.NotRunning)


def test_a_flood_keeps_its_end_and_counts_the_rest():
    printed = Printed()
    flood = b"".join(b"line %d\n" % number for number in range(5_000))
    for start in range(0, len(flood), 999):
        printed.add(flood[start : start + 999])
    kept = [f"line {number}" for number in range(5_000 - MAX_LINES, 5_000)]
    assert printed.take() == [f"… {5_000 - MAX_LINES:,} printed lines left out", *kept]
    printed.add(b"x" * 1_000_000)
    assert printed.take() == []
    assert printed.take(is_last=True) == ["x" * MAX_LINE_BYTES + "…"]


def test_a_busy_studio_gets_one_frame_and_no_backlog(player):
    player.run_to(5)
    player.traces.clear()
    tick = player.tick
    time.sleep(1)
    player.until(lambda: len(player.traces) >= 3)
    assert player.traces[2]["brain.graph.toml"].tick > tick + 20


def test_the_working_directory_shadows_no_module(player, project, monkeypatch):
    (project.root / "numpy.py").write_text("raise SystemExit('shadowed')")
    monkeypatch.chdir(project.root)
    player.run_to(5)
    assert player.log == []


def test_the_child_loads_neither_qt_nor_networkx(player, project):
    project.on_each_step("print(sorted({'PySide6', 'networkx', 'numpy'} & sys.modules.keys()))")
    player.play({})
    player.until(lambda: player.log)
    assert player.log[0] == "['numpy']"


STUDIO = """
import os, sys
from PySide6.QtCore import QCoreApplication
from wirework.studio.play.player import Player

application = QCoreApplication()
player = Player(sys.argv[1])
player.logged.connect(lambda line: (print(line, flush=True), {}))
player.play({{}})
application.exec()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="passes a descriptor down, to see who has it")
@pytest.mark.parametrize("ending", ["os._exit(0)", "application.quit()"])
def test_a_looping_child_ends_with_the_studio(project, ending):
    project.on_each_step("print('looping')\n        while True: self.steps += 1")
    reading, writing = os.pipe()
    command = [sys.executable, "-c", STUDIO.format(ending), project.root]
    studio = subprocess.run(
        command, capture_output=True, pass_fds=[writing], timeout=60, check=False
    )
    os.close(writing)
    assert (studio.returncode, studio.stdout, studio.stderr) == (0, b"looping\n", b"")
    with open(reading, "rb") as pipe:  # it reads as ended once no process has its other end
        assert select.select([pipe], [], [], 10)[0]
