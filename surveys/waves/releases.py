"""Freezing a wave's figures, revising them, and purging erased respondents from all that is kept of it."""

from collections.abc import Collection

import numpy as np
from django.db import transaction
from django.db.models import F

from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.files.leftovers import delete_on_commit
from surveys.trends.models import CachedTrend
from surveys.waves.access import wave_for
from surveys.waves.models import Release, Snapshot, Wave
from surveys.waves.services import set_status
from surveys.waves.snapshots import read_file, read_live, weighted_file


def release_wave(*, wave_id: int, by: User, reason: str = "") -> Release:
    """Close the wave and freeze its rows and weights. Once they have changed, it makes a revision. Safe to repeat."""
    read_live(wave_for(by, wave_id, EDITORS), [])  # Most of the work is then done before the lock is taken.
    with transaction.atomic():
        wave = wave_for(by, wave_id, EDITORS, lock=True)
        if wave.is_open:
            set_status(wave_id=wave_id, by=by, status=Wave.Status.CLOSED)
        if wave.releases_made and not wave.changed_since_release:
            return wave.releases.get(number=wave.releases_made)
        if wave.releases_made and not reason.strip():
            raise InputError("reason", "is needed for a revision. Tell readers what was corrected.")
        facts, _ = read_live(wave, [])
        if not facts.rows:
            raise Conflict(f"{wave.name} has no responses that count, so there is nothing to release.")
        if facts.problem:
            raise Conflict(f"{wave.name} cannot be released until it can be weighted. {facts.problem}")
        wave.releases_made, wave.released_revision = wave.releases_made + 1, wave.revision
        release = Release(wave=wave, number=wave.releases_made, reason=reason.strip(), responses=facts.rows, by=by)
        with Snapshot.objects.get(wave=wave).file.open("rb") as file:
            release.file.save("release", file)
        wave.save(update_fields=["releases_made", "released_revision"])
        trail.record("wave.released", wave, by=by, team=wave.survey.team_id, reason=reason, release=release.number)
    return release


@transaction.atomic
def purge_responses(wave: Wave, response_ids: Collection[int]) -> None:
    """Take responses out of every release, snapshot and cached figure of a wave. For erasure.

    Call it in the transaction that erases them. A release is weighted again without them, and notes how many it lost.
    """
    # The update takes the wave's lock. The purge is no correction, so it leaves no revision to release.
    moved = {name: F(name) + 1 for name in ("revision", "released_revision", "purges")}
    Wave.objects.filter(pk=wave.pk).update(**moved)
    for release in Release.objects.filter(wave=wave):
        facts, table = read_file(release.file, None)
        if (erased := np.isin(table["response"].to_numpy(), list(response_ids))).any():
            delete_on_commit(release.file.name)
            release.responses, release.erased = int((~erased).sum()), release.erased + int(erased.sum())
            release.file.save("release", weighted_file(table.filter(~erased), facts.scheme))
    for snapshot in Snapshot.objects.filter(wave=wave):
        delete_on_commit(snapshot.file.name)
        snapshot.delete()
    CachedTrend.objects.filter(survey=wave.survey_id).delete()
