"""Keeps a backup of this release's demo, and what its API says: `python -m tests.released.record`.

Run it when making a release. Every later one must restore the backup and say the same.
"""

import json
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.live import Member, Site

HERE = Path(__file__).parent


def admins_api(site):
    return Member(site, "admin", "Demo", link="").api()


def paths(api):
    def latest(path, count):
        return [row["id"] for row in api.get(path, params={"limit": count}).json()["results"]]

    yield from ["members/", "suppliers/", "parts/", "datasets/", "surveys/", "lots/?limit=1000"]
    for lot in latest("lots/", 2):
        yield f"lots/{lot}/items/?limit=1000"
    for kind in ("plans", "analyses", "studies", "dashboards"):
        yield f"{kind}/{latest(f'{kind}/', 100)[-1]}/"
    for survey in latest("surveys/", 100):
        yield f"surveys/{survey}/questions/"
        for wave in latest(f"surveys/{survey}/waves/", 1):
            yield from [f"waves/{wave}/responses/?limit=5", f"waves/{wave}/tables/"]


if __name__ == "__main__":
    backup = HERE / f"{version('samplewise')}.zip"
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), TZ="UTC") as site:
        api = admins_api(site.start("--demo"))
        replies = {path: api.get(path).raise_for_status().json() for path in paths(api)}
        site.run("backup", backup, "--overwrite")
    for reply in replies.values():
        reply.pop("next", None)  # It holds the port.
    backup.with_suffix(".json").write_text(json.dumps(replies, ensure_ascii=False, separators=(",", ":")) + "\n")
