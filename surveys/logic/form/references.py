"""Finds what each expression reads, so that unknown names and circular logic are refused."""

import difflib
import graphlib
from collections.abc import Iterator, Mapping

from surveys.logic.expressions.compiler import named_question
from surveys.logic.expressions.syntax import Call, ExpressionError, Path, Reference, Tree, branches
from surveys.logic.form.nodes import Node
from surveys.logic.form.tree import Report

Names = Mapping[str, list[Node]]
Need = tuple[Node, str]
"""A node, and the column that is worked out for it."""
_MOST_CIRCLES = 50


def named(names: Names, name: str) -> Node:
    found = names.get(name, [])
    if len(found) > 1:
        raise ExpressionError(f"More than one question or group is named “{name}”. Rename all but one.")
    if not found:
        close = difflib.get_close_matches(name, names, n=1) if len(names) < 1000 else []
        advice = f"Did you mean ${{{close[0]}}}?" if close else "Check its spelling."
        raise ExpressionError(f"There is no question named “{name}”. {advice}")
    return found[0]


class Reader:
    """Follows the references and paths of one node's expressions through the form."""

    def __init__(self, names: Names, root: Node, owner: Node) -> None:
        self.names, self.root, self.owner = names, root, owner
        self.strays: list[str] = []
        """Bare names that match nothing. They read as blank, as they do on a device, but are seldom meant."""

    def reads(self, tree: Tree, context: Node | None) -> Iterator[Node]:
        """The nodes whose values are read. The context is None where it is a row of a choice list or lookup file."""
        match tree:
            case Call("position", (Path(None, steps),)) if all(step.name in (".", "..") for step in steps):
                return
            case Call("jr:choice-name", (code, question)):
                if (name := named_question(question)) != ".":
                    named(self.names, name)
                yield from self.reads(code, context)
            case Reference() | Path():
                inner: list[Node] = []
                target = self._target(tree, context, inner)
                yield from [*inner, target] if target else inner
            case _:
                for branch in branches(tree):
                    yield from self.reads(branch, context)

    def _target(self, tree: Tree, context: Node | None, inner: list[Node]) -> Node | None:
        match tree:
            case Reference(name):
                # The last saved interview is a feature of devices. Here it reads as blank.
                found = named(self.names, name.removeprefix("last-saved#"))
                return None if name.startswith("last-saved#") else found
            case Call("current"):
                return self.owner
            case Path(origin, steps):
                at = self._target(origin, context, inner) if origin else context
                if steps[0].name == "/":
                    at, steps = self.root, steps[2:]
                for step in steps:
                    at = at and self._step(at, step.name)
                    for test in step.predicates:
                        inner.extend(self.reads(test, at))
                return at
        inner.extend(self.reads(tree, context))
        return None

    def _step(self, at: Node, name: str) -> Node | None:
        if name in (".", ".."):
            return at if name == "." else at.parent
        child = next((child for child in at.children if child.name == name), None)
        if child is None and name not in ("*", "meta", "null"):
            self.strays.append(name)
        return child


def follow_draws(nodes: list[Node], reads: Mapping[Need, list[Node]]) -> None:
    """Fills in each node's `draws`."""
    readers: dict[Node, list[Need]] = {}
    for need, read in reads.items():
        for other in read if need[1] in ("calculation", "relevant") else ():
            readers.setdefault(other, []).append(need)
    for draw in (node for node in nodes if node.calculation and node.calculation.drawn):
        waiting, seen = [draw], {draw}
        while waiting:
            for reader, column in readers.get(waiting.pop(), []):
                reader.draws.add(draw)
                if column == "calculation" and reader not in seen:
                    seen.add(reader)
                    waiting.append(reader)


def report_circles(nodes: list[Node], reads: Mapping[Need, list[Node]], report: Report) -> None:
    graph: dict[Need, list[Need]] = {}
    for node in nodes:
        for column in ("relevant", "calculation", "repeat_count"):
            read = reads.get((node, column), [])
            graph[node, column] = [(other, need) for other in read for need in ("relevant", "calculation")]
        graph[node, "relevant"].append((node, "repeat_count"))
        if node.parent:
            graph[node, "relevant"].append((node.parent, "relevant"))
    read_anywhere = {other for read in reads.values() for other in read}
    for _ in range(_MOST_CIRCLES):
        if not (circle := _a_circle(graph)):
            return
        if repeat := next((node for node, need in circle if need == "repeat_count" and node in read_anywhere), None):
            # A count may look at the rows so far, since they are added one at a time.
            repeat.grows, graph[repeat, "repeat_count"] = True, []
            continue
        node, column = next(need for need in circle if reads.get(need))
        route = " → ".join(dict.fromkeys(member.name for member, _ in circle))
        report(node, column, f"The logic is circular: {route} → {circle[0][0].name}. Remove one of these links.")
        graph[node, column] = []


def _a_circle(graph: dict[Need, list[Need]]) -> list[Need]:
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return list(reversed(error.args[1]))
    return []
