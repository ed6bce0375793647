"""What is followed only once it has been asked about, kept so that looking changes nothing."""

from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from ..scene_world import SceneWorld

Record = TypeVar("Record")


class Followed(Generic[Record]):
    """Records by path. Those that graphs have asked for are state; an onlooker's are not."""

    def __init__(self, world: "SceneWorld", kept: dict[str, Record] | None = None) -> None:
        self._world = world
        self.kept: dict[str, Record] = kept or {}
        self.tables: tuple[dict[str, Record], dict[str, Record]] = self.kept, {}

    def table_for(self, path: str) -> dict[str, Record]:
        """Where the record is, or belongs, for whoever is asking now."""
        return self.kept if path in self.kept or self._world._is_at_work() else self.tables[1]
