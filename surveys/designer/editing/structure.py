"""Edits to what a questionnaire holds, and in what order."""

from typing import Literal

from samplestats import InputError
from surveys.designer.editing.bench import Bench, Command, free, numbered
from surveys.designer.editing.choices import give_list, list_of
from surveys.designer.editing.palette import KINDS, WITH_LIST, is_table, scale
from surveys.logic import Comment, Group, Item, Question, limits, walk
from surveys.logic.form.nodes import METADATA
from surveys.logic.renaming import rename_in

_SCALE_OF = {"yes_no": "yes_no", "scale": "satisfaction", "table": "agreement"}


class Add(Command):
    """After `item`, at the end of it if it is a group, or else at the end of the questionnaire."""

    action: Literal["add"]
    kind: str
    item: str = ""

    def apply(self, bench: Bench) -> str:
        if self.kind not in KINDS:
            raise InputError("kind", f"must be one of {', '.join(KINDS)}.")
        siblings, at = self._spot(bench)
        siblings.insert(at, new := self._new(bench))
        asked = next((each for each in walk([new]) if isinstance(each, Question)), None)
        if asked and asked.type in WITH_LIST:
            give_list(bench, asked, scale(_SCALE_OF[self.kind], bench.language) if self.kind in _SCALE_OF else [])
        bench.selected = new
        _check_size(bench)
        return f"Add {KINDS[self.kind].label.lower()}"

    def _spot(self, bench: Bench) -> tuple[list[Item], int]:
        if not self.item:
            return bench.questionnaire.items, len(bench.questionnaire.items)
        item = bench.find(self.item)
        if isinstance(item, Group) and not is_table(item):
            return item.items, len(item.items)
        group, siblings, at = bench.place(item)
        if group and is_table(group):
            _, siblings, at = bench.place(group)
        return siblings, at + 1

    def _new(self, bench: Bench) -> Question | Group:
        taken = bench.names_in_use()
        name = free(self.kind, taken) if self.kind in METADATA else numbered("question", taken)
        if self.kind == "table":
            row = Question(type="select_one", name=name)
            return Group(type="group", name=numbered("group", taken), appearance="table-list", items=[row])
        if self.kind in ("group", "repeat"):
            return Group.model_validate({"type": self.kind, "name": numbered("group", taken)})
        bounds = {"start": "0", "end": "10", "step": "1"} if self.kind == "range" else {}
        kind = "select_one" if self.kind in _SCALE_OF else self.kind
        return Question.model_validate({"type": kind, "name": name, "parameters": bounds})


class Move(Command):
    """`up` and `down` take one step, which may be into or out of a group. The others are relative to `target`."""

    action: Literal["move"]
    item: str
    to: Literal["up", "down", "before", "after", "into"]
    target: str = ""

    def apply(self, bench: Bench) -> str:
        item = bench.select(self.item)
        to, target = self._step(bench, item) if self.to in ("up", "down") else (self.to, bench.find(self.target))
        if any(target is each for each in walk([item])):
            if target is item:
                return ""
            raise InputError("target", "lies inside the group that is being moved. Choose a place outside it.")
        if to in ("into", "first") and not isinstance(target, Group):
            raise InputError("target", "must be a group or a repeat.")
        _, siblings, at = bench.place(item)
        del siblings[at]
        if isinstance(target, Group) and to in ("into", "first"):
            target.items.insert(0 if to == "first" else len(target.items), item)
        else:
            _, siblings, at = bench.place(target)
            siblings.insert(at + (to == "after"), item)
        _check_size(bench)
        return f"Move {bench.title(item)}"

    def _step(self, bench: Bench, item: Question | Group) -> tuple[str, Question | Group]:
        group, siblings, at = bench.place(item)
        down = self.to == "down"
        ahead = siblings[at + 1 :] if down else reversed(siblings[:at])
        neighbour = next((each for each in ahead if not isinstance(each, Comment)), None)
        if isinstance(neighbour, Group) and not is_table(neighbour):
            return "first" if down else "into", neighbour
        return "after" if down else "before", neighbour or group or item


