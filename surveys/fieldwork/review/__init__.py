"""Flags on doubtful interviews, and what a supervisor decides about them."""
