"""Questionnaires and the one engine that runs them. No Django. Import everything from here.

The document (`document.py`) is what the database stores, for a draft and for each frozen version:

    questionnaire = read_xlsform(data)           # FormError.faults: every Fault(message, sheet, row, column, name)
    stored = questionnaire.model_dump()          # plain JSON; Questionnaire.model_validate(stored) reads it
    questionnaire.lookups["towns.csv"] = read_lookup(data)
    find_faults(questionnaire)                   # [] if it can be published; through_pyxform=False is quicker
    write_xlsform(questionnaire)                 # .xlsx bytes
    write_xform(questionnaire, form_id=..., version=...)     # .xml, and .files for the manifest

A Form is the compiled document. It is costly to build and safe to share, so cache one for each version:

    form = Form(questionnaire)                   # .languages (default first), .missing_lookups, .warnings
    variables(form)                              # name, kind, type, label, choices, missing, repeats, numeric, metadata

An answers document maps question names to values, whatever their group. Absent is not asked and None is unanswered.
Integers and decimals are numbers, multiple choices and ranks are lists of codes, and all else is text: codes, ISO
dates and times, file names and calculations. A repeat is a list of such documents, each with a number under ROW_ID.

An interview goes a page at a time. Its `state` is plain JSON, changed in place: save it after each call.

    interview = Interview.start(form, language=..., now=..., given={"username": ...})
    interview = Interview(form, state)           # on each later request
    interview.go_to(key)                         # the key of the page that was posted; False if that page is gone
    page = interview.page()                      # Page: key, kind ("questions", "add_row", "end"), fields, progress
    interview.submit({field.path: text or codes})    # False: stay, and draw page() again, which now has the errors
    interview.save(typed)                        # keeps the good answers and stays, as before going back
    interview.waive(typed)                       # submits answers that break a rule; waived() gives their flags
    interview.back(); interview.add_row(); interview.delete_row(path); interview.set_language(name)
    answers = interview.finish()                 # None: page() is now the first page with an error
    interview.answers(); interview.choice_orders()   # what to store for a break-off; the shuffled orders shown

Whole documents, from the API, an import or a device:

    checked = check_answers(form, answers, today=day)    # .answers, .flags; AnswersError.problems if unstorable
    submission = read_submission(xml)                    # .form_id, .version, .instance_id, .deprecated_id
    check_answers(form, submission.answers(form), today=day, refuse=False)   # flags, and never refuses
    review(form, answers, today=day)                     # a Field for each question that a correction can change
    revise(form, answers, {"member[2]/age": 9}, today=day)     # as check_answers, with those answers changed

A Flag is a dataclass: question, path, rule, message, value. `value` can hold an answer, so erase flags with answers.
"""

from surveys.logic.document import Choice, Comment, Group, Item, Question, Questionnaire, Settings, Table, walk, wording
from surveys.logic.engine.cells import ROW_ID, Answers
from surveys.logic.engine.draft import State
from surveys.logic.engine.entry import as_saved
from surveys.logic.engine.interview import END, Interview
from surveys.logic.engine.pages import Field, Offer, Page, RowSummary
from surveys.logic.engine.recheck import Checked, check_answers
from surveys.logic.engine.revising import review, revise
from surveys.logic.faults import AnswersError, Fault, Flag, FormError
from surveys.logic.form.compiled import Form
from surveys.logic.form.texts import Language
from surveys.logic.submission import Submission, read_submission
from surveys.logic.variables import Variable, variables
from surveys.logic.xlsform.lookups import read_lookup, write_lookup
from surveys.logic.xlsform.reader import read_xlsform
from surveys.logic.xlsform.writer import write_xlsform
from surveys.logic.xlsform.xform import XForm, find_faults, write_xform

__all__ = [
    "END",
    "ROW_ID",
    "Answers",
    "AnswersError",
    "Checked",
    "Choice",
    "Comment",
    "Fault",
    "Field",
    "Flag",
    "Form",
    "FormError",
    "Group",
    "Interview",
    "Item",
    "Language",
    "Offer",
    "Page",
    "Question",
    "Questionnaire",
    "RowSummary",
    "Settings",
    "State",
    "Submission",
    "Table",
    "Variable",
    "XForm",
    "as_saved",
    "check_answers",
    "find_faults",
    "read_lookup",
    "read_submission",
    "read_xlsform",
    "review",
    "revise",
    "variables",
    "walk",
    "wording",
    "write_lookup",
    "write_xform",
    "write_xlsform",
]  # fmt: skip
