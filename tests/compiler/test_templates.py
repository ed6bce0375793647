import pytest

from support.graphs import in_new_process
from wirework.compiler.projects import Project
from wirework.compiler.templates import create_project, examples, next_steps, summary_of


@pytest.mark.parametrize("example", examples())
def test_each_example_says_what_it_is(example):
    assert 10 < len(summary_of(example)) < 100


@pytest.mark.parametrize("name", ["stones", "compiled"])
def test_a_new_host_is_not_named_as_one_of_its_own_modules(name, tmp_path):
    create_project(tmp_path / name, "moderngl_post")
    assert Project.find(tmp_path / name).package == f"{name}_game"


def test_a_new_host_program_says_how_to_run_it_and_needs_no_compiler(cli, tmp_path):
    folder = tmp_path / "my game"
    assert (
        f'`python "{folder / "main.py"}"`' in cli("new", folder, "--example", "moderngl_post").out
    )
    program = """
import sys
sys.path.insert(0, sys.argv[1])
import main
print([name for name in ("wirework.compiler", "networkx", "compiled.post") if name in sys.modules])
"""
    assert in_new_process(program, folder).strip() == "['compiled.post']"
    (folder / "requirements.txt").touch()
    assert next_steps(folder).startswith("`pip install -r ")
