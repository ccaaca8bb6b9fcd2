"""The order of pages. A page is a question, a group or row shown as one, or the offer to add a row to a repeat."""

import re
from collections.abc import Iterator

from surveys.logic.engine.cells import Cell
from surveys.logic.engine.instance import Instance
from surveys.logic.form.tree import descendants


def is_row_prompt(page: Cell) -> bool:
    return page.node.kind == "repeat" and not page.is_row


def questions_on(page: Cell) -> list[Cell]:
    if is_row_prompt(page):
        return []
    return [page] if page.node.shown else [cell for cell in page.instance.visible_cells(page) if cell.node.shown]


def possible_questions(page: Cell) -> list[Cell]:
    """The page's questions, hidden or not."""
    nodes = [] if is_row_prompt(page) else [page.node, *descendants(page.node)]
    return [page.at(node) for node in nodes if node.shown]


def _parts(whole: Cell, step: int, after: Cell | None = None) -> Iterator[Cell]:
    """The rows of a repeat, or the children of a group or row, forwards or backwards."""
    if is_row_prompt(whole):
        rows = whole.instance.rows(whole)
        start = after.row.number - 1 + step if after else 0 if step > 0 else len(rows) - 1
        return (Cell(whole.instance, whole.node, rows[at]) for at in range(start, len(rows) if step > 0 else -1, step))
    nodes = whole.node.children
    start = after.node.index + step if after else 0 if step > 0 else len(nodes) - 1
    return (whole.at(nodes[at]) for at in range(start, len(nodes) if step > 0 else -1, step))


def _prompt(repeat: Cell) -> list[Cell]:
    return [repeat] if not repeat.node.count and repeat.instance.visible(repeat) else []


def pages_in(cell: Cell, step: int) -> Iterator[Cell]:
    if not cell.node.pages:
        return
    if is_row_prompt(cell):
        yield from _prompt(cell) if step < 0 else ()
        for row in _parts(cell, step):
            yield from pages_in(row, step)
        yield from _prompt(cell) if step > 0 else ()
    elif cell.instance.visible(cell):
        if cell.node.shown or (cell.node.one_page and questions_on(cell)):
            yield cell
        elif not cell.node.one_page:
            for part in _parts(cell, step):
                yield from pages_in(part, step)


def pages_from(page: Cell, step: int) -> Iterator[Cell]:
    """The pages after a page or, with a step of -1, before it."""
    if is_row_prompt(page) and step < 0:
        for row in _parts(page, step):
            yield from pages_in(row, step)
    at = page
    while around := _around(at):
        for part in _parts(around, step, after=at):
            yield from pages_in(part, step)
        if at.is_row and step > 0:
            yield from _prompt(around)
        at = around


def _around(cell: Cell) -> Cell | None:
    return Cell(cell.instance, cell.node, cell.row.parent) if cell.is_row and cell.row.parent else cell.parent()


def page_of(cell: Cell) -> Cell:
    """The page that shows a question."""
    page, at = cell, cell.parent()
    while at:
        page, at = at if at.node.one_page else page, at.parent()
    return page


def cell_at(instance: Instance, path: str) -> Cell | None:
    """The cell that a path such as `member[2]/age` names, if its rows exist."""
    cell = Cell(instance, instance.form.root, instance.top)
    for step in path.split("/"):
        found = re.fullmatch(r"([^\[]+)(\[[0-9]+\])?", step)
        node = instance.form.by_key.get(found[1]) if found and cell.is_row else None
        if not (found and node) or (node.repeats or (instance.form.root,))[-1] is not cell.node:
            return None
        cell = cell.at(node)
        if found[2]:
            wanted = f"{cell.path}{found[2]}/"
            row = next((r for r in instance.rows(cell) if r.path == wanted), None) if node.kind == "repeat" else None
            if not row:
                return None
            cell = Cell(instance, node, row)
    return cell


def progress(page: Cell) -> float:
    """The share of the form's pages that lie before this one, with each repeat counted once."""
    done = float(page.node.pages_before + (page.node.pages if is_row_prompt(page) else 0))
    for row in reversed(page.row.chain()[1:]):
        assert row.parent
        start, rows = row.repeat.pages_before, page.instance.rows(Cell(page.instance, row.repeat, row.parent))
        done = start + ((row.number - 1) * row.repeat.pages + done - start) / len(rows)
    return done / page.instance.form.root.pages
