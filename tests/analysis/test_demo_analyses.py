from analysis.demo import analyses
from analysis.runs.models import Run


def test_the_demo_has_finished_analyses_of_simulated_data_on_its_home_page(admin, team, viewer, pages_as):
    analyses.fill(admin, team)

    runs = Run.objects.all()
    assert {run.method: run.job.error for run in runs} == dict.fromkeys(
        ["describe", "fit", "bootstrap", "bayes_update", "bayes_fit", "extremes"]
    )
    assert all(run.summary and "simulated" in run.dataset.name for run in runs)
    assert "Describe a column: Hours" in pages_as(viewer).get("/").text
