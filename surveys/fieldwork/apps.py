from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_save


class FieldworkConfig(AppConfig):
    name = "surveys.fieldwork"

    def ready(self) -> None:
        from samplewise.accounts.roles import COLLECTORS, EDITORS
        from samplewise.backups.access import PASSES, Pass
        from samplewise.erasure import add_places
        from samplewise.erasure.repeats import REPEATERS
        from samplewise.jobs.routines import add_routine
        from samplewise.ui.navigation import Entry, add_entries
        from samplewise.ui.panels import Panel, add_panels
        from surveys.fieldwork.cases.views import next_cases
        from surveys.fieldwork.coding.results import coded_columns, extend_new_version
        from surveys.fieldwork.endings import end_interview, follow_case_id
        from surveys.fieldwork.erasing.places import PLACES
        from surveys.fieldwork.erasing.repeating import repeat_erasure
        from surveys.fieldwork.invitations.models import ProviderLink
        from surveys.fieldwork.invitations.reminders import send_due_reminders
        from surveys.fieldwork.invitations.services import refuse_withdrawn
        from surveys.fieldwork.quotas.early import watch_interview
        from surveys.fieldwork.quotas.services import place_corrected, place_imported
        from surveys.interviews.gates import add_gate, add_guard, corrected
        from surveys.waves.columns import DERIVED

        for with_jobs in ("samples.services", "invitations.mailings", "review.services", "erasing.services"):
            import_module(f"surveys.fieldwork.{with_jobs}")
        add_gate(end_interview)
        add_guard(refuse_withdrawn)
        add_places(*PLACES)
        add_routine(send_due_reminders)
        REPEATERS.append(repeat_erasure)
        PASSES.append(Pass(ProviderLink, "key", {"withdrawn": False}, {"withdrawn": True}))
        DERIVED.append(coded_columns)
        corrected.connect(place_corrected)
        corrected.connect(follow_case_id)
        post_save.connect(watch_interview, "interviews.Progress")
        post_save.connect(place_imported, "imports.Import")
        post_save.connect(extend_new_version, "questionnaire.Version")
        add_entries(
            Entry("Surveys", "My cases", "phone-call", "fieldwork:worklist", COLLECTORS),
            Entry("Surveys", "Planner", "calculator", "fieldwork:planner", EDITORS),
        )
        add_panels(
            Panel(14, COLLECTORS, "surveys/fieldwork/next_cases.html", next_cases),
        )
