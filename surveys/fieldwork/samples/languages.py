"""Which of a questionnaire's languages a respondent speaks."""

from django.conf.locale import LANG_INFO

from surveys import logic
from surveys.questionnaire.engine import form_of
from surveys.waves.models import Case
from surveys.waves.spelling import plain_text


def language_called(text: str, form: logic.Form) -> str:
    """The name of the language that a frame may call `es`, `es-MX`, `Spanish` or `Español`. Blank if it has none."""
    said = plain_text(text)
    for wanted in filter(None, (said, said.replace("_", "-").partition("-")[0])):
        # `pt` is also a spelling of `pt-BR`, which must not win over the language of that very code.
        for spellings in (_own_names, _spellings):
            if found := [each.name for each in form.languages if wanted in spellings(each)]:
                return found[0]
    return ""


def _own_names(language: logic.Language) -> set[str]:
    return {plain_text(text) for text in (language.name, language.label, language.code)}


def _spellings(language: logic.Language) -> set[str]:
    own = _own_names(language) | {plain_text(language.code.partition("-")[0])}
    known = (
        {plain_text(str(info.get(key, ""))) for key in ("code", "name", "name_local")} for info in LANG_INFO.values()
    )
    return own.union(*(names for names in known if (names & own) - {""}))


def language_for(case: Case) -> str:
    """Blank unless their contact details name one that the wave offers."""
    contact = getattr(case.respondent, "contact", None)
    return language_called(contact.language, form_of(case.wave.version_id)) if contact and contact.language else ""
