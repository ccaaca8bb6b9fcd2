from django.apps import AppConfig


class TrendsConfig(AppConfig):
    name = "qc.trends"
    label = "qc_trends"

    def ready(self) -> None:
        from qc.lots.signals import verdicts_changed
        from qc.trends import updating
        from qc.trends.studies.services import try_again_once_read
        from samplewise.accounts.roles import MEMBERS, READERS
        from samplewise.ui.navigation import Entry, add_entries
        from samplewise.uploads.services import AFTER_READING

        AFTER_READING.append(try_again_once_read)
        verdicts_changed.connect(updating.note_changes)
        add_entries(
            Entry("Inspection", "Scorecards", "award", "scorecards:suppliers", READERS, also=("/scorecards/",)),
            Entry("Inspection", "Charts and studies", "chart-line", "studies:list", MEMBERS),
        )
