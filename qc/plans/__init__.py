"""Sampling plans, their versions, and the parts that they are assigned to."""
