"""Runs a compiled form over the answers of one interview."""
