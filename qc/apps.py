from django.apps import AppConfig


class QcConfig(AppConfig):
    name = "qc"

    def ready(self) -> None:
        from qc.lots import home
        from qc.plans import designing  # noqa: F401  It declares a job kind.
        from samplewise.accounts.roles import COLLECTORS, MEMBERS
        from samplewise.ui.navigation import Entry, add_entries
        from samplewise.ui.panels import Panel, add_panels

        add_entries(
            Entry("Inspection", "Lots", "package-search", "lots:list", COLLECTORS),
            Entry("Inspection", "Plans", "chart-spline", "plans:list", COLLECTORS),
        )
        add_panels(Panel(20, MEMBERS, "qc/lots/panel.html", home.panel))
