"""Flags on doubtful interviews, and what an editor decides about them."""
