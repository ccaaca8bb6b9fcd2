"""Two dashboards on the demo's simulated data, with each kind of pin and a read-only link."""

from functools import partial

from analysis.dashboards.models import Pin
from analysis.dashboards.services import add_pin, create_dashboard, create_link
from analysis.dashboards.sources.exhibit import Wanted
from analysis.runs.models import Run
from qc.trends.models import Study
from samplewise.accounts.models import Team, User
from surveys.questionnaire.models import Survey


def fill(admin: User, team: Team) -> None:
    trend = partial(
        Wanted, kind=Pin.Kind.TREND, survey=Survey.objects.get(team=team, name__startswith="City opinion").pk
    )
    client = create_dashboard(team_id=team.pk, by=admin, name="City opinion tracker")
    pin = partial(add_pin, dashboard_id=client.pk, by=admin)
    pin(wanted=trend(question="trust_council"), title="Trust in the council", width=Pin.Width.FULL)
    pin(wanted=trend(question="tram", by="district"), title="Support for the tram, by district")
    pin(wanted=trend(question="top_issue", where=["sex:1"]), title="The top issue among women")
    create_link(dashboard_id=client.pk, by=admin, name="For the city council")

    chart = Study.objects.filter(team=team, method=Study.Method.CHART).earliest("pk")
    capability = Study.objects.filter(team=team, method=Study.Method.CAPABILITY).earliest("pk")
    lives = Run.objects.filter(team=team, method="fit", dataset__name__startswith="Pump bearing").earliest("pk")
    review = create_dashboard(team_id=team.pk, by=admin, name="Monthly quality review", period="12")
    pin = partial(add_pin, dashboard_id=review.pk, by=admin)
    pin(wanted=Wanted(kind=Pin.Kind.SCORECARD))
    pin(wanted=Wanted(kind=Pin.Kind.STUDY, study=chart.pk))
    pin(wanted=Wanted(kind=Pin.Kind.STUDY, study=capability.pk))
    pin(wanted=Wanted(kind=Pin.Kind.ANALYSIS, analysis=lives.pk), title="Pump bearing lives")
