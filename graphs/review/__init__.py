"""Compares and merges graphs, of any kind.

The work is done on plain data, as `TomlFile.data` has it. Only `writing` and `comments` touch text.
"""
