"""The docks that only show things: the project's files, its problems, its log and its code."""
