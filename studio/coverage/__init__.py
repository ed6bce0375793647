"""Runs a project's tests, and paints what they never reached. It is imported on first use."""
