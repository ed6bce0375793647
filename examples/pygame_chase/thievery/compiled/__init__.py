"""Graphs that Wirework has compiled.

Edit the graph, not this file.
"""
