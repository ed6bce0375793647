"""The paths by which objects are known, such as `tower/lamp`."""

import functools
import posixpath


@functools.lru_cache(maxsize=4096)
def whole_path(home: str, path: str) -> str:
    """A path from the top of the world. One that starts with a dot is from `home`."""
    return posixpath.normpath(posixpath.join(home, path)) if path.startswith(".") else path


def is_within(path: str, above: str) -> bool:
    """Whether a path is another, or that of one of its descendants."""
    return f"{path}/".startswith(f"{above}/")
