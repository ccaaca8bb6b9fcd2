"""Readers see every study. Inspectors see the classifiers, which they use at the bench."""

from django.db.models import QuerySet

from qc.lots.access import supervises
from qc.trends.models import Study
from samplestats import Result
from samplestats.quality.process.stretches import with_stretches
from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS, MEMBERS, READERS
from samplewise.methods.results import without_rows


def _studies() -> QuerySet[Study]:
    return Study.objects.select_related("job", "upload__job", "characteristic__part", "supplier")


def studies_of(by: User, team_id: int) -> QuerySet[Study]:
    studies = _studies().filter(team=team_for(by, team_id, MEMBERS)).order_by("-signalling", "-id")
    return studies if by.role_in(team_id) in READERS else studies.filter(method=Study.Method.CLASSIFIER)


def study_to_read(by: User, study_id: int) -> Study:
    study = owned(_studies(), study_id, by=by, roles=MEMBERS)
    if study.method != Study.Method.CLASSIFIER:
        team_for(by, study.team_id, READERS)
    return study


def study_to_edit(by: User, study_id: int, *, lock: bool = False) -> Study:
    return owned(_studies(), study_id, by=by, roles=EDITORS, lock=lock)


def result_for(by: User, study: Study) -> Result | None:
    result = study.result()
    return result if result is None or supervises(by, study.team_id) else without_rows(with_summary(study, result))


def with_summary(study: Study, result: Result) -> Result:
    """A control chart gains the chart of stretches, which is what remains for those who may not see its points."""
    return with_stretches(result, study.params.get("chart", "")) if study.method == Study.Method.CHART else result
