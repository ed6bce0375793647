import importlib
from pathlib import Path

from wirework.runtime import packages


def test_a_module_that_comes_again_from_another_folder_names_its_own_file(write):
    def imported(package, value):
        file = write(f"{package}/same.py", f"class A:\n    def f(self):\n        return {value}\n")
        packages.mount(package, file.parent)
        cls = importlib.import_module(f"{package}.same").A
        assert Path(cls.f.__code__.co_filename) == file
        return cls().f()

    assert [imported(f"shelved_{n}", value) for n, value in enumerate([1, 1, 2])] == [1, 1, 2]
