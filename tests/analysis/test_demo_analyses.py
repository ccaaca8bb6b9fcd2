from analysis.demo import analyses, models
from analysis.runs.models import Run

METHODS = [
    *("describe", "fit", "bootstrap", "extremes", "simulate", "estimator_study"),
    *("bayes_rule", "elicit_prior", "bayes_update", "bayes_fit", "bayes_curve", "bayes_compare"),
]


def test_the_demo_has_finished_analyses_of_simulated_data_on_its_home_page(admin, team, viewer, pages_as):
    analyses.fill(admin, team)

    runs = Run.objects.all()
    assert {(run.method, run.job.error) for run in runs} == {(name, None) for name in METHODS}
    assert all(run.summary and run.result().values.get("converged", True) for run in runs)
    assert all("simulated" in run.dataset.name for run in runs if run.dataset)
    assert "Describe a column: Hours" in pages_as(viewer).get("/").text


def test_the_demos_regression_points_to_the_mixed_model_beside_it(admin, team):
    models.fill(admin, team)

    assert "(1 | Packer)" in " ".join(Run.objects.filter(method="regression").latest("pk").result().notes)
    assert Run.objects.get(method="mixed_model").result().values["n_groups"] == 24
