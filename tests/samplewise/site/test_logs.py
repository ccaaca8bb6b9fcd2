import json
import logging

from samplewise.site.logs import Formatter


def test_a_failure_is_logged_by_route_and_kind_without_the_secret_or_the_value(db, client, caplog, monkeypatch):
    monkeypatch.setattr("samplewise.accounts.views.entry.invitation_with", float)  # Its error quotes what it is given.
    caplog.set_level(logging.INFO, "samplewise")
    client.raise_request_exception = False

    client.get("/join/hush-hush/?also=hush")

    lines = [Formatter().format(record) for record in caplog.records]
    failure, request = map(json.loads, lines)
    assert "hush" not in "".join(lines)
    assert (failure["level"], failure["error"].splitlines()[-1]) == ("ERROR", "ValueError")
    assert (request["route"], request["status"]) == ("join/<slug:secret>/", 500)
