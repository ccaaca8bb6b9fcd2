"""The pages about lots."""
