"""Writing checked rows as hidden responses, without those that the wave has already."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from django.db.models import Q
from django.utils import timezone

from samplewise.jobs.claim import Claim
from samplewise.statements import parameter
from surveys.imports.inserting import insert, last_ids
from surveys.imports.models import Import
from surveys.interviews.models import Response, Revision
from surveys.wave_imports.checking import Entry
from surveys.wave_imports.report import Report
from surveys.waves.models import Case, Wave


class Writer:
    def __init__(self, claim: Claim, batch: Import, wave: Wave, found: Report) -> None:
        self.claim, self.batch, self.wave, self.found = claim, batch, wave, found
        self.sampled, self.written = wave.cases.exists(), 0
        self.now = parameter(Response, "received_at", timezone.now())
        self.cases_seen: set[int] = set()

    def write(self, part: Sequence[Entry]) -> None:
        """Once there is an error, rows are only checked."""
        new = self._not_yet_stored(part)
        cases = self._cases(new)
        if self.found.error_count:
            return
        with self.claim.writing():
            self._store(new, cases)
        self.written += len(new)

    def _store(self, new: Sequence[Entry], cases: dict[str, int]) -> None:
        insert(
            Response,
            wave_id=self.wave.pk,
            version_id=self.wave.version_id,
            batch_id=self.batch.pk,
            case_id=[cases.get(entry.case_code) for entry in new],
            key=[parameter(Response, "key", entry.key) for entry in new],
            status=Response.Status.COMPLETE.value,
            revision=1,
            mode=[entry.mode for entry in new],
            interviewed_on=[entry.day and entry.day.isoformat() for entry in new],
            received_at=self.now,
        )
        insert(
            Revision,
            response_id=last_ids(Response.objects.filter(batch=self.batch), len(new)),
            number=1,
            answers=[json.dumps(entry.checked.answers) for entry in new],
            flags=[json.dumps([asdict(flag) for flag in entry.checked.flags]) for entry in new],
            by_id=self.claim.job.by_id,
            created_at=self.now,
        )

    def _not_yet_stored(self, part: Sequence[Entry]) -> list[Entry]:
        """A file that has grown, or an export of this very wave, must not count anyone twice."""
        ids = [
            int(pk) for pk, received in (e.exported_as for e in part) if received and pk.isdecimal() and len(pk) < 18
        ]
        named = Q(wave=self.wave, pk__in=ids) | Q(wave=self.wave, key__in=[entry.key for entry in part if entry.key])
        stored: dict[object, Response] = {}
        for each in Response.objects.filter(named).prefetch_related("revisions"):
            stored |= dict.fromkeys(filter(None, [each.key, each.exported_as]), each)
        new = []
        for entry in part:
            if not (earlier := stored.get(entry.key) or stored.get(entry.exported_as)):
                new.append(entry)
            elif earlier.batch_id != self.batch.pk and all(
                _given(r.answers) != _given(entry.checked.answers) for r in earlier.revisions.all()
            ):
                message = f"{earlier} has this id and other answers. Correct it there, or give this row a new id."
                self.found.add(entry.place, "response_id", message)
        return new

    def _cases(self, part: Sequence[Entry]) -> dict[str, int]:
        if not self.sampled:
            return {}
        named = Case.objects.filter(wave=self.wave, code__in=[entry.case_code for entry in part])
        cases = dict(named.values_list("code", "pk"))
        self.cases_seen.update(Response.objects.filter(case__in=named).counting().values_list("case", flat=True))
        for entry in (entry for entry in part if entry.case_code):
            if (case := cases.get(entry.case_code)) is None:
                self.found.add(entry.place, "case_code", "No case in this wave's sample has this code.")
            elif case in self.cases_seen:
                self.found.add(entry.place, "case_code", "This case has a response already.")
            else:
                self.cases_seen.add(case)
        return cases


def _given(answers: object) -> object:
    """Without blanks. A cell cannot say whether its question was left unanswered, or never sent."""
    if isinstance(answers, dict):
        return {name: _given(answer) for name, answer in answers.items() if answer not in (None, [])}
    return list(map(_given, answers)) if isinstance(answers, list) else answers
