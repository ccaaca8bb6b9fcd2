"""Compiles a questionnaire into a form that can be run, and finds its faults on the way."""
