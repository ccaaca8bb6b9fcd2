"""Limits on how many of a kind of respondent count."""
