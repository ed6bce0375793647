"""Keeps the examples' tests, like all the others, out of the user's own cache of assets."""

import tempfile

import pytest


def pytest_configure(config: pytest.Config) -> None:
    """Before any test file is imported. Workers inherit the folder, so each converts for all."""
    if hasattr(config, "workerinput"):
        return
    folder, patch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True), pytest.MonkeyPatch()
    patch.setenv("WIREWORK_CACHE", folder.name)
    config.add_cleanup(folder.cleanup)
    config.add_cleanup(patch.undo)
