import subprocess
import sys


def run_pytest(folder):
    command = [
        sys.executable,
        "-P",
        "-m",
        "pytest",
        "--import-mode=importlib",
        "-p",
        "no:pytest-qt",
    ]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


def test_projects_of_one_name_each_import_their_own_python(write, tmp_path):
    for number in (1, 2):
        write(f"p{number}/wirework.toml", 'name = "game"')
        write(f"p{number}/nodes/spin.py", f"SPEED = {number}")
        write(f"p{number}/tests/conftest.py", "import game.nodes.spin")
        test = f"""
            from game.nodes.spin import SPEED

            def test_it():
                from game.nodes import spin
                assert SPEED == spin.SPEED == {number}
            """
        write(f"p{number}/tests/test_spin.py", test)
    assert "2 passed" in run_pytest(tmp_path)
    assert "1 passed" in run_pytest(tmp_path / "p1")


def test_other_projects_import_nothing_but_the_plugin(write, tmp_path):
    test = """
        import sys

        def test_it():
            ours = {name for name in sys.modules if name.startswith("wirework.")}
            assert ours == {"wirework.cli", "wirework.cli.pytest_plugin"}
        """
    write("test_other.py", test)
    assert "1 passed" in run_pytest(tmp_path)
