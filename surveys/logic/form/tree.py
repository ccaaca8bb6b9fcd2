"""Lays a questionnaire's items out as nodes, with their names, storage keys and pages."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from surveys.logic import limits
from surveys.logic.document import Comment, Group, Question, Questionnaire, walk
from surveys.logic.form.nodes import KINDS, UNSEEN, Node

Report = Callable[[Node, str, str], None]
"""Takes the node at fault, the column and the message."""

NAME = re.compile(r"[^\W\d][\w.\-]{0,199}")


def build_tree(questionnaire: Questionnaire, report: Report) -> Node:
    name = questionnaire.settings.extra.get("name", "data")
    whole = Group(type="group", name=name, items=questionnaire.items)
    root = Node(whole, whole, "group", None, name, "")
    _grow(root, 0, report)
    _assign_keys(list(descendants(root)), report)
    _count_pages(root, 0)
    return root


def descendants(node: Node) -> Iterator[Node]:
    for child in node.children:
        yield child
        yield from descendants(child)


def _with_implied(item: Question | Group) -> list[Question | Group]:
    """The item and the fields that pyxform adds for it, which devices send and expressions may read."""
    if not NAME.fullmatch(item.name):
        return [item]
    if isinstance(item, Question) and item.or_other:
        relevant = f"selected(../{item.name}, 'other')"
        return [item, Question(type="text", name=f"{item.name}_other", label={"": "Specify other."}, relevant=relevant)]
    if isinstance(item, Group) and item.type == "repeat" and not re.fullmatch(r"(\$\{[^{}]+\})?", item.repeat_count):
        return [Question(type="calculate", name=f"{item.name}_count", calculation=item.repeat_count), item]
    return [item]


def _grow(parent: Node, depth: int, report: Report) -> None:
    assert isinstance(parent.item, Group)
    repeats = (*parent.repeats, parent) if parent.kind == "repeat" else parent.repeats
    taken = set()
    written = [item for item in parent.item.items if not isinstance(item, Comment)]
    for index, (item, origin) in enumerate((each, own) for own in written for each in _with_implied(own)):
        kind = item.type if isinstance(item, Group) else KINDS.get(item.type, "text")
        node = Node(item, origin, kind, parent, item.name, item.name, index, repeats)
        if not NAME.fullmatch(item.name):
            problem = f"“{item.name}” cannot be a name." if item.name else "It has no name."
            report(node, "name", f"{problem} Start with a letter, and go on with letters, digits, _, - or a full stop.")
        elif item.name in taken:
            report(node, "name", f"The name “{item.name}” is already used in this group. Rename one of them.")
        taken.add(item.name)
        node.conditional = parent.conditional or bool(item.relevant.strip())
        parent.children.append(node)
        if isinstance(item, Question):
            # XLSForm's way to give a calculation a type is to leave out the label.
            unlabelled = not (item.label or item.hint or item.media)
            node.shown = item.type not in UNSEEN and not (unlabelled and (item.calculation or item.trigger))
        elif depth == limits.GROUP_DEPTH:
            report(node, "type", f"Groups and repeats are nested over {limits.GROUP_DEPTH} deep. Use fewer levels.")
        else:
            _grow(node, depth + 1, report)
            # Rows are added a page at a time, so a group that holds a repeat cannot be one page.
            listed = {"field-list", "table-list"} & set(item.appearance.split())
            node.one_page = bool(listed) and all(inner.type != "repeat" for inner in walk(item.items))


def _assign_keys(nodes: list[Node], report: Report) -> None:
    """XLSForm lets questions in different groups share a name. Each of those is stored as `group.name`."""
    stored = [node for node in nodes if node.stored and node.name]
    uses = Counter(node.name for node in stored)
    owners: dict[str, Node] = {}
    for node in stored:
        if uses[node.name] > 1 and node.parent and node.parent.parent:
            node.key = f"{node.parent.name}.{node.name}"
        if owners.setdefault(node.key, node).parent is not node.parent:
            report(node, "name", f"Another question is also stored as “{node.key}”. Rename one of them.")
    namesakes = Counter(node.name for node in nodes)
    for number, node in enumerate(nodes):
        if not node.stored and namesakes[node.name] > 1:
            node.key = f"{node.name}~{number}"


def _count_pages(node: Node, before: int) -> None:
    node.pages_before = before
    for child in node.children:
        _count_pages(child, before + node.pages)
        node.pages += child.pages
    if node.one_page or node.shown:
        node.pages = int(node.shown or node.pages > 0)