class Duplicate(Command):
    action: Literal["duplicate"]
    item: str

    def apply(self, bench: Bench) -> str:
        item = bench.find(self.item)
        copy = bench.selected = item.model_copy(deep=True)
        taken, names = bench.names_in_use(), {}
        for each in walk([copy]):
            names[each.name] = free(each.name, taken)
            each.name = names[each.name]
            taken.add(each.name)
        # Rules within a copied group follow the copy's own questions.
        implied = {f"{old}_other": f"{new}_other" for old, new in names.items()}
        rename_in(walk([copy]), implied | names)
        group, siblings, at = bench.place(item)
        if not is_table(group):
            self._copy_own_lists(bench, copy)
        siblings.insert(at + 1, copy)
        _check_size(bench)
        return f"Duplicate {bench.title(item)}"

    def _copy_own_lists(self, bench: Bench, copy: Question | Group) -> None:
        """A list that only the original uses is copied too, so that editing the copy leaves the original alone."""
        lists, questions = bench.questionnaire.choice_lists, [q for q in walk([copy]) if isinstance(q, Question)]
        for name in {question.choices for question in questions} & lists.keys():
            users = [question for question in questions if question.choices == name]
            if len(users) == len(bench.users_of(name)):
                own = free(users[0].name, lists)
                lists[own] = [choice.model_copy(deep=True) for choice in lists[name]]
                for user in users:
                    user.choices = own


class Delete(Command):
    action: Literal["delete"]
    item: str

    def apply(self, bench: Bench) -> str:
        item = bench.find(self.item)
        group, siblings, at = bench.place(item)
        del siblings[at]
        near = [each for each in (*siblings[at:], *reversed(siblings[:at])) if not isinstance(each, Comment)]
        bench.selected = near[0] if near else group
        bench.drop_unused([list_of(each) for each in walk([item])])
        return f"Delete {bench.title(item)}"


class Wrap(Command):
    """Puts `item`, and those that follow it up to `through`, in a new group or repeat."""

    action: Literal["group"]
    item: str
    through: str = ""
    kind: Literal["group", "repeat"] = "group"

    def apply(self, bench: Bench) -> str:
        _, siblings, first = bench.place(bench.find(self.item))
        _, others, last = bench.place(bench.find(self.through or self.item))
        if others is not siblings:
            raise InputError("through", "lies in another group. Choose questions that stand side by side.")
        span = slice(min(first, last), max(first, last) + 1)
        bench.selected = Group(type=self.kind, name=numbered("group", bench.names_in_use()), items=siblings[span])
        siblings[span] = [bench.selected]
        _check_size(bench)
        return f"Make a {self.kind}"


class Ungroup(Command):
    action: Literal["ungroup"]
    item: str

    def apply(self, bench: Bench) -> str:
        if not isinstance(group := bench.find(self.item), Group):
            raise InputError("item", "must be a group or a repeat.")
        _, siblings, at = bench.place(group)
        siblings[at : at + 1] = group.items
        for each in group.items:
            # Without the group's skip rule its questions would be put to everyone.
            if group.relevant and not isinstance(each, Comment):
                each.relevant = f"({group.relevant}) and ({each.relevant})" if each.relevant else group.relevant
        bench.selected = next(walk(group.items), None)
        return f"Ungroup {bench.title(group)}"


def _check_size(bench: Bench) -> None:
    level, total = bench.questionnaire.items, 0
    for _ in range(limits.GROUP_DEPTH + 1):
        total += len(level)
        groups = [each for each in level if isinstance(each, Group)]
        level = [inner for group in groups for inner in group.items]
    if groups:
        raise InputError(None, f"Groups can be nested {limits.GROUP_DEPTH} deep at most.")
    if total > limits.SURVEY_ROWS:
        raise InputError(None, f"A questionnaire can hold {limits.SURVEY_ROWS:,} questions at most. Split it up.")
