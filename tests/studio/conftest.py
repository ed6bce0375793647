"""Qt runs with no display here. pytest-qt fails any test in which a slot or an event handler raises."""

import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"
