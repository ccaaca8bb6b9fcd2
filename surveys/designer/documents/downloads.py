from django.http import FileResponse, Http404

from samplewise.documents.replies import download
from surveys import logic
from surveys.designer.documents.codebook import codebook_workbook, entries_of
from surveys.designer.documents.printed import questionnaire_pdf
from surveys.questionnaire.drafts import Work


def file_of(work: Work, name: str, language: str) -> FileResponse:
    """`name` is xlsform.xlsx, questionnaire.pdf, codebook.xlsx or the name of a lookup file."""
    questionnaire = work.draft.questionnaire
    if name in questionnaire.lookups:
        return download(logic.write_lookup(questionnaire.lookups[name]), name)
    if name == "xlsform.xlsx":
        content = logic.write_xlsform(questionnaire)
    elif name == "questionnaire.pdf":
        content = questionnaire_pdf(work, language)
    elif name == "codebook.xlsx":
        content = codebook_workbook(entries_of(questionnaire, language))
    else:
        raise Http404
    return download(content, f"{work.survey.name} {str(work.version or 'draft').lower()} {name}")
