"""Lots, from their opening through each item to the verdict and what is done about it."""
