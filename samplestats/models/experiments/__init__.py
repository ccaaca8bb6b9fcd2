"""Randomised layouts of experiments."""
