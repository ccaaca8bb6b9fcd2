from importlib import import_module

from django.apps import AppConfig


class SurveysConfig(AppConfig):
    name = "surveys"

    def ready(self) -> None:
        from samplewise.accounts.roles import COLLECTORS, READERS
        from samplewise.ui.navigation import Entry, add_entries
        from samplewise.ui.panels import Panel, add_panels
        from surveys.interviews.worklist import work_of
        from surveys.trends.summaries import latest_findings

        import_module("surveys.exports.services")
        import_module("surveys.imports.job")
        import_module("surveys.wave_imports.job")
        add_entries(
            Entry("Surveys", "Surveys", "clipboard-list", "surveys:list", READERS),
            Entry("Surveys", "Interviews", "mic", "surveys:worklist", COLLECTORS),
        )
        add_panels(
            Panel(10, READERS, "surveys/panel.html", latest_findings),
            Panel(15, COLLECTORS - READERS, "surveys/work.html", work_of),
        )
