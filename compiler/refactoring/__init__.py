"""Changes that span files. Each but a copy is worked out as a `Plan`, and touches no file itself.

They raise `EditError` if the change can't be made.
"""

from .collapsing import collapse
from .copying import copy_into
from .expanding import expand
from .exposing import expose
from .moving import move_files
from .plans import Plan
from .renaming import rename_declaration, rename_file, rename_node
from .renaming_actions import rename_action
from .renaming_events import rename_event
from .renaming_in_mixers import rename_bus
from .renaming_in_screens import rename_exit, rename_style
from .renaming_motions import rename_motion
from .writing import carry_out

__all__ = [
    "Plan",
    "carry_out",
    "collapse",
    "copy_into",
    "expand",
    "expose",
    "move_files",
    "rename_action",
    "rename_bus",
    "rename_declaration",
    "rename_event",
    "rename_exit",
    "rename_file",
    "rename_motion",
    "rename_node",
    "rename_style",
]
