"""A data set is single records, so only editors reach it."""

from django.db.models import QuerySet

from analysis.datasets.models import Dataset
from samplewise.accounts.access import owned, team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS


def datasets_of(by: User, team_id: int) -> QuerySet[Dataset]:
    found = Dataset.objects.filter(team=team_for(by, team_id, EDITORS))
    return (
        found.select_related("by", "job", "upload__job")
        .defer("first_rows", "upload__first_rows", "upload__columns")
        .order_by("-id")
    )


def dataset_to_use(by: User, dataset_id: int, *, lock: bool = False) -> Dataset:
    return owned(Dataset.objects.select_related("job", "upload__job"), dataset_id, by=by, roles=EDITORS, lock=lock)
