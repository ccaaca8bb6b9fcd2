"""How each case stands. It is worked out from its responses and attempts, so it is never out of step with them."""

from typing import Any

from django.db import models
from django.db.models import Exists, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from surveys.fieldwork.cases.models import Attempt
from surveys.interviews.models import Response
from surveys.waves.models import Case

SCREENED_OUT, QUOTA_FULL = "screened_out", "quota_full"

STATES = {
    "new": "Not reached yet",
    "begun": "Begun",
    **dict(Attempt.Outcome.choices),
    SCREENED_OUT: "Screened out",
    QUOTA_FULL: "Over quota",
    "excluded": "Excluded",
    "complete": "Complete",
}
OPEN = ("new", "begun", "no_answer", "call_back")

AAPOR = {
    "complete": ["complete"],
    "partial": ["partial"],
    "refusal": ["refused", "begun"],
    "non_contact": ["no_answer", "call_back"],
    "other": ["unable", "excluded"],
    "unknown_household": ["not_found"],
    "unknown_other": ["new"],
    "ineligible": ["ineligible", SCREENED_OUT, QUOTA_FULL],
}
"""The states behind each of AAPOR's final outcomes."""


def with_states(cases: QuerySet[Case]) -> QuerySet[Any]:
    """Each case with its `state` and `call_back_at`."""
    responses = Response.objects.visible().filter(case=OuterRef("pk"))
    finished = responses.filter(status=Response.Status.COMPLETE)
    latest = Attempt.objects.filter(case=OuterRef("pk")).order_by("-pk")
    interviewed = models.Case(
        When(Exists(finished.filter(excluded=False)), Value("complete")),
        *(
            When(Exists(finished.filter(paradata__ending__outcome=end)), Value(end))
            for end in (SCREENED_OUT, QUOTA_FULL)
        ),
        When(Exists(finished), Value("excluded")),
    )
    untried = models.Case(When(Exists(responses), Value("begun")), default=Value("new"))
    return cases.annotate(
        state=Coalesce(interviewed, Subquery(latest.values("outcome")[:1]), untried, output_field=models.CharField()),
        call_back_at=Subquery(latest.values("call_back_at")[:1]),
    )
