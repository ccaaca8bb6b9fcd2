from django.apps import AppConfig


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        from samplewise.accounts.roles import MEMBERS
        from samplewise.ui.navigation import Entry, add_entries

        add_entries(Entry("", "Home", "house", "home", MEMBERS))
