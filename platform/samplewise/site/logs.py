"""Keeps secret addresses out of the log."""

import logging


def name_the_route(record: logging.LogRecord) -> bool:
    """A failed request is logged by its route, such as `join/<slug:secret>/`, in place of its path."""
    match = getattr(getattr(record, "request", None), "resolver_match", None)
    if hasattr(record, "request"):
        record.msg, record.args = "A request failed: %s", (match.route if match else "before it was routed",)
    return True
