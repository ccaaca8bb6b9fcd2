"""The interview page on which a question stands, made from that question alone.

It therefore appears whatever its skip rule says and whatever is wrong elsewhere, and at once in a long questionnaire.
"""

from surveys import logic
from surveys.designer.editing.palette import is_table
from surveys.designer.rules import Subjects
from surveys.logic import Choice, Group, Question
from surveys.logic.document import MediaKind, Text, yes_or_no
from surveys.logic.form.nodes import UNSEEN

_MOST_QUESTIONS, _MOST_CHOICES = 12, 40


def preview_of(item: Question | Group, subjects: Subjects) -> logic.Interview | None:
    """None where respondents see nothing, or the question is too unfinished to draw."""
    source = subjects.questionnaire
    groups = [each for each in logic.walk(source.items) if isinstance(each, Group) and is_table(each)]
    shown = next((table for table in groups if any(row is item for row in table.items)), item)
    asked = [each for each in logic.walk([shown]) if isinstance(each, Question) and each.type not in UNSEEN]
    asked = asked[: None if is_table(shown) else _MOST_QUESTIONS]

    def said(text: Text, otherwise: str = "") -> Text:
        words = subjects.say(text) or otherwise
        return {"": words} if words else {}

    def media(part: Question | Group | Choice) -> dict[MediaKind, Text]:
        return {kind: {"": logic.wording(names, subjects.language)} for kind, names in part.media.items()}

    def bare(question: Question, at: int) -> Question:
        known = source.choice_lists.get(question.choices) or question.choices in source.lookups
        return Question(
            type=question.type if known or not question.type.startswith(("select", "rank")) else "note",
            name=f"preview_{at}",
            label=said(question.label, "Your question"),
            hint=said(question.hint),
            media=media(question),
            choices=question.choices if known else "",
            or_other=bool(known) and question.or_other,
            required="yes" if yes_or_no(question.required) else "",
            appearance=question.appearance,
            parameters={name: value for name, value in question.parameters.items() if name != "seed"},
            missing=question.missing,
        )

    def listed(choice: Choice) -> Choice:
        return choice.model_copy(update={"label": said(choice.label), "media": media(choice)})

    items: list[logic.Item] = [bare(question, at) for at, question in enumerate(asked)]
    if isinstance(shown, Group):
        page = Group(type="group", name="preview", label=said(shown.label), hint=said(shown.hint), items=items)
        page.appearance, page.media, items = "table-list" if is_table(shown) else "field-list", media(shown), [page]
    used = {question.choices for question in asked}
    alone = logic.Questionnaire(
        settings=logic.Settings(default_language=subjects.language),
        items=items,
        choice_lists={
            name: [listed(choice) for choice in source.choice_lists[name][:_MOST_CHOICES]]
            for name in used & source.choice_lists.keys()
        },
        lookups={
            name: logic.Table(columns=source.lookups[name].columns, rows=source.lookups[name].rows[:_MOST_CHOICES])
            for name in used & source.lookups.keys()
        },
    )
    try:
        return logic.Interview.start(logic.Form(alone), seed="preview") if asked else None
    except logic.FormError:
        return None
