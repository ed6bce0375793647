"""The Try dock, which runs one graph alone, in a process of its own."""
