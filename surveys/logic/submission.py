"""Reads the XML that a device submits."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from surveys.logic import limits
from surveys.logic.faults import AnswersError, Flag
from surveys.logic.form.compiled import Form
from surveys.logic.form.nodes import Node

# pyxform draws a table-list's title and column headings as fields, which hold no answer.
_HEADINGS = ("generated_table_list_label_", "reserved_name_for_field_list_labels_", "generated_note_name_")
_TEMPLATE = "{http://openrosa.org/javarosa}template"


@dataclass(frozen=True)
class Submission:
    form_id: str
    version: str
    instance_id: str
    deprecated_id: str
    """The id of the submission that this one corrects, if any."""
    root: Element

    def answers(self, form: Form) -> dict[str, object]:
        """Its values as text, ready for `check_answers`. Fields that the form lacks appear as `group/name`."""
        answers: dict[str, object] = {}
        _read_group(self.root, form.root, answers)
        for node in form.nodes:
            if node.item.type == "audit" and (log := _meta(self.root, "audit")):
                answers[node.key] = log
        return answers


def read_submission(xml: bytes) -> Submission:
    """Raises AnswersError if it is too large, is not XML, or has a document type declaration."""
    if len(xml) > limits.SUBMISSION_BYTES:
        raise AnswersError([Flag("", "", "type", f"The submission is over {limits.SUBMISSION_BYTES // 10**6} MB.")])
    try:
        root = ElementTree.fromstring(xml, forbid_dtd=True)
    except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
        raise AnswersError([Flag("", "", "type", f"The submission is not plain, well-formed XML: {error}.")]) from None
    instance_id = _meta(root, "instanceID") or root.get("instanceID", "")
    return Submission(root.get("id", ""), root.get("version", ""), instance_id, _meta(root, "deprecatedID"), root)


def _meta(root: Element, name: str) -> str:
    return root.findtext(f"{{*}}meta/{{*}}{name}", "").strip()


def _read_group(element: Element, group: Node, answers: dict[str, object]) -> None:
    nodes = {node.name: node for node in group.children}
    for child in element:
        name = child.tag.rpartition("}")[2]
        node = nodes.get(name)
        if node and node.kind == "group":
            _read_group(child, node, answers)
        elif node and node.kind == "repeat":
            if _TEMPLATE not in child.attrib:
                row: dict[str, object] = {}
                _read_group(child, node, row)
                rows = answers.setdefault(node.key, [])
                assert isinstance(rows, list)
                rows.append(row)
        elif node and node.stored and node.key not in answers:
            answers[node.key] = "".join(child.itertext())
        elif name == "meta" or name.startswith(_HEADINGS) or (node and not node.stored):
            continue
        elif text := " ".join(child.itertext()).strip():
            key = f"{group.name}/{name}"
            answers[key] = f"{answers[key]} {text}"[: limits.TEXT_LENGTH] if key in answers else text
