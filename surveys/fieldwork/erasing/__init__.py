"""Erasing a respondent from everything that the site stores."""
