"""Sorting open answers into categories, which results then treat as a question."""
