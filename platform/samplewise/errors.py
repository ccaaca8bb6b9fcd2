"""Refusals that services raise, beside `samplestats.InputError` and Django's 403 and 404."""


class Conflict(Exception):
    """The request is well formed, but clashes with what is stored. The message says what to do next."""

    title = "That cannot be done now"


class SpentLink(Conflict):
    title = "This link no longer works"


class Throttled(Exception):
    """The caller asks too often, and may try again in `wait` seconds."""

    def __init__(self, message: str, wait: int) -> None:
        super().__init__(message)
        self.wait = wait
