"""Writes Python that reads as if a person had written it."""
