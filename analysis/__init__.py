"""Data sets, analyses, the home page and the demo."""
