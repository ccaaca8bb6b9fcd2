"""Where people reach the site, for links that are made without a request: in mail, jobs and commands."""

import os

from samplewise.site import folder


def public_address() -> str:
    return os.environ.get("SAMPLEWISE_URL", "").rstrip("/") or folder.last_address()


def absolute(path: str) -> str:
    return public_address() + path
