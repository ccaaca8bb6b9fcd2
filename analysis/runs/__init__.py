"""Runs of a method: choosing one, queueing it, and its result."""
