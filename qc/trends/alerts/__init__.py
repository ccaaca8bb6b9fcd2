"""Signals and rejected lots, on the home page and by mail."""
