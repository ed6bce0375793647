"""The nodes of `audio` graphs."""
