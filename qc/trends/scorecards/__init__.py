"""Suppliers and parts, judged by their lots."""
