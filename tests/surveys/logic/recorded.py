"""The interviews that JavaRosa recorded, and how to compare ours with them."""

import json
import re
from functools import cache
from xml.etree import ElementTree

from surveys.logic import Form, read_lookup
from tests.shared_files import shared_file
from tests.surveys.logic.samples import sample

RECORDS = [json.loads(path.read_text()) for path in sorted(shared_file("xlsforms/interviews").glob("*.json"))]
# pyxform draws a table's title and column headings as fields. Here they are part of the page.
HEADING = re.compile("generated_table_list_label_|reserved_name_for_field_list_labels_|/meta/")


@cache
def form_of(name, lookups):
    tables = {file: read_lookup(shared_file(f"xlsforms/{file}").read_bytes()) for file in lookups}
    return Form(sample(name).model_copy(update={"lookups": tables}))


def our_path(theirs):
    *groups, name = theirs.split("/")
    return "/".join([*(group for group in groups if "[" in group), name])


def same(ours, theirs):
    if isinstance(ours, list):
        return ours == theirs.split()
    if isinstance(ours, int | float):
        return ours == float(theirs)
    return (ours or "") == theirs


def our_values(answers, prefix=""):
    for key, value in answers.items():
        if isinstance(value, list) and all(isinstance(row, dict) for row in value):
            for number, row in enumerate(value, 1):
                yield from our_values(row, f"{prefix}{key}[{number}]/")
        elif key != "@id":
            yield prefix + key, value


def their_values(element, form, prefix=""):
    seen = {}
    for child in element:
        kinds = {node.kind for node in form.by_name.get(child.tag, [])}
        if "repeat" in kinds:
            seen[child.tag] = seen.get(child.tag, 0) + 1
            yield from their_values(child, form, f"{prefix}{child.tag}[{seen[child.tag]}]/")
        elif len(child) and child.tag != "meta":
            yield from their_values(child, form, prefix)
        elif child.tag != "meta" and not HEADING.search(child.tag) and not (kinds and kinds <= {"note", "group"}):
            yield prefix + child.tag, child.text or ""


def assert_stores_the_same(answers, record, form):
    ours, theirs = dict(our_values(answers)), dict(their_values(ElementTree.fromstring(record["submission"]), form))
    assert ours.keys() == theirs.keys()
    assert {path: (ours[path], text) for path, text in theirs.items() if not same(ours[path], text)} == {}
