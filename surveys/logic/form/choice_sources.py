"""Connects each select question to its choices, and checks the choice lists."""

from collections.abc import Iterator
from dataclasses import replace

from surveys.logic.document import Choice, Question, Questionnaire, walk, yes_or_no
from surveys.logic.expressions.syntax import ExpressionError, Path, parts
from surveys.logic.form.nodes import Node, Source
from surveys.logic.form.options import Options
from surveys.logic.form.references import Names, named


def build_tables(questionnaire: Questionnaire) -> dict[str, Options]:
    """Every list and lookup file, by the name that `instance()` and `pulldata()` know it by."""
    questions = [item for item in walk(questionnaire.items) if isinstance(item, Question)]
    with_other = {question.choices for question in questions if question.or_other}
    tables = {name.removesuffix(".csv"): Options.of_table(table) for name, table in questionnaire.lookups.items()}
    for name, choices in questionnaire.choice_lists.items():
        # As in pyxform, `or_other` adds its choice to the list, and so to every question that shares the list.
        if name in with_other and all(choice.name != "other" for choice in choices):
            choices = [*choices, Choice(name="other", label={"": "Other"})]
        tables[name] = Options.of_choices(choices, questionnaire.settings.default_language)
    for name, choices in questionnaire.external_choice_lists.items():
        tables[f"external {name}"] = Options.of_choices(choices, questionnaire.settings.default_language)
    return tables


def source_of(node: Node, tables: dict[str, Options], names: Names) -> Source | None:
    question = node.question
    name = question.choices
    if name.startswith("${"):
        target = named(names, name[2:-1])
        if not target.repeats:
            raise ExpressionError(f"Choices can be taken only from a question in a repeat, and {name} is not in one.")
        return Source(answers_to=target)
    if question.type.endswith("_from_file") or name.endswith(".csv"):
        return _file_source(question, tables)
    external = question.type == "select_one_external"
    table = tables.get(f"external {name}" if external else name)
    if not table or not table.rows:
        problem = f"There is no choice list named “{name}”." if name else "It names no choice list."
        raise ExpressionError(f"{problem} Add its choices to the {'external_' * external}choices sheet.")
    if node.kind != "select_one" and (spaced := [row.cells["name"] for row in table.rows if " " in row.cells["name"]]):
        raise ExpressionError(f"The choice “{spaced[0]}” has a space in its name, which this type forbids. Use _.")
    return Source(table)


def _file_source(question: Question, tables: dict[str, Options]) -> Source | None:
    if not question.choices.endswith(".csv"):
        raise ExpressionError(f"Choices are read from CSV files only. Save “{question.choices}” as a .csv file.")
    if not (table := tables.get(question.choices.removesuffix(".csv"))):
        return None
    source = Source(table, code_column=question.parameters.get("value", "name"))
    if table.rows and source.code_column not in table.columns:
        raise ExpressionError(f"{question.choices} has no column “{source.code_column}”. Add it, holding the codes.")
    return replace(source, label_column=question.parameters.get("label", "label"))


def unknown_columns(node: Node) -> list[str]:
    """The columns that a choice filter reads and its list lacks."""
    if not (node.choice_filter and node.source and node.source.table) or "instance" in node.choice_filter.calls:
        return []
    paths = [part for part in parts(node.choice_filter.tree) if isinstance(part, Path) and not part.origin]
    return sorted({path.steps[0].name for path in paths} - node.source.table.columns - {".", "..", "/", "null"})


def choice_faults(questionnaire: Questionnaire) -> Iterator[tuple[str, Choice, str]]:
    """The list, the choice and what is wrong with its name."""
    duplicates_allowed = yes_or_no(questionnaire.settings.extra.get("allow_choice_duplicates", ""))
    for name, choices in questionnaire.choice_lists.items():
        seen = set()
        for choice in choices:
            if not choice.name:
                yield name, choice, "The choice has no name. Give it the code to store."
            elif choice.name in seen and not duplicates_allowed:
                yield name, choice, f"The list already has a choice named “{choice.name}”. Give each its own name."
            seen.add(choice.name)
