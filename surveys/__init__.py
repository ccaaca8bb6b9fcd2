"""Questionnaires, interviews, waves and trends."""
