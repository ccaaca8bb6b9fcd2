from importlib import import_module

from django.apps import AppConfig


class QcConfig(AppConfig):
    name = "qc"

    def ready(self) -> None:
        from qc.lots import home
        from samplewise.accounts.roles import COLLECTORS, MEMBERS
        from samplewise.ui.navigation import Entry, add_entries
        from samplewise.ui.panels import Panel, add_panels

        for declaring_jobs in ("qc.exports.services", "qc.imports.running", "qc.plans.designing"):
            import_module(declaring_jobs)
        add_entries(
            Entry("Inspection", "Lots", "package-search", "lots:list", COLLECTORS),
            Entry("Inspection", "Plans", "list-checks", "plans:list", COLLECTORS),
            Entry("Inspection", "Parts", "cog", "qc:parts", COLLECTORS, also=("/plans/assign/",)),
            Entry("Inspection", "Suppliers", "truck", "qc:suppliers", COLLECTORS),
        )
        add_panels(Panel(20, MEMBERS, "qc/lots/panel.html", home.panel))
