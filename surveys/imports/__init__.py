"""Finished waves, taken in from a table file."""
