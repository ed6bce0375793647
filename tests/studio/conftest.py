"""Qt runs with no display here. pytest-qt fails any test in which a slot or a handler raises."""

import functools
import os

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory, monkeypatch):
    """Keeps every test away from the user's settings and recovery folder, and from other tests'."""
    from PySide6.QtCore import QSettings, QStandardPaths

    home = tmp_path_factory.mktemp("home")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home / "config"))
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(home / "data"))
    for name in ("CONFIG", "DATA", "STATE"):  # for a studio in another process
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
    return home


@pytest.fixture(scope="session")
def qapp(qapp):
    """Has its theme from the start, so that no test looks different for those that ran before."""
    from wirework.studio.theme import apply_theme

    apply_theme(qapp)
    return qapp


@pytest.fixture
def qtbot(qtbot):
    """On a busy machine, pytest-qt's five seconds are too few for a child process or a watcher."""
    from support.studio_files import SLOW

    for name in ("waitUntil", "waitSignal", "waitActive"):
        setattr(qtbot, name, functools.partial(getattr(qtbot, name), timeout=SLOW))
    return qtbot


@pytest.fixture
def studio(qtbot, qapp):
    """Opens a path in a window, and returns hands to work it with."""
    from support.studio_hands import Hands
    from wirework.studio.open_project import OpenProject
    from wirework.studio.window import StudioWindow

    windows = []

    def open_path(path, previews=False):
        window = StudioWindow(OpenProject(path))
        window.looking.preview.starts_game = previews  # which costs a process
        window.scenes.opens_editor = previews  # likewise
        window.clips.opens_stage = previews  # likewise
        window.project.materials.is_on = False  # likewise
        windows.append(window)
        window.resize(1600, 1100)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        window.open_first_graphs()
        qapp.processEvents()
        return Hands(window)

    yield open_path
    for window in windows:
        window.playing.player.stop()
        window.bench.trial.stop()
        window.clips.close()
        window.tools.close()
        window.scenes.close()
        window.screens.close()
        window.assets.close()
        window.inspector.relief.stop()
        window.project.drafts.close()
        window.project.materials.worker.stop()
        window.hide()  # closing would ask about unsaved work
        window.deleteLater()
    qtbot.wait(1)


@pytest.fixture
def example(tmp_path):
    """A copy of an example project, the outpost's `arena`, or the tests' own `watch`."""
    from support.projects import create_arena, create_watch
    from wirework.compiler.templates import create_project

    def copy(name):
        if name == "watch":
            return create_watch(tmp_path / "copy")
        if name == "arena":
            return create_arena(tmp_path / "copy")
        create_project(tmp_path / "copy", name)
        return tmp_path / "copy"

    return copy


@pytest.fixture
def camp(example):
    """A project whose first graph is a small chart, with actions, a subgraph and a node pack."""
    from support.state_diagrams import write_camp

    return write_camp(example("starter"))


@pytest.fixture
def damage(write):
    return write(
        "damage.graph.toml",
        """
        format = 1
        kind = "function"

        [inputs]
        strength = { type = "float", default = 1.0 }
        distance = { type = "float" }

        # Weaker from afar.
        [nodes.falloff]
        type = "math.expression"
        expression = "1 / (1 + d * d)"
        d = { from = "inputs.distance" }

        [nodes.hit]
        type = "math.multiply"
        a   = 2.0  # for now
        b = { from = "falloff" }

        [outputs]
        damage = { from = "hit" }
        """,
    )


def pytest_itemcollected(item):
    # NodeGraphQt still supports Qt 5, and so calls what Qt 6 has deprecated.
    item.add_marker(pytest.mark.filterwarnings("ignore:Function. 'Q:DeprecationWarning"))
