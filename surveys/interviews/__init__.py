"""Responses and their revisions, entered on the web or sent to the API."""
