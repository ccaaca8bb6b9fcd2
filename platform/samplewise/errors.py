"""Refusals that services raise, beside `samplestats.InputError` and Django's 403 and 404."""


class Conflict(Exception):
    """The request is well formed, but clashes with what is stored. The message says what to do next."""
