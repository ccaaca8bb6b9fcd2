"""The list of a draft's questions, from which one is picked to edit."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from surveys.designer.editing.bench import shortened
from surveys.designer.editing.palette import kind_of
from surveys.designer.review import Remark
from surveys.designer.rules import Subjects
from surveys.logic import Comment, Group, Item
from surveys.logic.translations import keyed


@dataclass(frozen=True)
class Line:
    key: str
    depth: int
    number: str
    title: str
    kind: str
    is_group: bool
    rule: str
    mark: str
    """`fault`, `advice` or nothing."""


def outline(subjects: Subjects, remarks: Iterable[Remark]) -> list[Line]:
    keys = {id(item): key for key, item in keyed(subjects.questionnaire).items()}
    marks: dict[str, str] = {}
    for remark in remarks:
        if not remark.dismissed:
            marks.setdefault(remark.item, "fault" if remark.level == "fault" else "advice")

    def lines(items: Iterable[Item], depth: int) -> Iterator[Line]:
        for item in items:
            if isinstance(item, Comment):
                continue
            yield Line(
                key=keys[id(item)],
                depth=min(depth, 4),
                number=subjects.number(item),
                title=shortened(subjects.say(item.label), 90) or item.name,
                kind=kind_of(item).label,
                is_group=isinstance(item, Group),
                rule=shortened(subjects.in_words(item.relevant), 60),
                mark=marks.get(item.name, ""),
            )
            if isinstance(item, Group):
                yield from lines(item.items, depth + 1)

    return list(lines(subjects.questionnaire.items, 0))
