"""Keyed clips, written from Python data."""

from support.graphs import toml


def track(kind, *keys, **settings):
    """Each key is `(at, value)`, maybe with a table of more."""
    tables = [{"at": at, "value": value, **(more[0] if more else {})} for at, value, *more in keys]
    return {"type": f"track.{kind}", **settings, "keys": tables}


def clip(settings=None, **tracks):
    return toml("clip", **(settings or {}), nodes=tracks)
