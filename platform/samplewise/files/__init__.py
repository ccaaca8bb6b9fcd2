"""Stored files: whole and on disk before a row names them, and gone when none does."""
