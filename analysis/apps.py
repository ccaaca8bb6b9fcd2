from importlib import import_module

from django.apps import AppConfig


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        from analysis.dashboards.erasing import purge_pins
        from analysis.dashboards.sources.analyses import update_pinned_analyses
        from analysis.datasets.building import after_reading
        from analysis.runs.erasing import purge_datasets
        from analysis.runs.views import latest_runs  # Also declares the kind of job that carries out a run.
        from samplewise.accounts.roles import EDITORS, MEMBERS, READERS
        from samplewise.erasure import Place, add_places, add_purge
        from samplewise.jobs.routines import add_routine
        from samplewise.ui.navigation import Entry, add_entries
        from samplewise.ui.panels import Panel, add_panels
        from samplewise.uploads.services import AFTER_READING

        import_module("analysis.reports.services")
        AFTER_READING.append(after_reading)
        add_routine(update_pinned_analyses)
        add_purge(purge_datasets)
        add_purge(purge_pins)
        add_places(
            Place("datasets.dataset", "team", {"name": "A data set's name", "steps": "A step"}, titles=True),
            Place(
                "runs.run",
                "team",
                {"title": "An analysis's title", "params_json": "A setting", "steps_json": "A step of its data"},
                titles=True,
            ),
            Place("dashboards.dashboard", "team", {"name": "A dashboard's name"}, titles=True),
            Place("dashboards.pin", "dashboard__team", {"title": "A pin's title", "source": "A filter"}, titles=True),
            Place("dashboards.link", "dashboard__team", {"name": "A link's name"}, titles=True),
        )
        add_entries(
            Entry("", "Home", "house", "home", MEMBERS),
            Entry("", "Dashboards", "layout-dashboard", "dashboards:list", READERS),
            Entry("Analysis", "Data sets", "table-2", "datasets:list", EDITORS),
            Entry("Analysis", "Methods", "flask-conical", "catalog:list", EDITORS, also=("/analyses/new/",)),
            Entry("Analysis", "Analyses", "chart-spline", "runs:list", READERS),
        )
        add_panels(Panel(80, READERS, "analysis/runs/panel.html", latest_runs))
