"""The compiler's own process."""

import time
from pathlib import Path

import pytest

from support.graphs import toml
from wirework.runtime import WireworkError
from wirework.runtime.debugging.listening import Listener, address_in
from wirework.runtime.hosting.debugging.compiling import Compiler


def eventually(get):
    deadline = time.monotonic() + 60
    while not (found := get()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def test_it_outlives_a_crash_starts_no_game_and_ends_with_its_host_even_in_a_loop(tmp_path):
    (tmp_path / "nodes").mkdir()
    (tmp_path / "wirework.toml").write_text('name = "fragile"')
    (tmp_path / "a.graph.toml").write_text(toml())
    nodes, mark = tmp_path / "nodes/own.py", tmp_path / "looping"
    nodes.write_text("import os; os._exit(3)")
    compiler = Compiler(tmp_path)
    try:
        with pytest.raises(WireworkError, match="another will take the next edit"):
            eventually(compiler.newest)
        process = compiler._process
        eventually(lambda: process.was_ready)
        nodes.write_text(f"from {Compiler.__module__} import Compiler\nCompiler('.')")
        assert "imports the program itself" in str(eventually(compiler.newest).faults)
        nodes.write_text(f"import time\nopen({str(mark)!r}, 'w').close()\ntime.sleep(600)")
        eventually(mark.exists)
        process.lines.put("")  # which closes the pipe, as the host's death does
        assert process._popen.wait(60) == 0
        assert not Path(compiler._shelf.name).exists()
    finally:
        compiler.close()


def test_the_first_game_can_be_found_again_when_a_second_has_ended(tmp_path):
    first, second = Listener(tmp_path), Listener(tmp_path)
    assert address_in(tmp_path) == second.address
    second.close()
    assert eventually(lambda: address_in(tmp_path)) == first.address
    first.close()
    assert address_in(tmp_path) is None
