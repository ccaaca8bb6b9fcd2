"""What the reference says of each method. `python -m samplewise.methods.reference` prints docs/methods.md."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import samplestats
from samplestats.core import kinds
from samplestats.core.parameters import Parameter
from samplestats.core.registry import AREAS, Method
from samplewise.methods.equivalents import command_line

_HEADED = re.compile(r"(?:([A-Z][a-z]+): )?(.*)")


@dataclass(frozen=True)
class Paragraph:
    heading: str | None
    text: str


def by_area(methods: list[Method]) -> dict[str, list[Method]]:
    """The plainest look at data comes first in each area."""
    methods = sorted(methods, key=lambda method: (not method.needs_data, len(method.parameters)))
    areas = {title: [method for method in methods if method.area == area] for area, title in AREAS.items()}
    return {title: members for title, members in areas.items() if members}


def paragraphs(method: Method) -> list[Paragraph]:
    """The docstring. The first paragraph is its one-line summary."""
    found = (_HEADED.match(" ".join(text.split())) for text in method.doc.split("\n\n"))
    return [Paragraph(*match.groups()) for match in found if match]


def introduction(method: Method) -> list[str]:
    """What it is for, without code names."""

    def spelled_out(code: re.Match[str]) -> str:
        if code[1] in method.parameters:
            return f"“{method.parameters[code[1]].kind.label}”"
        other = samplestats.find_method(code[1])
        return f"“{other.title}”" if other else code[1].replace("_", " ")

    return [re.sub(r"`([^`]*)`", spelled_out, each.text) for each in paragraphs(method) if not each.heading]


def default_in_words(parameter: Parameter) -> str:
    if parameter.required or parameter.default is None:
        return "required" if parameter.required else ""
    return ", ".join(map(str, parameter.default)) if isinstance(parameter.default, tuple) else str(parameter.default)


def explanation(parameter: Parameter) -> str:
    """Its label and help, the values that it takes and when it applies."""
    conditions = [
        f"`{name}` is {' or '.join(value or 'left out' for value in values)}"
        for name, values in parameter.kind.when.items()
    ]
    text = f"{parameter.kind.label}. {parameter.description()}"
    return text + (f" Applies when {' and '.join(conditions)}." if conditions else "")


def shape_in_words(parameter: Parameter) -> str:
    shape = _shape(parameter.kind)
    return f"list of {shape}" if parameter.many else shape


def _shape(kind: kinds.Kind) -> str:
    match kind:
        case kinds.Mapping():
            return f"{{{_shape(kind.key)}: {_shape(kind.value)}}}"
        case kinds.Rows():
            return f"{{{', '.join(kind.columns)}}}"
        case _:
            return "name" if type(kind) is kinds.Kind else type(kind).__name__.lower()


def example_command(method: Method) -> str:
    return command_line(method, method.example.params, "data.csv" if method.example.data else None)


def markdown() -> str:
    areas = by_area(samplestats.all_methods())
    lines = [
        "# Methods",
        "",
        "Generated from the methods' declarations by `python -m samplewise.methods.reference > docs/methods.md`.",
        "[The analyst's guide](guides/analyst.md) shows how to run them on the site, from the command and in Python.",
        "",
        "| Area | Question | Method |",
        "|---|---|---|",
    ]
    listed = [(area, method) for area, methods in areas.items() for method in methods]
    lines += [f"| {area} | {method.question} | [`{method.name}`](#{method.name}) |" for area, method in listed]
    return "\n".join([*lines, *(line for _, method in listed for line in _section(method))])


def _section(method: Method) -> Iterator[str]:
    yield from ("", f"## {method.name}", "")
    for paragraph in paragraphs(method):
        yield from (f"**{paragraph.heading}.** {paragraph.text}" if paragraph.heading else paragraph.text, "")
    yield from ("| Parameter | Takes | Default | Meaning |", "|---|---|---|---|")
    if method.takes_data:
        yield f"| `data` | table | {'required' if method.needs_data else ''} | The table to analyse. |"
    for name, parameter in method.parameters.items():
        cells = [f"`{name}`", shape_in_words(parameter), default_in_words(parameter), explanation(parameter)]
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
    yield from ("", "```sh", example_command(method), "```")


if __name__ == "__main__":
    print(markdown())
