"""Lot inspection, control charts and measurement checks."""
