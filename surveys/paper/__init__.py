"""Typing in paper forms, once or, as a blind check, twice."""
