from analysis.demo import comparisons
from analysis.runs.models import Run


def test_the_demo_shows_clear_differences_and_a_reversal(admin, team):
    comparisons.fill(admin, team)

    summaries = {run.method: run.summary for run in Run.objects.all()}
    assert "differs by Glue" in summaries["compare_groups"]
    assert "Simpson's paradox" in summaries["contingency"]
    assert "differs by Welcome" in summaries["survival"]
