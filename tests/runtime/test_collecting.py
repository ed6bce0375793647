import gc

import pytest

from support.graphs import in_new_process
from wirework.runtime.collecting import uncollected


def test_the_collector_is_left_as_it_was_found():
    with pytest.raises(KeyError), uncollected():
        with uncollected():
            pass
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()


def test_a_light_exit_still_closes_a_file_that_a_users_module_left_open(write, tmp_path):
    write("noting.py", "log = open('log.txt', 'w')\ndef note(text): log.write(text)\n")
    program = """
import atexit, noting
from wirework.runtime.collecting import exit_lightly
atexit.register(noting.note, " and last")
exit_lightly()
noting.note("first")
del noting
"""
    in_new_process(program, cwd=tmp_path)
    assert (tmp_path / "log.txt").read_text() == "first and last"
