"""Follows what other programs do to the project's files."""
