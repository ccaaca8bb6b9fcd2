"""Waves, who is in them, how they were sampled, and their snapshots."""
