"""A draft while one edit is made to it."""

import re
from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass
from itertools import count

from django.utils.text import slugify
from pydantic import BaseModel, ConfigDict

from samplestats import InputError
from surveys.logic import Group, Item, Question, Questionnaire, walk, wording
from surveys.logic.document import Text
from surveys.logic.form.texts import OUTPUT, languages_of
from surveys.logic.form.tree import NAME, build_tree, descendants
from surveys.logic.renaming import rename_everywhere
from surveys.logic.translations import keyed
from surveys.questionnaire.drafts import Draft

_FILLER = re.compile(
    r"a|an|the|of|to|in|on|at|for|with|and|or|do|does|did|is|are|was|were|you|your|how|what|which|would|will|have|has|"
    r"if|it|be|that|this|these|any|please|following|many|much|div|mod|meta|name"
)


class Command(BaseModel):
    model_config = ConfigDict(extra="forbid")


@dataclass
class Bench:
    draft: Draft
    published: Mapping[str, Collection[str]]
    """The names of the survey's variables, each with the codes that it has had. New ones must not take these."""
    selected: Question | Group | None = None
    """What the editor should show afterwards."""

    @property
    def questionnaire(self) -> Questionnaire:
        return self.draft.questionnaire

    @property
    def language(self) -> str:
        return writing_language(self.questionnaire)

    def select(self, key: str) -> Question | Group:
        self.selected = self.find(key)
        return self.selected

    def find(self, key: str) -> Question | Group:
        if (item := keyed(self.questionnaire).get(key)) is None:
            raise InputError("item", f"is “{key[:80]}”, and the draft has no question or group of that name.")
        return item

    def place(self, item: Item) -> tuple[Group | None, list[Item], int]:
        """Its group, the list that holds it, and its position there."""
        for group in (None, *(each for each in walk(self.questionnaire.items) if isinstance(each, Group))):
            siblings = group.items if group else self.questionnaire.items
            for at, each in enumerate(siblings):
                if each is item:
                    return group, siblings, at
        raise LookupError(item)

    def title(self, item: Question | Group) -> str:
        return f"“{shortened(wording(item.label, self.language), 50) or item.name}”"

    def names_in_use(self) -> set[str]:
        return {item.name for item in walk(self.questionnaire.items)} | set(self.published)

    def name_for(self, label: Text, fallback: str, own: str = "") -> str:
        """A free name made of the wording's telling words."""
        words = slugify(OUTPUT.sub("", wording(label, self.language))).replace("-", " ").split()
        stem = "_".join([word for word in words if not _FILLER.fullmatch(word)][:3])[:28].lstrip("0123456789_")
        taken = self.names_in_use() - {own}
        return free(stem, taken) if stem else own or numbered(fallback, taken)

    def rename(self, item: Question | Group, name: str) -> None:
        """Updates what refers to it, and notes which published variable it continues."""
        old, others = item.name, {each.name for each in walk(self.questionnaire.items) if each is not item}
        if name == old:
            return
        if not NAME.fullmatch(name):
            raise InputError("name", "must start with a letter, and go on with letters, digits or _, with no spaces.")
        if name in others:
            raise InputError("name", f"“{name}” belongs to another question. Choose another.")
        before, item.name = self._stored_as(), name
        changed = [(was, now) for was, now in zip(before, self._stored_as(), strict=False) if was != now]
        if old not in others:
            rename_everywhere(self.questionnaire, {was[0]: now[0] for was, now in changed if was[0] != now[0]})
        renamed = self.draft.renamed
        for (_, was), (_, now) in changed:
            origin = renamed.pop(was, "" if was in renamed.values() else was)
            if origin in self.published and origin != now:
                renamed[now] = origin
        self.draft.dismissed = [re.sub(f":{re.escape(old)}$", f":{name}", key) for key in self.draft.dismissed]

    def _stored_as(self) -> list[tuple[str, str]]:
        """Each name with its key in the answers, those that XLSForm implies included."""
        return [(node.name, node.key) for node in descendants(build_tree(self.questionnaire, lambda *_: None))]

    def users_of(self, list_name: str) -> list[Question]:
        return users_of(self.questionnaire, list_name)

    def drop_unused(self, list_names: Collection[str]) -> None:
        """Unless a question offers the list, or an expression looks things up in it."""
        for name in set(list_names) & self.questionnaire.choice_lists.keys():
            looked_up = re.compile(rf"(instance|pulldata)\(\s*\\?['\"]{re.escape(name)}\\?['\"]")
            if not self.users_of(name) and not looked_up.search(self.questionnaire.model_dump_json(include={"items"})):
                del self.questionnaire.choice_lists[name]


def users_of(questionnaire: Questionnaire, list_name: str) -> list[Question]:
    return [item for item in walk(questionnaire.items) if isinstance(item, Question) and item.choices == list_name]


def writing_language(questionnaire: Questionnaire) -> str:
    """The key under which new wording in the default language is kept."""
    default = languages_of(questionnaire)[0].name
    return default if default in questionnaire.languages else ""


def free(stem: str, taken: Container[str]) -> str:
    return next(name for number in count(1) if (name := f"{stem}_{number}" if number > 1 else stem) not in taken)


def numbered(stem: str, taken: Container[str]) -> str:
    return next(name for number in count(1) if (name := f"{stem}_{number}") not in taken)


def shortened(text: str, length: int) -> str:
    text = " ".join(re.sub(r"</?[a-z][^<>]*>|\*\*|^#+ ", "", text[: length * 10]).split())
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"
