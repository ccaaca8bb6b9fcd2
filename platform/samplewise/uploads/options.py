"""The reader's options, in the terms that a form and the API both need."""

from dataclasses import dataclass

from samplewise.tables import ReadOptions


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    help: str
    type: str
    """As in JSON Schema: "string", "integer" or "array"."""
    choices: list[str]


def _options() -> list[Option]:
    found = []
    for name, schema in ReadOptions.model_json_schema()["properties"].items():
        shape = schema.get("anyOf", [schema])[0]
        found.append(Option(name, schema["title"], schema["description"], shape["type"], shape.get("enum", [])))
    return found


OPTIONS = _options()
