"""Frames, the samples drawn from them, and panels carried from wave to wave."""
