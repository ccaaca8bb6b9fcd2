"""Moves between states from one wave to the next."""
