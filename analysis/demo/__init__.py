"""Simulated data for the team named Demo, made through the same services that pages call."""
