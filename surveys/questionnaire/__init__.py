"""Surveys, the versions of their questionnaires, and their variables."""
